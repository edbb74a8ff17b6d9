"""Make everything big enough for the back row."""

from dataclasses import dataclass

from rlteach.display.page import Live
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

_in_use: list[Live] = []


def projector(scale: float = 1.5) -> None:
    """Enlarge this notebook's pictures, controls and text. `projector(False)` puts them back."""
    scale = {True: 1.5, False: 1.0}[scale] if isinstance(scale, bool) else scale
    scale = number("The scale", scale, 1, 3)
    while _in_use:
        _in_use.pop().close()
    sizes = "".join(f"--{name}: {size * scale:g}px;" for name, size in SIZES.items())
    # Only a live output counts, so that the notebook opens at its usual size next time.
    here = f'.jp-Notebook:has(.rlteach-awake [data-projector="{scale:g}"])'
    style = f"{here} {{{sizes} --rlteach-zoom: {scale:g}}}"
    _in_use.append(Live())
    _in_use[0].show(_Style(f'<style data-projector="{scale:g}">{style}</style>'))
    print(f"Pictures and controls are at {scale:.0%} of their usual size.")


@dataclass
class _Style:
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return ""
