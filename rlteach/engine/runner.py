"""Carry out many runs: compiled and on several threads where that pays, otherwise in Python.

A compiled call either does what Python would, or changes nothing. So a run can go back and forth
between the two, and an error is always raised by Python, at the learner's line.
"""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from rlteach.compiler import (
    Call,
    Mismatch,
    NeedsPython,
    Packer,
    Program,
    build_soon,
    is_built,
    machine_code,
    packer_for,
    was_built_earlier,
)
from rlteach.engine.changes import table_of
from rlteach.engine.copies import Copies
from rlteach.engine.hooks import DECLARED_POLICY, are_ours
from rlteach.engine.log import Log, run_episodes
from rlteach.engine.plain import PlainRun
from rlteach.engine.threads import drain, on_threads
from rlteach.worlds.trials import Steps
from rlteach.worlds.vectors import empty_steps

Tick = Callable[[], None]

COMPILE_SECONDS = 1.0  # plain work longer than this is worth compiling
PROBE_SECONDS = 0.05  # of plain work, from which the whole is judged
THREAD_SECONDS = 1e-4  # shorter runs spend most of their time in Python, where threads take turns
LOOKUP_SECONDS, ESTIMATE_SECONDS = 3e-9, 15e-9  # to record a number from a table, or any other

_plain_seconds: dict[str, float] = defaultdict(float)  # by a program's fingerprint


class Lane:
    """What one thread uses for its compiled calls."""

    def __init__(self, packer: Packer, trial: Steps) -> None:
        self.packer, self.trial = packer, trial
        self.unrecorded: list[tuple[Call, int, tuple[int, int]]] = []


