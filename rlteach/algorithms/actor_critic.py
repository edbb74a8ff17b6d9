"""An actor that chooses and a critic that judges, taught by one TD error."""

import numpy as np

from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.exploration import Softmax
from rlteach.algorithms.schedules import Schedule, ScheduleLike
from rlteach.algorithms.traces import Traces, trace_decay
from rlteach.arrays import Floats
from rlteach.validation import number
from rlteach.worlds.world import World


class ActorCritic(ActiveAgent):
    """The critic learns `U` at the rate α, and the actor its `preferences` at the rate β.

    The actor chooses by a softmax of its preferences. With `lam` above 0, both have traces.

    This is the rule of Sutton and Barto's first edition, which changes only the preference of the
    action taken. The policy gradient would also scale that by 1 − π(a | s), and lower the others.

    >>> import rlteach as rl
    >>> rl.train(rl.four_by_three(), ActorCritic(), 500, runs=20).policy[1, 3]
    'right'
    """

    def __init__(
        self, alpha: ScheduleLike = 0.1, beta: float = 0.5, lam: float = 0.0, initial: float = 0.0
    ) -> None:
        super().__init__(Softmax(temperature=1), initial)
        self.alpha = Schedule(alpha, may_be_zero=True)
        self.beta, self.lam = number("The actor's step size β", beta, low=0), trace_decay(lam)

    def start_estimates(self, world: World) -> None:
        self.U: Floats = np.where(world.is_exit, 0.0, self.initial)
        self.preferences: Floats = np.where(world.available, 0.0, -np.inf)
        self.traces = Traces(self.n_states, self.n_actions, "accumulating")

    def begin(self) -> None:
        super().begin()
        self.traces.clear()

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.U[s_next]
        delta = r + self.gamma * future - self.U[s]
        self.N[s, a] += 1
        self.traces.fade(self.gamma * self.lam)
        self.traces.visit(s, a)
        # At λ = 0 the only trace is (s, a). A state's trace is the sum of its actions' traces.
        for x, b in self.traces.live():
            self.U[x] += self.alpha(sum(self.N[x])) * delta * self.traces.e[x, b]
            self.preferences[x, b] += self.beta * delta * self.traces.e[x, b]

    def action_values(self, s: int) -> Floats:
        """The softmax chooses by the preferences, which are not estimates of any reward."""
        return self.preferences[s, : self.row_length[s]]

    def utility(self, s: int) -> float:
        return float(self.U[s])

    def chances(self) -> Floats:
        """The actor's probability of each action in each state."""
        weights = np.exp(self.preferences - self.preferences.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
