"""Key press to new picture in real JupyterLab, for every slider, beside a plain `interact`."""

import re
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat

from benchmarks.report import report
from tests import browser
from tests.course import NOTEBOOKS, ROOT, solutions, write_notebook

PRESSES = 6
GO_TO_COSTLIEST = f"""import sys; sys.path.append({str(ROOT)!r})
from benchmarks.costliest import move_all; move_all(globals())"""
SOURCE_OF_CELL = (
    f"node => {browser.PANEL}.content.widgets.find(c => c.node === node).model.sharedModel.source"
)
PLAIN_INTERACT = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact

x = np.arange(100)

@interact(k=(1, 50))
def plain(k=10):
    figure, (left, right) = plt.subplots(1, 2, figsize=(9.6, 3.7))
    left.plot(x, np.sin(x / k))
    right.plot(x, np.cos(x / k))
    plt.show()
"""


def copy_solved(path: Path, folder: Path) -> None:
    """With the exercises solved, so that the labs that race a learner's agent have one to race."""
    notebook, answers = nbformat.read(path, as_version=4), solutions(path)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    notebook.cells.append(nbformat.v4.new_code_cell("# LATER"))
    nbformat.write(notebook, folder / path.name)


def time_slider(cell: Any, slider: Any) -> list[float]:
    """Step to and fro beside the slider's present value, which it is left at."""
    now, top = (float(slider.get_attribute(f"aria-value{x}")) for x in ("now", "max"))
    keys = ["ArrowLeft", "ArrowRight"] if now >= top else ["ArrowRight", "ArrowLeft"]
    cell.locator(f"{browser.PICTURE}, img").first.scroll_into_view_if_needed()
    times = []
    for i in range(PRESSES + 2):
        time.sleep(0.15)
        times.append(browser.press(cell, slider, keys[i % 2]))
    return times[2:]


def time_notebook(page: Any) -> dict[str, float]:
    times = {}
    for cell in browser.lab_cells(page):
        source = cell.evaluate(SOURCE_OF_CELL)
        lab = (re.findall(r"@rl\.lab.*?def (\w+)", source, re.DOTALL) or ["lab"])[0]
        for slider in cell.locator(".widget-slider:not(:has([disabled]))").all():
            name = f"{lab}: {slider.locator('.widget-label').inner_text()}"
            times[name] = statistics.median(time_slider(cell, slider.locator(".noUi-handle")))
    return times


def main() -> None:
    sliders, plain = {}, []
    with tempfile.TemporaryDirectory() as folder, browser.jupyterlab(Path(folder)) as open_notebook:
        write_notebook(Path(folder, "plain.ipynb"), PLAIN_INTERACT)
        baseline = open_notebook("plain.ipynb")
        browser.run_all(baseline)
        for path in NOTEBOOKS:
            copy_solved(path, Path(folder))
            page = open_notebook(path.name)
            browser.run_all(page)
            time.sleep(4)  # a learner's agents may still be compiling
            usual_settings = time_notebook(page)
            browser.run_cell(page, "# LATER", replace=("# LATER", GO_TO_COSTLIEST))
            time.sleep(1)
            for name, ms in time_notebook(page).items():
                sliders[f"{path.stem[:2]} {name}"] = usual_settings[name], ms
                print(
                    path.stem[:2], name, f"{usual_settings[name]:.0f} and {ms:.0f} ms", flush=True
                )
            browser.command(page, "notebook:shutdown-kernel")
            page.close()
            plain += time_notebook(baseline).values()  # in between, so that it shares any drift
    usual = statistics.median(plain)
    report("plain interact", usual, "ms")
    for name, (default, costliest) in sliders.items():
        slower = max(default, costliest)
        report(f"{name} ({default:.0f} and {costliest:.0f} ms)", slower / usual, "x", most=1.5)
    defaults, costliest = zip(*sliders.values(), strict=True)
    for what, times in {"at their defaults": defaults, "at their costliest": costliest}.items():
        middle = statistics.median(times)
        report(f"median of {len(times)} sliders {what} ({middle:.0f} ms)", middle / usual, "x")
    middle = statistics.median(defaults + costliest)
    report(f"median of both ({middle:.0f} ms)", middle / usual, "x", most=0.5)
