"""Carry out one run in Python."""

import time
from numbers import Real
from typing import Any

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.algorithms.loop import run_episode
from rlteach.compiler import compile_call
from rlteach.engine.changes import Changes, table_of
from rlteach.engine.log import Log
from rlteach.worlds.vectors import empty_steps
from rlteach.worlds.world import World

SMALL_WORLD = 30  # states, which take less time to record than to compare
SLOW_RECORDING = 0.3  # seconds in all, beyond which the recording is compiled


class PlainRun:
    def __init__(
        self, world: World, agent: Agent, log: Log, run: int, limit: int, may_compile: bool
    ) -> None:
        self.world, self.agent, self.log, self.run, self.limit = world, agent, log, run, limit
        self._table = table_of(agent) if world.n_states > SMALL_WORLD else None
        self.changes: Changes | None = None  # checkpoints that are not yet in the log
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
        log = self.log
        if not log.is_due(self.run):
            return
        is_last = log.done[self.run] == log.episodes
        if self.changes and self._table and not is_last:
            if self.changes.note(getattr(self.agent, self._table)):
                return
            self._table = None
        self._record_in_full()
        if self._table and not (self.changes or is_last):
            if isinstance(getattr(self.agent, self._table), np.ndarray):
                self.changes = Changes(log, self.run, self.agent, self._table)
            else:
                self._table = None

    def _record_in_full(self) -> None:
        if self._compiled:
            self._compiled()
            return
        began = time.perf_counter()
        self.log.record_estimates(self.agent, self.run)
        in_all = (time.perf_counter() - began) * len(self.log.done) * len(self.log.checkpoints)
        is_slow = self.world.n_states > SMALL_WORLD and in_all > SLOW_RECORDING and not self._table
        if self._may_compile and is_slow:
            call = Log.record_estimates, self.log, self.agent, self.run
            self._compiled = compile_call(*call, scratch=[self.log])
