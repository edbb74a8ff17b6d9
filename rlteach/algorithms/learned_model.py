"""A model of the world, learned by counting."""

import numpy as np

from rlteach.worlds.model import draw
from rlteach.worlds.partial_model import PartialModel
from rlteach.worlds.world import World


class LearnedModel(PartialModel):
    """Probabilities are the frequencies seen so far, and rewards are their averages.

    The base class only stores them. It numbers the outcomes k of each state and action as they are
    first seen, and lists the states that are `seen()`. Those that are `solvable()` have a utility:
    at γ = 1, that takes a known way to an end.

    >>> import rlteach as rl
    >>> world = rl.GridWorld("S +1", slip=0)
    >>> rl.train(world, rl.PassiveADP("right"), episodes=1).agent.model.outcomes((1, 1), "right")
    [Outcome(probability=1.0, next_state=(2, 1), reward=-0.04)]
    """

    def __init__(self, world: World, may_choose: bool = False) -> None:
        super().__init__(world, may_choose)
        self.N_s = np.zeros(self.n_states, dtype=np.int64)
        self.N_sa = np.zeros((self.n_states, self.n_actions), dtype=np.int64)
        self.tried = np.zeros((self.n_states, self.n_actions))  # each action's share of the visits

    def count(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        k = self.outcome_number(s, a, r, s_next, ended)
        self.N_s[s] += 1
        self.N_sa[s, a] += 1
        self.N_outcome[s, a, k] += 1
        self.reward[s, a, k] += (r - self.reward[s, a, k]) / self.N_outcome[s, a, k]
        for j in range(self.n_outcomes[s, a]):
            self.probability[s, a, j] = self.N_outcome[s, a, j] / self.N_sa[s, a]
        for b in range(self.n_actions):
            self.tried[s, b] = self.N_sa[s, b] / self.N_s[s]

    def sample(self, rng: np.random.Generator) -> tuple[int, int, float, int, bool]:
        """Imagine a step, as (s, a, r, s_next, ended), from any state and action tried so far."""
        if len(self.seen()) == 0:
            raise ValueError("The model is empty. Count a step before you sample one.")
        s, a = rng.choice(self.seen()), int(rng.integers(self.n_actions))
        while self.N_sa[s, a] == 0:
            a = int(rng.integers(self.n_actions))
        k = draw(self.probability[s, a], rng)
        return s, a, self.reward[s, a, k], self.next_state[s, a, k], self.ended[s, a, k]
