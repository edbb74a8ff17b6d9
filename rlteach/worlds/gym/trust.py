"""Decide whether an environment's published table is the whole truth about it.

Solving the wrong world would give a wrong answer with no sign of it, so any doubt means stepping.
"""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from gymnasium import Wrapper, wrappers
from gymnasium.envs import toy_text

from rlteach.exact.routes import reachable
from rlteach.worlds.gym.stepped import SteppedWorld
from rlteach.worlds.world import World

# Their `step` draws from P and does nothing else, apart from Taxi's fickle passenger.
KNOWN = (toy_text.CliffWalkingEnv, toy_text.FrozenLakeEnv, toy_text.TaxiEnv)
HARMLESS = (
    wrappers.TimeLimit,
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
)
AUDIT_STEPS = 30_000
AUDIT_EPISODE = 1_000  # steps, at most
SIGMAS = 6  # how far a count may be from what the table predicts


def reason_to_doubt_code(env: Any) -> str:
    """Why the table cannot be used, going by the environment's classes; "" if it may be."""
    inner = env.unwrapped
    if not hasattr(inner, "P"):
        return "the environment publishes no table"
    while True:
        if {"step", "reset"} & vars(env).keys():
            return "its step or reset has been replaced"
        if not isinstance(env, Wrapper):
            break
        if type(env) not in HARMLESS:
            return f"its {type(env).__name__} wrapper may change what the table says"
        env = env.env
    if getattr(inner, "fickle_passenger", False):
        return "a fickle passenger changes destination in a way that the table leaves out"
    for known in KNOWN:
        if isinstance(inner, known) and (type(inner).step, type(inner).reset) != (
            known.step,
            known.reset,
        ):
            return f"{type(inner).__name__} has a step or reset of its own"
    return ""


def reason_to_doubt_table(world: World, stepped: SteppedWorld) -> str:
    """Try out an unfamiliar environment, and compare what it does with what its table says."""
    if isinstance(stepped.env.unwrapped, KNOWN):
        return ""
    starts, outcomes, cut_short = _sample(stepped, world.max_steps)
    if cut_short:
        return "it cuts episodes short in a way that its table does not show"
    if not _agree(starts, dict(zip(world.starts.tolist(), world.start_chances, strict=True))):
        return "its episodes do not start where its initial_state_distrib says"
    model = world.model
    for s in np.flatnonzero(reachable(world, np.ones((world.n_states, world.n_actions)))):
        for a in range(world.n_actions):
            promised: dict[Any, float] = defaultdict(float)
            for k in range(model.n_outcomes[s, a]):
                outcome = (model.reward[s, a, k], model.next_state[s, a, k], model.ended[s, a, k])
                promised[outcome] += model.probability[s, a, k]
            where = f"action {world.actions[a]!r} in state {world.states[s]!r}"
            if not outcomes[s, a]:
                return f"its table could not be checked for {where}"
            if not _agree(outcomes[s, a], promised):
                return f"its table disagrees with what {where} really does"
    return ""


def _sample(
    world: SteppedWorld, limit: int | None
) -> tuple[Counter[int], dict[Any, Counter[Any]], bool]:
    """Always take the least tried action, which covers a world far sooner than chance would."""
    rng, tried = np.random.default_rng(0), np.zeros((world.n_states, world.n_actions))
    starts, outcomes = Counter[int](), defaultdict[Any, Counter[Any]](Counter)
    steps = 0
    while steps < AUDIT_STEPS:
        s = world.begin(rng)
        starts[s] += 1
        for t in range(1, AUDIT_EPISODE + 1):
            a = int(tried[s].argmin())
            outcome = world.step(s, a, rng)
            tried[s, a] += 1
            outcomes[s, a][outcome] += 1
            s, steps = outcome[1], steps + 1
            if world.truncated and t != limit:
                return starts, outcomes, True
            if outcome[2] or world.truncated:
                break
    return starts, outcomes, False


def _agree(seen: Counter[Any], promised: dict[Any, float]) -> bool:
    n = seen.total()
    if any(not promised.get(outcome) for outcome in seen):
        return False
    return all(
        abs(seen[x] - n * p) <= SIGMAS * abs(n * p * (1 - p)) ** 0.5 + 3
        for x, p in promised.items()
    )
