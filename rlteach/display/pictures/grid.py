"""A world from above, with utilities, a policy or a path laid over it."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator

from rlteach.algorithms.learned_model import LearnedModel
from rlteach.arrays import Floats, Ints
from rlteach.display.pictures import grid_marks, theme
from rlteach.display.pictures.canvas import HEIGHT, Panel
from rlteach.display.pictures.defaults import default_picture, final_picture
from rlteach.display.pictures.grid_marks import AHEAD, CORNERS, QUARTERS, fill, shade
from rlteach.display.pictures.heat import add_pixels
from rlteach.display.pictures.labels import inches_from, write
from rlteach.display.pictures.theme import signed
from rlteach.engine.runs import RUNAWAY, Runs
from rlteach.exact.solvers import Solution
from rlteach.worlds.grid import GridWorld
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.tables import Utilities
from rlteach.worlds.trials import Trial
from rlteach.worlds.world import State, World

# The inches that a cell needs, to hold each of these.
ROOM_FOR_ARROWS, ROOM_FOR_LETTERS, ROOM_FOR_A_NUMBER, ROOM_FOR_Q = 0.07, 0.15, 0.36, 0.7

Path = Trial | Iterable[State]


class Grid(Panel):
    """A world, coloured by `utilities` or by four triangles of `Q` in each cell.

    `policy` is drawn as arrows, and a solution gives both it and the utilities. `path`, or a dict
    of named paths, is drawn as a line, and a learned `model` as arrows with their probabilities.
    `highlight` rings some states. If `visible` is given, all else is in fog. With `relative`,
    the shading runs from the lowest utility to the highest, so that small differences show.
    """

    margins = (0.4, 0.35, 0.15, 0.4)

    def __init__(
        self,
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
    ) -> None:
        if not isinstance(world, World):
            raise TypeError("Grid takes the world first, as in rl.Grid(world, utilities, policy).")
        if isinstance(utilities, Solution):
            policy, utilities = policy or utilities.policy, utilities.utilities
        self.world, self.title, self.relative = world, title, relative
        self.xy, self.values = _places(world), _values(world, utilities)
        self.Q = None if Q is None else np.array(Q, dtype=float)
        self.policy = None if policy is None else Policy(world, policy)
        self.moves = None if model is None else grid_marks.moves_seen(self.xy, model)
        self.paths = {
            name: [world.index(s) for s in (way.states if isinstance(way, Trial) else way)]
            for name, way in (path if isinstance(path, Mapping) else {"": path}).items()
        }
        self.highlight = [world.index(state) for state in highlight]
        self.seen = np.full(world.n_states, visible is None)
        self.seen[[world.index(state) for state in visible or ()]] = True
        self.is_foggy, self.is_map = visible is not None, isinstance(world, GridWorld)
        self.shape = tuple(self.xy.max(axis=0))
        if isinstance(world, GridWorld):
            self.shape = world.width, world.height
        wide = self.shape[0] > 2 * self.shape[1]
        tall = 0.9 + min(0.8, 6 / self.shape[0]) * self.shape[1]
        if isinstance(path, Mapping):
            self.margins, tall = (0.4, 0.65, 0.15, 0.4), tall + 0.3  # room for the paths' names
        self.size = size or ((6.4, max(1.5, tall)) if wide else (4.4, HEIGHT))

    def frame(self) -> Hashable:
        return self.shape, () if self.is_map else self.world.states

    def draw_frame(self, ax: Axes) -> None:
        width, height = self.shape
        ax.set(xlim=(0.5, width + 0.5), ylim=(0.5, height + 0.5), aspect="equal")
        ax.grid(False)
        ax.tick_params(pad=5, labelcolor=theme.FAINT)
        for axis, length in ((ax.xaxis, width), (ax.yaxis, height)):
            ticks = MaxNLocator(min(length, 12), integer=True).tick_values(1, max(2, length))
            axis.set_ticks([tick for tick in ticks if self.is_map and 1 <= tick <= length])
        if not self.is_map and width <= 30 and height == 1:
            ax.set_xticks(self.xy[:, 0], map(str, self.world.states))

    def draw_data(self, ax: Axes) -> None:
        cell = ax.bbox.width / ax.figure.dpi / self.shape[0]
        self._draw_cells(ax, cell)
        floor = self.seen & ~self.world.is_exit
        has_Q_numbers = self.Q is not None and cell > ROOM_FOR_Q and self.values is None
        if self.Q is not None and self.is_map and cell > ROOM_FOR_ARROWS:
            Q, xy = self.Q[floor].ravel(), self.xy[floor, None]
            # News fades as it travels, so small values get more than their share of colour.
            colours = theme.good_or_bad(np.sign(Q) * np.sqrt(np.abs(Q) / self._scale))
            shade(ax, "Q", (xy[:, None] + QUARTERS).reshape(-1, 3, 2), colours)
            if has_Q_numbers:
                places = (xy + AHEAD * [0.3, 0.34]).reshape(-1, 2)
                _write_numbers(ax, places, Q, min(9.5, 9.2 * cell), digits=2)
        lift = 0.17 * bool(self.policy and self.is_map and self.values is not None)
        if self.policy and self.is_map and cell > ROOM_FOR_ARROWS:
            room = (0.68, lift) if lift and cell > ROOM_FOR_A_NUMBER else (1, 0)
            room = (0.45, 0) if has_Q_numbers else room
            arrows = grid_marks.policy_arrows(self.xy[floor], self.policy.table[floor], *room)
            fill(ax, "policy", arrows, theme.INK, zorder=4)
        if self.moves is not None:
            grid_marks.draw_moves(ax, self.xy, self.moves, labelled=cell > 0.6)
        paths = {name: self.xy[states] for name, states in self.paths.items() if states}
        grid_marks.draw_paths(ax, paths, around_numbers=self.values is not None)
        rings = self.xy[self.highlight, None] + 0.94 * CORNERS
        fill(ax, "highlight", rings, "none", edgecolor=theme.HIGHLIGHT, linewidth=3.5, zorder=5)
        if cell > ROOM_FOR_LETTERS:
            self._write_exits_and_starts(ax, cell)
        if self.values is not None and (given := floor & ~np.isnan(self.values)).any():
            _write_utilities(ax, self.xy[given] - [0, lift], self.values[given], cell)

    @property
    def _scale(self) -> float:
        shown = [self.world.payoff, *(x for x in (self.values, self.Q) if x is not None)]
        sizes = np.abs(np.concatenate([np.ravel(x) for x in shown]))
        return float(sizes[np.isfinite(sizes)].max()) or 1.0

    def _draw_cells(self, ax: Axes, cell: float) -> None:
        (width, height), is_exit = self.shape, self.world.is_exit
        values = np.where(is_exit, self.world.payoff, 0 if self.values is None else self.values)
        if self.relative and np.isfinite(floor := values[~is_exit]).all():
            values[~is_exit] = self._scale * (floor - floor.min()) / (np.ptp(floor) or 1)
        colours = np.full((height, width, 4), to_rgba(theme.FOG if self.is_foggy else theme.WALL))
        for column, row in () if self.is_foggy else getattr(self.world, "cliffs", ()):
            colours[row - 1, column - 1] = to_rgba(theme.CLIFF)
        x, y = self.xy[self.seen].T - 1
        colours[y, x] = theme.good_or_bad(values[self.seen] / self._scale)
        if cell <= ROOM_FOR_A_NUMBER:  # too many cells to draw one by one
            add_pixels(ax, colours)
        else:
            centres = np.indices((height, width))[::-1].reshape(2, -1).T + 1
            shade(ax, "cells", centres[:, None] + CORNERS, colours.reshape(-1, 4))
        if cell > ROOM_FOR_ARROWS:
            columns = [(x + 1, (height + 1) / 2) + CORNERS * (1, height) for x in range(width)]
            rows = [((width + 1) / 2, y + 1) + CORNERS * (width, 1) for y in range(height)]
            fill(
                ax, "lines", columns + rows, "none", edgecolor=theme.RULE, linewidth=min(0.8, cell)
            )
        rims = self.xy[self.seen & is_exit, None] + 0.86 * CORNERS
        fill(ax, "exits", rims, "none", edgecolor=theme.INK, linewidth=1)

    def _write_exits_and_starts(self, ax: Axes, cell: float) -> None:
        world = self.world
        for s in np.flatnonzero(self.seen & world.is_exit):
            text = signed(world.payoff[s], "+.4g")
            write(ax, self.xy[s], text, min(13, 30 * cell, 95 * cell / len(text)), bold=True)
        # Where a trial may start almost anywhere, a mark on every start would say nothing.
        if world.has_table and len(world.starts) <= max(1, (~world.is_exit).sum() / 2):
            size = np.clip(13 * cell, 6, 9)
            for at in self.xy[world.starts[self.seen[world.starts]]]:
                write(ax, at + np.array([-0.37, 0.35]), "S", size, bold=True, color=theme.FAINT)

    def tip(self, ax: Axes, x: float, y: float) -> str:
        world, here = self.world, (self.xy == np.round([x, y])).all(axis=1) & self.seen
        if not here.any():
            return ""
        s = int(here.argmax())
        if self.Q is None or world.is_exit[s] or not self.is_map:
            return self._about(s)
        a = int((AHEAD @ ((x, y) - self.xy[s])).argmax())
        return f"Q({world.states[s]}, {world.actions[a]}) = {signed(self.Q[s, a], '.4g')}"

    def _about(self, s: int) -> str:
        world, facts = self.world, []
        if world.is_exit[s]:
            return f"{world.states[s]}: an exit that pays {signed(world.payoff[s])}"
        if self.values is not None and not np.isnan(self.values[s]):
            facts.append(signed(self.values[s], ".4g"))
        if self.policy:
            chances = zip(world.actions, self.policy.table[s], strict=True)
            facts += [f"{a} {p:.0%}".removesuffix(" 100%") for a, p in chances if p >= 0.005]
        return f"{world.states[s]}: {', '.join(facts)}".removesuffix(": ")

    def describe(self) -> str:
        states = np.flatnonzero(self.seen).tolist()
        listed = "; ".join(map(self._about, states)) if len(states) <= 20 else ""
        return f"A grid, {self.shape[0]} wide and {self.shape[1]} high. {listed}".strip()


def _write_utilities(ax: Axes, places: Floats, values: Floats, cell: float) -> None:
    """Each value in its place if there is room, and otherwise their range."""
    if cell > ROOM_FOR_A_NUMBER or np.abs(values).max() > RUNAWAY:
        _write_numbers(ax, places, values, min(13, 20 * cell), digits=3 if cell > 0.75 else 2)
    else:
        low, high = signed(values.min(), ".3g"), signed(values.max(), ".3g")
        text = f"from {low} to {high}; blue is above 0, and red below"
        write(ax, (0, 0.06), text, 8, color=theme.FAINT, transform=inches_from(ax, 0.5, 1))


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


def _places(world: World) -> Ints:
    """States with no places of their own go in a row, or in a square if there are many."""
    if world.cells:
        return np.array([world.cells[state] for state in world.states])
    columns = world.n_states if world.n_states <= 30 else round(world.n_states**0.5)
    y, x = np.divmod(np.arange(world.n_states), columns)
    return np.column_stack([x + 1, y + 1])


def _values(world: World, utilities: Mapping[Any, float] | None) -> Floats | None:
    """An array in which NaN means "leave blank", and infinity "diverged"."""
    if utilities is None:
        return None
    values = np.where(world.is_exit, world.payoff, np.nan)
    if isinstance(utilities, Utilities) and utilities.world is world:
        known, given = np.arange(world.n_states), utilities.array
    else:
        known = np.array([world.index(state) for state in utilities], dtype=int)
        given = np.array(list(utilities.values()), dtype=float)
    values[known] = np.where(np.isnan(given), np.inf, given)
    return values


default_picture.register(World, Grid)
default_picture.register(Utilities, lambda utilities: Grid(utilities.world, utilities))
default_picture.register(Policy, lambda policy: Grid(policy.world, policy=policy))
default_picture.register(Solution, lambda solution: Grid(solution.policy.world, solution))
default_picture.register(Trial, lambda trial: Grid(trial.world, path=trial))
default_picture.register(LearnedModel, lambda model: Grid(model.world, model=model))


@final_picture.register
def _(world: World, runs: Runs) -> Grid:
    try:
        policy = runs.policy
    except ValueError:  # the agent does not say what its policy is
        policy = None
    return Grid(world, runs.utilities, policy, title="Final estimates, averaged over the runs")
