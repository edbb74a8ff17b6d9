"""A player values the position after each legal move, and takes the best."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rlteach.arrays import Floats
from rlteach.backgammon.board import Board, Dice, read_dice, written
from rlteach.backgammon.rules import Position, Roll, afterstates, copy, points_won
from rlteach.compiler import compile_call
from rlteach.validation import number


class Player:
    """Give a subclass a `U`, and it can play. It runs compiled, or else `why_plain` says why not.

    >>> class Hitter(Player):
    ...     def U(self, after):
    ...         return after[1, 25]  # the opponent's checkers on the bar
    >>> Hitter().choose(Board({8: 2}, {20: 1}), (3, 1)).opponent
    {'bar': 1}
    """

    why_plain = ""  # of the last work that it took part in

    def U(self, after: Position) -> float:
        """What a position is worth to the side that has just moved into it."""
        raise NotImplementedError(f"{type(self).__name__} needs a method U(self, after).")

    def score(self, after: Position) -> float:
        """A finished game needs no estimate."""
        return points_won(after) or self.U(after)

    def best_move(self, before: Position, dice: Roll) -> Position:
        afters = afterstates(before, dice)
        best, highest = 0, -np.inf
        for i in range(len(afters)):
            score = self.score(afters[i])
            if score > highest:
                best, highest = i, score
        after: Position = afters[best]
        return after

    def choose(self, board: Board, dice: Dice) -> Board:
        """The best of `board.legal_moves(dice)`, or `board` itself if there is none."""
        roll, position = read_dice(dice), board.position.copy()
        if not board.points_won:
            self._run(make_best_move, position, *roll)
        after = Board.of(position)
        return board if after == board else after

    def value(self, after: Board) -> float:
        """What a board is worth to its mover, who has just moved. The opponent rolls next."""
        return float(after.points_won or self.scores([after.position])[0])

    def rank(self, board: Board, dice: Dice) -> list[tuple[str, float]]:
        """Every legal move with its value, the best first."""
        plays = board.plays(dice)
        moves = [written(board, steps) for steps in plays.values()]
        values = self.scores([after.position for after in plays]).tolist() if plays else []
        return sorted(zip(moves, values, strict=True), key=lambda pair: -pair[1])

    def scores(self, positions: Any) -> Floats:
        """The `score` of each position."""
        scores = np.zeros(len(positions))
        self._run(_fill_scores, np.array(positions), scores)
        return scores

    def _run(self, function: Callable[..., None], *arguments: Any) -> None:
        call = compile_call(function, self, *arguments)
        call()
        self.why_plain = call.why_plain


def make_best_move(player: Player, position: Position, die_1: int, die_2: int) -> None:
    copy(player.best_move(position, (die_1, die_2)), position)


def _fill_scores(player: Player, positions: Position, scores: Floats) -> None:
    for i in range(len(scores)):
        scores[i] = player.score(positions[i])


class _ByValue(Player):
    """A learner's function of the board after a move. It runs as plain Python."""

    def __init__(self, function: Callable[[Board], float]) -> None:
        self.function = function

    def value(self, after: Board) -> float:
        return number("A board's value", self.function(after))

    def choose(self, board: Board, dice: Dice) -> Board:
        return max(board.legal_moves(dice), key=self.value, default=board)

    def scores(self, positions: Any) -> Floats:
        return np.array([self.value(Board.of(position)) for position in positions])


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
