"""A table of numbers as a sheet of colour."""

from collections.abc import Hashable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize, TwoSlopeNorm
from matplotlib.image import AxesImage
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
    """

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
        self.values = np.array(values, dtype=float)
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
        steps, place = np.linspace(self.scale[0], self.scale[-1], 49), (1.03, 0, 0.04, 1)
        key = ax.figure.colorbar(
            self._colouring(), ax.inset_axes(place), boundaries=steps, spacing="proportional"
        )
        key.solids.set_edgecolor("face")  # type: ignore[union-attr]
        key.minorticks_off()
        key.set_label(self.labels[2], labelpad=2)
        for axis in (ax.xaxis, ax.yaxis, key.ax.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FuncFormatter(scales.tick))

    def draw_data(self, ax: Axes) -> None:
        add_pixels(ax, self._colouring().to_rgba(self.values))
        ax.add_artist(Line2D(*self.path.T, color=theme.ALERT, linewidth=1.6, zorder=3))

    def tip(self, ax: Axes, x: float, y: float) -> str:
        shares = (ax.transData - ax.transAxes).transform((x, y))[::-1]
        row, column = (np.clip(shares, 0, 0.999999) * self.values.shape).astype(int)
        numbers = map(scales.rounded, (x, y, self.values[row, column]))
        names = (
            name or usual for name, usual in zip(self.labels, ["x", "y", "value"], strict=True)
        )
        return "\n".join(map("{}: {}".format, names, numbers))

    def describe(self) -> str:
        across, up, what = self.labels
        return f"A heat map of {what or 'values'}, by {across or 'column'} and {up or 'row'}"


def add_pixels(ax: Axes, colours: Any) -> None:
    """Fill the axes with rows of colours, the first at the bottom, which stay sharp at any size."""
    extent = (*ax.get_xlim(), *ax.get_ylim())
    image = AxesImage(ax, interpolation="none", origin="lower", extent=extent)
    image.set_data(np.round(colours * 255).astype(np.uint8))
    image.set_clip_path(ax.patch)
    ax.add_image(image)
