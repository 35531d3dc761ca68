"""Needs PyTorch, so `make test` leaves it to `make test-training`."""

import json
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest
import torch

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


NETWORKS = "locator", "classifier", "checker"


def trained(folder, out, *options):
    steps = "--scenes=8", "--locator-steps=4", "--classifier-steps=4", "--batch=32"
    places = "--hold-out=porch", f"--checkpoints={out}", f"--out={out}"
    command = [sys.executable, "-m", "models.training", folder, *steps, *places, *options]
    subprocess.run(command, check=True)
    return out


def first_layers(out):
    (checkpoint,) = out.glob("*.pt")
    _, pupils = torch.load(checkpoint)
    return torch.cat([next(iter(pupils[name][0][0].values())).flatten() for name in NETWORKS])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return labelled_folder(tmp_path_factory.mktemp("stills"))


@pytest.fixture(scope="module")
def first(folder, tmp_path_factory):
    return trained(folder, tmp_path_factory.mktemp("first"))


def test_polishing_starts_from_the_mean_of_its_checkpoints(folder, first, tmp_path):
    other = trained(folder, tmp_path / "other", "--seed=2")
    starts = (f"--polish={file}" for out in (first, other) for file in out.glob("*.pt"))
    polished = first_layers(trained(folder, tmp_path / "polished", *starts))
    moved = (polished - (first_layers(first) + first_layers(other)) / 2).abs().max()
    assert 0 < moved < 4 * 4e-4, "four steps at the polishing rate go no further"


def test_a_few_steps_give_models_that_load_and_the_same_ones_again(folder, first, tmp_path):
    second = trained(folder, tmp_path)
    for name in NETWORKS:
        assert (first / f"{name}.onnx").read_bytes() == (second / f"{name}.onnx").read_bytes()

    shutil.copy(MODELS_DIR / "thresholds.json", first)
    reader = Reader(first)
    assert 0 <= reader.read(still_life()).probability <= 1
    assert np.isfinite(reader.examine(still_life(), [Spot(128, 120, 56, 0.9)]).probability)
