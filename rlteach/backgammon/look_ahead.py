"""Think one roll further: a Bellman backup over the opponent's dice."""

import numpy as np

from rlteach.backgammon.players import Player
from rlteach.backgammon.rules import Position, Roll, afterstates, turned
from rlteach.backgammon.td_gammon import Network, require_network

MARGIN = 0.12  # points; a move that looks this much worse than the best is not looked into


class LookAhead(Player):
    """Values a position by the network's best reply to each of the 21 rolls.

    >>> from rlteach.backgammon import Board, pretrained
    >>> LookAhead(pretrained()).rank(Board(), (4, 2))[0][0]
    '8/4 6/4'
    """

    def __init__(self, network: Network) -> None:
        require_network(network)
        self.network = network

    def U(self, after: Position) -> float:
        theirs, total = turned(after), 0.0
        for a in range(1, 7):
            for b in range(1, a + 1):
                reply = self.network.best_move(theirs, (a, b))
                total -= (1 if a == b else 2) * self.network.score(reply)
        return total / 36

    def best_move(self, before: Position, dice: Roll) -> Position:
        afters = afterstates(before, dice)
        at_a_glance = np.zeros(len(afters))
        for i in range(len(afters)):
            at_a_glance[i] = self.network.score(afters[i])
        least = max(at_a_glance) - MARGIN
        close = [i for i in range(len(afters)) if not at_a_glance[i] < least]
        best, highest = close[0], -np.inf
        if len(close) > 1:  # a clear choice needs no thought
            for i in close:
                score = self.score(afters[i])
                if score > highest:
                    best, highest = i, score
        after: Position = afters[best]
        return after

    def __repr__(self) -> str:
        return f"LookAhead({self.network!r})"
