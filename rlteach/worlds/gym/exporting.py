"""Hand out one of our worlds as a Gymnasium environment."""

import copy
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from rlteach.worlds.world import World


def to_gymnasium(world: World) -> "WorldEnv":
    """An environment whose observations and actions are the world's state and action numbers.

    The step into an exit also pays γ times the exit's payoff, so utilities come out the same.

    >>> import rlteach as rl
    >>> env = to_gymnasium(rl.GridWorld("S +1", slip=0))
    >>> env.reset(seed=0)[0], env.step(1)[:4]
    (0, (1, 0.96, True, False))
    """
    return WorldEnv(world)


class WorldEnv(gymnasium.Env[Any, Any]):
    def __init__(self, world: World) -> None:
        if not world.n_states:
            raise ValueError(
                "Only a world with numbered states can be handed out. For the cart-pole, use "
                'gymnasium.make("CartPole-v1").'
            )
        world.require_start()
        self.world = copy.deepcopy(world)
        self.observation_space = gymnasium.spaces.Discrete(world.n_states)
        self.action_space = gymnasium.spaces.Discrete(world.n_actions)
        self.spec = EnvSpec("rlteach/World-v0", f"{__name__}:WorldEnv", kwargs={"world": world})
        self.s: int | None = None
        self.steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s, self.steps = int(self.world.begin(self.np_random)), 0
        return self.s, self._info(self.s)

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self.s is None:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset() first.")
        if not self.action_space.contains(action):
            raise ValueError(f"An action is a number from 0 to {self.world.n_actions - 1}.")
        # Gymnasium offers every action everywhere, so a state with fewer repeats its own.
        a = int(action)
        if not self.world.available[self.s, a]:
            a = int(self.world.offered[self.s, a % self.world.n_choices[self.s]])
        r, s_next, ended = self.world.step(self.s, a, self.np_random)
        self.s, self.steps = None if ended else int(s_next), self.steps + 1
        truncated = bool(self.world.truncated) or self.steps == self.world.max_steps
        return int(s_next), float(r), bool(ended), truncated, self._info(s_next)

    def _info(self, s: int) -> dict[str, Any]:
        return {
            "state": self.world.states[s],
            "action_mask": self.world.available[s].astype("int8"),
        }
