"""The review page in Debian's Chromium, and a user who plays beside it."""

import shutil
import time
from contextlib import contextmanager

import puzzlepilot
from puzzlepilot._registry import games
from puzzlepilot.web.routes import application
from puzzlepilot.web.server import serving
from puzzlepilot.web.service import ReviewService
from tests.support.xserver import need


def server():
    """A context manager that gives the guard, which knows the address."""
    return serving(application(ReviewService(games(), {})))


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    need("chromium")
    expect.set_options(timeout=30_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        yield browser


def follow(page, title):
    page.click("#follow")
    page.locator("#menu-items").get_by_text(title, exact=True).click()


def shown(page):
    """The board and its answer as text. The page must have one."""
    return page.text_content("#text")


def wait_for_change(page, before):
    page.wait_for_function(
        "before => !['', before].includes(document.getElementById('text').textContent)",
        arg=before,
        polling=10,
    )


def click_cell(x, window, cell):
    """Click as the user would. Returns the time at which the button came up."""
    shot = x.desktop.capture(window)
    layout = puzzlepilot.parse(shot.image())._origin.layout
    x.desktop.move(shot.to_desktop(layout[cell].centre))
    x.desktop.button("left", True)
    x.desktop.button("left", False)
    return time.perf_counter()


def hinted_cell(page):
    """The first cell that the hint names."""
    row, column = page.inner_text("#hint").partition("(")[2].partition(")")[0].split(",")
    return int(row), int(column)
