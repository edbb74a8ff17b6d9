"""Axes for curves: their limits, their tick labels, and how many points fit along them."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from rlteach.arrays import Floats
from rlteach.display.pictures import theme

Limits = tuple[float, float]
MAX_POINTS = 250  # more would not show
HUGE = 1e100


def thinned(x: Floats, log: bool) -> Any:
    """Which points to draw. On a logarithmic axis the early ones need most of the room."""
    first = min(int(np.argmax(x > 0)), len(x) - 1) if log else 0
    if len(x) - first <= MAX_POINTS:
        return slice(first, None)
    spacing = np.geomspace if log else np.linspace
    return first - 1 + np.unique(spacing(1, len(x) - first, MAX_POINTS).round().astype(int))


def span(parts: Iterable[Any], log: bool, round_out: bool) -> Limits:
    values = np.concatenate(list(parts))
    values = values[(np.abs(values) < HUGE) & ((values > 0) | (not log))]
    low, high = (float(values.min()), float(values.max())) if len(values) else (1.0, 1.0)
    if log and (round_out or low == high):
        return 10.0 ** math.floor(math.log10(low)), 10.0 ** (math.floor(math.log10(high)) + 1)
    if math.isclose(low, high):
        return low - max(1, abs(low)), high + max(1, abs(high))
    if round_out:
        room = (high - low) / 30
        ticks = MaxNLocator(6).tick_values(low - (room if low < 0 else min(room, low)), high + room)
        return float(ticks[0]), float(ticks[-1])
    return low, high


def tick(value: float, position: object = None) -> str:
    if value and not 1e-4 <= abs(value) < 1e5:
        digits, power = f"{value:e}".split("e")
        raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"{theme.signed(float(digits), 'g')}×10{raised}".removeprefix("1×")
    return theme.signed(round(value, 10), "g")


def rounded(value: float, figures: int = 3) -> str:
    """As a tick would be written, to so many significant figures."""
    return tick(float(f"{value:.{figures}g}")) if math.isfinite(value) else theme.signed(value, "g")
