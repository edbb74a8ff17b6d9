"""Carry out one run in Python."""

import time
from numbers import Real
from typing import Any

import numpy as np

from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.base import Agent
from rlteach.algorithms.loop import run_episode
from rlteach.compiler import compile_call
from rlteach.engine.hooks import DECLARED_POLICY
from rlteach.engine.log import Log
from rlteach.worlds.vectors import empty_steps
from rlteach.worlds.world import World

# With these methods, the estimates of a state depend only on its own row of one table.
TABLES = {(Agent.utility, None): "U", (ActiveAgent.utility, ActiveAgent.action_values): "Q"}
SMALL_WORLD = 30  # states, which take less time to record than to compare
SLOW_RECORDING = 0.3  # seconds in all, beyond which the recording is compiled


def table_of(agent: Agent) -> str | None:
    """The name of the table from which the agent's estimates are read, if they are."""
    hooks = [getattr(agent, name, None) for name in ("utility", "action_values")]
    key: Any = tuple(getattr(hook, "__func__", hook) for hook in hooks)
    return None if hasattr(agent, DECLARED_POLICY) else TABLES.get(key)


class PlainRun:
    def __init__(
        self, world: World, agent: Agent, log: Log, run: int, limit: int, may_compile: bool
    ) -> None:
        self.world, self.agent, self.log, self.run, self.limit = world, agent, log, run, limit
        self._table = table_of(agent) if world.n_states > SMALL_WORLD else None
        self._as_recorded: Any = None
        self._may_compile = may_compile
        self._compiled: Any = None

    def episode(self) -> None:
        self.record()
        trial = empty_steps(self.world, self.limit)  # a new one, in case the agent keeps it
        try:
            run_episode(self.world, self.agent, trial)
        except TypeError as error:
            if "not callable" in str(error) and isinstance(
                getattr(self.agent, "alpha", None), Real
            ):
                error.add_note(
                    "self.alpha is called with a count. To change it, set self.alpha.rule."
                )
            raise
        self.log.record_episode(self.world, trial, self.run)
        self.record()

    def record(self) -> None:
        if not self.log.is_due(self.run):
            return
        if self._table:
            self._record_changes(getattr(self.agent, self._table))
        elif self._compiled:
            self._compiled()
        else:
            began = time.perf_counter()
            self.log.record_estimates(self.agent, self.run)
            in_all = (time.perf_counter() - began) * len(self.log.done) * len(self.log.checkpoints)
            if self._may_compile and self.world.n_states > SMALL_WORLD and in_all > SLOW_RECORDING:
                call = Log.record_estimates, self.log, self.agent, self.run
                self._compiled = compile_call(*call, scratch=[self.log])

    def _record_changes(self, table: Any) -> None:
        """Copy the last checkpoint, and work out again only the states whose rows have changed."""
        log, k, before = self.log, self.log.reached[self.run], self._as_recorded
        if (
            not (isinstance(table, np.ndarray) and before and before[0] == k - 1)
            or before[1].shape != table.shape
        ):
            log.record_estimates(self.agent, self.run)
        else:
            utilities, policy = log.rows(self.run, k)
            utilities[:], policy[:] = log.rows(self.run, k - 1)
            for s in set(((table != before[1]).ravel().nonzero()[0] // table[0].size).tolist()):
                utilities[s], policy[s] = self.agent.utility(s), False
                log.note_policy(self.agent, s, policy[s])
            log.reached[self.run] += 1
        self._as_recorded = (k, table.copy()) if isinstance(table, np.ndarray) else None
