"""A person's game against a computer player, one die at a time."""

from typing import Any

import numpy as np

from rlteach.backgammon import rules
from rlteach.backgammon.board import Board, Step, written
from rlteach.backgammon.players import legal_choice
from rlteach.backgammon.rules import BAR, MOVER

RESULTS = {1: "1 point", 2: "2 points, a gammon", 3: "3 points, a backgammon"}


class Duel:
    """Boards are from the person's view. `options()` lists what the rules allow next."""

    def __init__(self, opponent: Any, seed: int | None = None) -> None:
        self.opponent, self.rng = opponent, np.random.default_rng(seed)
        self.new_game()

    def new_game(self) -> None:
        self.news: list[str] = []  # what has happened since the person's last turn
        self.reply: list[Step] = []  # the opponent's last move, in its own numbering
        self.last_turn: tuple[Board, tuple[int, int], Board] | None = None
        board, dice = Board(), rules.opening_roll(self.rng)
        if dice[0] < dice[1]:
            board, dice = self._answer(board, dice), rules.roll(self.rng)
        self.begin_turn(board, dice)

    def begin_turn(self, board: Board, dice: tuple[int, int]) -> None:
        while not (board.points_won or board.legal_moves(dice)):
            self.news.append(f"You rolled {dice[0]}-{dice[1]} and could not move.")
            board, dice = self._answer(board, rules.roll(self.rng)), rules.roll(self.rng)
        if points := board.points_won:
            self.news.append(f"You {'win' if points > 0 else 'lose'} {RESULTS[abs(points)]}.")
        self.before, self.dice, self._legal = board, dice, set(board.legal_moves(dice))
        self.undo()

    def undo(self) -> None:
        """Go back to the start of this turn."""
        self.board, self.steps = self.before, list[Step]()
        self.dice_left = sorted(self.dice * (2 if self.dice[0] == self.dice[1] else 1))[::-1]

    def options(self) -> list[Step]:
        """Each (point, die) from which the turn can still be finished legally."""
        return [
            step
            for step, after, dice_left in _single_steps(self.board, self.dice_left)
            if self._legal and self._can_finish(after, dice_left)
        ]

    def step(self, point: int, die: int) -> None:
        """Play one die. When that ends the turn, the opponent replies."""
        if (point, die) not in self.options():
            raise ValueError(f"The rules do not allow a {die} to be played from point {point} now.")
        self.board = self.board.moved(point, die)
        self.steps.append((point, die))
        self.dice_left.remove(die)
        if not self.options():
            self.last_turn, self.news, self.reply = (self.before, self.dice, self.board), [], []
            self.begin_turn(self._answer(self.board, rules.roll(self.rng)), rules.roll(self.rng))

    def _can_finish(self, board: Board, dice: list[int]) -> bool:
        steps = _single_steps(board, dice)
        if not steps:
            return board in self._legal
        return any(self._can_finish(after, left) for _, after, left in steps)

    def _answer(self, board: Board, dice: tuple[int, int]) -> Board:
        if board.points_won:
            return board
        theirs = board.turned()
        after = legal_choice(self.opponent, theirs, dice)
        self.reply = theirs.plays(dice).get(after, [])
        move = f"played {written(theirs, self.reply, turned=True)}" if self.reply else "was stuck"
        self.news.append(f"Black rolled {dice[0]}-{dice[1]} and {move}.")
        return after.turned()


def _single_steps(board: Board, dice: list[int]) -> list[tuple[Step, Board, list[int]]]:
    last = rules.rearmost(board.position, MOVER)
    return [
        ((point, die), board.moved(point, die), dice[1:] if die == dice[0] else dice[:-1])
        for die in dict.fromkeys(dice)
        for point in range(BAR, 0, -1)
        if rules.can_move(board.position, point, die, last)
    ]
