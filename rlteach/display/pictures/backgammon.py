"""A backgammon board, and the curve of a network's strength."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, PolyCollection
from matplotlib.patches import Circle, FancyArrow, Rectangle

from rlteach.backgammon.board import Board, Dice, Step, read_dice
from rlteach.backgammon.progress import Training
from rlteach.backgammon.rules import BAR, MOVER, OFF, OPPONENT
from rlteach.display.pictures import labels, theme
from rlteach.display.pictures.canvas import Panel
from rlteach.display.pictures.curves import Curves
from rlteach.display.pictures.defaults import default_picture

# One unit is the width of a point. The bar is column 6, and the tray is beyond column 12.
DEPTH, TRAY, CHECKER, STACK = 11.0, 13.75, 0.9, 5
WOOD, FELT, POINTS = "#7a5a3c", "#efe6d2", ["#b5694a", "#cdb98f"]
WHITE, BLACK = "#fefefe", "#2b2b30"  # and not the theme's paper and ink, which swap in the dark
FACES, INKS = [WHITE, BLACK], [BLACK, WHITE]
ARROWS = [theme.BLUE, theme.HIGHLIGHT]
MARKS: dict[str, Any] = {
    "movable": {"edgecolor": theme.GREEN, "facecolor": "none"},
    "chosen": {"edgecolor": theme.BLUE, "facecolor": (theme.BLUE, 0.4)},
    "target": {"edgecolor": theme.GREEN, "facecolor": (theme.GREEN, 0.6)},
}
SPOTS = np.array([(0, 0), (-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)]) * 0.24


class BoardPicture(Panel):
    """The mover is white, and goes down the numbers. `steps` and `reply` are drawn as arrows.

    Each is a list of (point, die) that has been played, by white or by black.
    """

    size = (5.4, 4.7)
    margins = (0.05, 0.05, 0.05, 0.4)
    reach = (0.5, DEPTH / 4)
    # During a game: the dice not yet played, and the points to mark, by their kind of mark.
    dice_left: list[int] | None = None
    marks: Mapping[str, Iterable[int]] = MappingProxyType({})

    def __init__(
        self,
        board: Board,
        dice: Dice | None = None,
        steps: Iterable[Step] = (),
        reply: Iterable[Step] = (),
        title: str = "",
    ) -> None:
        self.board, self.title, self.moves = board, title, [list(steps), list(reply)]
        self.dice = () if dice is None else read_dice(dice)

    def draw_frame(self, ax: Axes) -> None:
        ax.set(xlim=(-0.4, 14.7), ylim=(-1, DEPTH + 1), aspect="equal")
        ax.set_axis_off()
        ax.add_artist(Rectangle((-0.25, -0.25), 14.8, DEPTH + 0.5, color=WOOD, zorder=0))
        for left, width in ((0, 6), (7, 6), (TRAY - 0.52, 1.04)):
            ax.add_artist(Rectangle((left, 0), width, DEPTH, facecolor=FELT, linewidth=0, zorder=0))
        for point in range(1, BAR):
            x, edge, inward = _column(MOVER, point)
            corners = [(x - 0.48, edge), (x + 0.48, edge), (x, edge + 4.5 * inward)]
            ax.add_collection(PolyCollection([corners], facecolors=POINTS[point % 2], linewidths=0))
            ax.text(x, edge - 0.65 * inward, str(point), ha="center", va="center", size=10)
        ax.text(TRAY, -0.65, "off", ha="center", va="center", size=10)
        ax.text(6.5, -0.65, "bar", ha="center", va="center", size=10)

    def draw_data(self, ax: Axes) -> None:
        for side in (MOVER, OPPONENT):
            self._draw_checkers(ax, side)
            self._draw_moves(ax, side)
        for kind, points in self.marks.items():
            for point in points:
                k = self.board.position[MOVER, point] - (kind != "target")
                at = _place(MOVER, point, min(k, STACK - 1 - (point == BAR)) if point else k)
                ax.add_artist(Circle(at, 0.42, gid=kind, linewidth=2.5, zorder=6, **MARKS[kind]))
        in_game = self.dice_left is not None
        dice, left = list(self.dice), list(self.dice_left or ())
        dice *= 2 if in_game and len(set(dice)) == 1 else 1
        for i, die in enumerate(dice):
            x = 10 + 1.2 * (i - (len(dice) - 1) / 2)
            is_played = in_game and dice[i:].count(die) > left.count(die)
            face: Any = {"facecolor": WHITE, "edgecolor": BLACK, "zorder": 2}
            face["alpha"] = 0.25 if is_played else 1
            ax.add_artist(Rectangle((x - 0.44, DEPTH / 2 - 0.44), 0.88, 0.88, **face))
            spots = SPOTS[1 - die % 2 : die + 1 - die % 2] + np.array([x, DEPTH / 2])
            _circles(ax, spots, 0.16, POINTS[1] if is_played else BLACK)

    def spots(self) -> dict[Any, Any]:
        columns = {point: _column(MOVER, point) for point in range(BAR, OFF - 1, -1)}
        return {p: (x, edge + way * DEPTH / 4) for p, (x, edge, way) in columns.items()}

    def describe(self) -> str:
        white, black = (
            ", ".join(f"{n} on {point}" for point, n in enumerate(side[: BAR + 1]) if point and n)
            for side in self.board.position.tolist()
        )
        return f"A backgammon board. Each side counts from its home. White: {white}. Black: {black}"

    def _draw_checkers(self, ax: Axes, side: int) -> None:
        counts = self.board.position[side].tolist()
        places = []
        for point in range(1, BAR + 1):
            shown = min(counts[point], STACK - (point == BAR))
            places += [_place(side, point, k) for k in range(shown)]
            if counts[point] > shown:
                labels.write(ax, places[-1], str(counts[point]), 10, bold=True, color=INKS[side])
        _circles(ax, places, CHECKER, FACES[side])
        x, edge, inward = _column(side, OFF)
        slab = np.array([(-0.45, 0.04), (0.45, 0.04), (0.45, 0.32), (-0.45, 0.32)])
        slabs = [
            (slab + np.array([0, k / 3])) * (1, inward) + (x, edge) for k in range(counts[OFF])
        ]
        look: Any = {"facecolors": FACES[side], "edgecolors": BLACK, "linewidths": 0.6}
        ax.add_collection(PolyCollection(slabs, **look), autolim=False)

    def _draw_moves(self, ax: Axes, side: int) -> None:
        """Last first, taking each back, to find the places that the checkers left and reached."""
        counts = self.board.position[side].tolist()
        for point, die in reversed(self.moves[side]):
            to = max(point - die, OFF)
            counts[to] -= 1
            start, end = _place(side, point, counts[point]), _place(side, to, counts[to])
            counts[point] += 1
            look: Any = {"facecolor": ARROWS[side], "edgecolor": WHITE, "linewidth": 0.5}
            shape: Any = {"width": 0.12, "head_width": 0.45, "head_length": 0.4, "zorder": 5}
            run = np.subtract(end, start)
            ax.add_artist(FancyArrow(*start, *run, length_includes_head=True, **look | shape))


def _column(side: int, point: int) -> tuple[float, float, int]:
    """The x of one side's point, the y at which its stack begins, and which way that grows."""
    if point == BAR:  # each waits beside the board that it must enter
        return (6.5, DEPTH / 2 + 0.6, 1) if side == MOVER else (6.5, DEPTH / 2 - 0.6, -1)
    if point == OFF:
        return (TRAY, 0, 1) if side == MOVER else (TRAY, DEPTH, -1)
    point = point if side == MOVER else BAR - point
    across = 12 - point if point <= 12 else point - 13
    x = across + 0.5 + (across >= 6)
    return (x, 0, 1) if point <= 12 else (x, DEPTH, -1)


