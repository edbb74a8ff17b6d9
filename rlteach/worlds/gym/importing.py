"""Make a world of a Gymnasium environment."""

import copy
import inspect
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
from gymnasium import wrappers
from gymnasium.envs import toy_text
from gymnasium.envs.registration import EnvSpec

from rlteach.worlds.gym.stepped import BoxWorld, SteppedWorld, states_and_actions
from rlteach.worlds.world import World

# Their `step` draws from P and does nothing else, apart from Taxi's fickle passenger.
KNOWN = (toy_text.CliffWalkingEnv, toy_text.FrozenLakeEnv, toy_text.TaxiEnv)
HARMLESS = (
    wrappers.TimeLimit,
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
)
USE_A_FUNCTION = "Pass a function that makes a new environment each time that it is called."


def from_gymnasium(env: Any, gamma: float = 1.0, *, trust_table: bool = False) -> World:
    """A world from an id, an environment, or a function that makes one.

    Its actions are discrete. Its observations are discrete too, or a `Box`, which gives vectors.

    Taxi, FrozenLake and CliffWalking are read from their table `P`, so they can be solved and run
    compiled. So is any other, if `trust_table` says that its `P` is right. The rest are stepped,
    and `world.why` gives the reason.

    >>> import rlteach as rl
    >>> rl.solve(from_gymnasium("CliffWalking-v1")).utilities[36]
    -13.0
    """
    make = _maker(env)
    sample = make()
    if not isinstance(sample, gymnasium.Env):
        raise TypeError(f"The function returned {type(sample).__name__}, not an environment.")
    why = "" if trust_table else _reason_to_step(sample)
    if why and make().unwrapped is sample.unwrapped:
        raise ValueError(f"All the runs would share one environment. {USE_A_FUNCTION}")
    world: World
    if isinstance(sample.observation_space, gymnasium.spaces.Box):
        world = BoxWorld(make, sample, gamma)
    else:
        world = SteppedWorld(make, sample, gamma, why) if why else TableWorld(sample, gamma)
        _recognise(world, sample)
    world.max_steps = world.time_limit = _time_limit(sample)
    return world


class TableWorld(World):
    def __init__(self, env: Any, gamma: float) -> None:
        states, actions = states_and_actions(env)
        try:
            table = {s: {a: env.unwrapped.P[s][a] for a in actions} for s in states}
        except (AttributeError, LookupError, TypeError) as error:
            raise ValueError(
                f"trust_table needs a table env.unwrapped.P[state][action], as in Taxi: {error!r}"
            ) from None
        super().__init__(table, _start(env, states), gamma=gamma)


def _recognise(world: World, env: Any) -> None:
    """Name one of Gymnasium's own worlds, unless a wrapper may have renumbered it."""
    *outer, inner = _layers(env)
    if any(isinstance(x, gymnasium.ObservationWrapper | gymnasium.ActionWrapper) for x in outer):
        return
    for kind in (*KNOWN, toy_text.BlackjackEnv):
        if isinstance(inner, kind) and states_and_actions(inner) == states_and_actions(env):
            world.name, world.original = kind.__name__.removesuffix("Env"), inner
    if world.name in ("FrozenLake", "CliffWalking"):
        rows, columns = inner.desc.shape if world.name == "FrozenLake" else inner.shape
        world.cells = {s: (s % columns + 1, rows - s // columns) for s in world.states}


def _maker(env: Any) -> Callable[[], Any]:
    if isinstance(env, str):
        return lambda: gymnasium.make(env.strip())
    if callable(env):
        return lambda: env()
    if not isinstance(env, gymnasium.Env):
        raise TypeError('from_gymnasium takes an id, such as "Taxi-v4", or one environment.')
    # A copy shares its functions, so one that reads the environment would read the original.
    for function in (x for layer in _layers(env) for x in vars(layer).values()):
        if inspect.isfunction(function):
            used = inspect.getclosurevars(function)
            owners = [
                getattr(x, "__self__", x) for x in {**used.globals, **used.nonlocals}.values()
            ]
            if any(isinstance(x, gymnasium.Env) for x in owners):
                raise ValueError(
                    f"Each run needs its own copy of the environment, but {function.__name__} "
                    f"refers to this one. {USE_A_FUNCTION}"
                )
    try:
        original = copy.deepcopy(env)
    except TypeError as error:
        raise ValueError(f"This environment cannot be copied: {error}. {USE_A_FUNCTION}") from None
    return lambda: copy.deepcopy(original)


def _layers(env: Any) -> Iterator[Any]:
    """The wrappers from the outside in, and then the environment itself."""
    yield env
    if isinstance(env, gymnasium.Wrapper):
        yield from _layers(env.env)


def _reason_to_step(env: Any) -> str:
    """Solving the wrong table would give a wrong answer with no sign of it, so doubt means this."""
    *outer, inner = _layers(env)
    if not hasattr(inner, "P"):
        return "the environment publishes no table"
    if changers := [type(x).__name__ for x in outer if type(x) not in HARMLESS]:
        return f"its {changers[0]} wrapper may change what the table says"
    if getattr(inner, "fickle_passenger", False):
        return "a fickle passenger changes destination in a way that the table leaves out"
    replaced = any({"step", "reset"} & vars(layer).keys() for layer in (*outer, inner))
    if replaced or (type(inner).step, type(inner).reset) not in [(x.step, x.reset) for x in KNOWN]:
        return (
            f"{type(inner).__name__} has a step or reset of its own, which may not follow its "
            "table P (if you know that it does, pass trust_table=True to from_gymnasium)"
        )
    return ""


def _start(env: Any, states: list[Any]) -> Any:
    if hasattr(env.unwrapped, "initial_state_distrib"):
        return dict(zip(states, env.unwrapped.initial_state_distrib, strict=True))
    seen = {env.reset(seed=seed)[0] for seed in range(200)}
    if len(seen) > 1:
        raise ValueError(
            "This environment starts at random, and its table does not say how. Give it an "
            "initial_state_distrib, or use rl.World(env.unwrapped.P, start={state: probability})."
        )
    return seen.pop()


def _time_limit(env: Any) -> int | None:
    # A TimeLimit tells its limit only through a spec, which a hand-made environment lacks.
    env.unwrapped.spec = env.unwrapped.spec or EnvSpec("Unregistered")
    timed: list[Any] = [x for x in _layers(env) if isinstance(x, wrappers.TimeLimit)]
    return min((x.spec.max_episode_steps for x in timed), default=None)
