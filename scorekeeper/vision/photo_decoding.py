"""Decodes a photo upright, in plain RGB, and no larger than the reader needs.

Run as a program, it does so from standard input to standard output.
"""

import struct
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import IO

import pillow_heif
from PIL import ExifTags, Image

_FORMATS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF", "GIF"]
_LEAST_SIDE = 2048
"""A photo is halved for as long as its long side stays this long."""
_STRIP_ROWS = 64
_PROGRESSIVE_BYTES_A_PIXEL = 6
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
DAMAGE = OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error
"""What the decoders raise for a bad file."""
EXIT_DAMAGED = 65

pillow_heif.register_heif_opener()
# Pillow warns of sizes that are refused anyway, and of tags that do not matter here.
warnings.filterwarnings("ignore", module=r"PIL\.")


def opened(file: IO[bytes]) -> Image.Image:
    """Reads only the header."""
    return Image.open(file, formats=_FORMATS)


def shrinkage(photo: Image.Image) -> int:
    return 1 << max(0, (max(photo.size) // _LEAST_SIDE).bit_length() - 1)


def decoded(file: IO[bytes]) -> Image.Image:
    photo = opened(file)
    factor, (width, height) = shrinkage(photo), photo.size
    if photo.format == "HEIF":
        return _decoded_heif(file, factor)
    photo.draft(None, (width // factor or 1, height // factor or 1))
    if photo.info.get("progressive"):
        # It is held whole while it decodes, and libjpeg would call a lack of room damage.
        bytes(width * height * _PROGRESSIVE_BYTES_A_PIXEL)
    photo.load()
    factor //= round(width / photo.width)
    small = _reduced(photo.size, factor, lambda top, end: photo.crop((0, top, photo.width, end)))
    with suppress(*DAMAGE, LookupError):
        return small.transpose(_TO_UPRIGHT[int(photo.getexif()[ExifTags.Base.Orientation])])
    return small


def _decoded_heif(file: IO[bytes], factor: int) -> Image.Image:
    """Straight from the decoder's own buffer, which is upright already."""
    heif = pillow_heif.open_heif(file)
    pixels, mode, stride = memoryview(heif.data), heif.mode, heif.stride

    def strip(top: int, end: int) -> Image.Image:
        size = heif.size[0], end - top
        return Image.frombytes(mode, size, pixels[top * stride :], "raw", mode, stride)

    return _reduced(heif.size, factor, strip)


def _reduced(
    size: tuple[int, int], factor: int, strip: Callable[[int, int], Image.Image]
) -> Image.Image:
    """A strip at a time, so that no second copy of the whole photo is ever made."""
    width, height = size
    small = Image.new("RGB", (ceil(width / factor), ceil(height / factor)))
    for top in range(0, height, rows := _STRIP_ROWS * factor):
        small.paste(_plain(strip(top, min(top + rows, height))).reduce(factor), (0, top // factor))
    return small


def _plain(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I"):
        # Pillow would clip 16-bit greys to white instead of scaling them.
        photo = photo.convert("I").point(lambda grey: grey / 256).convert("L")
    if photo.has_transparency_data:
        clear, photo = photo.convert("RGBA"), Image.new("RGB", photo.size, "grey")
        photo.paste(clear, mask=clear)
    return photo if photo.mode == "RGB" else photo.convert("RGB")


def _main() -> None:
    with suppress(OSError):  # If Linux must end a process for its memory, let it be this one.
        Path("/proc/self/oom_score_adj").write_text("1000")
    try:
        small = decoded(BytesIO(sys.stdin.buffer.read()))
    except DAMAGE as error:
        # The decoders written in C report a failed allocation as one more fault in the file.
        if any(word in str(error).lower() for word in ("memory", "alloc")):
            raise
        sys.exit(EXIT_DAMAGED)
    small.save(sys.stdout.buffer, "PPM")


if __name__ == "__main__":
    _main()
