"""A model of the world, learned by counting."""

from typing import Any

import numpy as np

from rlteach.arrays import Ints
from rlteach.compiler import compiled_as
from rlteach.showing import Pictured
from rlteach.validation import fits_in_memory
from rlteach.worlds.model import Model, draw
from rlteach.worlds.world import Outcome, State, World


def _no_room(self: "LearnedModel") -> None:
    raise IndexError("only Python can enlarge the tables")


class LearnedModel(Model, Pictured):
    """Probabilities are the frequencies seen so far, and rewards are their averages.

    >>> import rlteach as rl
    >>> world = rl.GridWorld("S +1", slip=0)
    >>> rl.train(world, rl.PassiveADP("right"), episodes=1).agent.model.outcomes((1, 1), "right")
    [Outcome(probability=1.0, next_state=(2, 1), reward=-0.04)]
    """

    def __init__(self, world: World, may_choose: bool = False) -> None:
        # It is told how many outcomes to make room for, and nothing of what they are.
        super().__init__(world.n_states, world.n_actions, world.max_outcomes, world.gamma)
        self.may_choose = may_choose  # if so, an action not yet tried may be a way out
        self.n_choices = world.n_choices
        self.has_free_steps = False
        self.world = world
        self.N_s = np.zeros(self.n_states, dtype=np.int64)
        self.N_sa = np.zeros((self.n_states, self.n_actions), dtype=np.int64)
        self.N_outcome = np.zeros(self.probability.shape, dtype=np.int64)
        self.tried = np.zeros((self.n_states, self.n_actions))  # each action's share of the visits
        self._seen = np.zeros(self.n_states, dtype=np.int64)  # those with a way out come first
        self._has_way_out = np.zeros(self.n_states, dtype=np.bool_)
        self._n_seen = self._n_solvable = 0
        self._has_new_links = False

    def count(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        k = self.slot(s, a, r, s_next, ended)
        self.N_s[s] += 1
        self.N_sa[s, a] += 1
        self.N_outcome[s, a, k] += 1
        self.reward[s, a, k] += (r - self.reward[s, a, k]) / self.N_outcome[s, a, k]
        for j in range(self.n_outcomes[s, a]):
            self.probability[s, a, j] = self.N_outcome[s, a, j] / self.N_sa[s, a]
        for b in range(self.n_actions):
            self.tried[s, b] = self.N_sa[s, b] / self.N_s[s]

    def slot(self, s: int, a: int, r: float, s_next: int, ended: bool) -> int:
        """Which outcome of `a` in `s` this is. One that was never seen before gets a new slot."""
        new: int = self.n_outcomes[s, a]
        for k in range(new):
            if self.next_state[s, a, k] == s_next and self.ended[s, a, k] == ended:
                return k
        if new == self.max_outcomes:
            self._make_room()
        self.next_state[s, a, new], self.ended[s, a, new] = s_next, ended
        self.n_outcomes[s, a] += 1
        self._has_new_links = True
        self.has_free_steps |= bool(r >= 0 and not ended)
        if self.N_s[s] == 0:
            self._seen[self._n_seen] = s
            self._n_seen += 1
        return new

    @compiled_as(_no_room)
    def _make_room(self) -> None:
        """Needed for given trials and stepped worlds, which have no table to say how much."""
        fits_in_memory("The learned model", 66 * self.reward.size, "Use a model-free agent.")
        for name in ("probability", "next_state", "reward", "ended", "N_outcome"):
            table = getattr(self, name)
            setattr(self, name, np.concatenate([table, np.zeros_like(table)], axis=2))
        self.max_outcomes *= 2

    def sample(self, rng: np.random.Generator) -> tuple[int, int, float, int, bool]:
        """Imagine a step, as (s, a, r, s_next, ended), from any state and action tried so far."""
        if self._n_seen == 0:
            raise ValueError("The model is empty. Count a step before you sample one.")
        s = self._seen[int(rng.random() * self._n_seen)]
        a = int(rng.random() * self.n_actions)
        while self.N_sa[s, a] == 0:
            a = int(rng.random() * self.n_actions)
        k = draw(self.probability[s, a], rng)
        return s, a, self.reward[s, a, k], self.next_state[s, a, k], self.ended[s, a, k]

    def with_a_way_out(self) -> Ints:
        """The states from which the model may end or reach the unknown, the nearest first.

        After one bump and nothing else, the model says that the agent will bump for ever. At γ = 1
        such a state has no utility, so it keeps its old estimate until a way out has been seen.
        """
        if self._has_new_links:
            self._sort_by_way_out()
            self._has_new_links = False
        return self._seen[: self._n_solvable]

    def solvable(self) -> Ints:
        """The states that have a utility in this model. With a discount, that is all of them."""
        with_a_way_out = self.with_a_way_out()  # which also puts them in order
        return with_a_way_out if self.gamma == 1 else self._seen[: self._n_seen]

    def _sort_by_way_out(self) -> None:
        for s in self._seen[: self._n_seen]:
            self._has_way_out[s] = False
        found, before = 0, -1
        while found > before:
            before = found
            for i in range(found, self._n_seen):
                s = self._seen[i]
                if self._leads_out(s):
                    self._has_way_out[s] = True
                    self._seen[i], self._seen[found] = self._seen[found], s
                    found += 1
        self._n_solvable = found

    def _leads_out(self, s: int) -> bool:
        """Whether one step can end the episode, leave the known states, or get nearer to either."""
        for a in range(self.n_choices[s]):
            if self.may_choose and self.N_sa[s, a] == 0:
                return True
            for k in range(self.n_outcomes[s, a]):
                s_next = self.next_state[s, a, k]
                if self.ended[s, a, k] or self.N_s[s_next] == 0 or self._has_way_out[s_next]:
                    return True
        return False

    def outcomes(self, state: State, action: Any) -> list[Outcome]:
        """What the agent believes may follow an action, in the form of `World.outcomes`."""
        return self.world.outcomes(state, action, self)

    def __repr__(self) -> str:
        return f"<LearnedModel from {self.N_s.sum():,} steps>"
