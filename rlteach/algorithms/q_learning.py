"""Agents that learn what each action is worth, and so need no model."""

from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.exploration import EpsilonGreedy, Rule
from rlteach.algorithms.schedules import Harmonic, Schedule, ScheduleLike

USUAL_ALPHA = Harmonic(10)
USUAL_EPSILON = Harmonic(200)


class TDControl(ActiveAgent):
    """The settings of an active agent that learns by TD."""

    def __init__(
        self, alpha: ScheduleLike = USUAL_ALPHA, explore: Rule | None = None, initial: float = 0.0
    ) -> None:
        super().__init__(EpsilonGreedy(USUAL_EPSILON) if explore is None else explore, initial)
        self.alpha = Schedule(alpha)


class QLearning(TDControl):
    """Off-policy: value the next state by its best action, even if the agent then explores.

    >>> import rlteach as rl
    >>> rl.train(rl.cliff(), QLearning(0.5, rl.EpsilonGreedy(0.1)), 500).policy[1, 2]
    'right'
    """

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.next_value(s_next)
        delta = r + self.gamma * future - self.Q[s, a]
        self.N[s, a] += 1
        self.Q[s, a] += self.alpha(self.N[s, a]) * delta

    def next_value(self, s_next: int) -> float:
        return float(max(self.Q[s_next]))


class Sarsa(TDControl):
    """On-policy: value the next state by the action that the agent will really take there.

    >>> import rlteach as rl
    >>> rl.train(rl.cliff(), Sarsa(0.5, rl.EpsilonGreedy(0.1)), 500, runs=50).policy[1, 2]
    'up'
    """

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.next_value(s_next)
        delta = r + self.gamma * future - self.Q[s, a]
        self.N[s, a] += 1
        self.Q[s, a] += self.alpha(self.N[s, a]) * delta

    def next_value(self, s_next: int) -> float:
        a_next = self.commit(s_next)
        return float(self.Q[s_next, a_next])
