"""Play the live-coding notebook through in a browser. The test and the benchmark both use this."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests import browser

EDIT = "future = 0 if ended else max(self.Q[s_next])"


def play_through(page):
    """Returns the seconds that each step took, and the lab's pictures on the way."""
    seconds, pictures = {}, {}

    @contextmanager
    def step(name):
        began = time.perf_counter()
        yield
        seconds[name] = time.perf_counter() - began

    browser.run_cell(page, "import rlteach")
    for name, text in [
        ("draw a world", "rl.GridWorld("),
        ("write an agent", "class Mine("),
        ("race it", "rivals = "),
        ("add a slider", "@rl.lab("),
    ]:
        with step(name):
            browser.run_cell(page, text)
    lab = page.locator(".jp-CodeCell", has_text="def race")
    expect(lab.locator(".noUi-handle")).to_have_count(1)

    def move(name, key):
        with step(name):
            browser.press(lab, lab.locator(".noUi-handle"), key)
        pictures[name] = lab.locator(browser.PICTURE).inner_html()

    move("move it", "ArrowRight")
    move("move it back", "ArrowLeft")
    with step("edit one line"):
        browser.run_cell(page, "class Mine(", replace=("future = 0", EDIT))
    move("see the change", "ArrowRight")
    move("and back again", "ArrowLeft")
    return seconds, pictures
