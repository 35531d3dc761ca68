"""Opens photos as people bring them: turned upright, and made smaller if they are large."""

import os
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, UnidentifiedImageError

from scorekeeper.vision import photo_decoding
from scorekeeper.vision.reading import Frame

MOST_MEGAPIXELS = 64
"""Rounded down, as phones do: theirs are 9248 by 6936."""


class PhotoError(Exception):
    """A file that cannot be read as a photo. The message is a sentence for the user."""


@dataclass(frozen=True)
class Photo:
    frame: Frame
    scale: int
    """Pixels of the upright original to one of the frame."""


def open_photo(source: Path | str | IO[bytes], name: str) -> Frame:
    return open_scaled(source, name).frame


def open_scaled(source: Path | str | IO[bytes], name: str) -> Photo:
    try:
        with (
            Path(source).open("rb") if isinstance(source, Path | str) else nullcontext(source) as f
        ):
            return _read(f if f.seekable() else BytesIO(f.read()))
    except Image.DecompressionBombError:
        raise PhotoError(f"{name} is over the limit of {MOST_MEGAPIXELS} megapixels") from None
    except UnidentifiedImageError:
        raise PhotoError(f"{name} is not a picture") from None
    except MemoryError:
        advice = "Try a smaller copy"
        raise PhotoError(f"{name} is too large for this computer's memory. {advice}") from None
    except photo_decoding.DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise PhotoError(f"{name} cannot be opened: {error.strerror}") from error
        raise PhotoError(f"{name} is damaged or cut short") from error


def _read(file: IO[bytes]) -> Photo:
    header = photo_decoding.opened(file)
    if header.width * header.height // 1_000_000 > MOST_MEGAPIXELS:
        raise Image.DecompressionBombError
    scale = photo_decoding.shrinkage(header)
    file.seek(0)
    photo = photo_decoding.decoded(file) if scale == 1 else _decoded_elsewhere(file)
    pixels = np.frombuffer(photo.tobytes("raw", "BGR"), np.uint8)
    return Photo(pixels.reshape(photo.height, photo.width, 3), scale)


def _decoded_elsewhere(file: IO[bytes]) -> Image.Image:
    """In a process of its own, so that running out of memory costs the photo and not the game."""
    command = [sys.executable, "-P", photo_decoding.__file__]
    # glibc would reserve 64 MB for each of a decoder's threads, which some caps count.
    thrifty = os.environ | {"MALLOC_ARENA_MAX": "1"}
    child = subprocess.run(command, input=file.read(), capture_output=True, env=thrifty)
    if child.returncode == photo_decoding.EXIT_DAMAGED:
        raise ValueError("the photo is damaged")
    if child.returncode:
        raise MemoryError(child.stderr)
    return Image.open(BytesIO(child.stdout), formats=["PPM"])
