"""Deep Q-learning: a network for Q, a memory to replay, and a slow copy for the targets."""

from typing import Any

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.algorithms.network import Adam, Network
from rlteach.arrays import Bools, Floats, Ints
from rlteach.validation import fits_in_memory, number, positive, whole
from rlteach.worlds.world import World


class Memory:
    """The last `size` steps."""

    def __init__(self, size: int, width: int) -> None:
        fits_in_memory("This replay memory", size * (16 * width + 17), "Ask for a smaller one.")
        self.s, self.s_next = np.zeros((size, width)), np.zeros((size, width))
        self.a, self.r = np.zeros(size, dtype=np.int64), np.zeros(size)
        self.ended = np.zeros(size, dtype=np.bool_)
        self.added = 0

    def add(self, s: Floats, a: int, r: float, s_next: Floats, ended: bool) -> None:
        i = self.added % len(self.a)
        self.s[i], self.a[i], self.r[i], self.s_next[i], self.ended[i] = s, a, r, s_next, ended
        self.added += 1

    def sample(
        self, n: int, rng: np.random.Generator
    ) -> tuple[Floats, Ints, Floats, Floats, Bools]:
        """`n` steps at random, with a row or an entry for each."""
        i = rng.integers(0, min(self.added, len(self.a)), n)
        return self.s[i], self.a[i], self.r[i], self.s_next[i], self.ended[i]


class DQN(Agent):
    """After each step, learn from a `batch` of the last `memory` steps.

    The target network is refreshed every `target_every` steps. The exploration rate falls from 1 to
    `epsilon` over the first `explore_steps`. `memory=1` and `target_every=1` switch those two off.

    >>> import rlteach as rl
    >>> bool(rl.train(rl.cart_pole(), DQN(), episodes=200).returns.max() > 150)
    True
    """

    def __init__(
        self,
        hidden: int = 64,
        batch: int = 32,
        alpha: float = 0.003,
        memory: int = 50_000,
        target_every: int = 100,
        epsilon: float = 0.02,
        explore_steps: int = 5_000,
    ) -> None:
        self.hidden = whole("The number of hidden units", hidden, 1, 4096)
        self.batch, self.alpha = (
            whole("The batch", batch, 1, 4096),
            positive("The step size α", alpha),
        )
        self.memory_size = whole("The memory", memory)
        self.target_every = whole("target_every", target_every, 1, 1e15)
        self.epsilon = number("The exploration rate ε", epsilon, 0, 1)
        self.explore_steps = whole("explore_steps", explore_steps, 1, 1e15)

    def start(self, world: World) -> None:
        self.Q_hat = Network(world, self.hidden, self.n_actions, self.rng)
        self.target = Network(world, self.hidden, self.n_actions, self.rng)
        self.adam = Adam(self.Q_hat, self.alpha)
        self.memory = Memory(self.memory_size, self.Q_hat.n)
        self.t = 0

    def act(self, s: Any) -> int:
        if self.rng.random() < max(self.epsilon, 1 - self.t / self.explore_steps):
            return int(self.rng.integers(self.n_actions))
        return int(np.argmax(self.action_values(s)))

    def learn(self, s: Any, a: int, r: float, s_next: Any, ended: bool) -> None:
        if self.t % self.target_every == 0:
            self.target.w[:] = self.Q_hat.w
        self.t += 1
        self.memory.add(s, a, r, s_next, ended)
        self.replay(*self.memory.sample(self.batch, self.rng))

    def replay(self, s: Floats, a: Ints, r: Floats, s_next: Floats, ended: Bools) -> None:
        """Q-learning's update, for a batch of steps at once."""
        Q, future = self.Q_hat(s), np.where(ended, 0.0, self.next_values(s_next))
        delta = np.zeros_like(Q)  # and it stays 0 for the actions that were not taken
        for i in range(len(s)):
            delta[i, a[i]] = r[i] + self.gamma * future[i] - Q[i, a[i]]
        self.Q_hat.w += self.adam.step(self.Q_hat.gradient(s, delta))

    def next_values(self, s_next: Floats) -> Floats:
        Q_next, best = self.target(s_next), np.zeros(len(s_next))
        for i in range(len(s_next)):
            best[i] = max(Q_next[i])
        return best

    def action_values(self, s: Any) -> Floats:
        return self.Q_hat(s)

    def utility(self, s: Any) -> float:
        return float(max(self.action_values(s)))
