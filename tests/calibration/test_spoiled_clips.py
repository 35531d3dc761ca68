import json

import cv2
import pytest
from click.testing import CliRunner

from calibration import spoiled_clips
from calibration.video_games import FilmedTable
from tests.play.conftest import shipped_reader


@pytest.mark.slow
def test_a_right_label_and_a_wrong_one_are_told_apart(tmp_path):
    table = FilmedTable(shipped_reader(), seed=1, width=960)
    table.wait(0.6)
    table.throw({0: 5, 1: 2})
    rest = table.time
    table.wait(1.2)
    video = cv2.VideoWriter(
        str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 15, (960, 540)
    )
    for frame, _ in table.film(15):
        video.write(frame)
    video.release()

    def last_line(values):
        label = {"file": "a.avi", "throws": [{"values": values, "rest_s": rest}]}
        (tmp_path / "labels.jsonl").write_text(json.dumps(label))
        result = CliRunner().invoke(spoiled_clips.main, [str(tmp_path), "--times", "1"])
        return " ".join(result.output.splitlines()[-1].split())

    assert last_line([5, 2]) == "right and sure 1"
    assert last_line([5, 3]) == "wrong and sure 1"
