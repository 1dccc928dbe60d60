import contextlib

import pytest
from playwright.sync_api import Error

from tests.browser.driving import chromium, serving, watched_page


@pytest.fixture(scope="session")
def server(private_folders):
    """``cbir`` with no dataset: the built-in collections, and whatever a test adds."""
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def corel_server(private_folders, corel900):
    """``cbir corel900``."""
    with serving(corel900) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    with contextlib.ExitStack() as stack:
        try:
            running = stack.enter_context(chromium())
        except Error as error:
            pytest.skip(f"needs chromium, or `playwright install chromium`: {error.message[:80]}")
        yield running


@pytest.fixture
def page(browser):
    with watched_page(browser) as tab:
        yield tab
