"""Step sizes and exploration rates that change with the visit count n = 1, 2, 3, ..."""

import contextlib
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from rlteach.arrays import Floats
from rlteach.compiler import compiled_as
from rlteach.validation import MEMORY_LIMIT, fits_in_memory, number, positive

ScheduleLike = float | Callable[[Any], float]
BYTES_PER_VALUE = 32  # a value, and the copies of it that exist while the table grows


@dataclass(frozen=True)
class Harmonic:
    """α(n) = c / (c − 1 + n). With c = 1 that is 1/n, and a larger c stays high for longer.

    >>> Harmonic(60)(61)
    0.5
    """

    c: float = 1

    def __post_init__(self) -> None:
        positive("The c in c / (c − 1 + n)", self.c)

    def __call__(self, n: Any) -> Any:
        return self.c / (self.c + (n - 1))


@dataclass(frozen=True)
class Power:
    """α(n) = n^−p.

    >>> Power(0.5)(4)
    0.5
    """

    p: float

    def __post_init__(self) -> None:
        number("The p in n^−p", self.p, low=0)

    def __call__(self, n: Any) -> Any:
        return n ** -float(self.p)


class TableTooShort(Exception):
    """Compiled code needs a schedule's value for this n, which only Python can work out."""


def _ask_python(self: "Schedule", n: int) -> None:
    raise TableTooShort(n)


class Schedule:
    """A number or a function of n, as agents call it: `self.alpha(n)`.

    A function is tabulated afresh for each `train`. That is far quicker than compiling it, and any
    Python will do.

    >>> Schedule(0.1)(5), Schedule(lambda n: 1 / n)(5)
    (np.float64(0.1), np.float64(0.2))
    """

    def __init__(
        self,
        rule: "ScheduleLike | Schedule",
        name: str = "The step size α",
        may_be_zero: bool = False,
    ) -> None:
        self.rule: ScheduleLike = rule.rule if isinstance(rule, Schedule) else rule
        self.name = name
        self.constant = not callable(self.rule)
        if self.constant:
            number(name, self.rule, 0, 1) if may_be_zero else positive(name, self.rule, 1)
        self.values: Floats = np.array([self.rule] if self.constant else [], dtype=float)

    def __call__(self, n: int) -> float:
        i = 0 if self.constant else int(n) - 1
        if not 0 <= i < len(self.values):
            self.extend(i + 1)
        value: float = self.values[i]
        return value

    @compiled_as(_ask_python)
    def extend(self, n: int) -> None:
        """Make the table reach `n`, or raise the error that prevents it."""
        if n < 1:
            raise ValueError(
                f"{self.name} was asked for n = {n}. Count the visit first: n starts at 1."
            )
        fits_in_memory(f"{self.name} up to n = {n:,}", BYTES_PER_VALUE * n, "Use a constant.")
        self.tabulate(2 * n)
        while callable(self.rule) and (m := len(self.values) + 1) <= n:
            value = number(f"{self.name} at n = {m:,}", self.rule(m), 0, 1)
            self.values = np.append(self.values, value)

    def tabulate(self, size: int) -> bool:
        """Look ahead to `size`, stopping short of a bad value that may never be reached.

        Returns whether the table grew.
        """
        if not callable(self.rule):
            return False
        first, last = len(self.values) + 1, min(size, MEMORY_LIMIT // BYTES_PER_VALUE)
        if type(self.rule) in (Harmonic, Power):
            new = np.asarray(self.rule(np.arange(first, last + 1)))
        else:
            found = array("d")
            with contextlib.suppress(Exception):
                found.extend(map(self.rule, range(first, last + 1)))
            new = np.asarray(found)
        good = np.logical_and.accumulate((new >= 0) & (new <= 1))
        self.values = np.concatenate([self.values, new[good]])
        return bool(good.any())

    def __deepcopy__(self, memo: object) -> "Schedule":
        # An empty table, because a global that the rule reads may have changed.
        return Schedule(self.rule, self.name, may_be_zero=True)

    def __mul__(self, other: object) -> NoReturn:
        raise TypeError(f"{self.name} is a schedule. Call it with a visit count: self.alpha(n).")

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"Schedule({self.rule!r})"
