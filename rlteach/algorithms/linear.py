"""Monte Carlo, TD(λ), Q-learning and SARSA, with weights θ in place of a table.

Each takes `features`, and `theta`: where the weights start, as one number or one for each feature.
"""

import math
from typing import Any

import numpy as np

from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.direct_estimation import DirectEstimation
from rlteach.algorithms.exploration import EpsilonGreedy, Rule
from rlteach.algorithms.features import Coordinates
from rlteach.algorithms.schedules import Schedule, ScheduleLike
from rlteach.algorithms.traces import Traces, trace_decay
from rlteach.algorithms.vector_features import features_in
from rlteach.arrays import Floats
from rlteach.worlds.feature_table import FeaturesLike, FeatureTable, require_features
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.world import World

PLANE = Coordinates()


class Linear:
    """Û(s) = Σ θᵢ fᵢ(s), or Q̂(s, a) with a column of weights `theta` for each action.

    Each weight has its own visit count `N`, which is the n in its step size α(n).

    >>> import rlteach as rl
    >>> plane = rl.FeatureTable(rl.four_by_three(), rl.Coordinates())
    >>> round(Linear(plane, Schedule(0.1), theta=(0.5, 0.2, 0.1))(0), 3)
    0.8
    """

    def __init__(
        self, f: FeatureTable, alpha: ScheduleLike, theta: Any = 0.0, columns: int = 1
    ) -> None:
        self.f, self.alpha = f, Schedule(alpha)
        self.theta = np.repeat(f.weights(theta)[:, None], columns, axis=1)
        self.N = np.zeros(self.theta.shape, dtype=np.int64)

    def __call__(self, s: int, a: int = 0) -> float:
        total = 0.0
        for i, f_i in zip(*self.f.of(s)):
            total += self.theta[i, a] * f_i
        return float(total)

    def correct(self, s: int, a: int, error: float) -> None:
        """The delta rule: θᵢ ← θᵢ + α · error · fᵢ(s)."""
        for i, f_i in zip(*self.f.of(s)):
            self.N[i, a] += 1
            self.theta[i, a] += self.alpha(self.N[i, a]) * error * f_i

    def count(self, s: int, a: int = 0) -> None:
        which, _ = self.f.of(s)
        for i in which:
            self.N[i, a] += 1

    def correct_along(self, traces: Traces, error: float) -> None:
        """θᵢ ← θᵢ + α · error · eᵢ."""
        for i, a in traces.live():
            self.theta[i, a] += self.alpha(self.N[i, a]) * error * traces.e[i, a]

    def table(self) -> Floats:
        """Every estimate: states x columns."""
        return np.asarray(np.einsum("sk,ska->sa", self.f.amount, self.theta[self.f.which]))


def safe_step_size(f: FeatureTable, lam: float = 0.0) -> Schedule:
    """A step moves an estimate by α|f|² of its error. This α keeps that within a tenth."""
    share = 0.1 * (1 - 0.95 * lam)  # traces pile up to about 1 / (1 − λ)
    return Schedule(share / max(share, np.square(f.amount).sum(axis=1).max()))


class LinearMonteCarlo(DirectEstimation):
    """The delta rule, with each reward-to-go G as a training example.

    >>> import rlteach as rl
    >>> round(rl.train(rl.random_walk(), LinearMonteCarlo(), 1000, runs=100).utilities["C"], 1)
    0.5
    """

    def __init__(
        self,
        policy: PolicyLike = None,
        features: FeaturesLike = PLANE,
        alpha: ScheduleLike | None = None,
        theta: Any = 0.0,
    ) -> None:
        super().__init__(policy)
        self.features, self.first_theta = require_features(features), theta
        self.alpha: Any = None if alpha is None else Schedule(alpha)

    def prepare(self, world: World) -> None:
        super().prepare(world)
        self.features = FeatureTable(world, self.features)
        self.alpha = self.alpha or safe_step_size(self.features)

    def start(self, world: World) -> None:
        self.U_hat = Linear(self.features, self.alpha, self.first_theta)

    def update(self, s: int, G: float) -> None:
        self.U_hat.correct(s, 0, G - self.U_hat(s))

    def utility(self, s: int) -> float:
        return self.U_hat(s)

    @property
    def theta(self) -> Floats:
        return self.U_hat.theta[:, 0]


