"""A world from above, with utilities, a policy or a path laid over it."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.learned_model import LearnedModel
from rlteach.arrays import Bools, Floats, Ints
from rlteach.display.pictures import grid_marks, labels, theme
from rlteach.display.pictures.canvas import HEIGHT, Panel
from rlteach.display.pictures.defaults import default_picture, final_picture
from rlteach.display.pictures.graph import MOST_NODES, Graph
from rlteach.display.pictures.grid_marks import AHEAD, CORNERS, QUARTERS, fill, shade
from rlteach.display.pictures.heat import add_pixels
from rlteach.display.pictures.labels import inches_from, write
from rlteach.display.pictures.layouts import Layout, layout_of
from rlteach.display.pictures.overlay import Overlay, Path
from rlteach.display.pictures.state_table import NumberLine, StateTable
from rlteach.display.pictures.theme import signed
from rlteach.engine.runs import RUNAWAY, Runs
from rlteach.exact.solvers import Solution
from rlteach.worlds.grid import MOVES, GridWorld
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.tables import Utilities
from rlteach.worlds.trials import Trial
from rlteach.worlds.world import State, World

# The inches that a cell needs, to hold each of these.
ROOM_FOR_ARROWS, ROOM_FOR_LETTERS, ROOM_FOR_A_NUMBER, ROOM_FOR_Q = 0.07, 0.13, 0.36, 0.8
ROOM_FOR_A_TICK = 0.15


class Grid(Panel):
    """A world, coloured by `utilities` or by four triangles of `Q` in each cell.

    `policy` is drawn as arrows, and a solution gives both it and the utilities. `path`, or a dict
    of named paths, is drawn as a line, and a learned `model` as arrows with their probabilities.
    `highlight` rings some states. If `visible` is given, all else is in fog. With `relative`,
    the shading runs from the lowest utility to the highest, so that small differences show.

    Where a grid cannot show all that is asked, the result is a graph, a plot or a table instead.
    """

    margins = (0.4, 0.35, 0.15, 0.4)

    def __new__(
        cls,
        world: World,
        utilities: Mapping[Any, float] | Solution | None = None,
        policy: PolicyLike = None,
        *,
        Q: Floats | None = None,
        model: LearnedModel | None = None,
        path: Path | Mapping[str, Path] = (),
        highlight: Iterable[State] = (),
        visible: Collection[State] | None = None,
        relative: bool = False,
        title: str = "",
        size: tuple[float, float] | None = None,
    ) -> "Grid":
        overlay = Overlay(world, utilities, policy, Q, model, path, highlight, visible, relative)
        layout = layout_of(overlay)
        if layout and _has_room(layout, overlay):
            panel: Any = super().__new__(cls)
            panel._lay_out(overlay, layout)
        else:
            panel = _without_a_grid(overlay)
        panel.title, panel.size = title, size or panel.size
        return cast("Grid", panel)

    def _lay_out(self, overlay: Overlay, layout: Layout) -> None:
        self.overlay, self.world, self.layout = overlay, overlay.world, layout
        self.xy, self.shape = layout.xy, layout.shape
        self.seen: Bools = overlay.seen & self.xy.any(axis=1)
        self.ways = np.array([(0, 0) if isinstance(x, str) else x for x in layout.moves], float)
        wide = self.shape[0] > 2 * self.shape[1]
        tall = 1.0 + min(0.8, 6 / self.shape[0]) * self.shape[1]
        below = 0.3 * (any(overlay.paths) + any(layout.axes))  # room for names
        above = 0.25 * any(layout.blocks)
        self.margins = (0.4 + 0.3 * any(layout.axes), 0.35 + below, 0.15, 0.5 + above)
        self.size = (6.4, max(1.5, tall + below + above)) if wide else (4.4, HEIGHT)

    def frame(self) -> Hashable:
        return self.shape, self.layout.axes, *(tuple(x.items()) for x in self.layout.ticks)

    def draw_frame(self, ax: Axes) -> None:
        (width, height), (across, up) = self.shape, self.layout.axes
        ax.set(xlim=(0.5, width + 0.5), ylim=(0.5, height + 0.5), xlabel=across, ylabel=up)
        ax.set_aspect("equal")
        ax.spines[:].set_visible(False)
        ax.grid(False)
        ax.tick_params(pad=5, labelcolor=theme.FAINT)
        cell = min(ax.bbox.width / width, ax.bbox.height / height) / ax.figure.dpi
        for axis, names in zip((ax.xaxis, ax.yaxis), self.layout.ticks, strict=True):
            numbers = all(isinstance(name, int) for name in names.values())
            fewest = max(len(names) / 12, ROOM_FOR_A_TICK / cell)
            every = next((n for n in (1, 2, 5, 10, 20, 50, 100) if n >= fewest), 10**5)
            ticks = {at: x for at, x in names.items() if not numbers or x % every == 0}
            ticks = ticks or dict([*names.items()][:1])
            axis.set_ticks(
                list(ticks), [signed(x, "d") if numbers else str(x) for x in ticks.values()]
            )

    def draw_data(self, ax: Axes) -> None:
        overlay, cell = self.overlay, ax.bbox.width / ax.figure.dpi / self.shape[0]
        self._draw_cells(ax, cell)
        floor = self.seen & ~self.world.is_exit
        has_Q_numbers = overlay.Q is not None and cell > ROOM_FOR_Q and overlay.values is None
        if overlay.Q is not None and cell > ROOM_FOR_ARROWS:
            s, a = np.nonzero(floor[:, None] & self.world.available)
            Q, side = overlay.Q[s, a], (self.ways[a] @ AHEAD.T).argmax(axis=1)
            # News fades as it travels, so small values get more than their share of colour.
            colours = theme.good_or_bad(np.sign(Q) * np.sqrt(np.abs(Q) / overlay.scale))
            shade(ax, "Q", self.xy[s, None] + QUARTERS[side], colours)
            if has_Q_numbers:
                places = self.xy[s] + AHEAD[side] * [0.31, 0.34]
                _write_numbers(ax, places, Q, min(9.5, 8.5 * cell), digits=2)
        policy = overlay.policy if self.world.n_actions > 1 or self.ways.any() else None
        lift = 0.17 * bool(policy and overlay.values is not None and cell > ROOM_FOR_A_NUMBER)
        if policy:
            room = (0.4, 0) if has_Q_numbers else (0.68, lift) if lift else (1, 0)
            self._draw_policy(ax, floor, policy.table[floor], cell, *room)
        if overlay.model is not None:
            moves = grid_marks.moves_seen(self.xy, overlay.model)
            grid_marks.draw_moves(ax, self.xy, moves, labelled=cell > 0.6)
        paths = {name: self._pieces(states) for name, states in overlay.paths.items() if states}
        grid_marks.draw_paths(ax, paths, around_numbers=overlay.values is not None)
        rings = self.xy[overlay.highlight, None] + 0.94 * CORNERS
        fill(ax, "highlight", rings, "none", edgecolor=theme.HIGHLIGHT, linewidth=3.5, zorder=5)
        if cell > ROOM_FOR_LETTERS:
            self._write_landmarks(ax, cell)
        remarks = []
        if cell <= ROOM_FOR_ARROWS and overlay.given & {"policy", "Q"}:
            remarks.append("too fine for actions")
        if overlay.values is not None and (given := floor & ~np.isnan(overlay.values)).any():
            values = overlay.values[given]
            if cell > ROOM_FOR_A_NUMBER or np.abs(values).max() > RUNAWAY:
                size, digits = min(13, 20 * cell), 3 if cell > 0.75 else 2
                _write_numbers(ax, self.xy[given] - [0, lift], values, size, digits)
            else:
                remarks.append(_colour_key("utility", values, overlay.relative))
        elif overlay.Q is not None and not has_Q_numbers and floor.any():
            remarks.append(_colour_key("Q", overlay.Q[floor][self.world.available[floor]], False))
        remark = "; ".join(remarks)
        inches = ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi + 0.3
        size = min(8, inches / (labels.width(remark, 1) or 1))
        above = (0, self.margins[3] - 0.41), remark, size
        write(ax, *above, color=theme.FAINT, transform=inches_from(ax, 0.5, 1))

    def _pieces(self, path: list[int]) -> list[Ints]:
        """A path is cut where it passes from one block of cells to another."""
        xy = self.xy[[s for s in path if self.xy[s].any()]]
        block = np.searchsorted([x for x, *_ in self.layout.blocks.values()], xy[:, 0], "right")
        return np.split(xy, np.flatnonzero(np.diff(block)) + 1) if len(xy) else []

    def _draw_cells(self, ax: Axes, cell: float) -> None:
        (width, height), layout, is_foggy = self.shape, self.layout, "visible" in self.overlay.given
        colours, lines = np.zeros((height, width, 4)), []
        for title, (left, w, h) in layout.blocks.items():
            colours[:h, left - 1 : left - 1 + w] = to_rgba(theme.FOG if is_foggy else theme.WALL)
            middle = left + (w - 1) / 2
            lines += [(left + x, (h + 1) / 2) + CORNERS * (1, h) for x in range(w)]
            lines += [(middle, y + 1) + CORNERS * (w, 1) for y in range(h)]
            write(ax, (middle, h + 0.5 + 0.13 / cell), title, 10)
        x, y = self.xy[self.seen].T - 1
        colours[y, x] = theme.good_or_bad(self.overlay.shades()[self.seen])
        for (column, row), tint in layout.tints.items():
            if not is_foggy or (self.xy[self.seen] == (column, row)).all(axis=1).any():
                colours[row - 1, column - 1] = to_rgba(tint)
        if cell <= ROOM_FOR_A_NUMBER:  # too many cells to draw one by one
            add_pixels(ax, colours)
        else:
            centres = np.indices((height, width))[::-1].reshape(2, -1).T + 1
            shade(ax, "cells", centres[:, None] + CORNERS, colours.reshape(-1, 4))
        if cell > ROOM_FOR_ARROWS:
            fill(ax, "lines", lines, "none", edgecolor=theme.RULE, linewidth=min(0.8, 2 * cell))
        fences = [(x + 0.5, y) + CORNERS * (0.08, 1) for x, y in layout.fences]
        fill(ax, "fences", fences, theme.INK, zorder=3)
        rims = self.xy[self.seen & self.world.is_exit, None] + 0.86 * CORNERS
        fill(ax, "exits", rims, "none", edgecolor=theme.INK, linewidth=1)

    def _draw_policy(
        self, ax: Axes, floor: Bools, policy: Floats, cell: float, scale: float, lift: float
    ) -> None:
        """Arrows for the actions that have a direction, and names for the rest."""
        xy, likeliest = self.xy[floor], policy.argmax(axis=1)
        if cell > ROOM_FOR_ARROWS:
            arrows = grid_marks.policy_arrows(xy, policy, self.ways, scale, lift)
            fill(ax, "policy", arrows, theme.INK, zorder=4)
            if not self.ways.any():
                grid_marks.draw_borders(ax, xy, likeliest)
        for at, a, p in zip(xy, likeliest, policy.max(axis=1), strict=True):
            if isinstance(name := self.layout.moves[a], str) and cell > ROOM_FOR_LETTERS:
                name = name.replace("-", "−") + f" {p:.0%}" * bool(p < 0.97 and cell > 0.5)
                size = min(9, 0.86 * cell / labels.width(name or " ", 1))
                write(ax, at + np.array([0, lift]), name, size)

    def _write_landmarks(self, ax: Axes, cell: float) -> None:
        world, layout, small = self.world, self.layout, np.clip(13 * cell, 6, 9)
        for s in np.flatnonzero(self.seen):
            x, y = self.xy[s]
            if (x, y) in layout.letters or world.is_exit[s]:
                text = layout.letters.get((x, y)) or signed(world.payoff[s], "+.4g")
                write(ax, (x, y), text, min(13, 30 * cell, 85 * cell / len(text)), bold=True)
            if (x, y) in layout.notes:
                look: Any = {"bold": True, "ha": "right", "color": theme.ALERT}
                write(ax, (x + 0.44, y + 0.35), layout.notes[x, y], small, **look)
        # Where a trial may start almost anywhere, a mark on every start would say nothing.
        if world.has_table and len(world.starts) <= max(1, (~world.is_exit).sum() / 2):
            for at in self.xy[world.starts[self.seen[world.starts]]]:
                write(ax, at + np.array([-0.37, 0.35]), "S", small, bold=True, color=theme.FAINT)

    def tip(self, ax: Axes, x: float, y: float) -> str:
        world, here = self.world, (self.xy == np.round([x, y])).all(axis=1) & self.seen
        if not here.any():
            return ""
        s, Q = int(here.argmax()), self.overlay.Q
        a = int((self.ways @ ((x, y) - self.xy[s])).argmax())
        if Q is None or a not in self.overlay.actions(s):
            return self.overlay.about(s)
        return f"Q({world.states[s]}, {world.actions[a]}) = {signed(Q[s, a], '.4g')}"

    def spots(self) -> dict[Any, Any]:
        if isinstance(self.world, GridWorld):  # walls too, so that they can be painted over
            return {(x + 1, y + 1): (x + 1, y + 1) for x, y in np.ndindex(self.shape)}
        return {self.world.states[s]: self.xy[s] for s in np.flatnonzero(self.seen)}

    def describe(self) -> str:
        states = np.flatnonzero(self.seen).tolist()
        listed = "; ".join(map(self.overlay.about, states)) if len(states) <= 20 else ""
        return f"A grid, {self.shape[0]} wide and {self.shape[1]} high. {listed}".strip()


def _has_room(layout: Layout, overlay: Overlay) -> bool:
    """Whether each marked state has a cell, Q a side of it, and a model's steps are a map's."""
    marked = [s for s in overlay.marked if s in overlay.highlight or not overlay.world.is_exit[s]]
    return (
        bool(layout.xy[marked].any(axis=1).all())
        and (overlay.Q is None or set(layout.moves) <= set(MOVES.values()))
        and (overlay.model is None or isinstance(overlay.world, GridWorld))
    )


def _without_a_grid(overlay: Overlay) -> Panel:
    world = overlay.world
    known = world.has_table or overlay.model is not None
    small = world.n_states + 2 * world.n_choices[~world.is_exit].sum() <= MOST_NODES
    if known and small and (graph := Graph(overlay)).places:
        return graph
    return NumberLine(overlay) if NumberLine.suits(overlay) else StateTable(overlay)


def _colour_key(name: str, values: Floats, relative: bool) -> str:
    """What the colours mean, where there is no room for numbers."""
    low, high = signed(values.min(), ".3g"), signed(values.max(), ".3g")
    sense = "bluer is higher" if relative or values.min() >= 0 else "blue is above 0, and red below"
    return f"colour: {name} from {low} to {high}; {sense}"


def _write_numbers(ax: Axes, places: Floats, values: Floats, size: float, digits: int) -> None:
    """With the decimals that fit beside the largest. Whole numbers, such as counts, need none."""
    largest = np.abs(values).max(initial=0)
    if not largest <= RUNAWAY:
        write(ax, (0.5, 0.5), "diverged", 16, halo=True, color=theme.ALERT, transform=ax.transAxes)
        return
    digits = max(0, digits - int(np.log10(max(largest, 1))))
    digits *= bool(largest == 0 or (values % 1).any())
    for at, value in zip(places, values, strict=True):
        write(ax, at, signed(value, f".{digits}f" if largest < 1e5 else ".1g"), size)


default_picture.register(World, Grid)
default_picture.register(Utilities, lambda utilities: Grid(utilities.world, utilities))
default_picture.register(Policy, lambda policy: Grid(policy.world, policy=policy))
default_picture.register(Solution, lambda solution: Grid(solution.policy.world, solution))
default_picture.register(Trial, lambda trial: Grid(trial.world, path=trial))
default_picture.register(LearnedModel, lambda model: Grid(model.world, model=model))


@final_picture.register
def _(world: World, runs: Runs) -> Grid:
    policy = runs.policy if runs.has_policy or isinstance(runs.agent, PassiveAgent) else None
    if not runs.has_estimates:
        return Grid(world, policy=policy, title="The final policy" * bool(policy))
    return Grid(world, runs.utilities, policy, title="Final estimates, averaged over the runs")
