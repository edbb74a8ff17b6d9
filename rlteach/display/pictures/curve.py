"""One curve: its runs, summed up as a line with a band or error bars."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from rlteach.display.pictures import scales


class Curve:
    def __init__(
        self, name: str, values: ArrayLike, x: ArrayLike | None, log_x: bool, median: bool
    ) -> None:
        rows = np.atleast_2d(np.asarray(values, dtype=float))
        places = np.arange(1.0, rows.shape[-1] + 1) if x is None else np.asarray(x, dtype=float)
        if rows.ndim > 2 or not rows.size or places.shape != rows.shape[1:]:
            raise ValueError(
                f"The curve {name!r} has shape {rows.shape}, but x has {places.shape}."
            )
        self.kept = kept = scales.thinned(places, log_x)
        self.has_bars = False
        rows = np.sort(rows[:, kept], axis=0)
        self.name, self.x, self.rows, self.runs = name, places[kept], rows, len(rows)
        # A median is asked for when some runs may rightly be infinite.
        self.diverged = bool(np.isnan(rows).any() if median else not np.isfinite(rows).all())
        with np.errstate(all="ignore"):
            self.mean = rows[self.runs // 2] if median else rows.mean(axis=0)
        outside = self.runs // 10
        self.low, self.high = rows[outside], rows[-1 - outside]

    def narrow_to_mean(self) -> None:
        reach = 2 * self.rows.std(axis=0) / math.sqrt(max(1, self.runs - 1))
        self.low, self.high = self.mean - reach, self.mean + reach

    def add_error_bars(self, errors: ArrayLike) -> None:
        reach = 2 * np.asarray(errors, dtype=float)[self.kept]
        self.low, self.high, self.has_bars = self.mean - reach, self.mean + reach, True

    def draw(self, ax: Axes, style: dict[str, Any], bands: int) -> None:
        """Several bands are outlined and barely filled, or together they would make grey."""
        bottom, top = ax.get_ylim()
        # Nothing can be drawn to infinity, and a logarithm cannot reach zero.
        floor = bottom / 1e3 if ax.get_yscale() == "log" else bottom - 100 * (top - bottom)
        low, mean, high = np.clip(
            [self.low, self.mean, self.high], floor, top + 100 * (top - bottom)
        )
        if self.has_bars:
            ends = np.column_stack([low, high, np.full(len(low), np.nan)]).ravel()
            ax.add_artist(Line2D(np.repeat(self.x, 3), ends, color=style["color"], linewidth=1.2))
        elif self.runs > 1 and (known := np.isfinite(low + high)).any():
            x = self.x[known]
            edge = np.column_stack([np.r_[x, x[::-1]], np.r_[low[known], high[known][::-1]]])
            inside, rim = (to_rgba(style["color"], a) for a in (0.17 / bands, 0.6))
            ax.add_artist(Polygon(edge, facecolor=inside, edgecolor=rim, lw=0.6 * (bands > 1)))
        usual: Any = {"linewidth": 1.9, "markersize": 5, "label": self.name}
        ax.add_artist(Line2D(self.x, mean, **usual | style))

    def about(self, i: int) -> str:
        mean, low, high = (scales.rounded(y[i]) for y in (self.mean, self.low, self.high))
        return f"{self.name}: {mean}" + f" (from {low} to {high})" * (low != high)
