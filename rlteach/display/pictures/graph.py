"""A small world as the textbook's graph: states in rings, actions in boxes, outcomes as arrows."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, FancyBboxPatch

from rlteach.arrays import Floats
from rlteach.display.pictures import labels, theme
from rlteach.display.pictures.canvas import MAX_WIDTH, Panel
from rlteach.display.pictures.grid_marks import RARE, arrows, fill
from rlteach.display.pictures.overlay import Overlay

MOST_NODES = 60
SIZE = 9.5  # of the text, in points
KEY = "Arrows have a probability and a reward"

Node = tuple[int, ...]  # a state (s,), an action (s, a), or an outcome's label (s, a, s′, k)


class Graph(Panel):
    """Its units are inches. `places` is None if there is no room to lay the graph out clearly."""

    margins = (0.1, 0.1, 0.1, 0.4)

    def __init__(self, overlay: Overlay) -> None:
        self.overlay, world = overlay, overlay.world
        self.words: dict[Node, str] = {(s,): str(x) for s, x in enumerate(world.states)}
        for s in range(world.n_states):
            for a in overlay.actions(s):
                self.words[s, a] = str(world.actions[a])
                for k, (after, text) in enumerate(overlay.outcomes(s, a)):
                    self.words[s, a, after, k] = text.removeprefix("100%, ")
        self.boxes = {node: self._box(node) for node in self.words}
        self.captions = [KEY + "; thick lines are the policy" * bool(overlay.policy)]
        self.captions += _starts(overlay) + overlay.routes()
        width = min(MAX_WIDTH - 0.2, 1.5 * len(self.boxes) ** 0.5 + 0.4)
        self.room = width, 0.6 * width
        self.size = width + 0.2, self.room[1] + 0.5 + 0.22 * len(self.captions)
        small = len(self.boxes) <= MOST_NODES
        self.places = _arrange(tuple(self.boxes.items()), self.room) if small else None

    def _box(self, node: Node) -> tuple[float, float]:
        """The room to keep: generous for numbers, so that the graph holds still as they change."""
        width = labels.width(self.words[node], SIZE, bold=len(node) == 1)
        if len(node) == 1:
            return max(0.72, 1.15 * width + 0.2), 0.58
        if len(node) == 2:
            tall = self.overlay.Q is not None or "%" in self.overlay.choice(node[0])
            return max(0.62 * tall, width + 0.16), 0.4 if tall else 0.24
        return max(0.8, np.ceil(2 * width) / 2 if width > 0.8 else 0), 0.2

    def frame(self) -> Hashable:
        return self.room, len(self.captions)

    def draw_frame(self, ax: Axes) -> None:
        ax.set(xlim=(0, self.room[0]), ylim=(-0.22 * len(self.captions), self.room[1]))
        ax.set_aspect("equal")
        ax.set_axis_off()

    def draw_data(self, ax: Axes) -> None:
        assert self.places
        size, seen = SIZE * ax.bbox.width / ax.figure.dpi / self.room[0], self.overlay.seen
        for node, at in self.places.items():
            if len(node) == 1:
                self._draw_state(ax, node[0], at, size)
            elif len(node) == 2 and seen[node[0]]:
                self._draw_action(ax, *node, self.places[node[:1]], at, size)
            elif seen[node[0]]:
                self._draw_outcome(ax, node, self.places, size)
        for i, caption in enumerate(self.captions):
            text = labels.shortened(caption, 0.9 * SIZE, self.room[0])
            labels.write(
                ax, (self.room[0] / 2, -0.14 - 0.22 * i), text, 0.9 * size, color=theme.FAINT
            )

    def _draw_state(self, ax: Axes, s: int, at: Floats, size: float) -> None:
        overlay, world, (x, y) = self.overlay, self.overlay.world, at
        wash = theme.good_or_bad(overlay.shades()[[s]])[0] if overlay.seen[s] else theme.FOG
        rim = theme.HIGHLIGHT if s in overlay.highlight else theme.PATH
        rim, line = (rim, 3) if s in overlay.marked else (theme.INK, 1.2)
        for colour in (theme.PAPER, wash):
            look: Any = {"facecolor": colour, "edgecolor": rim, "linewidth": line, "zorder": 4}
            ax.add_artist(Ellipse((x, y), *self.boxes[s,], clip_on=False, **look))
        if not overlay.seen[s]:
            return
        if world.is_exit[s]:
            inner = np.subtract(self.boxes[s,], 0.08)
            ax.add_artist(Ellipse((x, y), *inner, fill=False, edgecolor=theme.INK, zorder=5))
        value = overlay.value(s, 3)
        labels.write(ax, (x, y + 0.09 * bool(value)), self.words[s,], size, bold=True)
        labels.write(ax, (x, y - 0.1), value, size)

    def _draw_action(
        self, ax: Axes, s: int, a: int, state: Floats, at: Floats, size: float
    ) -> None:
        overlay, box = self.overlay, np.array(self.boxes[s, a])
        p = overlay.policy.table[s, a] if overlay.policy else 0
        paper, ink = (theme.INK, theme.PAPER) if p > RARE else (theme.BOX, theme.INK)
        ax.add_artist(Line2D(*np.c_[state, at], color=theme.INK, linewidth=2.6 if p > RARE else 1))
        look: Any = {"facecolor": paper, "edgecolor": theme.INK, "zorder": 4, "clip_on": False}
        ax.add_artist(
            FancyBboxPatch(at - box / 2, box[0], box[1], "round,pad=0,rounding_size=0.08", **look)
        )
        facts = [f"{p:.0%}"] * bool(0.005 <= p < 0.995)
        facts += [] if overlay.Q is None else [theme.signed(overlay.Q[s, a], ".3g")]
        labels.write(ax, at + np.array([0, 0.09 * bool(facts)]), self.words[s, a], size, color=ink)
        small = size * (0.7 if len(facts) > 1 else 0.9)
        labels.write(ax, at - np.array([0, 0.09]), " ".join(facts), small, color=ink)

    def _draw_outcome(self, ax: Axes, node: Node, places: dict[Node, Floats], size: float) -> None:
        target, curve = node[2:3], _curve(places, node)
        outside = np.hypot(*(2 * (curve - places[target]) / self.boxes[target]).T) > 1
        curve = curve[: np.flatnonzero(outside).max(initial=1) + 1]
        ax.add_artist(Line2D(*curve.T, color=theme.FAINT, linewidth=1, clip_on=False))
        ahead = (curve[-1] - curve[-2]) / np.hypot(*(curve[-1] - curve[-2]))
        head = arrows(curve[-1:] - 0.13 * ahead, curve[-1:], np.array([0.001]))
        fill(ax, "outcome", head, theme.FAINT)
        labels.write(ax, places[node], self.words[node], 0.9 * size, halo=True)

    def tip(self, ax: Axes, x: float, y: float) -> str:
        for node, at in (self.places or {}).items():
            if self.overlay.seen[node[0]] and (2 * abs(at - (x, y)) < self.boxes[node]).all():
                return self.overlay.about(node[0]) if len(node) == 1 else self._about(*node[:2])
        return ""

    def _about(self, s: int, a: int) -> str:
        overlay, states = self.overlay, self.overlay.world.states
        outcomes = [
            f"{states[to] if overlay.seen[to] else '?'} ({text})"
            for to, text in overlay.outcomes(s, a)
        ]
        return f"{self.words[s, a]} in {states[s]} leads to {' or '.join(outcomes)}"

    def spots(self) -> dict[Any, Any]:
        states = self.overlay.world.states
        return {states[node[0]]: at for node, at in (self.places or {}).items() if len(node) == 1}

    def describe(self) -> str:
        seen = [node for node in self.words if len(node) < 3 and self.overlay.seen[node[0]]]
        facts = (self.overlay.about(*x) if len(x) == 1 else self._about(*x) for x in seen)
        return f"A graph. {'; '.join(facts)}"


def _starts(overlay: Overlay) -> list[str]:
    world = overlay.world
    starts = zip(world.starts, world.start_chances, strict=True) if world.has_table else ()
    named = [
        f"{world.states[s]} ({p:.0%})".removesuffix(" (100%)") for s, p in starts if overlay.seen[s]
    ]
    return [f"start: {', '.join(named)}"] * bool(named)


def _curve(places: dict[Node, Floats], outcome: Node) -> Floats:
    """Points on the parabola from an action, through an outcome's label, to its next state."""
    first, middle, last = places[outcome[:2]], places[outcome], places[outcome[2:3]]
    t = np.linspace(0, 1, 60)[:, None]
    return np.asarray(first + t * (last - first) + 2 * t * (1 - t) * (2 * middle - first - last))


