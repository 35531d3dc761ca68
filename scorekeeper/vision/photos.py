"""Opens photos as people bring them, turned upright."""

import warnings
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from scorekeeper.vision.reading import Frame

MOST_MEGAPIXELS = 64
_FORMATS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF", "GIF"]

register_heif_opener()
# Pillow's own warning starts above the limit here, which is enforced with a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class PhotoError(Exception):
    """A file that cannot be read as a photo. The message is a sentence for the user."""


def open_photo(source: Path | str | IO[bytes], name: str) -> Frame:
    too_large = PhotoError(f"{name} is over the limit of {MOST_MEGAPIXELS} megapixels")
    try:
        with Image.open(source, formats=_FORMATS) as photo:
            if photo.width * photo.height > MOST_MEGAPIXELS * 1_000_000:
                raise too_large
            ImageOps.exif_transpose(photo, in_place=True)
            return _to_frame(photo)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise PhotoError(f"{name} is not a picture") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise PhotoError(f"{name} cannot be opened: {error.strerror}") from error
        raise PhotoError(f"{name} is damaged or cut short") from error


def _to_frame(photo: Image.Image) -> Frame:
    if photo.mode.startswith("I"):
        # Pillow would clip 16-bit greys to white instead of scaling them.
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "grey"), photo.convert("RGBA"))
    if photo.mode != "RGB":
        photo = photo.convert("RGB")
    pixels = np.frombuffer(photo.tobytes("raw", "BGR"), np.uint8)
    return pixels.reshape(photo.height, photo.width, 3)
