"""Learn from given trials, in plain Python, where each update can be watched."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlteach.algorithms.base import Agent, PassiveAgent
from rlteach.algorithms.direct_estimation import DirectEstimation
from rlteach.engine.copies import add_episodes, start
from rlteach.engine.hooks import require_learning
from rlteach.engine.log import Log, usual_interval
from rlteach.engine.runs import Runs
from rlteach.validation import fits_in_memory
from rlteach.worlds.tables import Utilities
from rlteach.worlds.trials import Steps, Trial
from rlteach.worlds.world import World

MAX_PASSES = 10_000


def replay(agent: PassiveAgent, trials: Trial | Iterable[Trial]) -> Runs:
    """Train an agent on the given trials, in order. Missing actions are taken from its policy.

    >>> import rlteach as rl
    >>> trial = rl.Trial(rl.random_walk(), ["C", "D", "E", "right"])
    >>> replay(rl.TD(alpha=0.5), [trial, trial]).utilities["D"]
    0.25
    """
    return _replay(agent, _listed(trials), lambda learner: None)


@dataclass(frozen=True)
class Update:
    """One update, made at step `t` of `trial`: the estimates `before` and `after` it."""

    trial: Trial
    t: int
    before: Utilities
    after: Utilities

    @property
    def state(self) -> Any:
        return self.trial.states[self.t]

    @property
    def reward(self) -> float:
        return self.trial.rewards[self.t]

    @property
    def next_state(self) -> Any:
        return self.trial.states[self.t + 1]

    def __repr__(self) -> str:
        old, new = self.before[self.state], self.after[self.state]
        return f"{self.state} → {self.next_state}: U goes from {old:.3f} to {new:.3f}"


def updates(agent: PassiveAgent, trials: Trial | Iterable[Trial]) -> list[Update]:
    """Replay trials, and list each call of the agent's `learn` or Monte Carlo `update`.

    >>> import rlteach as rl
    >>> updates(rl.TD(alpha=0.5), rl.Trial(rl.random_walk(), ["D", "E", "right"]))
    [D → E: U goes from 0.000 to 0.000, E → right: U goes from 0.000 to 0.500]
    """
    trials = _listed(trials)
    world, found = trials[0].world, list[Update]()
    steps = sum(len(trial.states) for trial in trials)
    fits_in_memory("A record of every update", 16 * steps * world.n_states, "Use fewer trials.")

    def watch(learner: Any) -> None:
        def estimates() -> Utilities:
            return Utilities(world, np.array([learner.utility(s) for s in range(world.n_states)]))

        def record(method: Callable[..., None], s: int, *rest: Any) -> None:
            before = estimates()
            method(s, *rest)
            trial, t = next(places)
            found.append(Update(trial, t, before, estimates()))

        places = _update_places(learner, trials)
        _intercept(learner, record)

    _replay(agent, trials, watch)
    return found


def batch(agent: PassiveAgent, trials: Iterable[Trial], tolerance: float = 1e-9) -> Utilities:
    """Replay trials until the estimates settle, changing them only at the end of each pass.

    >>> import rlteach as rl
    >>> walk = rl.random_walk(1)
    >>> trials = [rl.Trial(walk, ["A", side]) for side in ("left", "right", "right", "right")]
    >>> round(batch(rl.TD(alpha=0.1), trials)["A"], 3)
    0.75
    """
    trials = _listed(trials)
    world = trials[0].world
    learner = _learner(agent, world)
    episodes = [_numbered(trial, learner) for trial in trials]
    changes = np.zeros(world.n_states)

    def hold_back(method: Callable[..., None], s: int, *rest: Any) -> None:
        old = learner.U.copy()
        method(s, *rest)
        changes[:] += learner.U - old
        learner.U[:] = old

    _intercept(learner, hold_back)
    for _ in range(MAX_PASSES):
        for steps in episodes:
            _feed(learner, steps)
        learner.U += changes
        if np.abs(changes).max() < tolerance:
            return Utilities(world, learner.U)
        if not np.abs(changes).max() < 1e12:
            raise ValueError("The batch updates diverged. A state's steps add up, so lower α.")
        changes[:] = 0
    raise ValueError(f"The estimates have not settled in {MAX_PASSES:,} passes. Try another α.")


def _listed(trials: Trial | Iterable[Trial]) -> list[Trial]:
    trials = [trials] if isinstance(trials, Trial) else list(trials)
    if not trials or not all(isinstance(trial, Trial) for trial in trials):
        raise ValueError("Give one or more trials, each made by rl.Trial(world, states).")
    if any(trial.world.states != trials[0].world.states for trial in trials):
        raise ValueError("The trials must all come from one world.")
    return trials


def _learner(agent: PassiveAgent, world: World) -> Any:
    learner = start(world, agent) if isinstance(agent, Agent | type) else None
    if learner is None or learner.fixed_policy() is None:
        raise TypeError("Given trials need a passive agent first, as in (rl.TD(policy), trials).")
    require_learning(learner)
    return learner


def _replay(agent: PassiveAgent, trials: list[Trial], prepare: Callable[[Any], None]) -> Runs:
    learner = _learner(agent, trials[0].world)
    world = trials[0].world.discounted(learner.gamma)
    prepare(learner)
    log = Log(world, learner, 1, len(trials), usual_interval(world, learner, 1, len(trials)))
    log.record_estimates(learner, 0)
    for trial in trials:
        steps = _numbered(trial, learner)
        _feed(learner, steps)
        log.record_episode(world, steps, 0)
        if log.is_due(0):
            log.record_estimates(learner, 0)
    add_episodes(learner, len(trials))
    return Runs(world, [learner], log, "given trials are replayed in Python")


def _numbered(trial: Trial, learner: PassiveAgent) -> Steps:
    """A trial in the form that agents take."""
    world = trial.world
    states = [world.index(state) for state in trial.states]
    steps = Steps(world.n_states, len(states))
    steps.begin(states[0])
    for t, s_next in enumerate(states[1:]):
        likeliest = int(learner.pi[states[t]].argmax())
        a = world.action_index(trial.actions[t]) if trial.actions else likeliest
        r = trial.rewards[t] + learner.gamma * world.payoff[s_next]
        steps.add(a, r, s_next, trial.ended and t == len(states) - 2)
    return steps


def _feed(learner: Agent, steps: Steps) -> None:
    learner.begin()
    for t in range(steps.length):
        ended = steps.ended and t == steps.length - 1
        s, a, s_next = map(int, (steps.states[t], steps.actions[t], steps.states[t + 1]))
        learner.learn(s, a, steps.rewards[t], s_next, ended)
    learner.review(steps)


def _update_method(learner: Any) -> str:
    if type(learner).learn is not Agent.learn:
        return "learn"
    if type(learner).review is DirectEstimation.review:
        return "update"
    raise TypeError(
        "To be taken one update at a time, an agent needs its own learn(), or to inherit review() "
        "from rl.DirectEstimation."
    )


def _intercept(learner: Any, wrapper: Callable[..., None]) -> None:
    name = _update_method(learner)
    method = getattr(learner, name)
    setattr(learner, name, lambda *args: wrapper(method, *args))


def _update_places(learner: Any, trials: list[Trial]) -> Iterator[tuple[Trial, int]]:
    """Where each update falls: forwards through each trial, or backwards for Monte Carlo."""
    backwards = _update_method(learner) == "update"
    for trial in trials:
        times = range(len(trial.states) - 1)
        for t in reversed(times) if backwards else times:
            if not (backwards and learner.first_visit) or trial.states.index(trial.states[t]) == t:
                yield trial, t
