"""TD-Gammon: a neural network values positions, and learns by TD(λ) from games against itself."""

from typing import Any

import numpy as np

from rlteach.backgammon.board import Board
from rlteach.backgammon.inputs import encode, n_inputs
from rlteach.backgammon.players import Player
from rlteach.backgammon.rules import START, Position, opening_roll, points_won, roll, turned
from rlteach.backgammon.vectors import Singles, add_outer, add_scaled, each, scale, weighted_sum
from rlteach.validation import whole

MAX_HIDDEN = 4096
MOST_POINTS = 3.0  # for a backgammon


def activation(z: float) -> float:
    """A hidden unit is silent below 0, and rises along a parabola to 1.

    >>> [activation(z) for z in (-1.0, 0.5, 2.0)]
    [0.0, 0.25, 1.0]
    """
    clipped = float(min(max(z, 0.0), 1.0))
    return clipped * clipped


def slope(z: float) -> float:
    return 2.0 * z if 0 < z < 1 else 0.0


class Network(Player):
    """A network with one hidden layer, and random weights. `bg.train` teaches it."""

    def __init__(self, hidden: int = 80, seed: int = 0, hand_made: bool = False) -> None:
        self.hidden = whole("The number of hidden units", hidden, 1, MAX_HIDDEN)
        self.hand_made = bool(hand_made)
        self.games = 0  # of self-play so far
        rng = np.random.default_rng(whole("The seed", seed, 0))
        W = rng.normal(0, 0.03, (n_inputs(self.hand_made), self.hidden))
        v = rng.normal(0, 1 / np.sqrt(self.hidden), self.hidden)
        self._w: Singles = np.vstack([W, v], dtype=np.float32)

    def U(self, after: Position) -> float:
        W, v = self.w[:-1], self.w[-1]
        x = encode(after, self.hand_made)
        z = weighted_sum(x, W)
        h = each(activation, z)
        return min(max(float(h @ v), -MOST_POINTS), MOST_POINTS)

    def add_gradient(self, after: Position, e: Singles) -> None:
        """e += ∇U(after), by the chain rule."""
        W, v = self.w[:-1], self.w[-1]
        x = encode(after, self.hand_made)
        z = weighted_sum(x, W)
        add_scaled(e[-1], 1.0, each(activation, z))  # ∂U/∂v = h(z)
        add_outer(e[:-1], x, v * each(slope, z))  # ∂U/∂W = x v h′(z)

    @property
    def w(self) -> Singles:
        """Every weight, in 32 bits: a row of W for each input, and last the output weights v."""
        return self._w

    @w.setter
    def w(self, w: Any) -> None:
        if np.shape(w) != self._w.shape:
            raise ValueError(
                f"The weights must keep the shape {self._w.shape}, not {np.shape(w)}. "
                "For another size, make a new Network."
            )
        self._w = np.require(w, np.float32, ["C", "W", "E"])

    def inputs(self, after: Board) -> Singles:
        """The network's x for a board."""
        which, values = encode(after.position, self.hand_made)
        x = np.zeros(n_inputs(self.hand_made), np.float32)
        x[which] = values
        return x

    def gradient(self, after: Board) -> Singles:
        """How the board's value, before its limit of ±3, changes with each weight of `w`."""
        gradient = np.zeros_like(self.w)
        self.add_gradient(after.position, gradient)
        return gradient

    def __repr__(self) -> str:
        return f"<Network: {self.hidden} hidden units, {self.games:,} games of self-play>"


class SelfPlay:
    """TD(λ) with a network that plays both sides. `bg.train` runs this compiled."""

    def __init__(self, network: Network, lam: float, rng: np.random.Generator) -> None:
        self.network, self.lam, self.rng = network, lam, rng
        self.e = np.zeros_like(network.w)  # one trace for each weight

    def learn(self, s: Position, s_next: Position, alpha: float) -> None:
        """The sides alternate, and one's gain is the other's loss: hence the two minus signs."""
        network = self.network
        delta = -network.score(s_next) - network.U(s)
        scale(self.e, -self.lam)
        network.add_gradient(s, self.e)
        add_scaled(network.w, alpha * delta, self.e)

    def play_game(self, alpha: float) -> None:
        self.e.fill(0)
        s = self.network.best_move(START.copy(), opening_roll(self.rng))
        while not points_won(s):
            s_next = self.network.best_move(turned(s), roll(self.rng))
            self.learn(s, s_next, alpha)
            s = s_next


def require_network(network: object) -> None:
    if not isinstance(network, Network):
        hint = " Use its .network." if hasattr(network, "network") else ""
        raise TypeError(f"This needs a bg.Network, not {type(network).__name__}.{hint}")
