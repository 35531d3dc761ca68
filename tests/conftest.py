from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from scorekeeper.server import create_app
from scorekeeper.store.store import Store
from scorekeeper.table.table import Table

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if {"browser", "film"} & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def table(data_dir):
    with closing(Store(data_dir)) as store:
        yield Table(store)


@pytest.fixture
def app(table):
    return create_app(table)


@pytest.fixture
def client(app):
    return app.test_client()
