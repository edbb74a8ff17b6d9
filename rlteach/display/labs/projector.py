"""Make everything big enough for the back row."""

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from rlteach.display.labs.lab import open_labs
from rlteach.display.labs.status import WIDGET_VIEW
from rlteach.display.pictures.canvas import Canvas
from rlteach.validation import number

# JupyterLab's and ipywidgets' own size settings, with their usual values in pixels.
SIZES = {
    "jp-content-font-size1": 14,
    "jp-code-font-size": 13,
    "jp-widgets-font-size": 13,
    "jp-widgets-inline-height": 28,
    "jp-widgets-inline-width-short": 148,
    "jp-widgets-inline-width-tiny": 72,
    "jp-widgets-slider-handle-size": 16,
    "jp-widgets-slider-track-thickness": 4,
}

# A widget, and not saved HTML, so that the notebook opens at its usual size next time.
_style = widgets.HTML()


def projector(scale: float = 1.5) -> None:
    """Enlarge this notebook's pictures, controls and text. `projector(False)` puts them back.

    >>> projector(False)
    Pictures and controls are at 100% of their usual size.
    """
    scale = {True: 1.5, False: 1.0}[scale] if isinstance(scale, bool) else scale
    Canvas.sharpness = number("The scale", scale, 1, 3)
    sizes = "".join(f"--{name}: {size * scale:g}px;" for name, size in SIZES.items())
    here = ".jp-Notebook:has(.rlteach-projector)"
    css = f"{here} {{{sizes}}} {here} .jp-RenderedImage img {{zoom: {scale:g}}}"
    _style.value = f'<style class="rlteach-projector">{css}</style>' if scale > 1 else ""
    if get_ipython():
        display({WIDGET_VIEW: _style._repr_mimebundle_()[WIDGET_VIEW]}, raw=True)
    print(f"Pictures and controls are at {scale:.0%} of their usual size.")
    for lab in open_labs.values():
        lab.repaint()