@lru_cache(16)
def _arrange(
    boxes: tuple[tuple[Node, tuple[float, float]], ...], room: tuple[float, float]
) -> dict[Node, Floats] | None:
    """The clearest of a few layouts. Each label is a node too, so that it gets room of its own."""
    import networkx as nx

    sizes = {node: np.array(box) for node, box in boxes}
    graph: Any = nx.Graph()
    graph.add_nodes_from(sizes)
    graph.add_edges_from((node, node[:1]) for node in sizes if len(node) == 2)
    for node in (x for x in sizes if len(x) > 2):
        graph.add_edges_from([(node[:2], node), (node, node[2:3])])
    apart = {
        node: dict.fromkeys(sizes, 5) | steps for node, steps in nx.shortest_path_length(graph)
    }
    for loop in (x for x in sizes if x[2:3] == x[:1]):
        apart[loop][loop[:2]] = apart[loop[:2]][loop] = (
            0.6  # or it may fall on the state's far side
        )
    layouts = []
    for seed in range(8):
        start = dict(zip(sizes, np.random.default_rng(seed).random((len(sizes), 2)), strict=True))
        found = nx.kamada_kawai_layout(graph, dist=apart, pos=start)
        xy = _spread_out(np.array([found[x] for x in sizes]), np.array([*sizes.values()]), room)
        if xy is not None:
            layouts.append(dict(zip(sizes, xy, strict=True)))
    best = min(layouts, key=lambda places: _clutter(places, sizes), default=None)
    return best if best and _clutter(best, sizes) <= len(sizes) / 2 else None