class LinearTD(PassiveAgent):
    """Semi-gradient TD(λ), with an accumulating trace for each weight.

    >>> import rlteach as rl
    >>> round(rl.train(rl.random_walk(), LinearTD(lam=0.5), 1000, runs=100).utilities["C"], 1)
    0.5
    """

    def __init__(
        self,
        policy: PolicyLike = None,
        features: FeaturesLike = PLANE,
        alpha: ScheduleLike | None = None,
        lam: float = 0.0,
        theta: Any = 0.0,
    ) -> None:
        super().__init__(policy)
        self.features, self.first_theta = require_features(features), theta
        self.alpha: Any = None if alpha is None else Schedule(alpha)
        self.lam = trace_decay(lam)

    def prepare(self, world: World) -> None:
        super().prepare(world)
        self.features = FeatureTable(world, self.features)
        self.alpha = self.alpha or safe_step_size(self.features, self.lam)

    def start(self, world: World) -> None:
        self.U_hat = Linear(self.features, self.alpha, self.first_theta)
        self.traces = Traces(self.features.n_features, 1, "accumulating")

    def begin(self) -> None:
        self.traces.clear()

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.U_hat(s_next)
        delta = r + self.gamma * future - self.U_hat(s)
        self.U_hat.count(s)
        self.traces.fade(self.gamma * self.lam)  # e ← γλe
        self.traces.add(*self.features.of(s))  # e ← e + f(s)
        self.U_hat.correct_along(self.traces, delta)  # θ ← θ + αδe

    def utility(self, s: int) -> float:
        return self.U_hat(s)

    @property
    def theta(self) -> Floats:
        return self.U_hat.theta[:, 0]


class LinearControl(ActiveAgent):
    """An active agent whose action values are Q̂(s, a), with an accumulating trace for each weight.

    Its states may be numbered, or vectors.
    """

    def __init__(
        self,
        features: FeaturesLike = PLANE,
        alpha: ScheduleLike | None = None,
        explore: Rule | None = None,
        theta: Any = 0.0,
        lam: float = 0.0,
    ) -> None:
        super().__init__(EpsilonGreedy(0.1) if explore is None else explore)
        self.lam = trace_decay(lam)
        self.features, self.first_theta = require_features(features), theta
        self.alpha: Any = None if alpha is None else Schedule(alpha)

    def prepare(self, world: World) -> None:
        super().prepare(world)
        self.features = features_in(world, self.features)
        self.alpha = self.alpha or safe_step_size(self.features, self.lam)

    def start_estimates(self, world: World) -> None:
        self.Q_hat = Linear(self.features, self.alpha, self.first_theta, self.n_actions)
        self.traces = Traces(self.features.n_features, self.n_actions, "accumulating")

    def begin(self) -> None:
        super().begin()
        self.traces.clear()

    def action_values(self, s: int) -> Floats:
        row = self.features.row(s)
        values = np.full(self.row_length[row], -math.inf)
        for a in self.actions_in(row):
            values[a] = self.Q_hat(s, a)
        return values

    def choose(self, s: int) -> int:
        return self.ask_rule(self.features.row(s), self.action_values(s))

    def correct(self, s: int, a: int, delta: float) -> None:
        """The delta rule, which reaches back along the traces if λ is above 0."""
        self.N[self.features.row(s), a] += 1
        if self.lam == 0:
            self.Q_hat.correct(s, a, delta)
        else:
            which, amounts = self.features.of(s)
            self.Q_hat.count(s, a)
            self.traces.fade(self.gamma * self.lam)  # e ← γλe
            self.traces.add(which, amounts, a)  # e ← e + f(s), for this action's weights
            self.Q_hat.correct_along(self.traces, delta)  # θ ← θ + αδe

    @property
    def theta(self) -> Floats:
        """Features x actions."""
        return self.Q_hat.theta

    @property
    def Q(self) -> Floats:  # type: ignore[override]
        """Q̂ written out as a table, to be looked at."""
        self.features.world.require_numbered_states()
        return np.where(self.features.world.available, self.Q_hat.table(), -np.inf)


class LinearQLearning(LinearControl):
    """Q-learning with features. It can diverge."""

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.next_value(s_next)
        delta = r + self.gamma * future - self.Q_hat(s, a)
        if self.lam > 0 and self.Q_hat(s, a) < max(self.action_values(s)):
            self.traces.clear()  # as in Watkins's Q(λ), credit stops at an exploratory move
        self.correct(s, a, delta)

    def next_value(self, s_next: int) -> float:
        return float(max(self.action_values(s_next)))


class LinearSarsa(LinearControl):
    """SARSA with features."""

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.next_value(s_next)
        delta = r + self.gamma * future - self.Q_hat(s, a)
        self.correct(s, a, delta)

    def next_value(self, s_next: int) -> float:
        a_next = self.commit(s_next)
        return self.Q_hat(s_next, a_next)
