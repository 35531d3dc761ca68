"""Needs PyTorch, so `make test` leaves it to `make test-training`."""

import json
import shutil
import subprocess
import sys

import cv2
import numpy as np

from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.reader import Reader
from scorekeeper.vision.reading import Spot
from tests.still_life import PLACES, ROLL, still_life


def labelled_folder(folder):
    boxes = [
        {"value": value, "x": x * 640, "y": y * 480, "width": 56, "height": 56}
        for value, (x, y) in zip(ROLL, PLACES, strict=True)
    ]
    labels = [
        {"file": "kitchen/roll.png", "values": ROLL, "boxes": boxes, "logo": 1},
        {"file": "porch/roll.png", "values": ROLL, "boxes": boxes},
        {"file": "bare/table.png", "values": [], "boxes": []},
    ]
    for label in labels:
        (folder / label["file"]).parent.mkdir(parents=True)
        cv2.imwrite(str(folder / label["file"]), still_life(label["values"]))
    (folder / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
    return folder


def test_a_few_steps_give_models_that_load_and_the_same_ones_again(tmp_path):
    folder = labelled_folder(tmp_path / "stills")
    steps = "--scenes=8", "--locator-steps=4", "--classifier-steps=4", "--hold-out=porch"
    first, second = tmp_path / "first", tmp_path / "second"
    for out in (first, second):
        places = f"--checkpoints={out}", f"--out={out}"
        subprocess.run(
            [sys.executable, "-m", "models.training", folder, *steps, *places], check=True
        )
    for name in ("locator.onnx", "classifier.onnx", "checker.onnx"):
        assert (first / name).read_bytes() == (second / name).read_bytes()

    shutil.copy(MODELS_DIR / "thresholds.json", first)
    reader = Reader(first)
    assert 0 <= reader.read(still_life()).probability <= 1
    assert np.isfinite(reader.examine(still_life(), [Spot(128, 120, 56, 0.9)]).probability)
