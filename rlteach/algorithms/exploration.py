"""Rules that choose an action, from each action's value and how often it has been tried."""

import math
from collections.abc import Callable

import numpy as np

from rlteach.algorithms.schedules import ScheduleLike, at_visit, out_of_range
from rlteach.arrays import Floats, Ints
from rlteach.validation import number, positive, whole
from rlteach.worlds.model import draw

RuleFunction = Callable[[Floats, Ints, np.random.Generator], int]
EPSILON = "The exploration rate ε"


class Greedy:
    """Take the action that looks best. The other rules are built on this one.

    >>> Greedy().choose(np.array([1.0, 3.0, 2.0]), np.zeros(3), np.random.default_rng())
    1
    """

    def f(self, u: float, n: int) -> float:
        """The exploration function: how good an action looks, with value `u` after `n` tries."""
        return u

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        return self.best(values, counts, rng)

    def best(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        """The action with the highest f. Ties are broken fairly, or the first would always win."""
        best, highest, ties = 0, -math.inf, 0
        for a in range(len(values)):
            looks = self.f(values[a], counts[a])
            if looks > highest:
                best, highest, ties = a, looks, 1
            elif looks == highest:
                ties += 1
                if rng.random() * ties < 1:  # one chance in `ties` leaves them all equally likely
                    best = a
        return best


class EpsilonGreedy(Greedy):
    """Act at random with probability ε: a number, or a function of the visits to the state.

    >>> EpsilonGreedy(lambda n: 1 / n).rate(np.array([2, 1]))
    0.25
    """

    def __init__(self, epsilon: ScheduleLike = 0.1) -> None:
        self.epsilon = epsilon if callable(epsilon) else number(EPSILON, epsilon, 0, 1)

    def rate(self, counts: Ints) -> float:
        n = sum(counts) + 1
        epsilon = at_visit(self.epsilon, n)
        if not 0 <= epsilon <= 1:
            out_of_range(EPSILON, n, epsilon)
        return epsilon

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        if rng.random() < self.rate(counts):
            return int(rng.random() * len(values))
        return self.best(values, counts, rng)


class Softmax(Greedy):
    """Take each action with a probability in proportion to exp(value / temperature).

    >>> Softmax(1).probabilities(np.log([1.0, 3.0])).round(2).tolist()
    [0.25, 0.75]
    """

    def __init__(self, temperature: float = 0.1) -> None:
        self.temperature = positive("The temperature", temperature)

    def probabilities(self, values: Floats) -> Floats:
        highest = max(values)  # subtracting it changes no probability, and prevents overflow
        p = np.zeros(len(values))
        for a in range(len(values)):
            p[a] = math.exp((values[a] - highest) / self.temperature)
        p /= p.sum()
        return p

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        return draw(self.probabilities(values), rng)


class Optimistic(Greedy):
    """Believe that an action is worth `R_plus` until it has been tried `N_e` times.

    >>> Optimistic(R_plus=2, N_e=5).f(0.3, 4), Optimistic(R_plus=2, N_e=5).f(0.3, 5)
    (2.0, 0.3)
    """

    def __init__(self, R_plus: float = 2.0, N_e: int = 5) -> None:
        self.R_plus, self.N_e = number("R⁺ (R_plus)", R_plus), whole("Nₑ (N_e)", N_e, 0, 1e15)

    def f(self, u: float, n: int) -> float:
        return self.R_plus if n < self.N_e else u


class UCB(Greedy):
    """Take the action with the highest upper confidence bound: value + c √(ln t / n).

    >>> UCB(c=2).choose(np.array([1.0, 0.5]), np.array([90, 9]), np.random.default_rng())
    1
    """

    def __init__(self, c: float = 2.0) -> None:
        self.c = number("The confidence c", c, low=0)

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        log_t = math.log(sum(counts) + 1)
        bounds = np.full(len(values), math.inf)  # an untried action could be worth anything
        for a in range(len(values)):
            if counts[a] > 0:
                bounds[a] = values[a] + self.c * math.sqrt(log_t / counts[a])
        return self.best(bounds, counts, rng)


class FunctionRule(Greedy):
    """A plain function of (values, counts, rng) is a rule too."""

    def __init__(self, function: RuleFunction) -> None:
        if isinstance(function, type) or not callable(function):
            raise TypeError(
                "explore takes a rule, such as rl.EpsilonGreedy(0.1), or a function of "
                f"(values, counts, rng) that returns an action's number. This is {function!r}."
            )
        self.function = function

    def choose(self, values: Floats, counts: Ints, rng: np.random.Generator) -> int:
        a = self.function(values, counts, rng)
        if a not in range(len(values)):
            raise ValueError(f"A rule must return an action's number, and it returned {a!r}.")
        return int(a)


Rule = Greedy | RuleFunction


def as_rule(explore: Rule) -> Greedy:
    return explore if isinstance(explore, Greedy) else FunctionRule(explore)
