"""Monte Carlo, TD(λ), Q-learning and SARSA, with weights in place of a table."""

from typing import Any

import numpy as np

from rlteach.algorithms.action_values import ActionValueAgent
from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.exploration import EpsilonGreedy, Greedy, RuleFunction
from rlteach.algorithms.features import Coordinates, FeaturesLike, FeatureTable, require_features
from rlteach.algorithms.linear import Linear, safe_step_size
from rlteach.algorithms.passive import DirectEstimation
from rlteach.algorithms.schedules import Schedule, ScheduleLike
from rlteach.algorithms.traces import Traces, trace_decay
from rlteach.arrays import Floats, Ints
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.world import World

PLANE = Coordinates()


class WithFeatures:
    """The settings that all four have. `theta` is a number, or one for each feature."""

    share = 0.1  # of its error, by which the default step size may move an estimate

    def describe_by(self, features: FeaturesLike, alpha: ScheduleLike | None, theta: Any) -> None:
        self.features = require_features(features)
        self._alpha_given = alpha is not None
        self.alpha = Schedule(1 if alpha is None else alpha)
        self.first_theta = theta

    def tabulate(self, world: World) -> None:
        self.features = FeatureTable(world, self.features)
        self.first_theta = self.features.weights(self.first_theta)
        self.first_theta.flags.writeable = False  # so that all the runs can share it
        if not self._alpha_given:
            self.alpha = safe_step_size(self.features, self.share)


class LinearPassiveAgent(PassiveAgent, WithFeatures):
    def __init__(
        self,
        policy: PolicyLike = None,
        features: FeaturesLike = PLANE,
        alpha: ScheduleLike | None = None,
        theta: Any = 0.0,
    ) -> None:
        super().__init__(policy)
        self.describe_by(features, alpha, theta)

    def prepare(self, world: World) -> None:
        super().prepare(world)
        self.tabulate(world)

    def start(self, world: World) -> None:
        self.U_hat = Linear(self.features, self.alpha, self.first_theta)

    def utility(self, s: int) -> float:
        return self.U_hat(s)

    @property
    def theta(self) -> Floats:
        return self.U_hat.theta[:, 0]


class LinearMonteCarlo(LinearPassiveAgent, DirectEstimation):
    """The delta rule, with each reward-to-go as a training example.

    >>> import rlteach as rl
    >>> round(rl.train(rl.random_walk(), LinearMonteCarlo(), 1000, runs=100).utilities["C"], 1)
    0.5
    """

    def update(self, s: int, G: float) -> None:
        self.U_hat.correct(s, 0, G - self.U_hat(s))


class LinearTD(LinearPassiveAgent):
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
        super().__init__(policy, features, alpha, theta)
        self.lam = trace_decay(lam)
        self.share *= 1 - 0.95 * self.lam  # traces pile up, to about 1 / (1 − λ)

    def start(self, world: World) -> None:
        super().start(world)
        self.traces = Traces(self.features.n_features, 1, "accumulating")

    def begin(self) -> None:
        self.traces.clear()

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        U_hat, f = self.U_hat, self.features
        future = 0.0 if ended else U_hat(s_next)
        delta = r + self.gamma * future - U_hat(s)
        self.traces.fade(self.gamma * self.lam)
        for k in range(f.n_on[s]):
            U_hat.N[f.which[s, k], 0] += 1
            self.traces.visit(f.which[s, k], 0, f.amount[s, k])
        for i, _ in self.traces.live():
            U_hat.theta[i, 0] += self.alpha(U_hat.N[i, 0]) * delta * self.traces.e[i, 0]


class LinearActionValueAgent(ActionValueAgent, WithFeatures):
    """TD learning on Q̂. A subclass says what the next state is worth."""

    def __init__(
        self,
        features: FeaturesLike = PLANE,
        alpha: ScheduleLike | None = None,
        explore: Greedy | RuleFunction | None = None,
        theta: Any = 0.0,
    ) -> None:
        super().__init__(explore=EpsilonGreedy(0.1) if explore is None else explore)
        self.describe_by(features, alpha, theta)

    def prepare(self, world: World) -> None:
        self.n_choices = world.n_choices
        self.tabulate(world)

    def start(self, world: World) -> None:
        self.Q_hat = Linear(self.features, self.alpha, self.first_theta, self.n_actions)
        self.N: Ints = np.zeros((self.n_states, self.n_actions), dtype=np.int64)  # for exploring
        self.row = np.zeros(self.n_actions)
        self.begin()

    def action_values(self, s: int) -> Floats:
        for a in range(self.n_choices[s]):
            self.row[a] = self.Q_hat(s, a)
        return self.row[: self.n_choices[s]]

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.next_value(s_next)
        self.N[s, a] += 1
        self.Q_hat.correct(s, a, r + self.gamma * future - self.Q_hat(s, a))

    @property
    def theta(self) -> Floats:
        """Features x actions."""
        return self.Q_hat.theta

    @property
    def Q(self) -> Floats:  # type: ignore[override]
        """Q̂ written out as a table, to be looked at."""
        return np.where(self.features.world.available, self.Q_hat.table(), -np.inf)


class LinearQLearning(LinearActionValueAgent):
    """Q-learning with features. It can diverge.

    >>> import rlteach as rl
    >>> rl.train(rl.GridWorld("S . . +1"), LinearQLearning(rl.OneHot()), 300).policy[1, 1]
    'right'
    """

    def next_value(self, s_next: int) -> float:
        return float(max(self.action_values(s_next)))


class LinearSarsa(LinearActionValueAgent):
    """SARSA with features.

    >>> import rlteach as rl
    >>> bool(rl.train(rl.mountain_car(), LinearSarsa(rl.Tiles()), 200).steps[0, -1] < 400)
    True
    """

    def next_value(self, s_next: int) -> float:
        return self.Q_hat(s_next, self.commit(s_next))
