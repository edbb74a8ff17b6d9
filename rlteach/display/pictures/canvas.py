"""Draw panels side by side: as SVG for the page, and as files.

Most of Matplotlib's time goes on axes, ticks and their labels. So those are drawn once and kept,
and each new picture draws only the data on top.
"""

import base64
import html
import io
import json
import threading
import uuid
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from rlteach.display.pictures import labels, theme
from rlteach.showing import Pictured
from rlteach.validation import one_of

HEIGHT = 3.7  # inches
MAX_WIDTH = 9.6
PER_ROW = 3
PAGE_DPI = 100  # a saved picture has twice as many pixels, for sharp screens
POINTS = 72  # to the inch

_drawing = threading.RLock()  # Matplotlib is not thread-safe, and sliders may have their own thread


class Panel(Pictured):
    """One part of a picture. A subclass splits its drawing into a frame and the data in it."""

    title = ""
    size = (4.8, HEIGHT)  # inches
    stretches = False  # whether it is drawn wider when it stands alone
    margins = (0.1, 0.1, 0.1, 0.4)  # inches: left, bottom, right, top
    reach = (0.5, 0.5)  # how far from a spot a click may land

    def follow(self, previous: Any) -> None:
        """Take from the panel that was here before whatever should hold still."""

    def frame(self) -> Hashable:
        """Everything that `draw_frame` depends on."""
        return None

    def draw_frame(self, ax: Axes) -> None:
        ax.set_axis_off()

    def draw_data(self, ax: Axes) -> None:
        """Add the artists that change from one picture to the next."""

    def tip(self, ax: Axes, x: float, y: float) -> str:
        """The name and value of whatever is at a point."""
        return ""

    def spots(self) -> dict[Any, Any]:
        """What can be clicked, and where each thing is."""
        return {}

    def track(self, ax: Axes) -> dict[str, Any]:
        """Whatever moves over it, as player.js takes it."""
        return {}

    def describe(self) -> str:
        """What it shows, for someone who cannot see it."""
        return ""

    def draw(self, ax: Axes) -> None:
        """Draw the whole panel into Matplotlib axes of your own."""
        with _themed():
            _draw_frame(self, ax)
            self.draw_data(ax)
            if self.title:
                size, rise = _title_place(self, ax)
                pad = POINTS * rise - labels.DIGIT_HEIGHT * size / 2
                ax.set_title(self.title, size=size, y=1, pad=pad, color=theme.INK, parse_math=False)

    def save(self, path: str | Path) -> None:
        Canvas().paint([self]).save(path)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{f': {self.title}' * bool(self.title)}>"


class Picture(Pictured):
    """Panels side by side."""

    def __init__(self, panels: Sequence[Panel], axes: list[Axes], drawing: str) -> None:
        self.panels, self._axes = panels, axes
        parts = (text.rstrip(".") for p in panels for text in (p.title, p.describe()) if text)
        self.description = "".join(f"{part}. " for part in parts).strip() or repr(self)
        tracks = [x for panel, ax in zip(panels, axes, strict=True) if (x := panel.track(ax))]
        self.tracks = json.dumps(tracks, separators=(",", ":")) if tracks else ""
        width, height = axes[0].figure.bbox.size
        self.width = round(width * PAGE_DPI / POINTS)
        self.svg = (
            f'<svg viewBox="0 0 {width:g} {height:g}" style="--width: {self.width}px" role="img" '
            f'aria-label="{html.escape(self.description)}" stroke-linejoin="round">{drawing}</svg>'
        )

    def tip(self, across: float, up: float) -> str:
        """What is at a point, given as shares of the picture's width and height."""
        return next((panel.tip(ax, *at) for panel, ax, at in self._under(across, up)), "")

    def thing_at(self, across: float, up: float) -> Any:
        """What a click at a point means, or None."""
        for panel, _, at in self._under(across, up):
            if spots := panel.spots():
                gaps = (np.abs(np.array([*spots.values()]) - at) / panel.reach).max(axis=1)
                return list(spots)[gaps.argmin()] if gaps.min() <= 1 else None
        return None

    def spots(self) -> list[tuple[float, float, str]]:
        """The place and the name of everything that can be clicked."""
        return [
            (x, y, str(thing))
            for panel, ax in zip(self.panels, self._axes, strict=True)
            if (spots := panel.spots())
            for thing, (x, y) in zip(spots, shares(ax, [*spots.values()]), strict=True)
        ]

    def _under(self, across: float, up: float) -> Iterator[tuple[Panel, Axes, Any]]:
        for panel, ax in zip(self.panels, self._axes, strict=True):
            point = ax.figure.transFigure.transform((across, up))
            if ax.bbox.contains(*point):
                yield panel, ax, ax.transData.inverted().transform(point)

    def save(self, path: str | Path) -> None:
        """Write a PDF, SVG or PNG file, as the end of its name says."""
        path = Path(path).expanduser()
        ending = one_of("The end of the file's name", path.suffix, [".pdf", ".svg", ".png"])
        path.write_bytes(self._file(ending[1:]))

    @cached_property
    def png(self) -> bytes:
        return self._file("png")

    def _file(self, kind: str) -> bytes:
        file = io.BytesIO()
        with _themed():
            axes = _lay_out(self.panels)
            for panel, ax in zip(self.panels, axes, strict=True):
                panel.draw(ax)
            about = {"Subject" if kind == "pdf" else "Description": self.description}
            figure: Any = axes[0].figure
            figure.savefig(file, format=kind, dpi=2 * PAGE_DPI, metadata=about)
        return file.getvalue()

    def saved(self) -> tuple[dict[str, str], dict[str, Any]]:
        """As a notebook keeps it: the data and the metadata of an output."""
        data = {"image/png": base64.b64encode(self.png).decode(), "text/plain": repr(self)}
        about = {"width": self.width, "alt": self.description}
        return data, {"image/png": about | ({"tracks": self.tracks} if self.tracks else {})}

    def __repr__(self) -> str:
        return " ".join(map(repr, self.panels))


