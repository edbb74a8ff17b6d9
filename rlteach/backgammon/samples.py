"""Positions from real games, on which to see what a network knows."""

from collections.abc import Iterator

import numpy as np

from rlteach.arrays import Floats
from rlteach.backgammon.board import Board
from rlteach.backgammon.players import Player, make_best_move
from rlteach.backgammon.rules import START, Position, opening_roll, points_won, roll
from rlteach.compiler import compile_call
from rlteach.validation import whole

MAX_GAMES = 20_000


class Sample:
    """Every position of some games that a player played against itself.

    `moves_left` counts both sides' turns to the end, and `points` is what the mover went on to win.
    """

    def __init__(self, player: Player, games: int = 100, seed: int = 0) -> None:
        rng = np.random.default_rng(whole("The seed", seed, 0))
        played = list(_games(player, rng, whole("games", games, 1, MAX_GAMES)))
        self.positions = np.concatenate(played)
        self.moves_left = np.concatenate([np.arange(len(one))[::-1] for one in played])
        stakes = np.repeat([points_won(one[-1]) for one in played], list(map(len, played)))
        self.points = stakes * (-1) ** self.moves_left

    def board(self, i: int) -> Board:
        return Board.of(self.positions[i])

    def values(self, player: Player) -> Floats:
        """What a player thinks of each position."""
        return player.scores(self.positions)


def _games(player: Player, rng: np.random.Generator, games: int) -> Iterator[Position]:
    position = START.copy()
    move = compile_call(make_best_move, player, position, 0, 0)
    for _ in range(games):
        position[:], dice, afters = START, opening_roll(rng), list[Position]()
        while not (afters and points_won(afters[-1])):
            move(*dice)
            afters.append(position.copy())
            position[:], dice = afters[-1][::-1], roll(rng)
        yield np.array(afters)
    player.why_plain = move.why_plain
