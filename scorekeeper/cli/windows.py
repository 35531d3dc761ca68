"""The doctor's check for what onnxruntime needs on Windows and does not bring along."""

import ctypes
import sys
from collections.abc import Callable

from scorekeeper.cli.findings import Finding, Grade

_RUNTIME = ("vcruntime140.dll", "vcruntime140_1.dll", "msvcp140.dll", "msvcp140_1.dll")


def missing_runtime(
    platform: str = sys.platform, load: Callable[[str], object] = ctypes.CDLL
) -> Finding | None:
    for library in _RUNTIME if platform == "win32" else ():
        try:
            load(library)
        except OSError:
            words = (
                f"The Microsoft Visual C++ runtime is missing ({library}). Install it from "
                "https://aka.ms/vs/17/release/vc_redist.x64.exe and start the scorekeeper again. "
                "Until then, enter the dice by hand."
            )
            return Finding(Grade.FAULT, "Models", words)
    return None
