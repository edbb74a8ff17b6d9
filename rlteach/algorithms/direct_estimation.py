"""Direct utility estimation: a state's utility is the average of what has followed it."""

from rlteach.algorithms.base import PassiveAgent
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.trials import Steps


class DirectEstimation(PassiveAgent):
    """Average the rewards-to-go G of each state, over every visit or only the first in a trial.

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
        G = 0.0 if trial.ended else self.utility(trial.states[-1])
        for t in reversed(range(trial.length)):
            G = trial.rewards[t] + self.gamma * G
            if trial.is_first_visit(t) or not self.first_visit:
                self.update(trial.states[t], G)

    def update(self, s: int, G: float) -> None:
        self.N[s] += 1
        self.U[s] += (G - self.U[s]) / self.N[s]
