from contextlib import ExitStack

import pytest

from tests.cameras import running_camera
from tests.table.camera_evening import Evening


@pytest.fixture
def start(table, data_dir, monkeypatch):
    with ExitStack() as running:

        def start(source="none"):
            running.close()
            thread = running.enter_context(running_camera(table, data_dir, monkeypatch, source))
            return Evening(table, thread)

        yield start


@pytest.fixture
def evening(start):
    return start().film()
