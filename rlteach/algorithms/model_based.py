"""Active agents that choose by looking one step ahead in a model that they learn."""

import math

import numpy as np

from rlteach.algorithms.action_values import TDControl
from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.backups import action_value
from rlteach.algorithms.exploration import Greedy, Optimistic, RuleFunction
from rlteach.algorithms.learned_model import LearnedModel
from rlteach.algorithms.passive import MAX_SWEEPS
from rlteach.arrays import Floats
from rlteach.exact.solvers import require_finite_utilities
from rlteach.validation import one_of, positive
from rlteach.worlds.world import World

EVALUATION_SWEEPS = 20


class ModelBasedAgent(ActiveAgent):
    def start(self, world: World) -> None:
        super().start(world)
        self.U = np.where(world.is_exit, 0.0, self.initial)
        self.model = LearnedModel(world, may_choose=True)
        self.N = self.model.N_sa

    def action_values(self, s: int) -> Floats:
        for a in range(self.n_choices[s]):
            if self.N[s, a] > 0:  # an untried action keeps its initial value
                self.Q[s, a] = action_value(self.model, self.U, s, a)
        return self.Q[s, : self.n_choices[s]]

    def utility(self, s: int) -> float:
        return float(self.U[s])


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
        explore: Greedy | RuleFunction | None = None,
        planner: str = "value iteration",
        spread: bool = True,
        initial: float = 0.0,
        tolerance: float = 1e-4,
    ) -> None:
        super().__init__(Optimistic(R_plus=2, N_e=5) if explore is None else explore, initial)
        planners = ["value iteration", "policy iteration"]
        self.evaluates = one_of("The planner", planner, planners) == "policy iteration"
        self.spread, self.tolerance = bool(spread), positive("The tolerance", tolerance)

    def prepare(self, world: World) -> None:
        super().prepare(world)
        if (
            world.has_table
            and world.gamma == 1
            and (world.model.reward > 0)[~world.model.ended].any()
        ):
            require_finite_utilities(world)  # or every step would sweep to the limit

    def start(self, world: World) -> None:
        super().start(world)
        self.U[~world.is_exit] = self.appeal(self.initial, 0)
        self.plan = np.zeros(self.n_states, dtype=np.int64)

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        self.model.count(s, a, r, s_next, ended)
        self.plan_ahead(s)

    def plan_ahead(self, s: int) -> None:
        """Sweep until the utilities settle."""
        self.forget_stale_hopes()
        self.back_up(s)  # even with no way out known, so that a greedy agent tries other actions
        for _ in range(MAX_SWEEPS):
            if self.sweep() < self.tolerance:
                return
            if self.evaluates:
                self.evaluate_plan()
        self.refuse_endless_hopes()

    def sweep(self) -> float:
        change = 0.0
        for s in self.model.solvable():
            change = max(change, self.back_up(s))
        return change

    def back_up(self, s: int) -> float:
        """U⁺(s) ← the most that any action seems to be worth. Returns the change."""
        values, old = self.action_values(s), self.U[s]
        self.U[s] = -math.inf
        for a in range(len(values)):
            appeal = self.appeal(values[a], self.N[s, a])
            if appeal > self.U[s]:
                self.U[s], self.plan[s] = appeal, a
        return float(abs(self.U[s] - old))

    def appeal(self, u: float, n: int) -> float:
        return self.explore.f(u, n) if self.spread else u

    def evaluate_plan(self) -> None:
        """A few sweeps only: a plan that never ends has no utilities to settle on at γ = 1."""
        for _ in range(EVALUATION_SWEEPS):
            change = 0.0
            for s in self.model.solvable():
                a, old = self.plan[s], self.U[s]
                if self.N[s, a] > 0:
                    self.U[s] = self.appeal(action_value(self.model, self.U, s, a), self.N[s, a])
                change = max(change, abs(self.U[s] - old))
            if change < self.tolerance:
                break

    def refuse_endless_hopes(self) -> None:
        """Values that still rise after so many sweeps will never stop, and nor would the trial."""
        for s in self.model.solvable():
            old = self.U[s]
            if self.gamma == 1 and self.back_up(s) > self.tolerance and self.U[s] > old:
                raise ValueError(
                    "The planned values grow without limit: at γ = 1, a reward or an exploration "
                    "bonus makes going round in circles pay. Use a γ below 1, or spread=False."
                )

    def forget_stale_hopes(self) -> None:
        """At γ = 1, a loop of free steps would keep any overestimate for ever. So start again."""
        if self.gamma == 1 and self.model.has_free_steps:
            for s in self.model.solvable():
                self.U[s] = min(self.U[s], 0.0)


class ActiveTD(ModelBasedAgent, TDControl):
    """Learn utilities by TD, and a model with which to turn them into choices.

    >>> import rlteach as rl
    >>> rl.train(rl.four_by_three(), ActiveTD(), episodes=1000, runs=10).policy[1, 1]
    'up'
    """

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        self.model.count(s, a, r, s_next, ended)
        future = 0.0 if ended else self.U[s_next]
        self.U[s] += self.alpha(self.model.N_s[s]) * (r + self.gamma * future - self.U[s])
