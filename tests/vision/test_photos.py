import os
import struct
import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from scorekeeper.vision.photos import PhotoError, open_photo, open_scaled


def marked(size):
    """Black, with a red block that no turn or flip leaves in place."""
    photo = Image.new("RGB", size)
    photo.paste("red", (size[0] // 8, size[1] // 4, size[0] // 4, size[1] // 2))
    return photo


def block_in(frame, scale=1):
    rows, columns = np.nonzero(frame[..., 2] > 128)
    return [scale * edge for edge in (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)]


def saved(photo, kind, orientation=1, **options):
    file, exif = BytesIO(), Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    photo.save(file, kind, **{"exif": exif.tobytes()} | options)
    file.seek(0)
    return file


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation_comes_out_upright(kind, orientation):
    photo = marked((64, 32))
    upright = ImageOps.exif_transpose(Image.open(saved(photo, "PNG", orientation)))
    frame = open_photo(saved(photo, kind, orientation), "It")
    assert block_in(frame) == pytest.approx(upright.getbbox(), abs=1)


@pytest.mark.parametrize(
    ("tag", "kind", "value"),
    [(282, 2, b"72\0\0"), (271, 3, b"\7\0\0\0"), (296, 2, b"in\0\0"), (34665, 2, b"no\0\0")],
)
def test_a_mistyped_tag_beside_the_orientation_is_ignored(tag, kind, value):
    entries = struct.pack("<HHIHxx", 274, 3, 1, 6) + struct.pack("<HHI4s", tag, kind, 2, value)
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    frame = open_photo(saved(marked((64, 32)), "JPEG", exif=exif), "It")
    assert block_in(frame) == pytest.approx([16, 8, 24, 16], abs=1)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF"])
def test_a_large_photo_is_made_small_and_says_by_how_much(kind):
    photo = open_scaled(saved(marked((8200, 72)), kind, orientation=6), "It")
    assert (photo.scale, photo.frame.shape) == (4, (2050, 18, 3))
    assert block_in(photo.frame, photo.scale) == pytest.approx([36, 1025, 54, 2050], abs=4)


def test_a_large_photo_that_is_cut_short_is_called_damaged():
    whole = saved(Image.effect_noise((4200, 64), 50), "JPEG").read()
    with pytest.raises(PhotoError, match="It is damaged or cut short"):
        open_photo(BytesIO(whole[: len(whole) // 2]), "It")


UNDER_A_CAP = """
import resource, sys
from scorekeeper.vision.photos import PhotoError, open_photo
resource.setrlimit(resource.RLIMIT_DATA, (200_000_000, 200_000_000))
for file in sys.argv[1:]:
    try:
        print(open_photo(file, "It").shape)
    except PhotoError as error:
        print(error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory this way")
def test_short_of_memory_a_64_megapixel_jpeg_opens_and_what_cannot_is_refused(tmp_path):
    photo = Image.new("RGB", (9248, 6936))
    photo.save(tmp_path / "phone.jpg")
    photo.save(tmp_path / "scan.tiff", compression="packbits")
    photo.save(tmp_path / "web.jpg", progressive=True)
    del photo
    command = [sys.executable, "-c", UNDER_A_CAP, *sorted(tmp_path.iterdir(), reverse=True)]
    done = subprocess.run(
        command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [
        *["It is too large for this computer's memory. Try a smaller copy"] * 2,
        "(1734, 2312, 3)",
    ]
