import json

import cv2
import pytest
from click.testing import CliRunner

from calibration.photos import main
from tests.still_life import ROLL, still_life


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "felt").mkdir()
    cv2.imwrite(str(tmp_path / "felt/a.png"), still_life())
    return tmp_path


def measure(folder, text, *options):
    (folder / "labels.jsonl").write_bytes(text.encode())
    sheet = f"--sheet={folder / 'sheet.png'}"
    return CliRunner().invoke(main, [str(folder), "--check", sheet, *options])


def line(values, file="felt/a.png"):
    return json.dumps({"file": file, "values": values})


def test_right_readings_pass_the_check_however_the_labels_were_saved(folder):
    result = measure(folder, "\ufeff" + line(ROLL[::-1]) + "\r\n\r\n")
    assert result.exit_code == 0, result.output
    assert "100.0%" in result.output
    assert not (folder / "sheet.png").exists()


def test_a_misread_fails_the_check_and_is_put_on_the_sheet(folder):
    result = measure(folder, line(ROLL) + "\n" + line([1, 1, 1]))
    assert result.exit_code == 1
    assert "50.0% of photos are right" in result.output
    assert cv2.imread(str(folder / "sheet.png")).any()


def test_no_share_asked_for_excuses_a_sure_mistake(folder):
    result = measure(folder, line(ROLL) + "\n" + line([1, 1, 1]), "--right=0.5")
    assert result.exit_code == 1
    assert result.output.endswith("Error: 1 sure photos are wrong, over 0\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (line([7]), "line 1: values.0"),
        (line(ROLL) + "\n{", "line 2"),
        (line([1], "gone.png"), "there is no file"),
        ('{"file": "felt/a.png", "values": [1], "boxes": [{"value": 1, "x": NaN}]}', "finite"),
        ("", "lists no pictures"),
    ],
)
def test_bad_labels_name_the_cause(folder, text, cause):
    result = measure(folder, text)
    assert result.exit_code == 1
    assert cause in result.output
