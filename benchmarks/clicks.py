"""A click to its new picture in real JupyterLab, beside a slider that makes the same change."""

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.report import report
from tests import browser
from tests.course import write_notebook

TIMES = 20
LAB = """import rlteach as rl

@rl.lab(n=(1, 50), state=rl.Click())
def either(n=1, state=(1, 1)):
    world = rl.four_by_three()
    return rl.Grid(world, rl.solve(world), highlight=[state], title=f"n is {n}")"""


def main() -> None:
    clicks, presses = [], []
    with tempfile.TemporaryDirectory() as folder, browser.jupyterlab(Path(folder)) as open_notebook:
        write_notebook(Path(folder, "either.ipynb"), LAB)
        page = open_notebook("either.ipynb")
        browser.run_all(page)
        cell = page.locator(".jp-CodeCell").first
        for i in range(TIMES):
            presses.append(browser.press(cell, cell.locator(".noUi-handle"), "ArrowRight"))
            cell.locator(browser.PICTURE).get_by_text(["0.812", "0.388"][i % 2]).hover(force=True)
            time.sleep(0.15)  # a hand arrives before it clicks
            cell.evaluate(browser.AWAIT_PICTURE)
            page.mouse.down()
            page.mouse.up()
            clicks.append(page.evaluate("window.redrawn"))
            time.sleep(0.15)
    click, press = statistics.median(clicks), statistics.median(presses)
    report(
        f"a click ({click:.0f} ms) against a slider ({press:.0f} ms)", click / press, "x", most=1.3
    )
