"""Adaptive dynamic programming (ADP): learn a model, and solve it."""

from rlteach.algorithms.backups import policy_sweep
from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.learned_model import LearnedModel
from rlteach.arrays import Ints
from rlteach.validation import positive
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World

MAX_SWEEPS = 10_000


class PassiveADP(PassiveAgent):
    """Count a model, and solve it again after every step.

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
        """Evaluate the policy as it has been seen: an action not yet tried has no outcomes."""
        for _ in range(MAX_SWEEPS):
            if policy_sweep(self.model, self.model.tried, self.U, states) < self.tolerance:
                break

    def review(self, trial: Steps) -> None:
        # With a discount, states with no known way out have utilities too. They take many sweeps
        # to find, so that is done only once an episode.
        if self.gamma < 1:
            self.solve(self.model.solvable())
