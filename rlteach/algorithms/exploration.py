"""Rules that choose an action, from each action's value and how often it has been tried."""

import math
from collections.abc import Callable

import numpy as np

from rlteach.algorithms.schedules import Schedule, ScheduleLike
from rlteach.arrays import Floats, Ints
from rlteach.validation import number, positive, whole

RuleFunction = Callable[[Floats, Ints, np.random.Generator], int]


class Greedy:
    """Take the action that looks best. The other rules are built on this one.

    >>> Greedy().choose(np.array([1.0, 3.0, 2.0]), np.zeros(3), np.random.default_rng())
    1
    """

    def f(self, u: float, n: int) -> float:
        """How good an action looks, if it is valued at `u` and has been tried `n` times."""
        return u

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        return self.best(values, counts, rng)

    def best(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        """Ties are broken fairly, or the first action would always win them."""
        best, highest, ties = 0, -math.inf, 0
        for a in range(len(values)):
            appeal = self.f(values[a], counts[a])
            if appeal > highest:
                best, highest, ties = a, appeal, 1
            elif appeal == highest:
                ties += 1
                if rng.random() * ties < 1:
                    best = a
        return best


class EpsilonGreedy(Greedy):
    """Act at random with probability ε: a number, or a function of the visits to the state.

    >>> float(EpsilonGreedy(lambda n: 1 / n).rate(np.array([2, 1])))
    0.25
    """

    def __init__(self, epsilon: ScheduleLike = 0.1) -> None:
        self.epsilon = Schedule(epsilon, "The exploration rate ε", may_be_zero=True)

    def rate(self, counts: Ints) -> float:
        return self.epsilon(1 if self.epsilon.constant else sum(counts) + 1)

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        if rng.random() < self.rate(counts):
            return int(rng.random() * len(values))
        return self.best(values, counts, rng)


class Softmax(Greedy):
    """Take each action with a probability in proportion to exp(value / temperature).

    >>> Softmax(0.01).choose(np.array([1.0, 3.0, 2.0]), np.zeros(3), np.random.default_rng())
    1
    """

    def __init__(self, temperature: float = 0.1) -> None:
        self.temperature = positive("The temperature", temperature)

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        highest = max(values)  # subtracting it changes no probability, and prevents overflow
        chosen, total = 0, 0.0
        for a in range(len(values)):
            weight = math.exp((values[a] - highest) / self.temperature)
            total += weight
            if rng.random() * total < weight:  # its share of the weight so far
                chosen = a
        return chosen


class Optimistic(Greedy):
    """Believe that an action is worth `R_plus` until it has been tried `N_e` times.

    >>> Optimistic(R_plus=2, N_e=5).f(0.3, 4), Optimistic(R_plus=2, N_e=5).f(0.3, 5)
    (2.0, 0.3)
    """

    def __init__(self, R_plus: float = 2.0, N_e: int = 5) -> None:
        self.R_plus, self.N_e = number("R⁺ (R_plus)", R_plus), whole("Nₑ (N_e)", N_e, 0, 1e15)

    def f(self, u: float, n: int) -> float:
        return self.R_plus if n < self.N_e else u


class _FunctionRule(Greedy):
    def __init__(self, function: RuleFunction) -> None:
        self.function = function

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        return self.function(values, counts, rng)


def as_rule(explore: Greedy | RuleFunction) -> Greedy:
    """A plain function of (values, counts, rng) is a rule too."""
    if isinstance(explore, Greedy):
        return explore
    if isinstance(explore, type) or not callable(explore):
        raise TypeError(
            "explore takes a rule, such as rl.EpsilonGreedy(0.1), or a function of "
            f"(values, counts, rng) that returns an action's number. This is {explore!r}."
        )
    return _FunctionRule(explore)