def _spread_out(xy: Floats, boxes: Floats, room: tuple[float, float]) -> Floats | None:
    """Fill the room, longest way across, and push apart what overlaps; None if it still does."""
    xy = xy @ np.linalg.eigh(np.cov(xy.T))[1][:, ::-1]
    xy *= -np.sign(xy[0] + 1e-9)  # the first state goes on the left
    edge = boxes / 2 + [0.02, 0.16]
    span = np.maximum(np.ptp(xy, axis=0), 0.3 * np.ptp(xy))
    xy = (xy - (xy.max(axis=0) + xy.min(axis=0)) / 2) / span * (room - 2 * edge.max(axis=0))
    xy += np.divide(room, 2)
    needed = (boxes[:, None] + boxes) / 2 + [0.14, 0.18]
    for _ in range(300):
        gaps = (xy[:, None] - xy) / needed
        depth = np.maximum(0, 1 - np.abs(gaps).max(axis=2)) * (1 - np.eye(len(xy)))
        if depth.max() < 0.05:
            return np.asarray(xy)
        push = gaps / (np.linalg.norm(gaps, axis=2, keepdims=True) + 1e-9) * needed
        xy = np.clip(xy + 0.3 * (push * depth[..., None]).sum(axis=1), edge, room - edge)
    return None


def _clutter(places: dict[Node, Floats], sizes: dict[Node, Floats]) -> int:
    """How often a line passes behind something that it has nothing to do with."""
    nodes, xy, boxes = list(places), np.array([*places.values()]), np.array([*sizes.values()])
    curves = {x: _curve(places, x) for x in nodes if len(x) > 2}
    lines = {(x[:2], x): curve[:30] for x, curve in curves.items()}
    lines |= {(x, x[2:3]): curve[30:] for x, curve in curves.items()}
    lines |= {(x, x[:1]): np.linspace(places[x], places[x[:1]], 30) for x in nodes if len(x) == 2}
    behind = 0
    for ends, points in lines.items():
        hit = (2 * np.abs(points[:, None] - xy) < boxes).all(axis=2).any(axis=0)
        behind += sum(nodes[i] not in ends for i in np.flatnonzero(hit))
    return behind
