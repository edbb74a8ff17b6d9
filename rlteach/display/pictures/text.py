"""Panels of words: a worked calculation, a diagram, and the package's own source."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import pairwise
from typing import Any, Literal

from IPython.display import Markdown
from matplotlib.axes import Axes

from rlteach.display.pictures import lettering, theme
from rlteach.display.pictures.canvas import HEIGHT, Panel


class Text(Panel):
    """Lines of text, such as an update with its numbers filled in. `*` first makes a line bold.

    >>> Text("δ = 0.04", "*U = 0.86", title="One update")
    <Text: One update>
    """

    margins = (0.25, 0.2, 0.1, 0.4)

    def __init__(self, *lines: str, title: str = "") -> None:
        self.lines = re.sub(r"(?<!\w)-(?=\d)", "−", "\n".join(lines)).splitlines()
        self.title = title

    def draw(self, ax: Axes) -> None:
        widest = max((lettering.width(line, 1, bold=True) for line in self.lines), default=0)
        room = ax.bbox.width / ax.figure.dpi
        rows = max(len(self.lines), 10 * self.size[1] / HEIGHT)
        size = min(12, room / (widest or 1), 150 * self.size[1] / HEIGHT / rows)
        for i, line in enumerate(self.lines):
            at, bold = (0, 1 - (i + 0.7) / rows), line.startswith("*")
            lettering.write(ax, at, line[bold:], size, align=0, bold=bold, transform=ax.transAxes)


class Diagram(Panel):
    """Boxes at (x, y) in inches, joined by arrows (from, to, label) or (from, to, label, bend).

    "in order" joins each box to the next. A name that starts with "○" is drawn as a state, and one
    that starts with "●" as an action. Anything after a "#" only tells two names apart.

    >>> Diagram({"agent": (1, 1), "world": (3, 1)}, [("agent", "world", "action")])
    <Diagram>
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


def _box(ax: Axes, name: str, x: float, y: float) -> Any:
    shape, fill, ink = {
        "○": ("circle,pad=0.3", "white", theme.INK),
        "●": ("round,pad=0.3", theme.INK, "white"),
    }.get(name[:1], ("round,pad=0.5", "#e3eef7", theme.INK))
    box = {"boxstyle": shape, "facecolor": fill, "edgecolor": theme.INK}
    text = name.lstrip("○●").split("#")[0]
    return ax.text(x, y, text, ha="center", va="center", color=ink, size=10, bbox=box, zorder=3)


class Plot(Panel):
    """Anything that Matplotlib or seaborn can draw. It is redrawn in full, so it is the slow one.

    >>> Plot(lambda ax: ax.hist([1, 1, 2]), title="Counts")
    <Plot: Counts>
    """

    stretches = smooth = True
    margins = (0.8, 0.6, 0.25, 0.45)

    def __init__(self, draw: Callable[[Axes], object], title: str = "") -> None:
        self._draw, self.title = draw, title

    def frame(self) -> Hashable:
        return object()  # never equal to the last one

    def draw_frame(self, ax: Axes) -> None:
        self._draw(ax)


def source(*things: Any) -> Markdown:
    """Show the real source of classes, methods or functions, without their usage examples.

    >>> import rlteach as rl
    >>> print(source(rl.PassiveAgent.act).data)
    ```python
    def act(self, s: int) -> int:
        return draw(self.pi[s], self.rng)
    ```
    """
    parts = [_without_examples(inspect.getsource(thing)) for thing in things]
    owners = [getattr(thing, "__qualname__", "").rpartition(".")[0] for thing in things]
    if len(set(filter(None, owners))) > 1:  # or two methods called `choose` could not be told apart
        parts = [f"# In {o}:\n{part}" if o else part for o, part in zip(owners, parts, strict=True)]
    code = "\n\n\n".join(parts)
    return Markdown(f"```python\n{code}\n```")


def _without_examples(code: str) -> str:
    code = textwrap.dedent(code).rstrip()
    definition: Any = ast.parse(code).body[0]
    docstring = ast.get_docstring(definition) if hasattr(definition, "name") else None
    if not docstring or ">>>" not in docstring:
        return code
    lines, place = code.splitlines(), definition.body[0]
    summary = textwrap.indent(f'"""{docstring.split(">>>")[0].strip()}"""', "    ")
    return "\n".join([*lines[: place.lineno - 1], summary, *lines[place.end_lineno :]])
