"""The table of a world that is only partly known, and grows as steps are seen."""

from numbers import Integral
from typing import Any

import numpy as np

from rlteach.arrays import Ints
from rlteach.showing import Pictured
from rlteach.validation import fits_in_memory
from rlteach.worlds.model import Model
from rlteach.worlds.world import Outcome, State, World


class PartialModel(Model, Pictured):
    """It keeps the outcomes seen so far, and knows from which states they lead to an end.

    With `may_choose`, an action that has not been tried counts as a way out.
    """

    def __init__(self, world: World, may_choose: bool) -> None:
        # It is told how many outcomes to make room for, and nothing of what they are.
        super().__init__(world.n_states, world.n_actions, world.max_outcomes, world.gamma)
        self.world, self.may_choose = world, may_choose
        self.has_free_steps = False  # whether some step has cost nothing and ended nothing
        self.N_outcome = np.zeros(self.probability.shape, dtype=np.int64)
        self._order = np.zeros(self.n_states, dtype=np.int64)  # those with a way out come first
        self._is_seen = np.zeros(self.n_states, dtype=np.bool_)
        self._has_way_out = np.zeros(self.n_states, dtype=np.bool_)
        self._n_seen = self._n_with_way_out = 0
        self._is_sorted = True

    def outcome_number(self, s: int, a: int, r: float, s_next: int, ended: bool) -> int:
        """Which outcome of `a` in `s` this is. One that was never seen before is added."""
        new: int = self.n_outcomes[s, a]
        for k in range(new):
            if self.next_state[s, a, k] == s_next and self.ended[s, a, k] == ended:
                return k
        self._make_room(new)
        self.next_state[s, a, new], self.ended[s, a, new] = s_next, ended
        self.n_outcomes[s, a] += 1
        self._is_sorted = False
        self.has_free_steps |= bool(r >= 0 and not ended)
        if not self._is_seen[s]:
            self._order[self._n_seen], self._is_seen[s] = s, True
            self._n_seen += 1
        return new

    def _make_room(self, k: int) -> None:
        """Needed for given trials and stepped worlds, which have no table to say how much."""
        if k == self.max_outcomes:
            fits_in_memory("The learned model", 66 * self.reward.size, "Use a model-free agent.")
            for name in ("probability", "next_state", "reward", "ended", "N_outcome"):
                table = getattr(self, name)
                setattr(self, name, np.concatenate([table, np.zeros_like(table)], axis=2))
            self.max_outcomes *= 2

    def seen(self) -> Ints:
        """The states in which some action has been tried."""
        return self._order[: self._n_seen]

    def with_a_way_out(self) -> Ints:
        """The states from which the model may end or reach the unknown, the nearest first.

        After one bump and nothing else, the model says that the agent will bump for ever: its
        policy is improper. At γ = 1 such a state has no utility, so it keeps its old estimate.
        """
        if not self._is_sorted:
            self._sort_by_way_out()
            self._is_sorted = True
        return self._order[: self._n_with_way_out]

    def solvable(self) -> Ints:
        """The states that have a utility in this model. With a discount, that is all of them."""
        with_a_way_out = self.with_a_way_out()  # which also puts them in order
        return with_a_way_out if self.gamma == 1 else self.seen()

    def _sort_by_way_out(self) -> None:
        for s in self.seen():
            self._has_way_out[s] = False
        found, before = 0, -1
        while found > before:
            before = found
            for i in range(found, self._n_seen):
                s = self._order[i]
                if self._leads_out(s):
                    self._has_way_out[s] = True
                    self._order[i], self._order[found] = self._order[found], s
                    found += 1
        self._n_with_way_out = found

    def _leads_out(self, s: int) -> bool:
        """Whether one step can end the episode, leave the known states, or get nearer to either."""
        for a in range(self.n_actions):
            if self.may_choose and self.world.available[s, a] and self.n_outcomes[s, a] == 0:
                return True
            for k in range(self.n_outcomes[s, a]):
                s_next = self.next_state[s, a, k]
                if self.ended[s, a, k] or not self._is_seen[s_next] or self._has_way_out[s_next]:
                    return True
        return False

    def outcomes(self, state: State, action: Any) -> list[Outcome]:
        """What is believed to follow an action, in the form of `World.outcomes`.

        It takes names, or the numbers that `learn` is given, and answers in the same terms. Where
        a number is also a name, it is taken as the name.
        """
        world = self.world
        numbers = isinstance(state, Integral) and isinstance(action, Integral)
        if not numbers or (state in world.states and action in world.actions):
            return world.outcomes(state, action, self)
        s, a = int(state), int(action)  # type: ignore[call-overload]
        tables = (
            x[s, a, : self.n_outcomes[s, a]]
            for x in (self.probability, self.next_state, self.reward)
        )
        return [Outcome(*outcome) for outcome in zip(*(x.tolist() for x in tables), strict=True)]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy may be in a changed world. It takes that discount, and room for new outcomes."""
        vars(self).update(state, gamma=state["world"].gamma)
        while (
            self.world.has_table
            and self.max_outcomes < self.n_outcomes.max() + self.world.max_outcomes
        ):
            self._make_room(self.max_outcomes)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} from {self.N_outcome.sum():,} steps>"


def has_paying_circle(world: World) -> bool:
    """Whether a step that pays can be followed by steps that never end. With no table, it may."""
    if not world.has_table:
        return True
    model, possible = world.model, world.model.probability > 0
    if not (model.reward > 0)[~model.ended].any():
        return False
    endless, count = (model.n_outcomes > 0) & ~model.ended.any(axis=2), -1
    while count != (count := int(endless.sum())):
        leaves = possible & ~np.asarray(endless.any(axis=1))[model.next_state]
        endless &= ~leaves.any(axis=2)
    return bool(((model.reward > 0) & possible)[endless].any())
