"""Curves over many runs, each as its mean and a band."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from rlteach.display.pictures import labels, scales, theme
from rlteach.display.pictures.canvas import Panel
from rlteach.display.pictures.curve import Curve
from rlteach.display.pictures.scales import Limits
from rlteach.engine.runs import RUNAWAY
from rlteach.validation import one_of

KEY_ROW = 0.2  # inches
KEY_LETTERS = 50  # that fit in one row of the key


class Curves(Panel):
    """Named curves. Each is a row of values, or one row for each run.

    Runs are drawn as their mean or `median`, in a band that holds the middle 80%; with
    `band="mean"` it is two standard errors each way, as it is for a share of the runs. `errors`, a
    dict like `curves`, gives standard errors to draw as bars. `x` is shared, or such a dict.
    `exact` is a level, a list of them or {name: level}, and is dashed, as is a curve named "exact".
    `marks` is a list or dict of vertical lines, `notes` are warnings, `log` is "x", "y" or "xy".
    Without `ylim`, that axis only grows while a slider moves. Runs of True and False are drawn as a
    share, from 0 to 1.
    """

    stretches = True

    def __init__(
        self,
        curves: Mapping[Any, ArrayLike],
        x: ArrayLike | Mapping[Any, ArrayLike] | None = None,
        *,
        exact: float | Iterable[float] | Mapping[str, float] = (),
        errors: Mapping[Any, ArrayLike] | None = None,
        marks: Iterable[float] | Mapping[str, float] = (),
        notes: Iterable[str] = (),
        title: str = "",
        xlabel: str = "",
        ylabel: str = "",
        xlim: Limits | None = None,
        ylim: Limits | None = None,
        log: str = "",
        median: bool = False,
        band: Literal["runs", "mean"] | None = None,
        style: Literal["line", "dots", "steps"] = "line",
    ) -> None:
        if not isinstance(curves, Mapping) or not curves:
            raise ValueError(
                "Curves takes a dict from names to values, as in {'TD': runs.returns}."
            )
        if all(np.ndim(x) == 2 and np.asarray(x).dtype == bool for x in curves.values()):
            band, ylabel = band or "mean", ylabel or "share of the runs"
            ylim = ylim or (None if "y" in log else (-0.02, 1.02))
        band = band or "runs"
        self.curves = [
            Curve(str(name), values, x[name] if isinstance(x, Mapping) else x, "x" in log, median)
            for name, values in curves.items()
        ]
        for name, curve in zip(curves, self.curves, strict=True):
            if errors and name in errors:
                curve.add_error_bars(errors[name])
            elif one_of("band", band, ["runs", "mean"]) == "mean":
                curve.narrow_to_mean()
        self.exact_name = "exact"
        if isinstance(exact, Mapping):
            self.exact_name, exact = ", ".join(exact), exact.values()
        self.exact = list(exact) if isinstance(exact, Iterable) else [exact]
        self.marks = list(marks.items()) if isinstance(marks, Mapping) else [("", x) for x in marks]
        self.notes, self.log, self.style = list(notes), log, style
        self.title, self.xlabel, self.ylabel = title, xlabel, ylabel
        self._free = ylim is None
        heights = [self.exact, *(part for c in self.curves for part in (c.low, c.mean, c.high))]
        self.limits = [
            xlim or scales.span([c.x for c in self.curves], "x" in log, round_out=False),
            ylim or scales.span(heights, "y" in log, round_out=True),
        ]
        runs = sorted({curve.runs for curve in self.curves} - {1})
        counted = f"{runs[0]:,} runs" if len(runs) == 1 else "the runs"
        held = "all of them" if runs and runs[-1] < 10 else "middle 80%"
        held = "±2 standard errors" if band == "mean" else held
        line = "median" if median else "mean"
        self.caption = f"line: {line} of {counted}; band: {held}" if runs else ""
        self.caption = self.caption or "bars: two standard errors each way" * bool(errors)
        letters = sum(len(curve.name) + 6 for curve in self.curves) + (
            len(self.exact_name) + 6
        ) * bool(self.exact)
        self._key_rows = math.ceil(letters / KEY_LETTERS)
        self.margins = (0.8, 0.75 if self.caption else 0.58, 0.25, 0.45 + KEY_ROW * self._key_rows)

    def follow(self, previous: Any) -> None:
        if (self.xlabel, self.ylabel, self.log) != (previous.xlabel, previous.ylabel, previous.log):
            return
        (low, high), old = self.limits[1], previous.limits[1]
        both = (min(low, old[0]), max(high, old[1]))
        # After a divergence the old limits are so wide that nothing could be seen in them.
        if self._free and ("y" in self.log or high - low > (both[1] - both[0]) / 20):
            self.limits[1] = both

    def frame(self) -> Hashable:
        return self.xlabel, self.ylabel, self.log, self.caption, *map(tuple, self.limits)

    def draw_frame(self, ax: Axes) -> None:
        logarithmic = {f"{axis}scale": "log" for axis in self.log}
        ax.set(xlabel=self.xlabel, ylabel=self.ylabel, **logarithmic)
        ax.set(xlim=self.limits[0], ylim=self.limits[1])
        for name, axis, (low, high) in zip("xy", (ax.xaxis, ax.yaxis), self.limits, strict=True):
            if name not in self.log:
                axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=high - low > 3))
            axis.set_major_formatter(FuncFormatter(scales.tick))
            axis.set_minor_locator(NullLocator())
        place: Any = {"xycoords": "axes fraction", "textcoords": "offset points", "ha": "center"}
        room = ax.bbox.width / ax.figure.dpi + 1.8 * self.margins[2]
        size = min(theme.SMALL_SIZE, room / (labels.width(self.caption, 1) or 1))
        ax.annotate(self.caption, (0.5, 0), (0, -49), size=size, color=theme.FAINT, **place)

    def draw_data(self, ax: Axes) -> None:
        styles = theme.line_styles(curve.name for curve in self.curves)
        bands = sum(curve.runs > 1 for curve in self.curves)
        for curve, style in zip(self.curves, styles, strict=True):
            dotted = self.style != "line" or len(curve.x) == 1
            joined = "steps-post" if self.style == "steps" else "default"
            curve.draw(ax, style | {"marker": "o" * dotted, "drawstyle": joined}, bands)
        for level in self.exact:
            ax.add_artist(Line2D(self.limits[0], [level, level], zorder=3, **theme.EXACT))
        for name, mark in self.marks:
            at, place = (mark, 0.95), ax.get_xaxis_transform()
            labels.write(ax, at, name, theme.SMALL_SIZE, halo=True, transform=place)
            ax.add_artist(Line2D([mark, mark], self.limits[1], color=theme.FAINT, linewidth=1))
        key = [(curve.name, style) for curve, style in zip(self.curves, styles, strict=True)]
        self._draw_key(ax, key + [(self.exact_name, theme.EXACT)] * bool(self.exact))
        self._write_warnings(ax)

    def _write_warnings(self, ax: Axes) -> None:
        """At the top or the bottom, whichever the curves leave freer."""
        warnings, room = self.warnings(), 0.96 * ax.bbox.width / ax.figure.dpi
        heights = [curve.mean[-1] for curve in self.curves]
        is_high = warnings and np.mean(np.less(heights, np.mean(self.limits[1]))) <= 0.5
        look: Any = {"ha": "right", "color": theme.ALERT, "halo": True, "transform": ax.transAxes}
        for i, warning in enumerate(warnings):
            y = (0.08 * len(warnings) - 0.02 if is_high else 0.94) - 0.08 * i
            size = min(theme.SMALL_SIZE, room / labels.width(warning, 1))
            labels.write(ax, (0.98, y), warning, size, **look)

    def warnings(self) -> list[str]:
        """Whatever a reader cannot see in the curves themselves."""
        low, high = self.limits[1]
        found = list(self.notes)
        for curve in self.curves:
            if any(note.startswith(f"{curve.name}: diverged") for note in self.notes):
                continue
            if curve.diverged or (RUNAWAY < abs(curve.mean[-1]) < np.inf and "y" not in self.log):
                found.append(f"{curve.name}: diverged")
            elif not low - 1e-9 <= curve.mean[-1] <= high + 1e-9:
                found.append(
                    f"{curve.name}: ends off the scale, at {scales.rounded(curve.mean[-1])}"
                )
        return found

    def _draw_key(self, ax: Axes, entries: list[tuple[str, dict[str, Any]]]) -> None:
        """Matplotlib's own legend would take longer than all the rest of the picture."""
        inches, room = labels.inches_from(ax, 0, 1), ax.bbox.width / ax.figure.dpi + 0.5
        for size in (theme.SMALL_SIZE, 8.5, 7.5, 6.5):  # the largest that fits
            places, x, row = [], 0.0, 0
            for name, _ in entries:
                width = 0.3 + labels.width(name, size)
                x, row = (0, row + 1) if x and x + width > room else (x, row)
                places.append((x, row))
                x += width + 0.14
            if row < self._key_rows:
                break
        left = 0 if row == 0 and x < room - 0.4 else -0.4
        for (name, style), (x, i) in zip(entries, places, strict=True):
            x, y = left + x, KEY_ROW * (row + 1 - i) - 0.03
            ax.add_artist(Line2D([x, x + 0.24], [y, y], transform=inches, clip_on=False, **style))
            labels.write(ax, (x + 0.3, y), name, size, ha="left", transform=inches)

    def tip(self, ax: Axes, x: float, y: float) -> str:
        """The point of a curve, or the exact level, that is nearest on the page."""
        page, found = ax.transData.transform, []
        for curve in self.curves:
            gaps = np.abs(page(np.column_stack([curve.x, curve.mean])) - page((x, y)))
            i = int(np.nan_to_num(gaps[:, 0], nan=np.inf).argmin())
            where = f"{self.xlabel or 'x'}: {scales.rounded(curve.x[i], 6)}"
            found.append((np.hypot(*gaps[i]), f"{curve.about(i)}\n{where}"))
        for level in self.exact:
            gap = abs(page((x, level)) - page((x, y)))[1]
            found.append((gap + 3, f"{self.exact_name}: {scales.rounded(level, 4)}"))
        return min((pair for pair in found if np.isfinite(pair[0])), default=(0, ""))[1]

    def describe(self) -> str:
        ends = "; ".join([*(curve.about(-1) for curve in self.curves), *self.warnings()])
        return f"Curves of {self.ylabel or 'y'} against {self.xlabel or 'x'}. At the end, {ends}"
