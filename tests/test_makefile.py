import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not shutil.which("make"), reason="there is no make")
@pytest.mark.parametrize(
    ("pretend", "advice"),
    [
        ("version_info = (3, 10)", "Python 3.11 to 3.14"),
        ("version_info = (3, 15, 0)", "Python 3.11 to 3.14"),
        ("maxsize = 2**31", "64-bit OS"),
    ],
)
def test_a_python_that_will_not_do_is_told_what_to_install(tmp_path, pretend, advice):
    python = tmp_path / "python"
    python.write_text(f"#!{sys.executable}\nimport sys\nsys.{pretend}\nexec(sys.argv[2])\n")
    python.chmod(0o755)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    make = ["make", "-f", ROOT / "Makefile", "run", f"PYTHON={python}"]
    done = subprocess.run(make, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert advice in done.stderr
    assert not (tmp_path / ".venv").exists()
