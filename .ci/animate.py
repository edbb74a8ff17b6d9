"""Film a prediction and the cliff in real JupyterLab, for the README: `make animation`."""

import io
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from tests import browser
from tests.course import NOTEBOOKS, ROOT

STEP_MS, PAUSE_MS = 250, 1800
FRAMES_TO_A_STEP = 3
MOST_STEPS = 30


def film(folder: Path) -> list[Image.Image]:
    shutil.copy(NOTEBOOKS[6], folder)
    with browser.jupyterlab(folder) as open_notebook:
        page = open_notebook(NOTEBOOKS[6].name)
        browser.run_all(page)
        lab = page.locator(".jp-CodeCell", has_text="def watch_them").locator(".jp-OutputArea")
        frames = [lab.screenshot()]
        lab.get_by_role("button", name="Often").click()
        time = lab.get_by_label("time")
        end = min(MOST_STEPS, int(time.get_attribute("max")))
        # The player is scrubbed, so that the film is even however slow the screenshots are.
        for at in np.linspace(0, end, FRAMES_TO_A_STEP * end + 1):
            time.fill(f"{at:g}")
            time.blur()
            frames.append(lab.screenshot())
    return [Image.open(io.BytesIO(frame)).convert("RGB") for frame in frames]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        frames = film(Path(folder))
    whole = (0, 0, *frames[-1].size)
    first, *rest = (x.crop(whole).quantize(64, dither=Image.Dither.NONE) for x in frames)
    times = [PAUSE_MS, *[STEP_MS // FRAMES_TO_A_STEP] * (len(rest) - 1), PAUSE_MS]
    path = ROOT / "docs/cliff-lab.gif"
    first.save(path, save_all=True, append_images=rest, duration=times, loop=0)