class Canvas:
    """Paints one picture after another, and reuses the frames while they stay the same."""

    def __init__(self) -> None:
        self._panels: Sequence[Panel] = ()
        self._frames: list[Hashable] | None = None
        self._salt = uuid.uuid4().hex  # of the SVG's ids, which every picture on a page shares

    def paint(self, panels: Sequence[Panel]) -> Picture:
        for panel, previous in zip(panels, self._panels, strict=False):
            if type(panel) is type(previous):
                panel.follow(previous)
        with _themed({"svg.hashsalt": self._salt}):
            frames: list[Hashable] = [(type(p), p.size, p.margins, p.frame()) for p in panels]
            if frames != self._frames:
                self._frames = None  # until the new frames are known to be whole
                self._axes = _lay_out(panels)
                for panel, ax in zip(panels, self._axes, strict=True):
                    _draw_frame(panel, ax)
                self._background = _svg(self._axes[0], self._axes)
            self._panels, self._frames = panels, frames
            data = "".join(map(_data_as_svg, panels, self._axes))
            return Picture(panels, self._axes, self._background + data)


def shares(ax: Axes, places: Any) -> Any:
    """Places in a panel, as shares of the whole picture's width and height."""
    return (ax.transData.transform(places) / ax.figure.bbox.size).round(4).tolist()


@contextmanager
def _themed(more: Any = None) -> Iterator[None]:
    with _drawing, mpl.rc_context(theme.settings() | (more or {})):
        yield


def _lay_out(panels: Sequence[Panel]) -> list[Axes]:
    """Empty axes for each panel, in one new figure."""
    per_row = 2 if len(panels) == 4 else PER_ROW
    rows = [panels[i : i + per_row] for i in range(0, len(panels), per_row)]
    heights = [max(panel.size[1] for panel in row) for row in rows]
    width = max(sum(panel.size[0] for panel in row) for row in rows)
    scale = min(1.4 if len(panels) == 1 and panels[0].stretches else 1, MAX_WIDTH / width)
    figure, y = Figure((width * scale, sum(heights)), dpi=POINTS), sum(heights)
    for row, height in zip(rows, heights, strict=True):
        x, y = 0.0, y - height
        for panel in row:
            (left, bottom, right, top), across = panel.margins, panel.size[0] * scale
            box = np.array([x + left, y + bottom, across - left - right, height - bottom - top])
            figure.add_axes(tuple(box / np.tile(figure.get_size_inches(), 2)))
            x += across
    return figure.axes


def _draw_frame(panel: Panel, ax: Axes) -> None:
    panel.draw_frame(ax)
    ax.autoscale_view()  # Matplotlib would put these off until after the data was measured out
    ax.apply_aspect()
    ax.set_autoscale_on(False)


def _title_place(panel: Panel, ax: Axes) -> tuple[float, float]:
    """Its font size, and the inches from the top of the axes to its middle."""
    across = ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi
    room = across + min(panel.margins[0], panel.margins[2])
    size = min(theme.TITLE_SIZE, room / (labels.width(panel.title, 1) or 1))
    return size, panel.margins[3] - 0.2


def _data_as_svg(panel: Panel, ax: Axes) -> str:
    frame = set(ax.get_children())
    try:
        panel.draw_data(ax)
        size, rise = _title_place(panel, ax)
        labels.write(ax, (0, rise), panel.title, size, transform=labels.inches_from(ax, 0.5, 1))
        data = [artist for artist in ax.get_children() if artist not in frame]
        return _svg(ax, sorted(data, key=Artist.get_zorder))
    finally:
        for artist in set(ax.get_children()) - frame:
            artist.remove()


def _svg(ax: Axes, artists: Sequence[Artist]) -> str:
    """The elements that draw some artists of a figure."""
    file, (width, height) = io.StringIO(), ax.figure.bbox.size
    untitled = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    renderer = RendererSVG(width, height, file, image_dpi=2 * PAGE_DPI, metadata=untitled)
    start = file.tell()  # past Matplotlib's header, whose style would apply to the whole page
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    return file.getvalue()[start:].rpartition("</svg>")[0]
