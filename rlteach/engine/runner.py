"""Carry out many runs: compiled and on several threads where that pays, otherwise in Python.

Whatever happens, the result is the one that plain Python would give. A learner's code is compiled
only after it has run plain, and is trusted only if the compiled version repeats what it did. A run
that fails when compiled is run again in Python, so that the error points at the learner's line.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rlteach import interrupts, progress_bars
from rlteach.algorithms.base import Agent
from rlteach.algorithms.schedules import TableTooShort
from rlteach.compiler import Packed, Program
from rlteach.engine.copies import Copies
from rlteach.engine.log import Log
from rlteach.engine.loop import run_episodes
from rlteach.engine.threads import share_out, usable_cores
from rlteach.worlds.trials import Steps

COMPILE_SECONDS = 1.0  # plain work longer than this is worth compiling
PROBE_SECONDS = 0.05

# Both are keyed by a program's fingerprint.
_plain_seconds: dict[str, float] = defaultdict(float)
_objections: dict[str, str] = {}


class Runner:
    def __init__(
        self, copies: Copies, log: Log, threads: int | None, tick: Callable[[], None]
    ) -> None:
        self.copies, self.log, self.tick = copies, log, tick
        self.threads = threads or usable_cores()
        self.world = copies.world
        self.agents = []
        for run in range(len(log.done)):
            self.agents.append(copies.fresh(run))
            tick()
        self.trial = self._new_trial()
        self.why_plain = ""

    def run(self, compiled: bool | None) -> None:
        if self.log.episodes == 0:
            for run, agent in enumerate(self.agents):
                self.log.record_estimates(agent, run, 0)
        elif compiled is False:
            self.why_plain = "compiled=False was asked for"
        elif self.world.needs_python:
            self.why_plain = "a Gymnasium world without a table is stepped in Python"
        elif program := self._trusted_program(insist=bool(compiled)):
            self._run_compiled(program)
        if compiled and self.why_plain:
            raise ValueError(f"This agent cannot be compiled: {self.why_plain}")
        for run in self._unfinished():
            self._run_plain(run)

    def _new_trial(self) -> Steps:
        return Steps(self.world.n_states, self.log.max_steps)

    def _unfinished(self) -> list[int]:
        return np.flatnonzero(self.log.done < self.log.episodes).tolist()

    def _run_plain(self, run: int, enough: Callable[[], bool] = lambda: False) -> None:
        log = self.log
        if log.done[run] == 0:
            self.copies.seed_global_generators(run, 1)
        # Divergence is reported once, at the end.
        with np.errstate(over="ignore", invalid="ignore"):
            while log.done[run] < log.episodes and not enough():
                run_episodes(self.world, self.agents[run], self.trial, log, run, log.done[run] + 1)
                self.tick()

    def _trusted_program(self, insist: bool) -> Program | None:
        program = Program(run_episodes, self.world, self.agents[0], self.trial, self.log, 0, 0)
        name = program.fingerprint
        if name not in _objections:
            if not (program.is_ours or self._probe(program, insist)):
                self.why_plain = "the work was too short for compiling to pay"
                return None
            _objections[name] = self._objection(program)
        self.why_plain = _objections[name]
        return None if self.why_plain else program

    def _probe(self, program: Program, insist: bool) -> bool:
        """Run in Python until it is clear that compiling would be quicker. True if it would.

        Only this thread's time counts. A compile in the background slows the clock time of a short
        run, which would then look long enough to be worth waiting for the compiler.
        """
        log, began, name = self.log, time.thread_time(), program.fingerprint
        in_a_lab, insist = bool(progress_bars.lab_report.get()), insist or program.is_built
        total, finished = log.returns.size, 0

        def pays() -> bool:
            elapsed, done = time.thread_time() - began, finished + log.done[run]
            if elapsed < PROBE_SECONDS or not done:
                return False
            so_far = 0 if in_a_lab else _plain_seconds[name]
            return bool(insist or so_far + elapsed * total / done > COMPILE_SECONDS)

        for run in range(len(self.agents)):
            self._run_plain(run, enough=pays)
            if log.done[run] < log.episodes:
                return True
            finished += log.episodes
        _plain_seconds[name] += time.thread_time() - began
        if in_a_lab and not insist:  # it will be run again at every move of a slider
            program.build_soon()
            return False
        return insist or _plain_seconds[name] > COMPILE_SECONDS

    def _objection(self, program: Program) -> str:
        """Why the program cannot be used compiled; "" if it can."""
        try:
            program.build()
            if not (program.is_ours or self._repeats_python(program)):
                return "compiled, it gave different numbers from plain Python"
        except Exception as error:
            return _first_lines(error)
        return ""

    def _repeats_python(self, program: Program) -> bool:
        """Numba is not quite Python: it makes 2 ** -1 zero, and its integers can overflow."""
        plain, begun = self.log, int(np.count_nonzero(self.log.done))
        log = Log(self.world, self.agents[0], begun, plain.episodes, plain.every, plain.max_steps)
        log.stop = plain.stop
        agents = [self.copies.fresh(run) for run in range(begun)]
        do_run = self._worker(program, agents, log)
        interrupts.in_background(lambda: [do_run(run, plain.done[run]) for run in range(begun)])
        states = range(self.world.n_states)
        latest = [[x[begun - 1].utility(s) for s in states] for x in (agents, self.agents)]
        recorded = [(log.returns, plain.returns[:begun]), (log.utilities, plain.utilities[:begun])]
        pairs: list[Any] = [latest, *recorded]
        return all(np.allclose(a, b, rtol=1e-9, atol=1e-12, equal_nan=True) for a, b in pairs)

    def _run_compiled(self, program: Program) -> None:
        for schedule in self.copies.schedules:
            schedule.tabulate(min(2 * self.log.episodes, 4096))
        new_worker = partial(self._worker, program, self.agents, self.log)
        while todo := self._unfinished():
            failures = share_out(todo, new_worker, self.threads, self.tick)
            longer = sum(self._lengthen_schedules(*failure) for failure in failures.items())
            for run, error in failures.items():
                self.agents[run], self.log.done[run] = self.copies.fresh(run), 0
                if not longer:
                    self._run_plain(run)
                    self.why_plain = f"run {run} could not go on compiled: {_first_lines(error)}"

    def _lengthen_schedules(self, run: int, error: Exception) -> int:
        """Tabulate far enough for a whole run, judging by how far this one got."""
        if not isinstance(error, TableTooShort):
            return 0
        growth = np.clip(1.25 * self.log.episodes / (self.log.done[run] + 1), 2, 64)
        return sum(s.tabulate(int(error.args[0] * growth)) for s in self.copies.schedules)

    def _worker(self, program: Program, agents: list[Agent], log: Log) -> Callable[..., None]:
        """A function with which one thread can carry out runs, compiled."""
        compiled = program.build()
        world, trial = program.pack(0, self.world), program.pack(2, self._new_trial())
        record = program.pack(3, log)

        shared: dict[int, Packed] = {}

        def do_run(run: int, until: int = log.episodes) -> None:
            known = dict(shared)
            agent = program.pack(1, agents[run], known)
            if not shared:  # what all the runs have in common is packed only once
                shared.update({key: known[key] for key in known.keys() & self.copies.shared.keys()})
            compiled(world.address, agent.address, trial.address, record.address, run, until)
            agent.copy_back()

        return do_run


def _first_lines(error: Exception) -> str:
    lines = [line.strip() for line in str(error).splitlines() if "Failed in nopython" not in line]
    return " ".join(filter(None, lines))[:300] or type(error).__name__
