"""Positions from real games, on which to see what a network knows."""

import numpy as np

from rlteach.arrays import Floats
from rlteach.backgammon.board import Board
from rlteach.backgammon.game import Game
from rlteach.backgammon.players import Player
from rlteach.backgammon.rules import Position, points_won
from rlteach.compiler import compile_call, run_compiled
from rlteach.validation import whole

MAX_GAMES = 20_000


class Sample:
    """Every position of some games that a player played against itself.

    `moves_left` counts both sides' turns to the end, and `points` is what the mover went on to win.

    >>> from rlteach.backgammon import Pubeval
    >>> sample = Sample(Pubeval(), games=1)
    >>> int(sample.moves_left[-1]), sample.board(-1).points_won > 0
    (0, True)
    """

    def __init__(self, player: Player, games: int = 100, seed: int = 0) -> None:
        game = Game(np.random.default_rng(whole("The seed", seed, 0)))
        played = [_one_game(game, player) for _ in range(whole("games", games, 1, MAX_GAMES))]
        self.positions = np.concatenate(played)
        self.moves_left = np.concatenate([np.arange(len(one))[::-1] for one in played])
        stakes = np.repeat([points_won(one[-1]) for one in played], list(map(len, played)))
        self.points = stakes * (-1) ** self.moves_left

    def board(self, i: int) -> Board:
        return Board.of(self.positions[i])

    def values(self, player: Player) -> Floats:
        """What a player thinks of each position."""
        values = np.zeros(len(self.positions))
        run_compiled(_fill_values, player, self.positions, values)
        return values


def _one_game(game: Game, player: Player) -> Position:
    game.begin()
    after = game.position.copy()
    turn, positions = (
        compile_call(_take_turn, game, player, after, scratch=[game.moves]),
        list[Position](),
    )
    while not points_won(after):
        turn()
        positions.append(after.copy())
    return np.array(positions)


def _take_turn(game: Game, player: Player, after: Position) -> None:
    after[:] = game.turn(player)


def _fill_values(player: Player, positions: Position, values: Floats) -> None:
    for i in range(len(values)):
        player.prepare(positions[i])
        values[i] = player.score(positions[i])
