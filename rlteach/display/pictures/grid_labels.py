"""The words and numbers that go on a grid. `cell` is the width of a cell, in inches."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from rlteach.arrays import Floats, Ints
from rlteach.display.pictures import theme
from rlteach.display.pictures.lettering import write
from rlteach.engine.runs import RUNAWAY

ROOM_FOR_NUMBERS = 0.36


def write_exits(ax: Axes, xy: Ints, payoffs: Iterable[float], cell: float) -> None:
    for at, payoff in zip(xy, payoffs, strict=True):
        text = theme.signed(payoff, "+.4g")
        write(ax, at, text, min(13, 30 * cell, 95 * cell / len(text)), bold=True)


def write_starts(ax: Axes, xy: Ints, cell: float) -> None:
    for at in xy:
        write(ax, at - 0.33, "S", np.clip(15 * cell, 6, 10), colour=theme.FAINT, bold=True)


def write_utilities(ax: Axes, places: Floats, values: Floats, cell: float) -> None:
    """Each value in its place if there is room, and otherwise their range."""
    if not len(values):
        return
    largest = np.abs(values).max()
    if largest > RUNAWAY:
        write(ax, (0.5, 0.5), "diverged", 16, colour=theme.ALERT, halo=True, transform=ax.transAxes)
    elif cell <= ROOM_FOR_NUMBERS:
        low, high = theme.signed(values.min(), ".3g"), theme.signed(values.max(), ".3g")
        text = f"from {low} to {high}; blue is above 0, and red below"
        write(ax, (0.5, 1.02), text, 8, colour=theme.FAINT, transform=ax.transAxes)
    else:
        digits = max(0, (3 if cell > 0.75 else 2) - int(np.log10(max(largest, 1))))
        digits *= bool(largest == 0 or (values % 1).any())  # counts need no decimals
        for at, value in zip(places, values, strict=True):
            text = theme.signed(value, f".{digits}f" if largest < 1e5 else ".1g")
            write(ax, at, text, min(13, 20 * cell))
