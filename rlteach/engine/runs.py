"""The results of training."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.arrays import Bools, Floats, Ints
from rlteach.engine.copies import experience
from rlteach.engine.hooks import DECLARED_POLICY, are_ours, learns, mentioned
from rlteach.engine.log import Log
from rlteach.engine.troubles import troubles_of
from rlteach.exact.evaluation import solve_equations
from rlteach.exact.losses import best_utilities, policy_losses
from rlteach.exact.routes import reachable, require_ending
from rlteach.progress_bars import progress
from rlteach.showing import Pictured
from rlteach.worlds.policies import Policy
from rlteach.worlds.tables import Utilities
from rlteach.worlds.vectors import VectorWorld
from rlteach.worlds.world import State, World

if TYPE_CHECKING:
    import pandas as pd

RUNAWAY = 1e12  # times the largest reward: no episode is long enough to earn that


class Runs(Pictured):
    """What `train` recorded. Every array has one row for each run.

    >>> import rlteach as rl
    >>> runs = rl.train(rl.random_walk(), rl.TD(), episodes=10, runs=3)
    >>> runs.steps.shape, runs.estimates("C").shape, runs.rms_error().shape
    ((3, 10), (3, 11), (3, 11))
    """

    def __init__(
        self,
        world: World,
        agents: list[Agent],
        log: Log,
        why_plain: str,
        record_the_rest: Callable[[Callable[[], None]], None] | None = None,
        carried_on: bool = False,
    ) -> None:
        self.world = world
        self.agents: list[Any] = agents  # as training left them
        self.agent: Any = agents[0]
        self.name = type(self.agent).__name__
        self.returns: Floats = log.returns  # each episode's total reward, undiscounted
        self.steps = log.steps
        self.cut_off: Bools = ~log.ended  # episodes that the step limit stopped
        self.checkpoints: Ints = log.checkpoints  # the episodes finished at each recording, from 0
        self.compiled, self.why_plain = not why_plain, why_plain
        self._log, self._record_the_rest, self._carried_on = log, record_the_rest, carried_on
        self._fixed_policy = self.agent.fixed_policy()

    @property
    def worlds(self) -> list[Any]:
        """Each run's own world, as training left it."""
        return [past.world for agent in self.agents if (past := experience(agent))]

    @property
    def regret(self) -> Floats:
        """On a bandit, how far each pull's arm was below the best in its mean reward."""
        if not self.world.measures_regret:
            raise ValueError("Only rl.bandit() measures regret. Here, use runs.policy_loss().")
        return self._log.regret

    @cached_property
    def _full_log(self) -> Log:
        if self._record_the_rest:
            with progress(lambda: "Recording the checkpoints") as tick:
                self._record_the_rest(tick)
        self._log.join_ends()
        return self._log

    @cached_property
    def _unchanged(self) -> Bools:
        """For each run, whether its estimates and its policy ended as they began."""
        ends = self._log.end_utilities, self._log.end_policies
        same = [(x[:, 0] == x[:, 1]).reshape(len(x), -1).all(axis=1) for x in ends]
        return np.asarray(same[0] & same[1])

    def _ignores(self, hook: str, *names: str) -> bool:
        """Whether the agent acts by its own code, and has no use for the table that it inherits."""
        agent, log = self.agent, self._log
        if (
            are_ours(agent, "act", "choose")
            or self._fixed_policy is not None
            or not are_ours(agent, hook)
        ):
            return False
        ends = log.end_utilities if hook == "utility" else log.end_policies
        used = mentioned(agent, but_not=("__init__", "start")) & {"Q", "action_values", *names}
        return (
            not used and np.array_equal(ends[:, 0], ends[:, 1]) and are_ours(agent, "action_values")
        )

    @cached_property
    def has_estimates(self) -> bool:
        return self.world.n_states > 0 and not self._ignores("utility", "U", "choose", "act")

    @cached_property
    def has_policy(self) -> bool:
        """Whether the runs learn a policy that can be judged."""
        declared = hasattr(self.agent, DECLARED_POLICY)
        greedy = hasattr(self.agent, "action_values")
        greedy = greedy and not self._ignores("action_values", "choose", "act")
        return self.world.n_states > 0 and (declared or greedy)

    @property
    def learned_nothing(self) -> Bools:
        """For each run, whether an agent that should have learned ended as it began."""
        judged = self.has_estimates or self.has_policy
        expected = learns(self.agent) and judged and self.steps.size > 0 and not self._carried_on
        return self._unchanged & expected

    def _final_utilities(self) -> Floats:
        self.world.require_numbered_states()
        if not self.has_estimates:
            raise ValueError(
                f"{self.name} keeps no estimates in the table that it inherits. To have them "
                "recorded, give it a method utility(self, s)."
            )
        return self._log.end_utilities[:, 1]

    @cached_property
    def history(self) -> Floats:
        """The estimates: runs x checkpoints x states."""
        self._final_utilities()
        history = self._full_log.utilities
        history[:, :, self.world.is_exit] = self.world.payoff[self.world.is_exit]
        return history

    @cached_property
    def diverged(self) -> Bools:
        """For each run, whether an estimate ran away or stopped being a number."""
        first, last = self._log.end_utilities[:, 0], self._log.end_utilities[:, 1]
        if isinstance(self.world, VectorWorld) and type(self.agent).utility is not Agent.utility:
            with np.errstate(all="ignore"):  # weights that run away do so in every state
                last = np.array([[agent.utility(self.world.centre)] for agent in self.agents])
        begun = 0 if self._carried_on else np.abs(first).max(initial=0)
        bound = RUNAWAY * np.abs(self.returns).max(initial=max(1, begun))
        return np.asarray(~(np.abs(last) < bound).all(axis=1))

    @property
    def utilities(self) -> Utilities:
        """The final estimates, averaged over the runs."""
        with np.errstate(all="ignore"):
            return Utilities(self.world, self._final_utilities().mean(axis=0))

    def utilities_of(self, run: int) -> Utilities:
        """The estimates that one run ended with."""
        return Utilities(self.world, self._final_utilities()[run])

    @property
    def Q(self) -> Floats:
        """The final action values, averaged over the runs: states x actions."""
        self.world.require_numbered_states()
        has_values = hasattr(self.agent, "Q") or not are_ours(self.agent, "action_values")
        if not has_values or self._ignores("action_values", "choose", "act"):
            raise ValueError(f"{self.name} keeps no action values in a table Q.")
        with np.errstate(all="ignore"):
            return np.asarray(np.mean(list(map(_action_values, self.agents)), axis=0))

    @property
    def policy(self) -> Policy:
        """A passive agent's own policy, or the average of those that the agents declare.

        Otherwise it is greedy for the average of the action values, or of an actor's `chances()`.
        """
        agent, world = self.agent, self.world
        world.require_numbered_states()
        if self._fixed_policy is not None:
            return Policy(world, self._fixed_policy)
        if hasattr(agent, DECLARED_POLICY):
            return self._weighted(self._log.end_policies[:, 1].mean(axis=0))
        if hasattr(agent, "action_values") or not hasattr(agent, "Q"):
            self._policies(self._log.end_policies)
        with np.errstate(all="ignore"):
            scores = np.nan_to_num(np.mean(list(map(_scores, self.agents)), axis=0))
        scores[~world.available] = -np.inf
        return self._weighted(scores.max(axis=1, keepdims=True) == scores)

    def policy_of(self, run: int) -> Policy:
        """The policy that one run ended with: the declared one, or else the greedy one."""
        return self._weighted(self._policies(self._log.end_policies)[run, 1])

    def _weighted(self, weights: Any) -> Policy:
        weights = np.where(self.world.is_exit[:, None], 1.0, weights) * self.world.available
        return Policy(self.world, weights / weights.sum(axis=1, keepdims=True))

    def _policies(self, recorded: Any) -> Any:
        self.world.require_numbered_states()
        if not self.has_policy:
            raise ValueError(
                f"{self.name} does not say what policy it has learned. Give it a method "
                f"{DECLARED_POLICY}(self, s), with a probability for each action, or "
                "action_values(self, s), to be judged by its best actions."
            )
        return recorded

    def prefers(self, state: State, action: Any) -> Floats:
        """The chance that the policy takes an action, in each run at each checkpoint."""
        weights = self._policies(self._full_log.policies)[:, :, self.world.index(state)]
        return np.asarray(weights[:, :, self.world.action_index(action)] / weights.sum(axis=2))

    def policy_loss(self, states: Iterable[State] | None = None) -> Floats:
        """The largest U*(s) − U^π(s) of the policy, in each run at each checkpoint.

        By default it covers every state that can be reached. At γ = 1, a policy that may never end
        loses an infinite amount.
        """
        chosen, weights = self._chosen(states), self._policies(self._full_log.policies)
        losses = policy_losses(self.world, weights.reshape(-1, *weights.shape[2:]), chosen)
        return losses.reshape(weights.shape[:2])

    def estimates(self, state: State) -> Floats:
        """One state's estimate in each run, at each checkpoint."""
        return self.history[:, :, self.world.index(state)]

    def exact(self, state: State) -> float:
        """What the estimate is aiming at: U^π for a passive agent, and the best U for the rest."""
        s = self.world.index(state)
        return float(self._exact(np.arange(self.world.n_states) == s)[s])

    def rms_error(self, states: Iterable[State] | None = None) -> Floats:
        """The root-mean-square error in each run, at each checkpoint.

        By default it covers the states that the agent can reach, leaving out the exits.
        """
        chosen = self._chosen(states)
        with np.errstate(all="ignore"):
            errors = self.history - self._exact(chosen)
            return np.asarray(np.sqrt(np.square(errors, out=errors) @ (chosen / chosen.sum())))

    def _chosen(self, states: Iterable[State] | None) -> Bools:
        if states is None:
            return self._reachable
        chosen = np.isin(np.arange(self.world.n_states), [self.world.index(s) for s in states])
        if not chosen.any():
            raise ValueError("Name at least one state.")
        return chosen

    @property
    def _followed(self) -> Floats:
        fixed = self._fixed_policy
        return np.asarray(self.world.available * 1.0 if fixed is None else fixed.table)

    def _exact(self, wanted: Bools) -> Floats:
        world, policy = self.world, self._followed
        if self._fixed_policy is None:
            return best_utilities(world)
        if not (wanted & ~self._reachable).any():
            return self._exact_on_the_way
        return _utilities_of(world, policy, reachable(world, policy, wanted))

    @cached_property
    def _reachable(self) -> Bools:
        return reachable(self.world, self._followed)

    @cached_property
    def _exact_on_the_way(self) -> Floats:
        return _utilities_of(self.world, self._followed, self._reachable)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each episode of each run: run, episode, return, steps, cut_off, rms_error."""
        import pandas as pd

        runs, episodes = self.returns.shape
        error = np.full((runs, episodes), np.nan)  # stays empty between checkpoints
        with suppress(ValueError):  # some worlds have no exact answer
            error[:, self.checkpoints[1:] - 1] = self.rms_error()[:, 1:]
        columns = {
            "run": np.repeat(np.arange(runs), episodes),
            "episode": np.tile(np.arange(1, episodes + 1), runs),
            "return": self.returns.ravel(),
            "steps": self.steps.ravel(),
            "cut_off": self.cut_off.ravel(),
            "rms_error": error.ravel(),
        }
        return pd.DataFrame({"agent": self.name, **columns})

    @property
    def troubles(self) -> list[str]:
        """What a reader of these results must be told."""
        return [trouble.brief for trouble in troubles_of(self)]

    def __getstate__(self) -> dict[str, Any]:
        """Make the record now, since the means of making it cannot be pickled."""
        return vars(self) | {"_full_log": self._full_log, "_record_the_rest": None}

    def __repr__(self) -> str:
        runs, episodes = self.returns.shape
        size = f"{runs:,} run{'s' * (runs != 1)} of {episodes:,} episode{'s' * (episodes != 1)}"
        return f"<{self.name}: {'; '.join([size, *self.troubles])}>"


def _scores(agent: Any) -> Floats:
    """States x actions, with the highest for the actions that the agent prefers."""
    return np.asarray(agent.chances()) if hasattr(agent, "chances") else _action_values(agent)


def _action_values(agent: Any) -> Floats:
    if are_ours(agent, "action_values") and hasattr(agent, "Q"):
        return np.asarray(agent.Q)
    scores = np.full((agent.n_states, agent.n_actions), -np.inf)
    for s, row in enumerate(scores):
        values = agent.action_values(s)
        row[: len(values)] = values
    return scores


def _utilities_of(world: World, policy: Floats, states: Bools) -> Floats:
    """Only for `states`: the policy may loop for ever in some corner that they never lead to."""
    require_ending(world, policy, states)
    return Utilities(world, solve_equations(world, policy, states)).array
