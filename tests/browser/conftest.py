import os
from contextlib import ExitStack
from functools import partial

import pytest
from playwright.sync_api import expect

from calibration.rigs.tablet import PATIENCE_MS, chromium, find_chromium
from scorekeeper.server.hosting import listen
from tests.browser.checks import free_of_script_errors
from tests.browser.playing import Playing
from tests.browser.shared_tablet import SharedTablet, open_device
from tests.serving import HOST, serving


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the browser tests need Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def listener():
    with listen(HOST, 0) as kept:
        yield kept


@pytest.fixture(scope="session")
def shared_tablet(browser, listener):
    return SharedTablet(browser, listener.getsockname()[1])


@pytest.fixture
def port(app, listener):
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 3600
    with serving(app, listener) as number:
        yield number


@pytest.fixture
def new_page(browser, port):
    """Opens further devices."""
    with ExitStack() as devices:

        def open_page(**options):
            page = open_device(browser, port, **options)
            devices.callback(page.context.close)
            return devices.enter_context(free_of_script_errors(page))

        yield open_page


@pytest.fixture
def page(shared_tablet, port, new_page, monkeypatch):
    if port != shared_tablet.port:
        yield new_page()
        return
    with shared_tablet.lent(monkeypatch) as lent, free_of_script_errors(lent):
        yield lent


@pytest.fixture
def new_game(page, client):
    return partial(Playing, page, client)


@pytest.fixture
def game(new_game):
    """Ann and Ben under the `bone` rules, which have no opening minimum."""
    return new_game().open()
