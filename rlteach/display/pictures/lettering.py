"""Quick text, for the words and numbers that change at every move of a slider.

Matplotlib lays out and rasterises each string afresh, which took half of every redraw. Here a
string is put together from cached outlines of its letters, and filled like any other shape.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Transform

from rlteach.display.pictures import theme

DIGIT_HEIGHT = 0.73  # of the font size


@lru_cache(maxsize=2048)
def _letter(letter: str, bold: bool) -> tuple[Any, Any, float]:
    """Its outline's points and codes at font size 1, and how far it moves the pen."""
    font = FontProperties(family=theme.FONT, size=100, weight="bold" if bold else "normal")
    one, two = (
        text_to_path.get_text_width_height_descent(f"|{x}|", font, False)[0] for x in ("", letter)
    )
    outline = (
        Path(np.empty((0, 2)), []) if letter.isspace() else TextPath((0, 0), letter, prop=font)
    )
    return np.asarray(outline.vertices) / 100, outline.codes, (two - one) / 100


def width(text: str, size: float, bold: bool = False) -> float:
    """In inches."""
    return sum(_letter(letter, bold)[2] for letter in text) * size / 72


class _Lettering(Artist):
    def __init__(self, outline: Path, at: Any, colour: Any, halo: bool) -> None:
        super().__init__()
        self.outline, self.at, self.colour, self.halo = outline, at, to_rgba(colour), halo

    def draw(self, renderer: Any) -> None:
        x, y = self.get_transform().transform(self.at)
        place = Affine2D().scale(renderer.points_to_pixels(1)).translate(round(x), round(y))
        pen = renderer.new_gc()
        pen.set_snap(False)
        pen.set_joinstyle("round")
        if self.halo:
            pen.set_foreground("white")
            pen.set_linewidth(4)
            renderer.draw_path(pen, self.outline, place)
        pen.set_linewidth(0)
        renderer.draw_path(pen, self.outline, place, self.colour)


def write(
    ax: Axes,
    at: Any,
    text: str,
    size: float,
    *,
    align: float = 0.5,
    bold: bool = False,
    colour: Any = theme.INK,
    halo: bool = False,
    transform: Transform | None = None,
) -> None:
    """One line, centred on `at` vertically. `align` runs from 0 for left to 1 for right."""
    if not text.strip():
        return
    points, codes, advances = zip(*(_letter(letter, bold) for letter in text), strict=True)
    starts = np.cumsum([0, *advances])
    vertices = np.concatenate(points) - [align * starts[-1], DIGIT_HEIGHT / 2]
    vertices[:, 0] += np.repeat(starts[:-1], list(map(len, points)))
    lettering = _Lettering(Path(vertices * size, np.concatenate(codes)), at, colour, halo)
    lettering.set_transform(transform or ax.transData)
    lettering.set_zorder(9)
    ax.add_artist(lettering)
