"""A table of numbers as a sheet of colour."""

from collections.abc import Hashable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize, TwoSlopeNorm
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike

from rlteach.display.pictures import scales, theme
from rlteach.display.pictures.canvas import Panel
from rlteach.display.pictures.scales import Limits

# A dip has little room below it, so red stops short of its darkest.
PALE_RED_BLUE = ListedColormap(
    mpl.colormaps["RdBu"](np.interp(range(256), [0, 128, 255], [0.2, 0.5, 1]))
)


class Heat(Panel):
    """`values[row, column]`, with the first row at the bottom, spread over `xlim` and `ylim`.

    `scale` is (low, high), or (low, neutral, high) for blue and red on either side of white.
    `path` is a list of (x, y) to draw on top.

    >>> Heat([[0, 1], [2, 3]], label="height", title="A slope")
    <Heat: A slope>
    """

    smooth = True
    margins = (0.9, 0.58, 0.95, 0.45)

    def __init__(
        self,
        values: ArrayLike,
        *,
        xlim: Limits | None = None,
        ylim: Limits | None = None,
        scale: tuple[float, ...] | None = None,
        path: ArrayLike = (),
        title: str = "",
        xlabel: str = "",
        ylabel: str = "",
        label: str = "",
    ) -> None:
        self.values = np.asarray(values, dtype=float)
        if self.values.ndim != 2 or not self.values.size:
            raise ValueError(f"Heat takes rows of numbers, not the shape {self.values.shape}.")
        rows, columns = self.values.shape
        self.xlim, self.ylim = xlim or (0.5, columns + 0.5), ylim or (0.5, rows + 0.5)
        self.scale = scale or scales.span([self.values.ravel()], log=False, round_out=True)
        self.path = np.reshape(path, (-1, 2))
        self.title, self.labels = title, (xlabel, ylabel, label)

    def frame(self) -> Hashable:
        return tuple(self.xlim), tuple(self.ylim), tuple(self.scale), self.labels

    def _colouring(self) -> Any:
        low, *neutral, high = self.scale
        if neutral:
            return ScalarMappable(TwoSlopeNorm(neutral[0], low, high), PALE_RED_BLUE)
        return ScalarMappable(Normalize(low, high), mpl.colormaps["viridis"])

    def draw_frame(self, ax: Axes) -> None:
        ax.set(xlim=self.xlim, ylim=self.ylim, xlabel=self.labels[0], ylabel=self.labels[1])
        ax.grid(False)
        key = ax.figure.colorbar(self._colouring(), ax.inset_axes((1.03, 0, 0.04, 1)))
        key.set_label(self.labels[2], labelpad=2)
        for axis in (ax.xaxis, ax.yaxis, key.ax.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FuncFormatter(scales.tick))

    def draw(self, ax: Axes) -> None:
        ax.add_artist(_Pixels(self._colouring().to_rgba(self.values, bytes=True)))
        ax.add_artist(Line2D(*self.path.T, color=theme.ALERT, linewidth=1.6, zorder=3))


class _Pixels(Artist):
    """Fills its axes. Matplotlib's own image takes several times as long to resample."""

    def __init__(self, colours: Any) -> None:
        super().__init__()
        self.colours = colours

    def draw(self, renderer: Any) -> None:
        assert self.axes
        x, y, width, height = map(round, self.axes.bbox.bounds)
        pixels = self.colours.view(np.uint32)[:, :, 0]
        for axis, length in ((1, width), (0, height)):
            pixels = pixels.take(np.arange(length) * pixels.shape[axis] // length, axis)
        renderer.draw_image(renderer.new_gc(), x, y, pixels[:, :, None].view(np.uint8))
