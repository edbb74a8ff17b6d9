"""The shapes that go on a grid: squares, triangles, arrows and paths."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from rlteach.algorithms.learned_model import LearnedModel
from rlteach.arrays import Floats, Ints
from rlteach.display.pictures import theme
from rlteach.display.pictures.labels import inches_from, write
from rlteach.worlds.grid import MOVES

AHEAD = np.array(list(MOVES.values()), dtype=float)
ASIDE = np.roll(AHEAD, -1, axis=0)
CORNERS = 0.5 * (AHEAD + ASIDE)
# For each action, the quarter of the cell that it points to.
QUARTERS = 0.455 * np.stack([0 * AHEAD, AHEAD - ASIDE, AHEAD + ASIDE], 1) + 0.025 * AHEAD[:, None]
RARE = 0.03  # an action that is taken less often than this gets no arrow


def fill(ax: Axes, name: str, polygons: Any, colour: Any, **look: Any) -> None:
    """Many polygons of one colour, as one shape."""
    if len(polygons):
        outline = Path.make_compound_path_from_polys(np.asarray(polygons, dtype=float))
        usual = {"facecolor": colour, "linewidth": 0, "clip_on": False, "snap": False}
        ax.add_artist(PathPatch(outline, gid=name, **usual | look))


def shade(ax: Axes, name: str, polygons: Any, colours: Floats) -> None:
    """Polygons with a colour each."""
    if (seen := colours[:, 3] > 0).any():
        look: Any = {"facecolors": colours[seen], "linewidths": 0, "clip_on": False}
        ax.add_collection(PolyCollection(polygons[seen], gid=name, **look), autolim=False)


def arrows(tails: Floats, tips: Floats, thickness: Floats) -> Any:
    ahead = (tips - tails) / np.linalg.norm(tips - tails, axis=1, keepdims=True)
    side = ahead[:, ::-1] * [-1, 1] * thickness[:, None] / 2
    head = side * (1 + 0.11 / thickness[:, None])
    neck = tips - ahead * 0.13
    outline = [tips, neck - head, neck - side, tails - side, tails + side, neck + side, neck + head]
    return np.stack(outline, axis=1)


def policy_arrows(xy: Ints, policy: Floats, ways: Floats, scale: float, lift: float) -> Any:
    """One arrow through the middle for a sure action, and spokes for a choice between several."""
    taken = policy > RARE
    s, a = np.nonzero(taken & ways.any(axis=1))
    ahead = ways[a] / np.linalg.norm(ways[a], axis=1, keepdims=True)
    sure = (taken.sum(axis=1) == 1)[s, None]
    reach = np.where(sure, 0.25, 0.18 + 0.25 * policy[s, a, None])
    shapes = arrows(-ahead * reach * sure, ahead * reach, np.where(sure[:, 0], 0.06, 0.03))
    return xy[s, None] + shapes * scale + [0, lift]


def draw_borders(ax: Axes, xy: Ints, actions: Ints) -> None:
    """A line between neighbours whose actions differ."""
    chosen, sides = dict(zip(map(tuple, xy.tolist()), actions.tolist(), strict=True)), []
    for (x, y), a in chosen.items():
        for dx, dy in ((1, 0), (0, 1)):
            if chosen.get((x + dx, y + dy), a) != a:
                sides.append([(x + dx - 0.5, y + dy - 0.5), (x + 0.5, y + 0.5)])
    fill(ax, "borders", sides, "none", edgecolor=theme.INK, linewidth=1.8, zorder=4)


def draw_paths(ax: Axes, paths: dict[str, list[Ints]], around_numbers: bool) -> None:
    """One path drifts, so that a retraced step shows twice. Several each keep to a lane."""
    if list(paths) == [""]:
        for xy in paths[""]:
            drift = min(0.16, 0.02 * len(xy)) if len(np.unique(xy, axis=0)) < len(xy) else 0
            _draw_path(ax, xy, np.linspace(-drift, drift, len(xy)), around_numbers, theme.PATH)
        return
    for i, (name, style) in enumerate(zip(paths, theme.line_styles(paths), strict=True)):
        lane = (i - (len(paths) - 1) / 2) * 0.6 / max(3, len(paths))
        for xy in paths[name]:
            _draw_path(ax, xy, np.full(len(xy), lane), around_numbers, style["color"])
        below = inches_from(ax, (i + 0.5) / len(paths), 0)
        write(ax, (0, -0.42), name, 10, bold=True, color=style["color"], transform=below)


def _draw_path(ax: Axes, xy: Ints, shifts: Floats, around_numbers: bool, colour: Any) -> None:
    """A line that ends in an arrowhead, or one short arrow for each step if cells hold numbers."""
    moved = np.r_[True, np.diff(xy, axis=0).any(axis=1)]  # a bump has no length to draw
    xy, shifts = xy[moved], shifts[moved]
    if len(xy) < 2:
        x, y = xy[0] + 0.3 * around_numbers
        ax.add_artist(Line2D([x], [y], marker="o", color=colour, zorder=5))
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
    fill(ax, "steps", heads, colour, edgecolor=colour, linewidth=1, zorder=5)


def moves_seen(xy: Ints, model: LearnedModel) -> Floats:
    """For each state, the share of its steps that went each way, and last of those that bumped."""
    share = np.zeros((len(xy), len(AHEAD) + 1))
    for s, a, k in zip(*np.nonzero(model.probability), strict=True):
        step = np.sign(xy[model.next_state[s, a, k]] - xy[s])
        column = int((AHEAD @ step).argmax()) if step.any() else len(AHEAD)
        share[s, column] += model.tried[s, a] * model.probability[s, a, k]
    return share


def draw_moves(ax: Axes, xy: Ints, share: Floats, labelled: bool) -> None:
    """An arrow for each step that has been seen, as thick as it is likely; a ring for a bump."""
    s, way = np.nonzero(share[:, :-1])
    tails = xy[s] + 0.27 * AHEAD[way] + 0.1 * ASIDE[way]
    shapes = arrows(tails, tails + 0.42 * AHEAD[way], 0.012 + 0.07 * share[s, way])
    fill(ax, "model", shapes, theme.GREEN, zorder=4)
    if labelled:
        for at, w, p in zip(xy[s], way, share[s, way], strict=True):
            ahead, aside = (0.27, 0.26) if w % 2 else (0.33, 0.33)
            write(ax, at + ahead * AHEAD[w] + aside * ASIDE[w], f"{p:.0%}", 8)
        for at, p in zip(xy, share[:, -1], strict=True):
            write(ax, at, f"↺{p:.0%}" if p else "", 8.5)
