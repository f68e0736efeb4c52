import pytest
from playwright.sync_api import sync_playwright

from tests.support.browsers import CHROMIUM, QUIET


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
