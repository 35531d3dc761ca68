import json
from pathlib import Path

import pytest

from scorekeeper.vision.profile import NewerProfileError, Profile, ProfileFile, check_area

SAMPLE = (Path(__file__).parents[1] / "fixtures" / "table-v1.json").read_text()
AREA = ((0.1, 0.2), (0.9, 0.15), (0.95, 0.9), (0.05, 0.85))
STORED = Profile(set_up=True, camera="USB Webcam", areas={"USB Webcam": AREA})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_profile_still_reads_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "table.json").write_text(SAMPLE, encoding, newline="\r\n")
    assert ProfileFile(tmp_path).profile == STORED


def test_a_version_1_profile_becomes_version_2_at_the_first_change_and_loses_nothing(tmp_path):
    (tmp_path / "table.json").write_text(SAMPLE)
    file = ProfileFile(tmp_path)
    assert (tmp_path / "table.json").read_text() == SAMPLE
    file.update(logo=6)
    stored = json.loads((tmp_path / "table.json").read_text())
    assert stored == json.loads(SAMPLE) | {"version": 2, "logo": 6}
    assert ProfileFile(tmp_path).profile.logo == 6


def test_choices_are_remembered(tmp_path):
    ProfileFile(tmp_path).update(camera="USB Webcam", areas={"USB Webcam": AREA})
    ProfileFile(tmp_path).update(set_up=True)
    assert ProfileFile(tmp_path).profile == STORED
    assert [path.name for path in tmp_path.iterdir()] == ["table.json"]


def test_a_newer_profile_is_refused_untouched(tmp_path):
    newer = '{"version": 3, "lamps": 3}'
    (tmp_path / "table.json").write_text(newer)
    with pytest.raises(NewerProfileError, match="newer version"):
        ProfileFile(tmp_path)
    assert (tmp_path / "table.json").read_text() == newer


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        ("", "line 1"),
        (SAMPLE[:60], "line 4"),
        ("{}", "version: Field required"),
        ("[]", "all of it"),
        (SAMPLE.replace("0.95", "9.5"), "areas.USB Webcam.2.0"),
        (SAMPLE.replace("camera", "camra"), "camra"),
    ],
)
def test_a_damaged_profile_is_named_and_never_overwritten(tmp_path, damaged, cause):
    (tmp_path / "table.json").write_text(damaged)
    file = ProfileFile(tmp_path)
    file.update(camera="none")
    assert file.profile.camera == "none"
    assert cause in file.problem
    assert str(tmp_path / "table.json") in file.problem
    assert (tmp_path / "table.json").read_text() == damaged


def test_a_choice_that_cannot_be_saved_holds_for_the_evening(tmp_path):
    file = ProfileFile(tmp_path / "unplugged")
    file.update(camera="none")
    assert file.profile.camera == "none"
    assert "could not be saved" in file.problem


@pytest.mark.parametrize("corners", [AREA, AREA[::-1], ((0, 0), (1, 0), (0.3, 0.3), (0, 1))])
def test_any_four_sided_area_will_do(corners):
    assert check_area(corners) == corners


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        (((0, 0), (1, 1), (1, 0), (0, 1)), "cross"),
        (((0.5, 0.5), (0.55, 0.5), (0.55, 0.55), (0.5, 0.55)), "too small"),
        (((0.5, 0.5),) * 4, "too small"),
    ],
)
def test_an_area_that_cannot_hold_a_throw_is_refused(corners, cause):
    with pytest.raises(ValueError, match=cause):
        check_area(corners)
