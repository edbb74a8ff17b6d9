"""Measure one player against another."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rlteach import progress_bars
from rlteach.arrays import Ints
from rlteach.backgammon.board import Board
from rlteach.backgammon.game import Game
from rlteach.backgammon.players import Player, as_player, legal_choice
from rlteach.backgammon.pubeval import Pubeval
from rlteach.backgammon.rules import Moves, Position, points_won
from rlteach.compiler import compile_call
from rlteach.validation import whole

MAX_GAMES = 10_000_000


@dataclass(frozen=True, eq=False)
class Match:
    """The points won or lost in each game. Each error is one standard error.

    >>> Match(np.array([2, -1, 1, 1]))
    <Match of 4 games: 75.0% ± 25.0% won, +0.750 ± 0.629 points a game>
    """

    points: Ints

    @property
    def wins(self) -> float:
        return float(np.mean(self.points > 0))

    @property
    def wins_error(self) -> float:
        return _standard_error(self.points > 0)

    @property
    def ppg(self) -> float:
        """Points per game."""
        return float(self.points.mean())

    @property
    def ppg_error(self) -> float:
        return _standard_error(self.points)

    def __repr__(self) -> str:
        return (
            f"<Match of {len(self.points):,} games: {self.wins:.1%} ± {self.wins_error:.1%} won, "
            f"{self.ppg:+.3f} ± {self.ppg_error:.3f} points a game>"
        )


def _standard_error(values: Any) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))


def play_game(game: Game, first: Any, second: Any) -> int:
    """The points that the first player wins, or minus those that it loses."""
    sign = 1 if game.begin() else -1
    while True:
        points = points_won(game.turn(first) if sign > 0 else game.turn(second))
        if points:
            return sign * points
        sign = -sign


def match(player: Any, opponent: Any = None, games: int = 1000, seed: int = 0) -> Match:
    """Play `games` games, by default against pubeval.

    A player is one of the package's, or any object with `choose(board, dice)`, or a function that
    values the board after a move.

    >>> match(lambda after: after.pips[1], games=20).wins < 0.5  # it only ever tries to hit
    True
    """
    players = [as_player(player), Pubeval() if opponent is None else as_player(opponent)]
    games = whole("games", games, 2, MAX_GAMES)
    game = Game(np.random.default_rng(whole("The seed", seed, 0)))
    if all(isinstance(x, Player) and type(x).choose is Player.choose for x in players):
        play: Any = compile_call(play_game, game, *players, scratch=[game.moves])
    else:
        play = partial(play_game, game, *map(_InPython, players))
    return Match(np.array([play() for _ in progress_bars.counted(games, "Match")]))


@dataclass
class _InPython:
    """A player that is asked through boards."""

    player: Any

    def best_move(self, moves: Moves, before: Position, die_1: int, die_2: int) -> Position:
        return legal_choice(self.player, Board.of(before), (die_1, die_2)).position
