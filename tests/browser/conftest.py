import os
from functools import partial

import pytest
from playwright.sync_api import expect

from calibration.rigs.tablet import PATIENCE_MS, chromium, find_chromium, open_tablet
from tests.browser.playing import Playing
from tests.serving import serving


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the browser tests need Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as launched:
        yield launched


@pytest.fixture
def port(app):
    with serving(app) as number:
        yield number


@pytest.fixture
def new_page(browser, port):
    """Opens devices. A script error or a breach of the security policy on one fails the test."""
    pages, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        page = open_tablet(browser, port, **options)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def new_game(page, client):
    return partial(Playing, page, client)


@pytest.fixture
def game(new_game):
    """Ann and Ben under the `bone` rules, which have no opening minimum."""
    return new_game().open()
