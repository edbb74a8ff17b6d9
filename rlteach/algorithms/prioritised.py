"""ADP for large worlds: back up only the states whose Bellman equations are furthest out."""

from rlteach.algorithms.backups import policy_backup
from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.learned_model import LearnedModel
from rlteach.containers import Predecessors, Priorities
from rlteach.validation import positive, whole
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.world import World


class PrioritisedADP(PassiveAgent):
    """Count a model, and after every step make at most `backups` backups, the most urgent first.

    >>> import rlteach as rl
    >>> round(rl.train(rl.random_walk(), PrioritisedADP(), episodes=2000).utilities["C"], 1)
    0.5
    """

    def __init__(
        self,
        policy: PolicyLike = None,
        backups: int = 100,
        initial: float = 0.0,
        tolerance: float = 1e-7,
    ) -> None:
        super().__init__(policy, initial)
        self.backups = whole("The number of backups", backups)
        self.tolerance = positive("The tolerance", tolerance)

    def start(self, world: World) -> None:
        super().start(world)
        self.model = LearnedModel(world)
        self.priorities = Priorities(self.n_states)
        self.predecessors = Predecessors(self.n_states, room=self.model.next_state.size)

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        self.N[s] += 1
        self.model.count(s, a, r, s_next, ended)
        self.predecessors.add(s, s_next)
        self.prioritise(s)
        for _ in range(self.backups):
            if self.priorities.highest() < self.tolerance:
                break
            x = self.priorities.most_urgent()
            self.U[x] = self.backup(x)
            self.priorities.set(x, 0.0)
            for before in self.predecessors.of(x):  # only their equations have U(x) in them
                self.prioritise(before)

    def backup(self, s: int) -> float:
        return policy_backup(self.model, self.model.tried, self.U, s)

    def prioritise(self, s: int) -> None:
        """A state's priority is how much a backup would change it."""
        self.priorities.set(s, abs(self.backup(s) - self.U[s]))
