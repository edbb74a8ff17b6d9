"""One-line text for the words and numbers that change at every move of a slider."""

from functools import cache
from itertools import accumulate
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import ScaledTranslation, Transform

from rlteach.display.pictures import theme

DIGIT_HEIGHT = 0.73  # of the font size


class Label(Text):
    """Text that skips Matplotlib's layout of lines, which would take half of every redraw."""

    def draw(self, renderer: Any) -> None:
        if self.get_bbox_patch() or self.get_rotation() or not self.get_visible():
            return super().draw(renderer)
        text, size = self.get_text(), float(self.get_fontsize())
        x, y = self.get_transform().transform(self.get_position())
        share = {"left": 0, "center": 0.5, "right": 1}[self.get_horizontalalignment()]
        x -= renderer.points_to_pixels(
            72 * share * width(text, size, self.get_fontweight() == "bold")
        )
        y -= renderer.points_to_pixels(DIGIT_HEIGHT * size / 2)
        y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        renderer.draw_text(pen, x, y, text, self.get_fontproperties(), 0, mtext=self)
        pen.restore()


def write(
    ax: Axes, at: Any, text: str, size: float, bold: bool = False, halo: bool = False, **look: Any
) -> None:
    """One line, centred on `at`. A `halo` clears the paper behind it. `look` is Matplotlib's."""
    if halo:
        look["bbox"] = {"facecolor": theme.PAPER, "edgecolor": "none", "pad": 1.5}
    usual: Any = {"color": theme.INK, "ha": "center", "va": "center", "clip_on": False, "zorder": 9}
    font = _font(round(size, 1), bold)
    if text.strip():
        ax.add_artist(
            Label(at[0], at[1], text, fontproperties=font, parse_math=False, **usual | look)
        )


def inches_from(ax: Axes, x: float, y: float) -> Transform:
    """Inches from a place on the axes, where (0, 0) is their bottom left and (1, 1) top right."""
    place: Any = ax.transAxes
    return ax.figure.dpi_scale_trans + ScaledTranslation(x, y, place)


def width(text: str, size: float, bold: bool = False) -> float:
    """In inches."""
    return sum(_advance(letter, bold) for letter in text) * size / 72


def shortened(text: str, size: float, room: float) -> str:
    """As much of the text as fits in so many inches."""
    fits = sum(end <= room for end in accumulate(width(letter, size) for letter in text))
    return text if fits == len(text) else text[: max(0, fits - 2)] + "…"


@cache
def _font(size: float, bold: bool) -> FontProperties:
    return FontProperties(family=["sans-serif"], size=size, weight="bold" if bold else "normal")


@cache
def _advance(letter: str, bold: bool) -> float:
    """How far a letter moves the pen, at font size 1."""
    measure, font = text_to_path.get_text_width_height_descent, _font(100, bold)
    return (measure(f"|{letter}|", font, False)[0] - measure("||", font, False)[0]) / 100
