"""Make a world of a Gymnasium environment."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from rlteach.worlds.gym.stepped import SteppedWorld
from rlteach.worlds.gym.trust import reason_to_doubt_code, reason_to_doubt_table
from rlteach.worlds.maps import MAX_CELLS
from rlteach.worlds.model import Model
from rlteach.worlds.world import World, discount


def from_gymnasium(env: Any, gamma: float = 1.0) -> World:
    """A world with the environment's own states and actions, which must be discrete.

    If it publishes a table that is the whole truth, the world can be solved and runs compiled.
    Otherwise the environment is stepped, and `world.why` gives the reason.

    >>> import rlteach as rl
    >>> rl.solve(from_gymnasium(gymnasium.make("CliffWalking-v1"))).utilities[36]
    -13.0
    """
    if not isinstance(env, gymnasium.Env):
        raise TypeError('from_gymnasium takes one environment, such as gymnasium.make("Taxi-v4").')
    states, actions = _members(env.observation_space, "state"), _members(env.action_space, "action")
    stepped = SteppedWorld(env, states, actions, gamma, reason_to_doubt_code(env))
    stepped.max_steps = stepped.time_limit = _step_limit(env)
    if stepped.why:
        return stepped
    try:
        world = _TableWorld(env, states, actions, gamma)
    except (LookupError, TypeError, ValueError) as error:
        stepped.why = f"its table P is not in the form that Gymnasium's own use ({error})"
        return stepped
    stepped.why = reason_to_doubt_table(world, stepped)
    return stepped if stepped.why else world


class _TableWorld(World):
    def __init__(
        self, env: Any, states: Sequence[Any], actions: Sequence[Any], gamma: float
    ) -> None:
        inner = env.unwrapped
        rows = {(s, a): list(inner.P[s][a]) for s in states for a in actions}
        # Ending belongs to a transition. A state is an exit only if nothing can happen in it.
        lively = {
            s for (s, _), row in rows.items() if any(o[2] or not o[3] or o[1] != s for o in row)
        }
        chances = getattr(inner, "initial_state_distrib", None)
        starts = (
            {env.reset(seed=0)[0]: 1.0}
            if chances is None
            else dict(zip(states, chances, strict=True))
        )
        starts = {state: p for state, p in starts.items() if p > 0}
        self._name(states, actions, {s: 0 for s in states if s not in lively and s not in starts})
        model = Model(len(states), len(actions), max(map(len, rows.values())), discount(gamma))
        for (state, action), row in rows.items():
            if state not in self.exits:
                self._fill(model, state, action, [outcome[:3] for outcome in row])
                ended = [bool(outcome[3] and outcome[0] > 0) for outcome in row]
                model.ended[self.index(state), self.action_index(action), : len(row)] = ended
        self._adopt(model, starts)
        self.max_steps = self.time_limit = _step_limit(env)
        if columns := getattr(inner, "ncol", None) or getattr(inner, "shape", [None])[-1]:
            top = math.ceil(len(states) / columns)
            self.cells = {x: (s % columns + 1, top - s // columns) for s, x in enumerate(states)}


def _step_limit(env: Any) -> int | None:
    limits = []
    while isinstance(env, gymnasium.Wrapper):
        if isinstance(env, gymnasium.wrappers.TimeLimit):
            limits.append(env._max_episode_steps)
        env = env.env
    return min(limits, default=None)


def _members(space: Any, what: str) -> list[Any]:
    """Every value that a discrete space holds."""
    if isinstance(space, spaces.Discrete):
        firsts, sizes = [space.start], [space.n]
    elif isinstance(space, spaces.MultiDiscrete) and space.nvec.ndim == 1:
        firsts, sizes = list(space.start), list(space.nvec)
    elif isinstance(space, spaces.Tuple) and all(isinstance(x, spaces.Discrete) for x in space):
        firsts, sizes = [x.start for x in space], [x.n for x in space]
    else:
        wrapper = "Observation" if what == "state" else "Action"
        raise ValueError(
            f"A table needs discrete {what}s, but this environment's are {type(space).__name__}. "
            f"Sort them into bins first, with gymnasium.wrappers.Discretize{wrapper}(env, bins=10) "
            f"or a Transform{wrapper} wrapper of your own that gives a Discrete space."
        )
    if (count := np.prod(sizes, dtype=float)) > MAX_CELLS:
        raise ValueError(f"This environment has {count:,.0f} {what}s. The limit is {MAX_CELLS:,}.")
    ranges = [range(first, first + size) for first, size in zip(firsts, sizes, strict=True)]
    return list(ranges[0] if isinstance(space, spaces.Discrete) else itertools.product(*ranges))
