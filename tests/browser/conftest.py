import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import Tab, launch, serving, streamlit_run


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    return launch(playwright)


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with serving(streamlit_run(), tmp_path_factory.mktemp("hosted")) as server:
        yield server


@pytest.fixture
def visit(browser):
    tabs = []

    def new(server, **options):
        tabs.append(Tab(browser, getattr(server, "url", server), **options))
        return tabs[-1]

    yield new
    for tab in tabs:
        tab.page.close()
