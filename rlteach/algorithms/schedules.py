"""Step sizes and exploration rates that change with the visit count n = 1, 2, 3, ..."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from rlteach.validation import number, positive

ScheduleLike = float | Callable[[Any], float]
STEP_SIZE = "The step size α"


@dataclass(frozen=True)
class Harmonic:
    """α(n) = c / (c − 1 + n). With c = 1 that is 1/n, and a larger c stays high for longer.

    >>> Harmonic(60)(61)
    0.5
    """

    c: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "c", positive("The c in c / (c − 1 + n)", self.c))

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
        object.__setattr__(self, "p", number("The p in n^−p", self.p, low=0))

    def __call__(self, n: Any) -> Any:
        return n**-self.p


def at_visit(schedule: ScheduleLike, n: int) -> float:
    """A schedule is a number, or a function of n."""
    if callable(schedule):
        if n < 1:
            raise ValueError(
                "A schedule was asked for n = 0. Count the visit first: n starts at 1."
            )
        return schedule(int(n))
    return schedule


def out_of_range(name: str, n: int, value: float) -> NoReturn:
    raise ValueError(f"{name} at n = {n:,} must be from 0 to 1, but it is {value!r}.")


class Schedule:
    """A step size as agents call it, `self.alpha(n)`, whether it is a number or a function.

    >>> Schedule(0.1)(5), Schedule(lambda n: 1 / n)(5)
    (0.1, 0.2)
    """

    def __init__(self, rule: ScheduleLike, may_be_zero: bool = False) -> None:
        if not callable(rule):
            rule = number(STEP_SIZE, rule, 0, 1) if may_be_zero else positive(STEP_SIZE, rule, 1)
        self.rule: ScheduleLike = rule.rule if isinstance(rule, Schedule) else rule

    def __call__(self, n: int) -> float:
        alpha = at_visit(self.rule, n)
        if not 0 <= alpha <= 1:
            out_of_range(STEP_SIZE, n, alpha)
        return alpha

    def __mul__(self, other: object) -> NoReturn:
        raise TypeError(
            f"{STEP_SIZE} is a schedule. Call it with a visit count: self.alpha(n). If it is a "
            "number that you want to shrink, write self.alpha.rule *= 0.99."
        )

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"Schedule({self.rule!r})"
