"""Experiments on the actor: learning a skill, and how it answers a fixed input."""

from collections.abc import Sequence

import numpy as np

from rlteach import progress_bars
from rlteach.arrays import Bools, Floats, Ints
from rlteach.brain.basal_ganglia import ACTIONS, STATES, Actor
from rlteach.brain.electrodes import (
    CRITIC_CELLS,
    N_ACTOR_CELLS,
    actor_rates,
    critic_rates,
    record_actor,
)
from rlteach.brain.recording import LEAD_IN, Recording
from rlteach.brain.settings import Circuit, or_usual
from rlteach.brain.task import LONGEST, Task
from rlteach.compiler import compile_call, run_compiled
from rlteach.validation import fits_in_memory, number, whole


class Skill(Recording):
    """A recording of the first run, and what every run did: `chosen` is runs x trials x steps."""

    chosen: Ints
    correct: Bools  # the same shape: whether that step was reached and done right

    @property
    def rewarded(self) -> Bools:
        """Runs x trials."""
        return self.correct[:, :, -1]


def learn_skill(
    trials: int = 200,
    runs: int = 10,
    circuit: Circuit | None = None,
    seed: int = 0,
    right: Sequence[int] = (2, 0, 1),
) -> Skill:
    """Let fresh circuits learn the `right` actions, numbered from 0. A wrong one ends the trial."""
    circuit, trials = or_usual(circuit), whole("trials", trials)
    runs, right = whole("runs", runs, high=10_000), _actions(right)
    steps = round(LONGEST / circuit.dt) + STATES + 2
    size = trials * (8 * steps * (len(CRITIC_CELLS) + N_ACTOR_CELLS) + 10 * runs * STATES)
    fits_in_memory("This recording", size, "Use fewer trials or runs.")
    chosen = np.empty((runs, trials, STATES), dtype=np.int64)
    critic, actor = (np.empty((trials, steps, n)) for n in (len(CRITIC_CELLS), N_ACTOR_CELLS))
    rngs = np.random.default_rng(whole("The seed", seed, 0)).spawn(runs)
    # A run writes every number of these before it reads it. Only the first run's rates are kept.
    records = [(chosen[0], critic, actor), *((x, critic[:, :0], actor[:, :0]) for x in chosen[1:])]
    practise = compile_call(
        _practise, Task(circuit, right, rngs[0]), *records[0], scratch=records[0]
    )
    for run in progress_bars.counted(runs, "Runs"):
        practise(Task(circuit, right, rngs[run]), *records[run])
    result = Skill(circuit, critic_rates(critic) | actor_rates(actor))
    result.chosen, result.correct = chosen, chosen == right
    return result


def _practise(task: Task, chosen: Ints, critic: Floats, actor: Floats) -> None:
    for trial in range(len(chosen)):
        steps = task.run_trial(critic[trial], actor[trial])
        for s in range(STATES):
            chosen[trial, s] = task.chosen[s]
        for rates in (critic[trial], actor[trial]):  # by then the circuit is back at rest
            for t in range(steps, len(rates)):
                for i in range(rates.shape[1]):
                    rates[t, i] = rates[t - 1, i]


def respond(
    situation: Sequence[float], intention: Sequence[float], circuit: Circuit | None = None
) -> Recording:
    """Show an untrained actor three situations and three intentions, each 0 to 1, for 300 ms."""
    circuit = or_usual(circuit)
    times = np.arange(-LEAD_IN, 500, circuit.dt)
    shown = ((times >= 0) & (times < 300))[:, None]
    inputs = shown * _levels("situation", situation), shown * _levels("intention", intention)
    rates = np.empty((1, len(times), N_ACTOR_CELLS))
    run_compiled(_follow, Actor(circuit), *inputs, rates[0])
    return Recording(circuit, actor_rates(rates))


def _follow(actor: Actor, situations: Floats, intentions: Floats, rates: Floats) -> None:
    for t in range(len(rates)):
        actor.fire(situations[t], intentions[t])
        record_actor(actor, situations[t], intentions[t], rates[t])


def _levels(name: str, levels: Sequence[float]) -> Floats:
    if np.shape(levels) != (3,):
        raise ValueError(f"The {name} is three numbers from 0 to 1, and not {levels!r}.")
    return np.array([number(f"Each number of the {name}", x, 0, 1) for x in levels])


def _actions(right: Sequence[int]) -> list[int]:
    if np.shape(right) != (STATES,):
        raise ValueError(f"right is three actions, each 0, 1 or 2, and not {right!r}.")
    return [whole("An action", a, 0, ACTIONS - 1) for a in right]
