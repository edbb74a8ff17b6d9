"""Measure one player against another."""

from dataclasses import dataclass
from types import MethodType
from typing import Any

import numpy as np

from rlteach import progress_bars
from rlteach.arrays import Ints
from rlteach.backgammon.board import Board
from rlteach.backgammon.players import Player, as_player, legal_choice
from rlteach.backgammon.pubeval import Pubeval
from rlteach.backgammon.rules import START, Position, Roll, opening_roll, points_won, roll, turned
from rlteach.compiler import compile_call
from rlteach.validation import whole

MAX_GAMES = 10_000_000
THROUGH_BOARDS = (
    "a player is a function of a Board, or has its own choose(). "
    "To be compiled, subclass bg.Player and write U(self, after)."
)


@dataclass(frozen=True, eq=False)
class Match:
    """The points won or lost in each game. Each error is one standard error.

    >>> Match(np.array([2, -1, 1, 1]))
    <Match of 4 games: 75.0% ± 25.0% won, +0.750 ± 0.629 points a game>
    """

    points: Ints
    why_plain: str = ""  # why the games were not compiled, if they were not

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


def play_game(first: Any, second: Any, rng: np.random.Generator) -> int:
    """The points that the first player wins, or minus those that it loses."""
    before, dice = START.copy(), opening_roll(rng)
    sign = 1 if dice[0] > dice[1] else -1
    while True:
        after = first.best_move(before, dice) if sign > 0 else second.best_move(before, dice)
        before, dice = turned(after), roll(rng)
        if points_won(after):
            return sign * points_won(after)
        sign = -sign


def match(player: Any, opponent: Any = None, games: int = 1000, seed: int = 0) -> Match:
    """Play `games` games, by default against pubeval.

    A player is one of the package's, or any object with `choose(board, dice)`, or a function that
    values the board after a move.
    """
    players = [as_player(player), Pubeval() if opponent is None else as_player(opponent)]
    games = whole("games", games, 2, MAX_GAMES)
    rng = np.random.default_rng(whole("The seed", seed, 0))
    counted = progress_bars.counted(games, "Match")
    if not all(_chooses_by_best_move(x) for x in players):
        first, second = map(_ThroughBoards, players)
        return Match(np.array([play_game(first, second, rng) for _ in counted]), THROUGH_BOARDS)
    play = compile_call(play_game, *players, rng)
    points = np.array([play() for _ in counted])
    for x in players:
        x.why_plain = play.why_plain
    return Match(points, play.why_plain)


def _chooses_by_best_move(player: Any) -> bool:
    return bool(player.choose == MethodType(Player.choose, player))


@dataclass
class _ThroughBoards:
    player: Any

    def best_move(self, before: Position, dice: Roll) -> Position:
        return legal_choice(self.player, Board.of(before), dice).position
