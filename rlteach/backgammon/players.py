"""A player values the position after each legal move, and takes the best."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rlteach.backgammon.board import Board, Dice, read_dice, shared_moves, written
from rlteach.backgammon.rules import Moves, Position, copy, points_won
from rlteach.compiler import run_compiled
from rlteach.validation import number


class Player:
    """The compiled players: `Network`, `LookAhead` and `Pubeval`.

    >>> class Hitter(Player):
    ...     def U(self, after):
    ...         return after[1, 25]  # the opponent's checkers on the bar
    >>> Hitter().choose(Board({8: 2}, {20: 1}), (3, 1)).opponent
    {'bar': 1}
    """

    def U(self, after: Position) -> float:
        """What a position is worth to the side that has just moved into it."""
        raise NotImplementedError

    def prepare(self, before: Position) -> None:
        """Get ready to value the moves from a position."""

    def score(self, after: Position) -> float:
        """A finished game needs no estimate."""
        return points_won(after) or self.U(after)

    def best_move(self, moves: Moves, before: Position, die_1: int, die_2: int) -> Position:
        self.prepare(before)
        first, end = moves.find(before, die_1, die_2)
        best, highest = first, -np.inf
        for i in range(first, end):
            score = self.score(moves.positions[i])
            if score > highest:
                best, highest = i, score
        after: Position = moves.positions[best]
        return after

    def choose(self, board: Board, dice: Dice) -> Board:
        """The best of `board.legal_moves(dice)`, or `board` itself if there is none."""
        roll = read_dice(dice)
        if board.points_won:
            return board
        moves, position = shared_moves(), board.position.copy()
        run_compiled(_make_best_move, self, moves, position, *roll, scratch=[moves])
        after = Board.of(position)
        return board if after == board else after

    def value(self, after: Board) -> float:
        """What a board is worth to its mover, who has just moved. The opponent rolls next."""
        return float(after.points_won or self._value_from(after, after))

    def rank(self, board: Board, dice: Dice) -> list[tuple[str, float]]:
        """Every legal move with its value, the best first."""
        values = {
            written(board, steps): self._value_from(board, after)
            for after, steps in board.plays(dice).items()
        }
        return sorted(values.items(), key=lambda pair: -pair[1])

    def _value_from(self, before: Board, after: Board) -> float:
        return run_compiled(_value, self, before.position, after.position)


class _ByValue(Player):
    """A learner's function of the board after a move. It runs as plain Python."""

    def __init__(self, function: Callable[[Board], float]) -> None:
        self.function = function

    def value(self, after: Board) -> float:
        return number("A board's value", self.function(after))

    def choose(self, board: Board, dice: Dice) -> Board:
        return max(board.legal_moves(dice), key=self.value, default=board)

    def _value_from(self, before: Board, after: Board) -> float:
        return self.value(after)


def as_player(player: Any) -> Any:
    if isinstance(player, type) or not (hasattr(player, "choose") or callable(player)):
        raise TypeError(
            "A player is bg.Network(), bg.Pubeval(), an object with choose(board, dice), or a "
            f"function of a board, and not {player!r}."
        )
    return player if hasattr(player, "choose") else _ByValue(player)


def legal_choice(player: Any, board: Board, dice: Dice) -> Board:
    """Any player's move, held to the rules."""
    legal = board.legal_moves(dice) or [board]
    after: Board = player.choose(board, dice) if len(legal) > 1 else legal[0]
    if after not in legal:
        raise ValueError(f"choose() returned {after!r}, which {dice} cannot reach from {board}.")
    return after


def _make_best_move(
    player: Player, moves: Moves, position: Position, die_1: int, die_2: int
) -> None:
    copy(player.best_move(moves, position, die_1, die_2), position)


def _value(player: Player, before: Position, after: Position) -> float:
    player.prepare(before)
    return player.score(after)
