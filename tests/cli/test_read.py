import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image, ImageOps
from pillow_heif import register_heif_opener

from scorekeeper.cli import main
from tests.still_life import ROLL, still_life, with_logo

register_heif_opener()


@pytest.fixture(scope="module")
def photo():
    return Image.fromarray(still_life()[..., ::-1])


def read(*arguments):
    result = CliRunner().invoke(main, ["read", "--json", *map(str, arguments)])
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


FORMS = {
    "plain.jpg": lambda photo: photo,
    "plain.png": lambda photo: photo,
    "plain.webp": lambda photo: photo,
    "IMG_0001.HEIC": lambda photo: photo,
    "grey.jpg": lambda photo: photo.convert("L"),
    "deep grey.png": lambda photo: Image.fromarray(np.array(photo.convert("L"), np.uint16) * 257),
    "palette.png": lambda photo: photo.quantize(),
    "alpha.png": lambda photo: photo.convert("RGBA"),
    "print.jpg": lambda photo: photo.convert("CMYK"),
    "mirrored.jpg": ImageOps.mirror,
    "50 megapixels.jpg": lambda photo: photo.resize((8160, 6120), Image.Resampling.BILINEAR),
    "würfel 🎲 'six' [1].jpeg": lambda photo: photo,
}


@pytest.mark.parametrize("name", FORMS)
def test_photos_as_people_bring_them_read_alike(tmp_path, photo, name):
    FORMS[name](photo).save(tmp_path / name)
    status, (line,) = read(tmp_path / name)
    assert (status, line["file"], line["values"]) == (0, str(tmp_path / name), ROLL)


@pytest.mark.parametrize("name", ["turned.jpg", "turned.heic", "turned.webp"])
def test_positions_are_in_the_upright_picture(tmp_path, photo, name):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    photo.rotate(90, expand=True).save(tmp_path / name, exif=exif.tobytes())
    _, (line,) = read(tmp_path / name)
    (one,) = [die for die in line["dice"] if die["value"] == 1]
    assert (one["x"], one["y"]) == pytest.approx((128, 120), abs=6)
    assert set(line) == {"file", "values", "sure", "probability", "doubts", "ms", "dice"}
    assert set(one) == {"value", "confidence", "x", "y", "size", "probability", "doubts", "logo"}


def test_a_logo_is_asked_about_until_its_worth_is_given(tmp_path):
    path = tmp_path / "boxed.png"
    Image.fromarray(still_life(finish=with_logo(face=1))[..., ::-1]).save(path)
    result = CliRunner().invoke(main, ["read", str(path)])
    assert "(not sure)" in result.stdout
    assert "say what it is worth with --logo" in result.stderr
    _, (line,) = read(path, "--logo", "1")
    assert (line["values"], line["sure"]) == (ROLL, True)


def test_bad_files_are_named_and_the_rest_are_read(tmp_path, photo, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo.save("good.jpg")
    (tmp_path / "b.txt").write_text("1 1 5")
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:3000])
    Image.new("1", (9000, 8000)).save("large.png")
    Image.new("1", (15000, 15000)).save("huge.png")
    names = ["b.txt", "empty.jpg", "cut.jpg", "large.png", "huge.png", "gone.jpg", "good.jpg"]
    status, lines = read(*names)
    assert status == 1
    assert [line.get("error") or line["values"] for line in lines] == [
        "b.txt is not a picture",
        "empty.jpg is not a picture",
        "cut.jpg is damaged or cut short",
        "large.png is over the limit of 64 megapixels",
        "huge.png is over the limit of 64 megapixels",
        "gone.jpg cannot be opened: No such file or directory",
        ROLL,
    ]


def test_marked_copies_never_overwrite_anything(tmp_path, photo):
    photo.save(tmp_path / "roll.png")
    result = CliRunner().invoke(
        main, ["read", *[str(tmp_path / "roll.png")] * 2, "--marked", str(tmp_path)]
    )
    assert result.stdout.splitlines()[0].endswith("roll.png: 1 2 3 4 5 6")
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["roll-marked-2.jpg", "roll-marked.jpg", "roll.png"]
    with Image.open(tmp_path / "roll-marked.jpg") as marked:
        changed = np.abs(np.array(marked, int) - np.array(photo)).max(2) > 60
    assert changed[80:160, 85:170].any()
    assert not changed[420:, :60].any()
