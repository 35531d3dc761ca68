from functools import cache

import pytest

from calibration.rigs.scripted import ScriptedTable
from calibration.video_games import FilmedTable
from scorekeeper.resources import MODELS_DIR
from scorekeeper.vision.reader import Reader
from tests.play.evening import Evening

FRAME_WIDTH = 960


@cache
def shipped_reader():
    return Reader(MODELS_DIR)


@pytest.fixture
def reader():
    return shipped_reader()


@pytest.fixture
def film(reader):
    """Makes a simulated table with the real reader and watcher over it."""
    return lambda **options: FilmedTable(reader, seed=1, width=FRAME_WIDTH, **options)


@pytest.fixture
def filmed(table, film):
    return Evening(table, film())


@pytest.fixture
def scripted(table):
    return Evening(table, ScriptedTable())
