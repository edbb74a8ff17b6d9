"""Run a notebook for an export, and take each lab's picture along its main control."""

import base64
import io
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from PIL import Image

from rlteach.course import files
from rlteach.course.kernels import Kernel, Stopped
from rlteach.display.labs.lab import Lab

FRAMES = 16  # at most, besides the one at the lab's own setting
_filmed: list[Lab] = []


def run(notebook: Any, path: Path) -> list[str]:
    """Give each cell new outputs, and each lab's cell a film. Returns notes of what went wrong."""
    notes, code = [], [cell for cell in notebook.cells if cell.cell_type == "code"]
    with Kernel().started(files.linked(code, path.parent)[0]) as kernel:
        for number, cell in enumerate(code, 1):
            if files.has_tag(cell, "progress") or (
                files.has_tag(cell, "claims") and not cell.outputs
            ):
                continue
            try:
                cell.outputs = kernel.run(cell.source)
                cell.outputs = [x.copy() for x in cell.outputs]  # filming updates the originals
                cell.metadata.films = kernel.ask(__name__, "film_new_labs")
            except Stopped as why:
                raise ValueError(f"Code cell {number} of {path} could not be run. {why}") from None
            notes += [f"code cell {number} raised {x.ename}" for x in cell.outputs if "ename" in x]
    return notes


def film_new_labs() -> list[dict[str, Any]]:
    """This runs in the kernel."""
    names = InteractiveShell.instance().user_ns
    labs = {id(x): x for x in names.values() if isinstance(x, Lab) and x not in _filmed}
    _filmed.extend(labs.values())
    return [_film(lab) for lab in labs.values() if lab.report.error is None]


def _film(lab: Lab) -> dict[str, Any]:
    """The main control is the first slider, or else the first menu or tick box."""
    usable = [control for control in lab.controls.values() if _settings(control.widget)]
    main = min(usable, key=lambda x: not hasattr(x.widget, "readout"), default=None)
    others = [control for control in lab.controls.values() if control is not main]
    start = _frame(lab, main.caption if main else "")
    frames = [] if main else [start]
    if main:
        usual = main.widget.value
        for value in _settings(main.widget):
            main.widget.value = value
            if lab.button and value != usual:
                lab.run()
            if value == usual or lab.report.error is None:
                frames.append(start if value == usual else _frame(lab, main.caption))
        main.widget.value = usual
    fixed = ", ".join(filter(None, (control.caption for control in others)))
    film = {"frames": frames, "start": frames.index(start), "others": len(others), "fixed": fixed}
    return film | {"question": lab.live.screen.question}


def _settings(widget: Any) -> list[Any]:
    if getattr(widget, "disabled", False):
        return []
    if isinstance(widget, widgets.Checkbox):
        return [False, True]
    if isinstance(widget, widgets.Dropdown | widgets.SelectionSlider):
        return [widget.options[i] for i in _some(len(widget.options), widget.index)]
    if isinstance(widget, widgets.IntSlider | widgets.FloatSlider):
        low, step, usual = widget.min, widget.step, round((widget.value - widget.min) / widget.step)
        notches = _some(int((widget.max - low) / step + 1e-9) + 1, usual)
        return [widget.value if i == usual else round(low + i * step, 10) for i in notches]
    return []


def _some(notches: int, usual: int) -> list[int]:
    """Learning changes fastest at first, so a long slider is sampled more closely there."""
    spread = np.linspace(0, 1, FRAMES) ** 1.5 * (notches - FRAMES) + np.arange(FRAMES)
    return sorted(
        {usual, *(spread.round().astype(int).tolist() if notches > FRAMES else range(notches))}
    )


def _frame(lab: Lab, caption: str) -> dict[str, Any]:
    Image.open(io.BytesIO(lab.picture.png)).convert("RGB").save(
        file := io.BytesIO(), "webp", quality=70
    )
    image = f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
    return {
        "src": image,
        "alt": lab.picture.description,
        "caption": caption,
        "width": lab.picture.width,
        "tracks": lab.picture.tracks,
    }
