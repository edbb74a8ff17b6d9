"""Draw panels side by side, and redraw only what changes.

Most of Matplotlib's time goes on axes, ticks and their labels. So those are drawn once and kept as
pixels, and each new picture paints only the data on top.
"""

import io
import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from rlteach.display.pictures import lettering, theme

HEIGHT = 3.7  # inches
MAX_WIDTH = 9.6
PER_ROW = 3
DPI = 100  # Matplotlib's usual; more pixels would slow every redraw

_drawing = threading.RLock()  # Matplotlib is not thread-safe, and sliders may have their own thread


class Panel:
    """One part of a picture. A subclass splits its drawing into a frame and what goes in it."""

    title = ""
    size = (4.8, HEIGHT)  # inches
    stretches = False  # whether it is drawn wider when it stands alone
    smooth = False  # whether fine differences of colour carry meaning
    margins = (0.1, 0.1, 0.1, 0.4)  # inches: left, bottom, right, top

    def follow(self, previous: "Panel") -> None:
        """Take from the panel that was here before whatever should hold still."""

    def frame(self) -> Hashable:
        """Everything that `draw_frame` depends on."""
        return None

    def draw_frame(self, ax: Axes) -> None:
        ax.set_axis_off()

    def draw(self, ax: Axes) -> None:
        """Add the artists that change from one picture to the next."""

    def _repr_png_(self) -> Any:
        return Canvas().paint([self])._repr_png_()

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {self.title}>" if self.title else f"<{type(self).__name__}>"
        )


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: str
    width: int | None = None  # on the page, if that is fewer pixels than it has

    def _repr_png_(self) -> Any:
        return (self.png, {"width": self.width}) if self.width else self.png

    def __repr__(self) -> str:
        return self.description


class Canvas:
    sharpness = 1.0  # pixels drawn for each one on the page; a projector's zoom needs more

    def __init__(self) -> None:
        self._panels: Sequence[Panel] = ()
        self._frames: list[Hashable] | None = None

    def paint(self, panels: Sequence[Panel]) -> Picture:
        for panel, previous in zip(panels, self._panels, strict=False):
            if type(panel) is type(previous):
                panel.follow(previous)
        with _drawing, mpl.rc_context(theme.settings()):
            frames: list[Hashable] = [(type(p), p.size, p.margins, p.frame()) for p in panels]
            frames.append(self.sharpness)
            if frames != self._frames:
                self._frames = None  # until the new frames are known to be whole
                self._draw_frames(panels)
            self._panels, self._frames = panels, frames
            self._agg.restore_region(self._background)
            for panel, ax in zip(panels, self._axes, strict=True):
                _draw_contents(panel, ax)
            width = round(self._agg.figure.get_figwidth() * DPI) if self.sharpness > 1 else None
            return Picture(self._png(), " ".join(map(repr, panels)), width)

    def repaint(self) -> Picture:
        return self.paint(self._panels)

    def _draw_frames(self, panels: Sequence[Panel]) -> None:
        per_row = 2 if len(panels) == 4 else PER_ROW
        rows = [panels[i : i + per_row] for i in range(0, len(panels), per_row)]
        heights = [max(panel.size[1] for panel in row) for row in rows]
        width = max(sum(panel.size[0] for panel in row) for row in rows)
        scale = min(1.4 if len(panels) == 1 and panels[0].stretches else 1, MAX_WIDTH / width)
        figure = Figure((width * scale, sum(heights)), dpi=DPI * self.sharpness)
        self._agg: Any = FigureCanvasAgg(figure)
        self._axes, y = [], sum(heights)
        for row, height in zip(rows, heights, strict=True):
            x, y = 0.0, y - height
            for panel in row:
                self._axes.append(_add_axes(figure, panel, x, y, panel.size[0] * scale, height))
                x += panel.size[0] * scale
        self._agg.draw()
        self._background = self._agg.copy_from_bbox(figure.bbox)

    def _png(self) -> bytes:
        file = io.BytesIO()
        image = Image.fromarray(np.asarray(self._agg.buffer_rgba())).convert("RGB")
        if not any(panel.smooth for panel in self._panels):
            image = _with_palette(image)
        image.save(file, "png", compress_level=1)
        return file.getvalue()


def _with_palette(image: Image.Image) -> Image.Image:
    """In 256 colours, a picture takes half the time to encode and is a third of the size."""
    image = image.quantize(method=Image.Quantize.FASTOCTREE)
    palette = np.array(image.getpalette(), dtype=np.uint8).reshape(-1, 3)
    palette[palette.sum(axis=1).argmax()] = 255  # or near-whites would tint the background
    image.putpalette(palette.tobytes())
    return image


def _add_axes(
    figure: Figure, panel: Panel, x: float, y: float, width: float, height: float
) -> Axes:
    left, bottom, right, top = panel.margins
    box = np.array([x + left, y + bottom, width - left - right, height - bottom - top])
    ax = figure.add_axes(tuple(box / np.tile(figure.get_size_inches(), 2)))
    panel.draw_frame(ax)
    ax.autoscale_view()  # Matplotlib would put this off until after it was too late
    ax.set_autoscale_on(False)
    return ax


def _draw_contents(panel: Panel, ax: Axes) -> None:
    frame = set(ax.get_children())
    try:
        panel.draw(ax)
        _write_title(panel, ax)
        for artist in sorted(ax.get_children(), key=lambda artist: artist.get_zorder()):
            if artist not in frame:
                ax.draw_artist(artist)
    finally:
        for artist in set(ax.get_children()) - frame:
            artist.remove()


def _write_title(panel: Panel, ax: Axes) -> None:
    if panel.title:
        inches = ax.figure.dpi_scale_trans
        place = ax.get_position(original=True).transformed(ax.figure.transFigure - inches)
        at = (place.x0 + place.width / 2, ax.bbox.y1 / ax.figure.dpi + panel.margins[3] - 0.2)
        room = place.width + min(panel.margins[0], panel.margins[2])
        size = min(theme.TITLE_SIZE, room / lettering.width(panel.title, 1))
        lettering.write(ax, at, panel.title, size, transform=inches)
