"""Worlds with no map and too much for a graph: a plot if the states are numbers, or a table."""

from collections.abc import Hashable
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from rlteach.arrays import Floats
from rlteach.display.pictures import labels, theme
from rlteach.display.pictures.canvas import HEIGHT, MAX_WIDTH, Panel
from rlteach.display.pictures.grid_marks import CORNERS, RARE, shade
from rlteach.display.pictures.overlay import Overlay

MOST_ROWS, MOST_ACTIONS = 14, 6
ROW, WIDEST_COLUMN, SIZE = 0.235, 5.5, 9.5  # inches, inches and points


class NumberLine(Panel):
    """Utilities in one band and the policy in another, over states that are numbers."""

    stretches = True
    margins = (0.95, 0.58, 0.2, 0.45)

    @staticmethod
    def suits(overlay: Overlay) -> bool:
        world = overlay.world
        numbers = all(isinstance(x, Real) or x in world.exits for x in world.states)
        fit = world.n_actions <= MOST_ACTIONS or all(isinstance(x, Real) for x in world.actions)
        return numbers and fit and set() < overlay.given <= {"utilities", "policy"}

    def __init__(self, overlay: Overlay) -> None:
        self.overlay, world = overlay, overlay.world
        numbered = [s for s, x in enumerate(world.states) if isinstance(x, Real)]
        self.s = np.array(sorted(numbered, key=world.states.__getitem__))
        self.x = np.array([world.states[s] for s in self.s], dtype=float)
        # Each band has its points, and the label for each of its ticks.
        self.bands: dict[str, tuple[Floats, Floats, dict[float, str]]] = {}
        if overlay.policy and (world.n_actions > 1 or overlay.values is None):
            i, a = np.nonzero(overlay.policy.table[self.s] > RARE)
            if all(isinstance(action, Real) for action in world.actions):
                self.bands["action"] = self.x[i], np.take(world.actions, a), _ticks(world.actions)
            else:
                names = {float(a): str(x)[:10] for a, x in enumerate(world.actions)}
                self.bands["action"] = self.x[i], a.astype(float), names
        if overlay.values is not None:
            values = overlay.values[self.s]
            self.bands["utility"] = self.x, values, _ticks(values, overlay.relative)

    def _height(self, band: str, y: Any) -> Any:
        ticks = self.bands[band][2]
        share = (np.asarray(y) - min(ticks)) / (max(ticks) - min(ticks) or 1)
        return list(self.bands).index(band) + 0.1 + 0.8 * share

    def frame(self) -> Hashable:
        return self.x[0], self.x[-1], tuple((k, *v[2].items()) for k, v in self.bands.items())

    def draw_frame(self, ax: Axes) -> None:
        pad = 0.02 * np.ptp(self.x) or 1
        ax.set(xlim=(self.x[0] - pad, self.x[-1] + pad), ylim=(0, len(self.bands)), xlabel="state")
        ticks = {
            self._height(k, y): text for k, v in self.bands.items() for y, text in v[2].items()
        }
        ax.set_yticks(list(ticks), list(ticks.values()))
        for i, band in enumerate(self.bands):
            ax.axhline(i, color=theme.RULE)
            beside = labels.inches_from(ax, 0, (i + 0.5) / len(self.bands))
            ax.text(-0.8, 0, band, rotation=90, ha="center", va="center", transform=beside)

    def draw_data(self, ax: Axes) -> None:
        for band, (x, y, _) in self.bands.items():
            look: Any = {"linestyle": "none", "color": theme.INK} if band == "action" else {}
            dots = {"marker": "o", "markersize": 3 if len(x) < 300 else 1, "color": theme.BLUE}
            ax.add_artist(Line2D(x, self._height(band, y), gid=band, **dots | look))
            if np.isinf(y).any():
                labels.write(
                    ax, (0.5, 0.75), "diverged", 16, color=theme.ALERT, transform=ax.transAxes
                )

    def tip(self, ax: Axes, x: float, y: float) -> str:
        return self.overlay.about(self.s[np.abs(self.x - x).argmin()])

    def describe(self) -> str:
        return f"The {' and '.join(self.bands)} of each state, from {self.x[0]:g} to {self.x[-1]:g}"


def _ticks(values: Any, relative: bool = False) -> dict[float, str]:
    finite = [x for x in values if np.isfinite(x)]
    finite += [0] * (not relative or not finite)
    low, high = min(finite), max(finite)
    ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high if high > low else low + 1)
    return {tick: theme.signed(tick, "g") for tick in ticks}


