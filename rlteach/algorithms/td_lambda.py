"""TD, SARSA and Q-learning, with each error shared among everything that led up to it.

`lam` is λ, and `traces` is "replacing" or "accumulating".
"""

from rlteach.algorithms.exploration import Rule
from rlteach.algorithms.q_learning import USUAL_ALPHA, TDControl
from rlteach.algorithms.schedules import ScheduleLike
from rlteach.algorithms.td import TD
from rlteach.algorithms.traces import Traces, trace_decay, trace_kind
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.world import World


class TDLambda(TD):
    """TD(λ).

    >>> import rlteach as rl
    >>> trial = rl.Trial(rl.random_walk(), ["D", "E", "right"])
    >>> rl.replay(TDLambda(alpha=0.5, lam=0.8), trial).utilities["D"]
    0.4
    """

    def __init__(
        self,
        policy: PolicyLike = None,
        alpha: ScheduleLike = USUAL_ALPHA,
        lam: float = 0.5,
        traces: str = "replacing",
        initial: float = 0.0,
    ) -> None:
        super().__init__(policy, alpha, initial)
        self.lam, self.kind = trace_decay(lam), trace_kind(traces)

    def start(self, world: World) -> None:
        super().start(world)
        self.traces = Traces(self.n_states, 1, self.kind)

    def begin(self) -> None:
        self.traces.clear()

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.U[s_next]
        delta = r + self.gamma * future - self.U[s]
        self.N[s] += 1
        self.traces.fade(self.gamma * self.lam)
        self.traces.visit(s)
        for x, _ in self.traces.live():
            self.U[x] += self.alpha(self.N[x]) * delta * self.traces.e[x, 0]


class TracedControl(TDControl):
    """The settings of an agent that has a trace for each state and action."""

    def __init__(
        self,
        alpha: ScheduleLike = USUAL_ALPHA,
        explore: Rule | None = None,
        lam: float = 0.5,
        traces: str = "replacing",
        initial: float = 0.0,
    ) -> None:
        super().__init__(alpha, explore, initial)
        self.lam, self.kind = trace_decay(lam), trace_kind(traces)

    def start(self, world: World) -> None:
        super().start(world)
        self.traces = Traces(self.n_states, self.n_actions, self.kind)

    def begin(self) -> None:
        super().begin()
        self.traces.clear()


class SarsaLambda(TracedControl):
    """SARSA(λ): SARSA's error, shared among the recent states and actions."""

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.next_value(s_next)
        delta = r + self.gamma * future - self.Q[s, a]
        self.N[s, a] += 1
        self.traces.fade(self.gamma * self.lam)
        self.traces.visit(s, a)
        for x, b in self.traces.live():
            self.Q[x, b] += self.alpha(self.N[x, b]) * delta * self.traces.e[x, b]

    def next_value(self, s_next: int) -> float:
        a_next = self.commit(s_next)
        return float(self.Q[s_next, a_next])


class NaiveQLambda(TracedControl):
    """Q-learning's error, with traces that take no notice of exploration. It can diverge."""

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.next_value(s_next)
        delta = r + self.gamma * future - self.Q[s, a]
        self.N[s, a] += 1
        self.traces.fade(self.gamma * self.lam)
        self.traces.visit(s, a)
        for x, b in self.traces.live():
            self.Q[x, b] += self.alpha(self.N[x, b]) * delta * self.traces.e[x, b]

    def next_value(self, s_next: int) -> float:
        return float(max(self.Q[s_next]))


class QLambda(NaiveQLambda):
    """Watkins's Q(λ): what follows an exploring move says nothing about the moves before it."""

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.next_value(s_next)
        delta = r + self.gamma * future - self.Q[s, a]
        self.N[s, a] += 1
        explored = self.Q[s, a] < max(self.Q[s])
        self.traces.fade(0.0 if explored else self.gamma * self.lam)
        self.traces.visit(s, a)
        for x, b in self.traces.live():
            self.Q[x, b] += self.alpha(self.N[x, b]) * delta * self.traces.e[x, b]
