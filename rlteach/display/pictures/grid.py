"""A world from above, with utilities, a policy or a path laid over it."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from rlteach.algorithms.learned_model import LearnedModel
from rlteach.arrays import Floats, Ints
from rlteach.display.pictures import grid_labels, grid_marks, theme
from rlteach.display.pictures.canvas import HEIGHT, Panel
from rlteach.exact.solvers import Solution
from rlteach.worlds.grid import GridWorld
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.tables import Utilities
from rlteach.worlds.trials import Trial
from rlteach.worlds.world import State, World

WALL, CLIFF, FOG, FLOOR = "#55595e", "#7a4b2a", "#d5d8dc", "#fbfbfb"
ROOM_FOR_LETTERS, ROOM_FOR_ARROWS = 0.15, 0.07  # inches in a cell

Path = Trial | Iterable[State]


class Grid(Panel):
    """A world, coloured by `utilities` or by four triangles of `Q` in each cell.

    `policy` is drawn as arrows, and a solution gives both it and the utilities. `path`, or a dict
    of named paths, is drawn as a line, and a learned `model` as arrows with their probabilities.
    `highlight` rings some states. If `visible` is given, all else is in fog. With `relative`,
    the shading runs from the lowest utility to the highest, so that small differences show.

    >>> import rlteach as rl
    >>> Grid(rl.four_by_three(), policy="up", title="Always up")
    <Grid: Always up>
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
        self.world, self.Q, self.model, self.title, self.visible = world, Q, model, title, visible
        self.relative = relative
        self.xy = _places(world)
        self.values = _values(world, utilities)
        self.policy = None if policy is None else Policy(world, policy)
        self.paths = {
            name: [world.index(s) for s in (way.states if isinstance(way, Trial) else way)]
            for name, way in (path if isinstance(path, Mapping) else {"": path}).items()
        }
        self.highlight = [world.index(state) for state in highlight]
        self.is_map = isinstance(world, GridWorld)
        self.shape = (
            (world.width, world.height)
            if isinstance(world, GridWorld)
            else tuple(self.xy.max(axis=0))
        )
        # Where there is no room for numbers, the colours are all that there is to read.
        self.smooth = Q is not None or (self.values is not None and max(self.shape) > 7)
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
            ticks = np.asarray(
                MaxNLocator(min(length, 12), integer=True).tick_values(1, max(2, length))
            )
            axis.set_ticks(ticks[(ticks >= 1) & (ticks <= length)] if self.is_map else [])
        if not self.is_map and width <= 30 and height == 1:
            ax.set_xticks(self.xy[:, 0], map(str, self.world.states))

    def draw(self, ax: Axes) -> None:
        cell = ax.bbox.width / ax.figure.dpi / self.shape[0]
        self._draw_cells(ax, cell)
        if self.Q is not None and self.is_map:
            corners, values = grid_marks.triangles(self.xy, self.Q, ~self.world.is_exit)
            # News fades as it travels, so small values get more than their share of colour.
            colours = self._colours(np.sign(values) * np.sqrt(np.abs(values) * self._scale))
            _add(ax, PolyCollection(corners, facecolors=colours, linewidths=0))
        if self.policy and self.is_map and cell > ROOM_FOR_ARROWS:
            numbered = self.values is not None and cell > grid_labels.ROOM_FOR_NUMBERS
            arrows = grid_marks.policy_arrows(self.xy, self.policy.table, small=numbered)
            _add(ax, PolyCollection(arrows, facecolors=theme.INK, linewidths=0, zorder=4))
        if self.model:
            grid_marks.draw_model(ax, self.xy, self.model, labelled=cell > 0.6)
        paths = {name: self.xy[states] for name, states in self.paths.items() if states}
        grid_marks.draw_paths(ax, paths, around_numbers=self.values is not None)
        for x, y in self.xy[self.highlight]:
            ring: Any = {"fill": False, "edgecolor": theme.HIGHLIGHT, "linewidth": 3.5, "zorder": 5}
            ax.add_artist(Rectangle((x - 0.47, y - 0.47), 0.94, 0.94, **ring))
        self._write_labels(ax, cell)

    @property
    def _scale(self) -> float:
        shown = [self.world.payoff, *(x for x in (self.values, self.Q) if x is not None)]
        sizes = np.abs(np.concatenate([np.ravel(x) for x in shown]))
        return float(sizes[np.isfinite(sizes)].max()) or 1.0

    def _colours(self, values: Floats) -> Any:
        """Blue for good and red for bad, pale enough that black text can be read on either."""
        colours = mpl.colormaps["RdBu"](0.5 + 0.28 * np.clip(values / self._scale, -1, 1))
        return np.where(np.isfinite(values)[:, None], colours, to_rgba(FLOOR))

    def _draw_cells(self, ax: Axes, cell: float) -> None:
        width, height = self.shape
        colours = np.full((height, width, 4), to_rgba(WALL))
        x, y = self.xy.T - 1
        values = np.where(
            self.world.is_exit, self.world.payoff, np.nan if self.values is None else self.values
        )
        if self.relative and np.isfinite(floor := values[~self.world.is_exit]).all():
            values[~self.world.is_exit] = self._scale * (floor - floor.min()) / (np.ptp(floor) or 1)
        colours[y, x] = self._colours(values)
        for column, row in getattr(self.world, "cliffs", ()):
            colours[row - 1, column - 1] = to_rgba(CLIFF)
        if self.visible is not None:
            fog = np.ones((height, width), dtype=bool)
            seen = [self.world.index(state) for state in self.visible]
            fog[y[seen], x[seen]] = False
            colours[fog] = to_rgba(FOG)
        if cell > ROOM_FOR_ARROWS:
            squares = grid_marks.squares(width, height)
            edges: Any = {"edgecolors": "#b5b8bc", "linewidths": min(0.8, 2 * cell), "zorder": 0}
            _add(ax, PolyCollection(squares, facecolors=colours.reshape(-1, 4), **edges))
        else:
            image = AxesImage(
                ax,
                interpolation="nearest",
                origin="lower",
                extent=(0.5, width + 0.5, 0.5, height + 0.5),
            )
            image.set_data((colours * 255).astype(np.uint8))
            ax.add_image(image)
        exits = self._shown(np.flatnonzero(self.world.is_exit))
        rims = self.xy[exits, None] + 0.86 * grid_marks.CORNERS
        _add(ax, PolyCollection(list(rims), facecolors="none", edgecolors=theme.INK, linewidths=1))

    def _shown(self, states: Ints) -> list[int]:
        return [s for s in states if self.visible is None or self.world.states[s] in self.visible]

    def _write_labels(self, ax: Axes, cell: float) -> None:
        world = self.world
        if cell > ROOM_FOR_LETTERS:
            exits = self._shown(np.flatnonzero(world.is_exit))
            grid_labels.write_exits(ax, self.xy[exits], world.payoff[exits], cell)
            starts = self._shown(world.starts) if world.has_table else []
            grid_labels.write_starts(ax, self.xy[starts], cell)
        if self.values is not None:
            given = ~world.is_exit & ~np.isnan(self.values)
            places = self.xy[given] - [0, 0.17 * bool(self.policy and self.is_map)]
            grid_labels.write_utilities(ax, places, self.values[given], cell)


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


def _add(ax: Axes, collection: Any) -> None:
    ax.add_collection(collection, autolim=False)
