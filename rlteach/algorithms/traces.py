"""Eligibility traces: a fading memory of what has just been done."""

import numpy as np

from rlteach.arrays import Floats, Ints
from rlteach.validation import number, one_of

FAINTEST = 1e-6  # a trace below this is dropped


class Traces:
    """A trace `e[s, a]` for each state and action. With one action, that is one for each state.

    Those that are not zero are listed in `pairs`, so an update costs the same in any size of world.

    >>> traces = Traces(n_states=9, kind="accumulating")
    >>> traces.visit(4)
    >>> traces.fade(0.5)
    >>> traces.visit(4)
    >>> float(traces.e[4, 0])
    1.5
    """

    def __init__(self, n_states: int, n_actions: int = 1, kind: str = "replacing") -> None:
        self.accumulating = trace_kind(kind) == "accumulating"
        self.e = np.zeros((n_states, n_actions))
        self.is_live = np.zeros((n_states, n_actions), dtype=np.bool_)
        self.pairs = np.zeros((n_states * n_actions, 2), dtype=np.int64)
        self.n_live = 0

    def visit(self, s: int, a: int = 0, amount: float = 1.0) -> None:
        if not self.is_live[s, a]:
            self.enlist(s, a)
        self.e[s, a] = self.e[s, a] + amount if self.accumulating else amount

    def add(self, which: Ints, amounts: Floats, a: int = 0) -> None:
        """Visit each feature i, by its amount. Then a trace belongs to a weight, not a state."""
        for i, f_i in zip(which, amounts):
            self.visit(i, a, f_i)

    def enlist(self, s: int, a: int) -> None:
        self.pairs[self.n_live, 0], self.pairs[self.n_live, 1] = s, a
        self.is_live[s, a] = True
        self.n_live += 1

    def live(self) -> Ints:
        """The (state, action) of every trace that is not zero."""
        return self.pairs[: self.n_live]

    def fade(self, factor: float) -> None:
        kept = 0
        for s, a in self.live():
            self.e[s, a] *= factor
            if abs(self.e[s, a]) < FAINTEST:
                self.e[s, a], self.is_live[s, a] = 0.0, False
            else:
                self.pairs[kept, 0], self.pairs[kept, 1] = s, a
                kept += 1
        self.n_live = kept

    def clear(self) -> None:
        self.fade(0.0)


def trace_decay(lam: float) -> float:
    return number("The trace decay λ (lam)", lam, 0, 1)


def trace_kind(kind: str) -> str:
    return one_of("The kind of trace", kind, ["replacing", "accumulating"])
