"""Two ways to move an estimate a step α towards a target: the reward-to-go, or r + γU(s′)."""

from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.direct_estimation import DirectEstimation
from rlteach.algorithms.schedules import Harmonic, Schedule, ScheduleLike
from rlteach.worlds.policies import PolicyLike

TEXTBOOK_ALPHA = Harmonic(60)  # Russell and Norvig's 60 / (59 + n)


class MonteCarlo(DirectEstimation):
    """Move each estimate a step α of the way to each reward-to-go.

    >>> import rlteach as rl
    >>> runs = rl.train(rl.random_walk(), MonteCarlo(alpha=0.01), episodes=1000, runs=100)
    >>> round(runs.utilities["C"], 1)
    0.5
    """

    def __init__(
        self,
        policy: PolicyLike = None,
        alpha: ScheduleLike = 0.05,
        first_visit: bool = False,
        initial: float = 0.0,
    ) -> None:
        super().__init__(policy, first_visit, initial)
        self.alpha = Schedule(alpha)

    def update(self, s: int, G: float) -> None:
        self.N[s] += 1
        self.U[s] += self.alpha(self.N[s]) * (G - self.U[s])


class TD(PassiveAgent):
    """Temporal-difference learning, TD(0): move each estimate a step α of the way to r + γU(s′).

    >>> import rlteach as rl
    >>> round(rl.train(rl.random_walk(), TD(), episodes=1000, runs=100).utilities["C"], 1)
    0.5
    """

    def __init__(
        self, policy: PolicyLike = None, alpha: ScheduleLike = TEXTBOOK_ALPHA, initial: float = 0.0
    ) -> None:
        super().__init__(policy, initial)
        self.alpha = Schedule(alpha)

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        future = 0.0 if ended else self.U[s_next]
        delta = r + self.gamma * future - self.U[s]
        self.N[s] += 1
        self.U[s] += self.alpha(self.N[s]) * delta
