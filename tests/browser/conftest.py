import os
import shutil

import pytest
from dashboard_driver import QUIET_BROWSER, running


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@pytest.fixture(scope="session")
def address(browser):
    """The dashboard on the demo, shared by all tests."""
    with running() as (address, _):
        yield address


@pytest.fixture
def page(browser):
    """A new visitor, whose test fails if a page raises an exception or calls any other host."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(60_000)
    page, requests = context.new_page(), []
    context.on("request", lambda request: requests.append(request.url))
    yield page
    assert page.locator("[data-testid=stException]").count() == 0
    assert [url for url in requests if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))] == []
    context.close()
