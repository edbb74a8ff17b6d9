"""The step size and the temperature under which a run of choices is most likely."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from rlteach.algorithms.rescorla_wagner import log_likelihood
from rlteach.arrays import Floats, Ints
from rlteach.compiler import compile_call
from rlteach.validation import number, whole

MOST_TRIALS, MOST_ARMS = 100_000, 100
COLDEST, HOTTEST = 1e-3, 100.0  # times the largest reward


class ChoiceFit:
    """The best `alpha` and `temperature`, and their `log_likelihood`. See `fit_choices`."""

    def __init__(
        self, choices: Ints, rewards: Floats, first_Q: Floats, alpha: float | None
    ) -> None:
        self.choices, self.rewards, self.first_Q = choices, rewards, first_Q
        self.n_parameters = 2 if alpha is None else 1
        scale = np.abs([*rewards, *first_Q]).max() or 1.0
        low, high = math.log(COLDEST * scale), math.log(HOTTEST * scale)
        # The surface can have several hills, so the climb starts from the best point of a grid.
        alphas = np.linspace(0.1, 1, 10) ** 2 if alpha is None else np.array([alpha])
        logs = np.linspace(low, high, 16)
        row, column = divmod(int(self.surface(alphas, np.exp(logs)).argmax()), len(alphas))
        best = minimize(
            self._cost_and_slope,
            [alphas[column], logs[row]],
            jac=True,
            bounds=[(0, 1) if alpha is None else (alpha, alpha), (low, high)],
        )
        self.alpha, self.temperature = float(best.x[0]), math.exp(best.x[1])
        self.log_likelihood = -float(best.fun)
        self.guessing = -len(choices) * math.log(len(first_Q))  # the log-likelihood of pure chance

    def _cost_and_slope(self, point: Floats) -> tuple[float, Floats]:
        """One call for the point and its neighbours, since starting a call costs the most."""
        nudges = np.array([0, 1e-7])
        cost = -self.surface(point[0] + nudges, np.exp(point[1] + nudges))
        return cost[0, 0], (np.array([cost[0, 1], cost[1, 0]]) - cost[0, 0]) / nudges[1]

    def surface(self, alphas: ArrayLike, temperatures: ArrayLike) -> Floats:
        """The log-likelihood, with a row for each temperature and a column for each α."""
        alphas, temperatures = (np.array(x, dtype=float).ravel() for x in (alphas, temperatures))
        if not (temperatures > 0).all():
            raise ValueError("Every temperature must be above 0.")
        table = np.zeros((len(temperatures), len(alphas)))
        compile_call(_fill, table, self.choices, self.rewards, self.first_Q, alphas, temperatures)()
        return table

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, which charges for each parameter. Lower is better."""
        return self.n_parameters * math.log(len(self.choices)) - 2 * self.log_likelihood

    def __repr__(self) -> str:
        doubt = "; no better than guessing" * (self.bic >= -2 * self.guessing)
        found = f"α = {self.alpha:.2f}, temperature = {self.temperature:.3g}"
        data = f"{len(self.choices):,} choices among {len(self.first_Q)} arms"
        return f"<Fit to {data}: {found}{doubt}>"


def _fill(
    table: Floats, choices: Ints, rewards: Floats, Q: Floats, alphas: Floats, temperatures: Floats
) -> None:
    for i in range(len(temperatures)):
        for j in range(len(alphas)):
            table[i, j] = log_likelihood(choices, rewards, Q, alphas[j], temperatures[i])


def fit_choices(
    choices: Iterable[Any],
    rewards: Iterable[float],
    *,
    arms: int | None = None,
    alpha: float | None = None,
    initial: float = 0.0,
) -> ChoiceFit:
    """Fit the Rescorla-Wagner rule, with a softmax, to one learner's trials in order.

    Choices are any names or numbers. Say how many `arms` there were if some were never chosen.
    Every value starts at `initial`. Give `alpha` to hold it fixed, and fit only the temperature.

    >>> fit_choices("LLRLRRRRLRRLLLLLRLLRRRRL", map(int, "100011000101110100011100"))
    <Fit to 24 choices among 2 arms: α = 0.84, temperature = 0.345>
    """
    rewards = (int(r) if isinstance(r, bool | np.bool_) else r for r in rewards)
    choices, paid = list(choices), [number("A reward", r, -1e9, 1e9) for r in rewards]
    if len(choices) != len(paid):
        raise ValueError(f"There are {len(choices)} choices, but {len(paid)} rewards.")
    whole("The number of trials", len(choices), 2, MOST_TRIALS)
    if pd.Series(choices).isna().any():
        raise ValueError("Some choices are missing. Leave those trials out.")
    numbers = {name: a for a, name in enumerate(dict.fromkeys(choices))}
    least = max(2, len(numbers))
    arms = whole("The number of arms", least if arms is None else arms, least, MOST_ARMS)
    return ChoiceFit(
        np.array([numbers[choice] for choice in choices], dtype=np.int64),
        np.array(paid),
        np.full(arms, number("The initial value", initial, -1e9, 1e9)),
        None if alpha is None else number("The step size α", alpha, 0, 1),
    )
