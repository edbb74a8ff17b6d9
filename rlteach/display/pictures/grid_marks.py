"""The shapes that go on a grid: squares, triangles, arrows and paths."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from rlteach.algorithms.learned_model import LearnedModel
from rlteach.arrays import Bools, Floats, Ints
from rlteach.display.pictures import theme
from rlteach.display.pictures.lettering import write
from rlteach.worlds.grid import MOVES

AHEAD = np.array(list(MOVES.values()), dtype=float)
ASIDE = np.roll(AHEAD, -1, axis=0)
CORNERS = 0.5 * (AHEAD + ASIDE)
PATH = "#5b2a86"


def squares(width: int, height: int) -> Any:
    y, x = np.mgrid[1 : height + 1, 1 : width + 1].reshape(2, -1)
    return np.column_stack([x, y])[:, None] + CORNERS


def triangles(xy: Ints, Q: Floats, shown: Bools) -> tuple[Any, Floats]:
    """For each action, the quarter of the cell that it points to."""
    quarters = (
        0.455 * np.stack([0 * AHEAD, AHEAD - ASIDE, AHEAD + ASIDE], 1) + 0.025 * AHEAD[:, None]
    )
    return (xy[shown, None, None] + quarters).reshape(-1, 3, 2), Q[shown].ravel()


def arrows(tails: Floats, tips: Floats, thickness: Floats) -> Any:
    """Arrows as polygons, so that one artist can draw them all."""
    ahead = (tips - tails) / np.linalg.norm(tips - tails, axis=1, keepdims=True)
    side = ahead[:, ::-1] * [-1, 1] * thickness[:, None] / 2
    head = side * (1 + 0.11 / thickness[:, None])
    neck = tips - ahead * 0.13
    outline = [tails + side, neck + side, neck + head, tips, neck - head, neck - side, tails - side]
    return np.stack(outline, axis=1)


def policy_arrows(xy: Ints, policy: Floats, small: bool) -> Any:
    """One arrow through the middle for a sure action, and spokes for a choice between several."""
    s, a = np.nonzero(policy)
    sure = (policy[s, a] == 1)[:, None]
    reach = np.where(sure, 0.25, 0.18 + 0.25 * policy[s, a, None])
    shapes = arrows(-AHEAD[a] * reach * sure, AHEAD[a] * reach, np.where(sure[:, 0], 0.06, 0.03))
    return xy[s, None] + (shapes * 0.68 + [0, 0.19] if small else shapes)


def draw_paths(ax: Axes, paths: dict[str, Ints], around_numbers: bool) -> None:
    """One path drifts, so that a retraced step shows twice. Several each keep to a lane."""
    if list(paths) == [""]:
        xy = paths[""]
        drift = min(0.16, 0.02 * len(xy)) if len(np.unique(xy, axis=0)) < len(xy) else 0
        _draw_path(ax, xy, np.linspace(-drift, drift, len(xy)), around_numbers, PATH)
        return
    lanes = (np.arange(len(paths)) - (len(paths) - 1) / 2) * 0.6 / max(3, len(paths))
    for (name, xy), lane, style in zip(paths.items(), lanes, theme.line_styles(paths), strict=True):
        _draw_path(ax, xy, np.full(len(xy), lane), around_numbers, style["color"])
        look: Any = {"colour": style["color"], "bold": True, "transform": ax.transAxes}
        below = -0.42 * ax.figure.dpi / ax.bbox.height
        write(ax, ((list(paths).index(name) + 0.5) / len(paths), below), name, 10, **look)


def _draw_path(ax: Axes, xy: Ints, shifts: Floats, around_numbers: bool, colour: Any) -> None:
    """A line that ends in an arrowhead, or one short arrow for each step if cells hold numbers."""
    moved = np.r_[True, np.diff(xy, axis=0).any(axis=1)]  # a bump has no length to draw
    xy, shifts = xy[moved], shifts[moved]
    if len(xy) < 2:
        return
    steps = np.diff(xy, axis=0)
    ahead = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    if around_numbers:
        lane = 0.2 * ahead[:, ::-1] * [1, -1]  # keeping right, so that a retraced step shows twice
        tails, tips = xy[:-1] + 0.33 * ahead + lane, xy[1:] - 0.33 * ahead + lane
    else:
        points = xy + shifts[:, None]
        tails, tips = points[-1:] - 0.6 * ahead[-1], points[-1:] - 0.4 * ahead[-1]
        x, y = np.vstack([points[:-1], tails]).T
        ax.add_artist(Line2D(x, y, color=colour, linewidth=2.2, zorder=5))
    heads = arrows(tails, tips, np.full(len(tails), 0.04))
    shapes = PolyCollection(heads, facecolors=[colour], edgecolors=[colour], zorder=5)
    ax.add_collection(shapes, autolim=False)


def draw_model(ax: Axes, xy: Ints, model: LearnedModel, labelled: bool) -> None:
    """An arrow for each step that has been seen, as thick as it is likely; a ring for a bump."""
    share = np.zeros((model.n_states, len(AHEAD) + 1))
    for s, a, k in zip(*np.nonzero(model.probability), strict=True):
        step = np.sign(xy[model.next_state[s, a, k]] - xy[s])
        column = int((AHEAD @ step).argmax()) if step.any() else len(AHEAD)
        share[s, column] += model.tried[s, a] * model.probability[s, a, k]
    s, way = np.nonzero(share[:, :-1])
    tails = xy[s] + 0.27 * AHEAD[way] + 0.1 * ASIDE[way]
    shapes = arrows(tails, tails + 0.42 * AHEAD[way], 0.012 + 0.07 * share[s, way])
    colour = theme.ALGORITHMS["PassiveADP"][1]
    ax.add_collection(
        PolyCollection(shapes, facecolors=[colour], linewidths=0, zorder=4), autolim=False
    )
    if not labelled:
        return
    for (x, y), w, p in zip(xy[s], way, share[s, way], strict=True):
        dx, dy = (0.27 if w % 2 else 0.33) * AHEAD[w] + (0.26 if w % 2 else 0.33) * ASIDE[w]
        write(ax, (x + dx, y + dy), f"{p:.0%}", 8)
    for (x, y), p in zip(xy, share[:, -1], strict=True):
        if p > 0:
            write(ax, (x, y), f"↺{p:.0%}", 8.5)
