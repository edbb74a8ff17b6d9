"""The circuit's recordings, in the forms that neuroscientists publish."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import FuncFormatter

from rlteach.brain.cells import BASELINE, BURST
from rlteach.brain.recording import Recording
from rlteach.display.pictures import labels, scales, theme
from rlteach.display.pictures.canvas import Panel
from rlteach.display.pictures.circuit import CircuitDiagram
from rlteach.display.pictures.curves import Curves
from rlteach.display.pictures.defaults import default_picture
from rlteach.display.pictures.heat import Heat

TIME = "time (ms)"
BIN, TOP_RATE = 50, 40  # a histogram's bin in ms, and its full height in spikes a second


def rate_curves(recording: Recording, trial: int, *populations: str, **options: Any) -> Curves:
    """Firing rates against time in one trial, by default dopamine's. Options are `Curves`'s."""
    curves: dict[str, Any] = {}
    for name in populations or ["dopamine"]:
        rates = recording[name][recording.row(trial)]
        cells = {f"{name} {i}": rate for i, rate in enumerate(rates.T)}
        curves |= cells if rates.ndim > 1 else {name: rates}
    look: Any = {"xlabel": TIME, "ylabel": "firing rate"}
    if list(curves) == ["dopamine"]:
        look |= {"ylabel": "spikes a second", "ylim": (-1, 32)}
        if (peak := curves["dopamine"].max()) > 32:
            look["ylim"] = (-1, 50 * np.ceil(peak / 50))
    return Curves(curves, recording.times, **look | options)


def dopamine_map(recording: Recording, **options: Any) -> Heat:
    """Dopamine in every trial, the first at the bottom. Bursts are blue, and dips red."""
    look: Any = {"xlabel": TIME, "ylabel": "trial", "label": "dopamine, spikes a second"}
    look |= {"xlim": _span(recording), "scale": (0, BASELINE, BASELINE + BURST)}
    return Heat(recording["dopamine"], **look | options)


class Raster(Panel):
    """Simulated spikes of a dopamine cell: a row for each sweep of a trial, under a histogram.

    `events` are labelled vertical lines: {name: time}.
    """

    size = (3.2, 3.2)
    margins = (0.35, 0.58, 0.15, 0.6)

    def __init__(
        self,
        recording: Recording,
        trial: int,
        events: Mapping[str, float] | None = None,
        sweeps: int = 30,
        seed: int = 0,
        title: str = "",
    ) -> None:
        self.spikes = recording.spikes(trial, sweeps, seed)
        self.xlim, self.events, self.title = _span(recording), events or {}, title

    def frame(self) -> Hashable:
        return self.xlim

    def draw_frame(self, ax: Axes) -> None:
        ax.set(xlim=self.xlim, ylim=(0, 1), yticks=[], xlabel=TIME, ylabel="simulated spikes")
        ax.xaxis.set_major_formatter(FuncFormatter(scales.tick))
        ax.grid(False)

    def draw_data(self, ax: Axes) -> None:
        times, sweeps = np.concatenate(self.spikes), len(self.spikes)
        rows = np.repeat(0.58 * (np.arange(sweeps) + 1) / sweeps, list(map(len, self.spikes)))
        dots: Any = {"linestyle": "", "marker": "|", "markersize": 3, "markeredgewidth": 1}
        ax.add_artist(Line2D(times, rows, color=theme.INK, **dots))
        counts, edges = np.histogram(times, np.arange(self.xlim[0], self.xlim[1] + 1, BIN))
        heights = np.minimum(counts * 1000 / (BIN * sweeps * TOP_RATE), 1)
        outline = [np.repeat(edges, 2), 0.62 + 0.38 * np.r_[0, np.repeat(heights, 2), 0]]
        ax.add_artist(Polygon(np.transpose(outline), facecolor=theme.DOPAMINE, linewidth=0))
        for name, time in self.events.items():
            ax.add_artist(Line2D([time, time], [0, 1], color=theme.FAINT, linewidth=1))
            labels.write(ax, (time, 1.05), name, theme.SMALL_SIZE)

    def describe(self) -> str:
        return f"Spikes in {len(self.spikes)} sweeps of one trial, under their histogram"


@default_picture.register
def _(recording: Recording) -> Panel:
    return dopamine_map(recording) if "dopamine" in recording.rates else CircuitDiagram(recording)


def _span(recording: Recording) -> tuple[float, float]:
    return float(recording.times[0]), float(recording.times[-1] + recording.circuit.dt)
