"""The basal ganglia as a wiring diagram, whose cells light up as they fire."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from rlteach.brain.recording import Recording
from rlteach.display.pictures import labels, theme
from rlteach.display.pictures.canvas import Panel

# In inches. Each population: its label, its centre, its rows and columns of cells, its top rate.
BOXES = {
    "situation": ("cortex: situation", (1.35, 4.3), (1, 3), 1),
    "intention": ("cortex: intention", (3.3, 4.3), (1, 3), 1),
    "motor": ("motor cortex", (4.85, 4.3), (1, 3), 1),
    "striosome": ("striosome", (0.85, 3.2), (1, 1), 1),
    "external pallidum": ("external pallidum", (0.85, 2.3), (1, 1), 3),
    "subthalamic nucleus": ("subthalamic nucleus", (0.85, 1.4), (1, 1), 2),
    "dopamine": ("substantia nigra", (2.2, 0.6), (1, 1), 25),
    "reward": ("reward", (3.75, 0.6), (1, 1), 1),
    "matrisome": ("matrisome", (3.3, 3.05), (3, 3), 1),
    "pallidum": ("pallidum", (3.3, 1.75), (1, 3), 1),
    "thalamus": ("thalamus", (4.85, 1.75), (1, 3), 1),
}
KINDS: dict[str, dict[str, Any]] = {
    "excites": {"arrowstyle": "-|>", "color": theme.INK},
    "inhibits": {"arrowstyle": "|-|,widthA=0,widthB=0.45", "color": theme.ALERT},
    "dopamine": {"arrowstyle": "->", "color": theme.DOPAMINE, "linestyle": (0, (3, 1.5))},
}
LINKS = [
    ("situation", "striosome", "excites", 0),
    ("situation", "matrisome", "excites", 0),
    ("intention", "matrisome", "excites", 0),
    ("striosome", "external pallidum", "inhibits", 0),
    ("external pallidum", "subthalamic nucleus", "inhibits", 0),
    ("subthalamic nucleus", "dopamine", "excites", 0),
    ("striosome", "dopamine", "inhibits", -0.38),
    ("reward", "dopamine", "excites", 0),
    ("matrisome", "pallidum", "inhibits", 0),
    ("pallidum", "thalamus", "inhibits", 0),
    ("thalamus", "motor", "excites", 0),
]
CUTS = {
    "dopamine": (2.5, 1.5),
    "fast path": (1.5, 1.0),
    "slow path": (1.98, 2.1),
    "striosome": (1.12, 3.1),
    "striatal competition": (3.85, 3.0),
    "pallidal tone": (3.85, 1.95),
}
# The cells that fire with no prompting: their rate at rest, and the lesion that silences them.
TONIC = {
    "external pallidum": (3, None),
    "subthalamic nucleus": (1, None),
    "dopamine": (5, "dopamine"),
    "pallidum": (0.83, "pallidal tone"),
}
SPACING, LIT = 0.24, "#f25c05"


class CircuitDiagram(Panel):
    """The circuit, lit as at one `time` of one `trial` of a recording. Trials count from 1."""

    size = (5.6, 5.1)
    margins = (0, 0, 0, 0.4)

    def __init__(
        self, recording: Recording | None = None, trial: int = 1, time: float = 0, title: str = ""
    ) -> None:
        self.title, self.rates, self.lesions = title, dict[str, Any](), list[str]()
        if recording:
            moment = recording.row(trial), recording.column(time)
            self.rates = {name: rates[moment] for name, rates in recording.rates.items()}
            self.lesions = list(recording.circuit.lesions)
            if "cortex" in self.rates:  # conditioning has one cue or another, not three situations
                self.rates["situation"] = [self.rates["cortex"], 0, 0]
        for name, (rest, lesion) in TONIC.items():  # a half that was not recorded is at rest
            self.rates.setdefault(name, rest * (lesion not in self.lesions))

    def draw_frame(self, ax: Axes) -> None:
        ax.set(xlim=(0, 5.6), ylim=(0, 4.7), aspect="equal")
        ax.set_axis_off()
        boxes = {name: _box(ax, *box[:3]) for name, box in BOXES.items()}
        for source, target, kind, bend in LINKS:
            ends = {"patchA": boxes[source], "patchB": boxes[target], "shrinkB": 3}
            _link(ax, BOXES[source][1], BOXES[target][1], kind, bend, **ends)
        _link(ax, (2.45, 0.9), (1.3, 3.4), "dopamine", 0.4)
        _link(ax, (2.45, 0.9), (2.78, 3.0), "dopamine", -0.12)
        words: Any = {"size": theme.SMALL_SIZE, "va": "center"}
        ax.text(0.75, 0.85, "fast", **words)
        ax.text(1.85, 1.75, "slow", ha="center", color=theme.ALERT, **words)
        for x, kind in zip((0.7, 2.2, 3.7), KINDS, strict=True):
            _link(ax, (x, 0.1), (x + 0.45, 0.1), kind, 0)
            ax.text(x + 0.5, 0.1, kind, **words)

    def draw_data(self, ax: Axes) -> None:
        places, levels = [], []
        for name, (_, centre, shape, top) in BOXES.items():
            places.append(_cells(centre, shape))
            levels.append(np.broadcast_to(self.rates.get(name, 0), len(places[-1])) / top)
        colours = to_rgba_array(LIT, np.clip(np.concatenate(levels), 0, 1))
        where: Any = {"offsets": np.concatenate(places), "offset_transform": ax.transData}
        look: Any = {"facecolors": colours, "edgecolors": theme.FAINT, "linewidths": 0.7}
        ax.add_collection(EllipseCollection(0.2, 0.2, 0, units="xy", **where | look), False)
        for lesion in self.lesions:
            labels.write(ax, CUTS[lesion], "✕", 22, bold=True, color="black")

    def tip(self, ax: Axes, x: float, y: float) -> str:
        for name, (label, centre, shape, _) in BOXES.items():
            near = np.linalg.norm(_cells(centre, shape) - (x, y), axis=1) < SPACING / 2
            if near.any() and name in self.rates:
                rates = np.broadcast_to(self.rates[name], len(near))
                return f"{label}: {rates[near][0]:.3g}"
        return ""

    def describe(self) -> str:
        return "; ".join(f"{source} {kind} {target}" for source, target, kind, _ in LINKS)


def _cells(centre: tuple[float, float], shape: tuple[int, int]) -> Any:
    row, column = np.indices(shape).reshape(2, -1) - (np.array(shape)[:, None] - 1) / 2
    return np.column_stack([centre[0] + SPACING * column, centre[1] - 0.1 - SPACING * row])


def _box(ax: Axes, label: str, centre: tuple[float, float], shape: tuple[int, int]) -> Any:
    width = max(labels.width(label, theme.SMALL_SIZE), SPACING * shape[1]) + 0.05
    height, (x, y) = SPACING * shape[0] + 0.2, centre
    look: Any = {"facecolor": theme.BOX, "edgecolor": theme.FAINT}
    box = FancyBboxPatch((x - width / 2, y - height / 2), width, height, "round,pad=0.06", **look)
    ax.text(x, y + height / 2 - 0.07, label, ha="center", va="center", size=theme.SMALL_SIZE)
    return ax.add_patch(box)


def _link(ax: Axes, start: Any, end: Any, kind: str, bend: float, **ends: Any) -> None:
    look: Any = KINDS[kind] | {"connectionstyle": f"arc3,rad={bend}", "linewidth": 1.6}
    ax.add_patch(FancyArrowPatch(start, end, mutation_scale=13, **look | ends))
