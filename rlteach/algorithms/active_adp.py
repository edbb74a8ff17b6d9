"""Active agents that choose by looking one step ahead in a model that they learn."""

import math

import numpy as np

from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.backups import action_value
from rlteach.algorithms.exploration import EpsilonGreedy, Optimistic, Rule
from rlteach.algorithms.learned_model import LearnedModel
from rlteach.algorithms.passive_adp import MAX_SWEEPS
from rlteach.algorithms.q_learning import USUAL_ALPHA, USUAL_EPSILON
from rlteach.algorithms.schedules import Schedule, ScheduleLike
from rlteach.arrays import Floats
from rlteach.validation import one_of, positive
from rlteach.worlds.partial_model import has_paying_circle
from rlteach.worlds.world import World

EVALUATION_SWEEPS = 20


class ModelBasedAgent(ActiveAgent):
    """It keeps utilities `U` and a `model`, and works out each action's value from the two."""

    def start_estimates(self, world: World) -> None:
        self.U = np.where(world.is_exit, 0.0, self.initial)
        self.model = LearnedModel(world, may_choose=True)
        self.N = self.model.N_sa

    def look_ahead(self, s: int, a: int) -> float:
        """Q(s, a) = Σ P(s′ | s, a) (r + γU(s′)). An untried action has its initial value."""
        return action_value(self.model, self.U, s, a) if self.N[s, a] > 0 else self.initial

    def action_values(self, s: int) -> Floats:
        values = np.full(self.row_length[s], -math.inf)
        for a in self.actions_in(s):
            values[a] = self.look_ahead(s, a)
        return values

    def utility(self, s: int) -> float:
        return float(self.U[s])

    @property
    def Q(self) -> Floats:  # type: ignore[override]
        """The action values written out as a table, to be looked at."""
        Q = np.full(self.N.shape, -math.inf)
        for s in range(self.n_states):
            Q[s, : self.row_length[s]] = self.action_values(s)
        return Q


class ActiveADP(ModelBasedAgent):
    """Count a model, and find its best policy after every step.

    `planner` is "value iteration" or "policy iteration". With `spread=False` the exploration
    function sways only the choice of action, and the backups use U where they would use U⁺.

    >>> import rlteach as rl
    >>> rl.train(rl.four_by_three(), ActiveADP(), episodes=100, runs=10).policy[1, 1]
    'up'
    """

    def __init__(
        self,
        explore: Rule | None = None,
        planner: str = "value iteration",
        spread: bool = True,
        initial: float = 0.0,
        tolerance: float = 1e-4,
    ) -> None:
        super().__init__(Optimistic(R_plus=2, N_e=5) if explore is None else explore, initial)
        planners = ["value iteration", "policy iteration"]
        self.iterates_policies = one_of("The planner", planner, planners) == "policy iteration"
        self.spread, self.tolerance = bool(spread), positive("The tolerance", tolerance)

    def prepare(self, world: World) -> None:
        super().prepare(world)
        self.circles_can_pay = has_paying_circle(world)

    def start(self, world: World) -> None:
        super().start(world)
        if self.spread:  # a state that was never seen is as good as an untried action looks
            self.U[~world.is_exit] = self.explore.f(self.initial, 0)

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        self.model.count(s, a, r, s_next, ended)
        self.solve(s)

    def sweep(self) -> float:
        """One sweep of value iteration. Returns the largest change."""
        change = 0.0
        for s in self.model.solvable():
            old = self.U[s]
            self.U[s] = self.backup(s)
            change = max(change, abs(self.U[s] - old))
        return change

    def greedy_backup(self, s: int) -> float:
        """U(s) ← the highest Q(s, a)."""
        best = -math.inf
        for a in self.actions_in(s):
            best = max(best, self.look_ahead(s, a))
        return best

    def optimistic_backup(self, s: int) -> float:
        """U⁺(s) ← the highest f(Q(s, a), N(s, a))."""
        best = -math.inf
        for a in self.actions_in(s):
            best = max(best, self.explore.f(self.look_ahead(s, a), self.N[s, a]))
        return best

    def backup(self, s: int) -> float:
        return self.optimistic_backup(s) if self.spread else self.greedy_backup(s)

    def solve(self, s: int) -> None:
        """Sweep until the utilities settle, after a step from `s`."""
        if self.gamma == 1 and self.model.has_free_steps:
            # A loop of steps that cost nothing would keep any overestimate for ever. So the sweeps
            # start again from no higher than 0, and raise what the model can justify.
            for x in self.model.solvable():
                self.U[x] = min(self.U[x], 0.0)
        # The sweeps skip a state with no known way out. It must still lose value with each try, or
        # a greedy agent would never take another action there.
        self.U[s] = self.backup(s)
        for _ in range(MAX_SWEEPS):
            if self.sweep() < self.tolerance:
                return
            if self.iterates_policies:
                self.evaluate_best_policy()
        if self.gamma == 1:
            self.require_finite_values()

    def require_finite_values(self) -> None:
        """A few lucky steps can make a circle seem to pay. Going round it will correct that."""
        for s in self.model.solvable():
            has_bonus = self.spread and self.explore.f(self.U[s], 1) > self.U[s]
            if (has_bonus or self.circles_can_pay) and self.backup(s) > self.U[s] + self.tolerance:
                raise ValueError(
                    "The planned values grow without limit: at γ = 1, a reward or an exploration "
                    "bonus makes going round in circles pay. Use a γ below 1, or spread=False."
                )

    def evaluate_best_policy(self) -> None:
        """Modified policy iteration: only a few sweeps, since an improper policy never settles."""
        policy = np.zeros(self.n_states, dtype=np.int64)
        for s in self.model.solvable():
            policy[s] = self.actions_in(s)[0]
            for a in self.actions_in(s):
                if self.planned_value(s, a) > self.planned_value(s, policy[s]):
                    policy[s] = a
        for _ in range(EVALUATION_SWEEPS):
            change = 0.0
            for s in self.model.solvable():
                old = self.U[s]
                self.U[s] = self.planned_value(s, policy[s])
                change = max(change, abs(self.U[s] - old))
            if change < self.tolerance:
                break

    def planned_value(self, s: int, a: int) -> float:
        value = self.look_ahead(s, a)
        return self.explore.f(value, self.N[s, a]) if self.spread else value


class ActiveTD(ModelBasedAgent):
    """Learn utilities by TD, and a model with which to turn them into choices.

    >>> import rlteach as rl
    >>> rl.train(rl.four_by_three(), ActiveTD(), episodes=1000, runs=10).policy[1, 1]
    'up'
    """

    def __init__(
        self, alpha: ScheduleLike = USUAL_ALPHA, explore: Rule | None = None, initial: float = 0.0
    ) -> None:
        super().__init__(EpsilonGreedy(USUAL_EPSILON) if explore is None else explore, initial)
        self.alpha = Schedule(alpha)

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        self.model.count(s, a, r, s_next, ended)
        future = 0.0 if ended else self.U[s_next]
        delta = r + self.gamma * future - self.U[s]
        self.U[s] += self.alpha(self.model.N_s[s]) * delta
