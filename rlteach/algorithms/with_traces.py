"""TD, SARSA and Q-learning, with each error shared among everything that led up to it."""

from rlteach.algorithms.action_values import USUAL_ALPHA, ActionValueAgent, QLearning, Sarsa
from rlteach.algorithms.exploration import Greedy, RuleFunction
from rlteach.algorithms.passive import TD
from rlteach.algorithms.schedules import ScheduleLike
from rlteach.algorithms.traces import Traces, trace_decay, trace_kind
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.world import World


class TDLambda(TD):
    """TD(λ). `traces` is "replacing" or "accumulating".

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


class TracedAgent(ActionValueAgent):
    """TD learning on Q, with a trace for each state and action."""

    def __init__(
        self,
        alpha: ScheduleLike = USUAL_ALPHA,
        explore: Greedy | RuleFunction | None = None,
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

    def correct(self, s: int, a: int, delta: float) -> None:
        self.traces.fade(self.decay(s, a))
        self.traces.visit(s, a)
        for x, b in self.traces.live():
            self.Q[x, b] += self.alpha(self.N[x, b]) * delta * self.traces.e[x, b]

    def decay(self, s: int, a: int) -> float:
        return self.gamma * self.lam


class SarsaLambda(TracedAgent, Sarsa):
    """SARSA(λ): SARSA's target, with traces.

    >>> import rlteach as rl
    >>> rl.train(rl.GridWorld("S . +1"), SarsaLambda(lam=0.9)).policy[1, 1]
    'right'
    """


class NaiveQLambda(TracedAgent, QLearning):
    """Q-learning's target, with traces that take no notice of exploration. It can diverge.

    >>> import rlteach as rl
    >>> rl.train(rl.GridWorld("S . +1"), NaiveQLambda(lam=0.2)).policy[1, 1]
    'right'
    """


class QLambda(TracedAgent, QLearning):
    """Watkins's Q(λ): what follows an exploring move says nothing about the greedy policy.

    >>> import rlteach as rl
    >>> rl.train(rl.GridWorld("S . +1"), QLambda(lam=0.9)).policy[1, 1]
    'right'
    """

    def decay(self, s: int, a: int) -> float:
        explored = self.Q[s, a] < max(self.Q[s])
        return 0.0 if explored else self.gamma * self.lam
