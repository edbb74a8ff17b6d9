"""The results of training."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rlteach.algorithms.actor_critic import ActorCritic
from rlteach.algorithms.base import Agent, PassiveAgent
from rlteach.arrays import Bools, Floats, Ints
from rlteach.engine.log import Log
from rlteach.exact.evaluation import solve_equations
from rlteach.exact.losses import best_utilities, policy_losses
from rlteach.exact.routes import reachable, require_ending
from rlteach.showing import Pictured
from rlteach.worlds.policies import Policy
from rlteach.worlds.tables import Utilities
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
        record: Callable[[], Log] | None = None,
    ) -> None:
        """If `log` holds only the first and last estimates, `record` makes one with them all."""
        self.world = world
        self.agents: list[Any] = agents  # as training left them
        self.agent: Any = agents[0]
        self.name = type(self.agent).__name__
        self.returns: Floats = log.returns  # each episode's total reward, undiscounted
        self.steps = log.steps
        self.cut_off: Bools = ~log.ended  # episodes that the step limit stopped
        self.compiled, self.why_plain = not why_plain, why_plain
        self._log, self._record = log, record

    @cached_property
    def _full_log(self) -> Log:
        log = self._record() if self._record else self._log
        if not np.array_equal(log.utilities[:, -1], self._log.utilities[:, -1], equal_nan=True):
            raise RuntimeError("The agent's code has changed since these runs. Train it again.")
        return log

    @property
    def checkpoints(self) -> Ints:
        """The number of episodes finished at each recording, from 0."""
        return self._full_log.checkpoints

    @cached_property
    def history(self) -> Floats:
        """The estimates: runs x checkpoints x states."""
        history = self._full_log.utilities
        history[:, :, self.world.is_exit] = self.world.payoff[self.world.is_exit]
        return history

    @cached_property
    def diverged(self) -> Bools:
        """For each run, whether an estimate ran away or stopped being a number."""
        bound = RUNAWAY * np.abs(self.returns).max(initial=max(1, abs(self.agent.initial)))
        return np.asarray(~(np.abs(self._log.utilities[:, -1]) < bound).all(axis=1))

    @property
    def utilities(self) -> Utilities:
        """The final estimates, averaged over the runs."""
        with np.errstate(all="ignore"):
            return Utilities(self.world, self._log.utilities[:, -1].mean(axis=0))

    def utilities_of(self, run: int) -> Utilities:
        """The estimates that one run ended with."""
        return Utilities(self.world, self._log.utilities[run, -1])

    @property
    def Q(self) -> Floats:
        """The final action values, averaged over the runs: states x actions."""
        if not hasattr(self.agent, "Q"):
            raise ValueError(f"{self.name} has no table Q of action values.")
        with np.errstate(all="ignore"):
            return np.asarray(np.mean([agent.Q for agent in self.agents], axis=0))

    @property
    def policy(self) -> Policy:
        """A passive agent's own policy; otherwise greedy for the runs' average Q, ties shared.

        For actor-critic, it takes the action that the actors choose most often.
        """
        if isinstance(self.agent, PassiveAgent):
            return Policy(self.world, self.agent.policy)
        if isinstance(self.agent, ActorCritic):
            appeal = np.mean([agent.chances() for agent in self.agents], axis=0)
        else:
            appeal = self.Q
        appeal = np.nan_to_num(appeal)
        return self._evenly(appeal.max(axis=1, keepdims=True) == appeal)

    def policy_of(self, run: int) -> Policy:
        """The greedy policy that one run of an active agent ended with."""
        return self._evenly(self._marks(self._log)[run, -1])

    def _evenly(self, marks: Bools) -> Policy:
        marks = marks & self.world.available
        return Policy(self.world, marks / marks.sum(axis=1, keepdims=True))

    def _marks(self, log: Log) -> Bools:
        if not log.best_actions.size:
            raise ValueError(f"{self.name} is not an rl.ActiveAgent, so it learns no policy.")
        return log.best_actions

    def prefers(self, state: State, action: Any) -> Floats:
        """The chance that the greedy policy takes an action, in each run at each checkpoint."""
        marks = self._marks(self._full_log)[:, :, self.world.index(state)]
        return np.asarray(marks[:, :, self.world.action_index(action)] / marks.sum(axis=2))

    def policy_loss(self, states: Iterable[State] | None = None) -> Floats:
        """The largest U*(s) − U^π(s) of the greedy policy, in each run at each checkpoint.

        By default it covers every state that can be reached. At γ = 1, a policy that may never end
        loses an infinite amount.
        """
        chosen, marks = self._chosen(states), self._marks(self._full_log)
        losses = policy_losses(self.world, marks.reshape(-1, *marks.shape[2:]), chosen)
        return losses.reshape(marks.shape[:2])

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
        if isinstance(self.agent, PassiveAgent):
            return self.agent.pi
        return np.ones((self.world.n_states, self.world.n_actions))

    def _exact(self, wanted: Bools) -> Floats:
        world, policy = self.world, self._followed
        if not isinstance(self.agent, PassiveAgent):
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
        found = []
        if diverged := self.diverged.sum():
            found.append(f"diverged in {diverged} of {len(self.agents)} runs")
        if cut_off := self.cut_off.sum():
            found.append(f"{cut_off:,} of {self.cut_off.size:,} episodes cut off by the step limit")
        return found

    def __getstate__(self) -> dict[str, Any]:
        """Make the record now, since the means of making it cannot be pickled."""
        return vars(self) | {"_log": self._full_log, "_record": None}

    def __repr__(self) -> str:
        runs, episodes = self.returns.shape
        size = f"{runs:,} run{'s' * (runs != 1)} of {episodes:,} episode{'s' * (episodes != 1)}"
        return f"<{self.name}: {'; '.join([size, *self.troubles])}>"


def _utilities_of(world: World, policy: Floats, states: Bools) -> Floats:
    """Only for `states`: the policy may loop for ever in some corner that they never lead to."""
    require_ending(world, policy, states)
    return Utilities(world, solve_equations(world, policy, states)).array
