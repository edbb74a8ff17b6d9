# mypy: no-warn-return-any
"""A neural network with one hidden layer, and the usual way to step along its gradient."""

import math

import numpy as np

from rlteach.arrays import Floats
from rlteach.worlds.vectors import scale_of
from rlteach.worlds.world import World


class Network:
    """Takes a state and gives its outputs, or takes rows of states and gives a row for each.

    All the weights are rows of `w`, with a column for each hidden unit: first W, with a row for
    each input, and then V, with a row for each output.

    >>> import rlteach as rl
    >>> network = Network(rl.cart_pole(), hidden=8, outputs=2, rng=np.random.default_rng(0))
    >>> network.w.shape, network(np.zeros((5, 4))).shape
    ((7, 8), (5, 2))
    """

    def __init__(self, world: World, hidden: int, outputs: int, rng: np.random.Generator) -> None:
        centre, spread = scale_of(world, "A network")
        self.n = n = len(centre)
        self.scaling, self.shift = (
            np.eye(n, n + 1) / spread[:, None],
            np.append(-centre / spread, 1),
        )
        W = rng.normal(0, 1 / math.sqrt(n), (n + 1, hidden))
        self.w = np.vstack([W, np.zeros((outputs, hidden))])

    def inputs(self, s: Floats) -> Floats:
        """Each number of the state, scaled to about ±1, and then a 1, whose weights are biases."""
        return s @ self.scaling + self.shift

    def hidden(self, x: Floats) -> Floats:
        W = self.w[: self.n + 1]
        return np.maximum(x @ W, 0.0)

    def __call__(self, s: Floats) -> Floats:
        V = self.w[self.n + 1 :]
        return self.hidden(self.inputs(s)) @ V.T

    def gradient(self, states: Floats, errors: Floats) -> Floats:
        """Σ error · ∇output, over every output of every state. This is backpropagation."""
        x, V = self.inputs(states), self.w[self.n + 1 :]
        h = self.hidden(x)
        blame = (errors @ V) * (h > 0)  # a silent unit had no part in the output
        gradient = np.empty_like(self.w)
        gradient[: self.n + 1] = x.T @ blame
        gradient[self.n + 1 :] = errors.T @ h
        return gradient


class Adam:
    """Moves each weight by about α at most, in the direction of its recent gradients."""

    def __init__(self, network: Network, alpha: float) -> None:
        self.alpha, self.t = alpha, 0
        self.mean, self.square = np.zeros_like(network.w), np.zeros_like(network.w)

    def step(self, gradient: Floats) -> Floats:
        """What to add to the weights."""
        self.t += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.001 * (gradient * gradient - self.square)
        warm_up = math.sqrt(1 - 0.999**self.t) / (1 - 0.9**self.t)  # both averages began at 0
        return self.alpha * warm_up * self.mean / (np.sqrt(self.square) + 1e-8)
