"""Where the pages and the models are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "web").is_dir() else _PACKAGE.parent

WEB_DIR = _ROOT / "web"
MODELS_DIR = _ROOT / "models"
