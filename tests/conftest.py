import gc
from contextlib import ExitStack, closing
from functools import cache, partial

import pytest
from flask import Flask
from hypothesis import HealthCheck, settings
from jinja2 import FileSystemBytecodeCache
from werkzeug.routing import Rule

from scorekeeper.server import create_app
from scorekeeper.store.store import Store
from scorekeeper.table.solver import Solver
from scorekeeper.table.table import Table

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """A spare worker uses the core that another leaves idle while it waits for a page."""
    return (yield) + (config.option.markexpr != "not slow")


def pytest_itemcollected(item):
    if {"browser", "film"} & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that was imported


class LazyRule(Rule):
    """Compiles its `url_for` code at first use. Doing so at once is most of making an app."""

    def _compile_builder(self, append_unknown=True):
        builder = cache(partial(super()._compile_builder, append_unknown))
        return lambda *rule, **values: builder()(*rule, **values)


@pytest.fixture(scope="session", autouse=True)
def _apps_made_quickly(tmp_path_factory):
    templates = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    Flask.jinja_options = {"bytecode_cache": templates}
    Flask.url_rule_class = LazyRule


@pytest.fixture(autouse=True)
def _no_solver_outlives_its_test(monkeypatch):
    """A server stops its solver, but an app that was never served would leave it running."""
    with ExitStack() as solvers:
        monkeypatch.setattr(
            "scorekeeper.server.Solver", lambda kept: solvers.enter_context(closing(Solver(kept)))
        )
        yield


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