class Runner:
    def __init__(
        self,
        copies: Copies,
        log: Log,
        limit: int,
        threads: int,
        compiled: bool | None,
        may_wait: bool,
    ) -> None:
        """With `may_wait`, costly checkpoints are not recorded until they are asked for."""
        self.copies, self.log, self.limit, self.threads = copies, log, limit, threads
        self.compiled, self.why_plain = compiled, ""
        self.pairs: list[Any] = [None] * len(log.done)  # each run's agent and world
        self.program: Program | None = None
        self.lanes: list[Lane] = []
        self.plain_runs: list[PlainRun] = []
        self.stuck: set[int] = set()  # the runs that only Python can finish
        self._skips_middle = False
        self._may_wait = may_wait and are_ours(
            copies.sample, "utility", "action_values", DECLARED_POLICY
        )
        self._undecided = compiled is not False and not copies.world.needs_python
        if not self._undecided:
            stepped = "a Gymnasium world without a table is stepped in Python"
            self.why_plain = "compiled=False was asked for" if compiled is False else stepped

    def run(self, tick: Tick) -> None:
        self._began = time.thread_time()
        # Divergence is reported once, at the end.
        with np.errstate(over="ignore", invalid="ignore"):
            for run in range(len(self.pairs)):
                self._finish(run, tick)
                tick()
        if self._undecided and self.log.episodes:
            self._note_plain_work()

    def _pair(self, run: int) -> Any:
        self.pairs[run] = self.pairs[run] or self.copies.take(run)
        return self.pairs[run]

    def _finish(self, run: int, tick: Tick) -> None:
        log, plain = self.log, None
        agent, world = self._pair(run)
        if log.episodes == 0:
            log.record_estimates(agent, run)
        while (done := int(log.done[run])) < log.episodes:
            if self._undecided and self._decide(run):
                self._pilot(run, tick)
            # An attribute that is first set in `begin` exists only after an episode in Python.
            elif not (
                self.program and done & (done - 1) == 0 and self._compiled(run, self.lanes[0], tick)
            ):
                if plain is None:
                    self.copies.seed_global_generators(agent, run, 1)
                    plain = PlainRun(world, agent, log, run, self.limit, self.compiled is not False)
                    self.plain_runs.append(plain)
                plain.episode()
                tick()
        if self._undecided and self.compiled and log.episodes:
            self._decide(run)

    # Whether to compile

    def _decide(self, run: int) -> bool:
        """True once there is a compiled program. A learner's code runs plain until that pays."""
        log, (agent, world) = self.log, self.pairs[run]
        if (done := run * log.episodes + log.done[run]) <= 1:
            trial = empty_steps(world, self.limit)
            packer = packer_for(run_episodes, (world, agent, trial, log, 0, 0), [trial, log])
            self._candidate = Lane(packer, trial)
        program, spent = self._candidate.packer.program, time.thread_time() - self._began
        expected = _plain_seconds[program.fingerprint] + spent * log.returns.size / max(1, done)
        pays = (
            done > 0
            and spent > PROBE_SECONDS
            and (expected > COMPILE_SECONDS or was_built_earlier(program))
        )
        if not (program.is_ours or is_built(program) or self.compiled or pays):
            return False
        try:
            machine_code(program)
        except NeedsPython as reason:
            self.why_plain, self._undecided = str(reason), done == 0
            return False
        self.program, self.why_plain, self._undecided = program, "", False
        self.lanes.append(self._candidate)
        return True

    def _note_plain_work(self) -> None:
        """Work that is done a second time, as by a slider, will probably be done again."""
        program = self._candidate.packer.program
        name = program.fingerprint
        self.why_plain = self.why_plain or "the work was too short for compiling to pay"
        if _plain_seconds[name] > PROBE_SECONDS:
            build_soon(program)
        _plain_seconds[name] += time.thread_time() - self._began

    # Running compiled

    def _pilot(self, run: int, tick: Tick) -> None:
        """Time a small part of the work, to see whether to record now and to use more threads."""
        log, first, began = self.log, self.log.done[run], time.perf_counter()
        runs_left = len(self.pairs) - run
        share = max(1, min(log.episodes - first, log.episodes * runs_left // 20))
        self._skips_middle = self._may_wait
        if not self._compiled(run, self.lanes[0], tick, first + share):
            return
        seconds = time.perf_counter() - began
        numbers = share / log.every * (log.end_utilities[0, 0].size + log.end_policies[0, 0].size)
        each = LOOKUP_SECONDS if table_of(self.copies.sample) else ESTIMATE_SECONDS
        self._skips_middle = self._may_wait and numbers * each > seconds / 3
        assert self.program
        apart = self.copies.start_is_ours and not self.program.reaches_outside
        if (
            apart
            and min(self.threads, runs_left) > 1
            and seconds * log.episodes / share > THREAD_SECONDS
        ):
            for _ in range(min(self.threads, runs_left) - 1):
                trial = empty_steps(self.copies.world, self.limit)
                self.lanes.append(Lane(Packer(self.program, scratch=[trial, log]), trial))
            # A run's calls stay in one lane, because each lane repeats its own on its own thread.
            todo = deque(range(run + 1, len(self.pairs)))
            shares = [chain([run], drain(todo)), *(drain(todo) for _ in self.lanes[1:])]
            jobs = zip(self.lanes, shares, strict=True)
            on_threads([partial(self._work, *job) for job in jobs], tick)
        else:
            self._compiled(run, self.lanes[0], tick)

    def _work(self, lane: Lane, runs: Iterable[int], tick: Tick) -> None:
        for run in runs:
            self._compiled(run, lane, tick)
            tick()

    def _compiled(self, run: int, lane: Lane, tick: Tick, until: int | None = None) -> bool:
        """Take a run as far as `until`, or to its end. False if that needs Python."""
        log, (agent, world) = self.log, self._pair(run)
        place = log.done[run], log.reached[run]
        if run in self.stuck:
            return False
        if place[0] == log.episodes:
            return True
        try:
            call = lane.packer.pack(
                run_episodes, world, agent, lane.trial, log, run, until or log.episodes
            )
            log.skips_middle[run] = self._skips_middle
            call.run(tick)
        except NeedsPython as reason:
            self._rewind(run, place)
            if not isinstance(reason, Mismatch) or place[0] > 2:
                self.stuck.add(run)
                self.why_plain = str(reason)
            return False
        if self._skips_middle:
            lane.unrecorded.append((call, run, place))
        return True

    def _rewind(self, run: int, place: tuple[int, int]) -> None:
        log = self.log
        log.done[run], log.reached[run], log.skips_middle[run] = *place, False

    def record_the_rest(self, tick: Tick) -> None:
        """Repeat the calls that skipped their checkpoints, from the state in which each began."""
        for plain in self.plain_runs:
            if plain.changes:
                plain.changes.write()
                tick()

        def work(lane: Lane, tick: Tick) -> None:
            while lane.unrecorded:
                call, run, place = lane.unrecorded[-1]
                self._rewind(run, place)
                call.repeat(tick)
                lane.unrecorded.pop()

        on_threads([partial(work, lane) for lane in self.lanes if lane.unrecorded], tick)
