"""A neural network with one hidden layer, whose output is the points that the mover expects."""

from typing import Any

import numpy as np

from rlteach.backgammon.board import Board
from rlteach.backgammon.hand_made import N_HAND_MADE, PER_SIDE, hand_made_inputs
from rlteach.backgammon.inputs import N_RAW, raw_inputs
from rlteach.backgammon.players import Player
from rlteach.backgammon.rules import MOVER, OPPONENT, Position
from rlteach.backgammon.vectors import ONE, TWO, ZERO, Singles, add_scaled, common_size, zeros
from rlteach.validation import whole

MAX_HIDDEN = 4096


def activation(z: Any) -> Any:
    """A hidden unit is silent below 0, and rises along a parabola to 1.

    >>> [float(activation(z)) for z in (-1, 0.5, 2)]
    [0.0, 0.25, 1.0]
    """
    clipped = min(max(z, ZERO), ONE)
    return clipped * clipped


def slope(z: Any) -> Any:
    return TWO * z if ZERO < z < ONE else ZERO


class Network(Player):
    """A network with random weights. `bg.train` teaches it.

    `w` holds every weight: a row of W for each input, and last the output weights v.

    >>> Network(hidden=40).w.shape
    (198, 40)
    """

    def __init__(self, hidden: int = 80, seed: int = 0, hand_made: bool = False) -> None:
        self.hidden = whole("The number of hidden units", hidden, 1, MAX_HIDDEN)
        self.hand_made = bool(hand_made)
        self.games = 0  # of self-play so far
        n_inputs = N_RAW + N_HAND_MADE * self.hand_made
        rng = np.random.default_rng(whole("The seed", seed, 0))
        self.w = zeros(n_inputs + 1, self.hidden)
        self.w[:-1] = rng.normal(0, 0.03, (n_inputs, self.hidden))
        self.w[-1] = rng.normal(0, 1 / np.sqrt(self.hidden), self.hidden)
        self.x, self.last_x = zeros(n_inputs), zeros(n_inputs)
        self.z, self.dU_dz = zeros(self.hidden), zeros(self.hidden)

    def U(self, after: Position) -> float:
        self.look_at(after)
        z, v, total = self.z, self.w[-1], ZERO
        for j in range(common_size(z, v)):
            total += v[j] * activation(z[j])
        return float(total)

    def add_gradient(self, after: Position, e: Singles) -> None:
        """e += ∇U(after), by the chain rule."""
        self.look_at(after)
        z, v, e_v = self.z, self.w[-1], e[-1]
        for j in range(common_size(z, e_v)):
            e_v[j] += activation(z[j])
            self.dU_dz[j] = v[j] * slope(z[j])
        for i in range(len(e) - 1):
            if self.x[i] != 0:
                add_scaled(e[i], self.x[i], self.dU_dz)

    def look_at(self, position: Position) -> None:
        """Make z = x @ W. A turn's moves differ in few inputs, so only those are worked through."""
        self.fill_inputs(position)
        for i in range(len(self.x)):
            if self.x[i] != self.last_x[i]:
                add_scaled(self.z, self.x[i] - self.last_x[i], self.w[i])
                self.last_x[i] = self.x[i]

    def fill_inputs(self, position: Position) -> None:
        raw_inputs(position, self.x)
        if len(self.x) > N_RAW:
            for side in (MOVER, OPPONENT):
                hand_made_inputs(position, side, self.x[N_RAW + side * PER_SIDE :])

    def prepare(self, before: Position) -> None:
        """Forget the last position's sums, since the weights may have changed."""
        if self.w.shape != (len(self.x) + 1, len(self.z)):
            raise ValueError("The weights w have changed shape. For another size, make a Network.")
        self.last_x[:] = 0
        self.z[:] = 0

    def inputs(self, after: Board) -> Singles:
        """The network's x for a board."""
        self.fill_inputs(after.position)
        return self.x.copy()

    def gradient(self, after: Board) -> Singles:
        """How the board's value changes with each weight, in the shape of `w`."""
        gradient = np.zeros_like(self.w)
        self.prepare(after.position)
        self.add_gradient(after.position, gradient)
        return gradient

    def __repr__(self) -> str:
        return f"<Network: {self.hidden} hidden units, {self.games:,} games of self-play>"


def require_network(network: object) -> None:
    if not isinstance(network, Network):
        hint = " Use its .network." if hasattr(network, "network") else ""
        raise TypeError(f"This needs a bg.Network, not {type(network).__name__}.{hint}")
