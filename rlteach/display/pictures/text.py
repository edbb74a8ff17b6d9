"""Panels of words: a worked calculation, a diagram, and anything in Matplotlib."""

import re
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import pairwise
from typing import Any, Literal

from matplotlib.axes import Axes

from rlteach.display.pictures import labels, theme
from rlteach.display.pictures.canvas import HEIGHT, Panel


class Text(Panel):
    """Lines of text, such as an update with its numbers filled in. `*` first makes a line bold."""

    margins = (0.25, 0.2, 0.1, 0.4)

    def __init__(self, *lines: str, title: str = "") -> None:
        self.lines = re.sub(r"(?<!\w)-(?=\d)", "−", "\n".join(lines)).splitlines()
        self.title = title

    def draw_data(self, ax: Axes) -> None:
        widest = max((labels.width(line, 1, bold=True) for line in self.lines), default=0)
        room = ax.bbox.width / ax.figure.dpi
        rows = max(len(self.lines), 10 * self.size[1] / HEIGHT)
        size = min(12, room / (widest or 1), 150 * self.size[1] / HEIGHT / rows)
        for i, line in enumerate(self.lines):
            at, bold = (0, 1 - (i + 0.7) / rows), line.startswith("*")
            labels.write(ax, at, line[bold:], size, bold, ha="left", transform=ax.transAxes)

    def describe(self) -> str:
        return " ".join(" ".join(line.lstrip("*") for line in self.lines).split())


class Diagram(Panel):
    """Boxes at (x, y) in inches, joined by arrows (from, to, label) or (from, to, label, bend).

    "in order" joins each box to the next. A name that starts with "○" is drawn as a state, and one
    that starts with "●" as an action. Anything after a "#" only tells two names apart.
    """

    margins = (0, 0, 0, 0.4)

    def __init__(
        self,
        boxes: Mapping[str, tuple[float, float]],
        arrows: Iterable[tuple[Any, ...]] | Literal["in order"] = (),
        title: str = "",
        size: tuple[float, float] = (4.8, 3.0),
    ) -> None:
        if isinstance(arrows, str):
            arrows = [(a, b, "") for a, b in pairwise(boxes)]
        self.boxes, self.arrows, self.title, self.size = dict(boxes), tuple(arrows), title, size

    def frame(self) -> Hashable:
        return tuple(self.boxes.items()), self.arrows

    def draw_frame(self, ax: Axes) -> None:
        ax.set(xlim=(0, self.size[0]), ylim=(0, self.size[1] - self.margins[3]))
        ax.set_axis_off()
        drawn = {name: _box(ax, name, *place) for name, place in self.boxes.items()}
        for source, target, label, *rest in self.arrows:
            bend = rest[0] if rest else 0
            (x0, y0), (x1, y1) = self.boxes[source], self.boxes[target]
            style = {"arrowstyle": "-|>", "color": theme.INK, "connectionstyle": f"arc3,rad={bend}"}
            ends = {
                "patchA": drawn[source].get_bbox_patch(),
                "patchB": drawn[target].get_bbox_patch(),
            }
            ax.annotate("", (x1, y1), (x0, y0), arrowprops=style | ends, zorder=4)
            x, y = (x0 + x1 + bend * (y1 - y0)) / 2, (y0 + y1 - bend * (x1 - x0)) / 2
            paper = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
            ax.text(
                x, y, label, ha="center", va="center", size=theme.SMALL_SIZE, bbox=paper, zorder=5
            )

    def describe(self) -> str:
        links = (f"{a.split('#')[0]} to {b.split('#')[0]}: {x}" for a, b, x, *_ in self.arrows)
        return "A diagram. " + "; ".join(" ".join(link.split()).rstrip(":") for link in links)


def _box(ax: Axes, name: str, x: float, y: float) -> Any:
    shape, fill, ink = {
        "○": ("circle,pad=0.3", "white", theme.INK),
        "●": ("round,pad=0.3", theme.INK, "white"),
    }.get(name[:1], ("round,pad=0.5", theme.BOX, theme.INK))
    box = {"boxstyle": shape, "facecolor": fill, "edgecolor": theme.INK}
    text = name.lstrip("○●").split("#")[0]
    return ax.text(x, y, text, ha="center", va="center", color=ink, size=10, bbox=box, zorder=3)


class Plot(Panel):
    """Anything that Matplotlib or seaborn can draw. It is redrawn in full each time."""

    stretches = True
    margins = (0.8, 0.6, 0.25, 0.45)

    def __init__(self, draw: Callable[[Axes], object], title: str = "") -> None:
        self._draw, self.title = draw, title

    def frame(self) -> Hashable:
        return object()  # never equal to the last one

    def draw_frame(self, ax: Axes) -> None:
        pyplot = sys.modules.get("matplotlib.pyplot")
        before = set(pyplot.get_fignums() if pyplot else ())
        self._draw(ax)
        if pyplot and ((new := {*pyplot.get_fignums()} - before) or (before and not ax.has_data())):
            for number in new:
                pyplot.close(number)
            raise ValueError(
                "rl.Plot must draw on the axes that it is given. Write ax.plot(...) for "
                "plt.plot(...), and give seaborn and pandas ax=ax."
            )
