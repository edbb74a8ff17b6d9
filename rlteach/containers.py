"""Two containers of states. They are made of arrays, since Python's own do not compile."""

import numpy as np

from rlteach.arrays import Ints
from rlteach.validation import fits_in_memory

NONE = -1


class Priorities:
    """A priority for each state, from which the highest is found in log n steps.

    It is a knockout tournament: place i of the tree holds the winner of places 2i and 2i + 1.
    """

    def __init__(self, n_states: int) -> None:
        self._leaves = 1 << (n_states - 1).bit_length()
        self._tree = np.zeros(2 * self._leaves)

    def set(self, s: int, priority: float) -> None:
        i = self._leaves + s
        self._tree[i] = priority
        while i > 1:
            i //= 2
            self._tree[i] = max(self._tree[2 * i], self._tree[2 * i + 1])

    def highest(self) -> float:
        return float(self._tree[1])

    def most_urgent(self) -> int:
        """The state that has the highest priority."""
        i = 1
        while i < self._leaves:
            i = 2 * i if self._tree[2 * i] == self._tree[i] else 2 * i + 1
        return i - self._leaves


class Predecessors:
    """For each state, the states that have been seen to lead to it, in a linked list."""

    def __init__(self, n_states: int, room: int) -> None:
        self._count = np.zeros(n_states, dtype=np.int64)
        self._newest = np.full(n_states, NONE)
        self._links = np.zeros((room, 2), dtype=np.int64)  # a state, and the link before it
        self._used = 0

    def of(self, s: int) -> Ints:
        states, link = np.empty(self._count[s], np.int64), self._newest[s]
        for i in range(len(states)):
            states[i], link = self._links[link, 0], self._links[link, 1]
        return states

    def add(self, s: int, s_next: int) -> None:
        if s in self.of(s_next):
            return
        if self._used == len(self._links):  # only a world with no table can outgrow its room
            fits_in_memory("The learned model", 2 * self._links.nbytes, "Use a model-free agent.")
            self._links = np.concatenate([self._links, self._links])
        self._links[self._used, 0], self._links[self._used, 1] = s, self._newest[s_next]
        self._newest[s_next] = self._used
        self._count[s_next] += 1
        self._used += 1