def _place(side: int, point: int, k: int) -> tuple[float, float]:
    x, edge, inward = _column(side, point)
    k = max(k, 0)
    return x, edge + inward * (
        (k + 0.5) / 3 if point == OFF else (min(k, STACK - 1) + 0.5) * CHECKER
    )


def _circles(ax: Axes, centres: Any, size: float, colour: str) -> None:
    where: Any = {"offsets": np.reshape(centres, (-1, 2)), "offset_transform": ax.transData}
    look: Any = {
        "facecolors": colour,
        "edgecolors": BLACK,
        "linewidths": 0.8 * (size == CHECKER),
        "zorder": 3,
    }
    if len(centres):
        ax.add_collection(EllipseCollection(size, size, 0, units="xy", **where | look), False)


def strength_curves(trainings: Training | Mapping[str, Training], **options: Any) -> Curves:
    """Wins against pubeval as training goes on, for one `Training` or a dict of them by name."""
    named = trainings if isinstance(trainings, Mapping) else {"the network": trainings}
    tests = {name: training.run(0).tests for name, training in named.items()}
    labels: Any = {"xlabel": "games of self-play", "ylabel": "% won against pubeval"}
    return Curves(
        {name: [100 * test.wins for test in found.values()] for name, found in tests.items()},
        {name: list(found) for name, found in tests.items()},
        errors={
            name: [100 * x.wins_error for x in found.values()] for name, found in tests.items()
        },
        exact={"an even match": 50},
        **labels | {"style": "dots", "ylim": (0, 70)} | options,
    )


default_picture.register(Board, BoardPicture)
default_picture.register(Training, strength_curves)
