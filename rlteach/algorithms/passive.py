"""Four ways to learn the utilities of a fixed policy."""

from rlteach.algorithms.backups import policy_sweep
from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.learned_model import LearnedModel
from rlteach.algorithms.schedules import Harmonic, Schedule, ScheduleLike
from rlteach.arrays import Ints
from rlteach.validation import positive
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World

TEXTBOOK_ALPHA = Harmonic(60)  # Russell and Norvig's 60 / (59 + n)
MAX_SWEEPS = 10_000


class DirectEstimation(PassiveAgent):
    """Average the rewards-to-go of each state, over every visit or only the first in a trial.

    >>> import rlteach as rl
    >>> round(rl.train(rl.random_walk(), DirectEstimation(), episodes=5000).utilities["C"], 1)
    0.5
    """

    def __init__(
        self, policy: PolicyLike = None, first_visit: bool = False, initial: float = 0.0
    ) -> None:
        super().__init__(policy, initial)
        self.first_visit = bool(first_visit)

    def review(self, trial: Steps) -> None:
        # If a step limit cut the trial short, the estimate stands in for the part not seen.
        G = 0.0 if trial.ended else self.utility(trial.states[trial.length])
        for t in range(trial.length - 1, -1, -1):
            G = trial.rewards[t] + self.gamma * G
            if trial.is_first_visit(t) or not self.first_visit:
                self.update(trial.states[t], G)

    def update(self, s: int, G: float) -> None:
        self.N[s] += 1
        self.U[s] += (G - self.U[s]) / self.N[s]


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
    """TD(0): move each estimate a step α of the way to r + γU(s′).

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


class PassiveADP(PassiveAgent):
    """Adaptive dynamic programming: count a model, and solve it again after every step.

    >>> import rlteach as rl
    >>> round(rl.train(rl.random_walk(), PassiveADP(), episodes=2000).utilities["C"], 1)
    0.5
    """

    def __init__(
        self, policy: PolicyLike = None, initial: float = 0.0, tolerance: float = 1e-7
    ) -> None:
        super().__init__(policy, initial)
        self.tolerance = positive("The tolerance", tolerance)

    def start(self, world: World) -> None:
        super().start(world)
        self.model = LearnedModel(world)

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        self.N[s] += 1
        self.model.count(s, a, r, s_next, ended)
        self.solve(self.model.with_a_way_out())

    def solve(self, states: Ints) -> None:
        for _ in range(MAX_SWEEPS):
            if policy_sweep(self.model, self.model.tried, self.U, states) < self.tolerance:
                break

    def review(self, trial: Steps) -> None:
        # With a discount the other states have utilities too, but those take many sweeps to find.
        if self.gamma < 1:
            self.solve(self.model.solvable())