class StateTable(Panel):
    """A few states, with whatever is known of them. Those marked, seen or started in come first."""

    margins = (0.1, 0.1, 0.1, 0.4)

    def __init__(self, overlay: Overlay) -> None:
        self.overlay, world = overlay, overlay.world
        starts: Any = world.starts if world.has_table else ()
        first = np.sort(overlay.model.seen()) if overlay.model else starts
        order = dict.fromkeys(
            [*overlay.marked, *first, *np.flatnonzero(~world.is_exit), *range(world.n_states)]
        )
        states = [s for s in order if overlay.seen[s]]
        listing = overlay.model is not None or not overlay.given & {"utilities", "policy", "Q"}
        actions = world.n_actions > MOST_ACTIONS and overlay.Q is not None
        self.states: list[int] = []
        rows: list[dict[str, str]] = []
        for s in states[:MOST_ROWS]:
            new = self._by_action(s, listing) if listing or actions else [self._by_state(s)]
            if rows and len(rows) + len(new) > MOST_ROWS:
                break
            rows, self.states = rows + new, self.states + [s] * len(new)
        cut, rows, self.states = len(rows) > MOST_ROWS, rows[:MOST_ROWS], self.states[:MOST_ROWS]
        shown = f"{len(set(self.states))} of {len(states):,} states" + ", in part" * cut
        self.captions = [shown] * (cut or len(set(self.states)) < len(states)) + overlay.routes()
        heads = dict.fromkeys(head for row in rows for head, text in row.items() if text)
        heads = {
            head: None for head in ("state", *(rows[0] if rows else ()), *heads) if head in heads
        }
        self.columns = [
            [head, *(labels.shortened(row.get(head, ""), SIZE, WIDEST_COLUMN) for row in rows)]
            for head in heads
        ]
        widths = [max(labels.width(x, SIZE, True) for x in column) + 0.2 for column in self.columns]
        self.edges = np.cumsum([0, *widths])
        self.lines = 1 + len(rows) + len(self.captions)
        self.size = (
            np.clip(self.edges[-1] + 0.2, 3.6, MAX_WIDTH),
            min(HEIGHT + 1, 0.6 + ROW * self.lines),
        )

    def _by_state(self, s: int) -> dict[str, str]:
        overlay, world = self.overlay, self.overlay.world
        row = {
            "state": str(world.states[s]),
            "utility": overlay.value(s),
            "policy": overlay.choice(s),
        }
        if overlay.Q is not None and world.n_actions <= MOST_ACTIONS:
            for a, name in enumerate(world.actions):
                offered = a in overlay.actions(s)
                row[f"Q, {name}"] = theme.signed(overlay.Q[s, a], ".4g") * offered
        return row

    def _by_action(self, s: int, with_outcomes: bool) -> list[dict[str, str]]:
        overlay, world, rows = self.overlay, self.overlay.world, []
        known = with_outcomes and (world.has_table or overlay.model is not None)
        for a in overlay.actions(s):
            outcomes = overlay.outcomes(s, a) if known else []
            row = {"action": str(world.actions[a])}
            row["Q"] = "" if overlay.Q is None else theme.signed(overlay.Q[s, a], ".4g")
            row["leads to (probability, reward)"] = ";  ".join(
                f"{world.states[to] if overlay.seen[to] else '?'} ({text})" for to, text in outcomes
            )
            rows.append(row)
        own = {head: text for head, text in self._by_state(s).items() if not head.startswith("Q")}
        return [own | (rows[0] if rows else {"action": "an exit"}), *rows[1:]]

    def frame(self) -> Hashable:
        return self.edges[-1], self.lines

    def draw_frame(self, ax: Axes) -> None:
        ax.set(xlim=(0, max(self.edges[-1], 3.4)), ylim=(self.lines - 0.5, -0.5))
        ax.set_axis_off()

    def draw_data(self, ax: Axes) -> None:
        overlay, width = self.overlay, ax.get_xlim()[1]
        size = SIZE * min(1, ax.bbox.width / ax.figure.dpi / width)
        stripes = np.array([(width / 2, i + 1) for i in range(len(self.states))]).reshape(-1, 1, 2)
        washes = theme.good_or_bad(0.6 * overlay.shades()[self.states])
        shade(ax, "rows", stripes + CORNERS * (width, 1), washes)
        ax.add_artist(Line2D([0, width], [0.5, 0.5], color=theme.INK, linewidth=1))
        for x, column in zip(self.edges, self.columns, strict=False):
            for i, text in enumerate(column):
                bold = i == 0 or self.states[i - 1] in overlay.highlight
                labels.write(ax, (x + 0.08, i), text, size, bold, ha="left")
        for i, caption in enumerate(self.captions, len(self.states) + 1):
            text = labels.shortened(caption, SIZE, width)
            labels.write(ax, (0.08, i), text, size, ha="left", color=theme.FAINT)

    def describe(self) -> str:
        rows = (", ".join(filter(None, row)) for row in zip(*self.columns, strict=True))
        return f"A table. {'; '.join([*rows, *self.captions])}"
