"""An actor that chooses and a critic that judges, taught by one TD error."""

import numpy as np

from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.exploration import Softmax
from rlteach.algorithms.schedules import Schedule, ScheduleLike
from rlteach.algorithms.traces import Traces, trace_decay
from rlteach.arrays import Floats, Ints
from rlteach.validation import number
from rlteach.worlds.world import World


class ActorCritic(ActiveAgent):
    """The critic learns `U` at the rate α, and the actor its `preferences` at the rate β.

    The actor chooses by a softmax of its preferences. With `lam` above 0, both have traces.

    >>> import rlteach as rl
    >>> rl.train(rl.four_by_three(), ActorCritic(), 500, runs=20).policy[1, 3]
    'right'
    """

    def __init__(
        self,
        alpha: ScheduleLike = 0.1,
        beta: float = 0.5,
        lam: float = 0.0,
        initial: float = 0.0,
    ) -> None:
        super().__init__(Softmax(temperature=1), initial)
        self.alpha = Schedule(alpha, "The critic's step size α", may_be_zero=True)
        self.beta, self.lam = number("The actor's step size β", beta, low=0), trace_decay(lam)

    def prepare(self, world: World) -> None:
        self.n_choices = world.n_choices

    def start(self, world: World) -> None:
        self.U: Floats = np.where(world.is_exit, 0.0, self.initial)
        self.preferences: Floats = np.where(world.available, 0.0, -np.inf)
        self.N: Ints = np.zeros(self.preferences.shape, dtype=np.int64)
        self.visits = np.zeros(self.n_states, dtype=np.int64)
        self.traces = Traces(self.n_states, self.n_actions, "accumulating")
        self.begin()

    def begin(self) -> None:
        super().begin()
        self.traces.clear()

    def action_values(self, s: int) -> Floats:
        return self.preferences[s, : self.n_choices[s]]

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.U[s_next]
        delta = r + self.gamma * future - self.U[s]
        self.remember(s, a)
        for x, b in self.traces.live():  # at λ = 0, only (s, a)
            self.U[x] += self.alpha(self.visits[x]) * delta * self.traces.e[x, b]
            self.preferences[x, b] += self.beta * delta * self.traces.e[x, b]

    def remember(self, s: int, a: int) -> None:
        self.visits[s] += 1
        self.N[s, a] += 1
        self.traces.fade(self.gamma * self.lam)
        self.traces.visit(s, a)

    def utility(self, s: int) -> float:
        return float(self.U[s])

    def chances(self) -> Floats:
        """The actor's probability of each action in each state."""
        weights = np.exp(self.preferences - self.preferences.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
