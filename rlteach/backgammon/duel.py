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
        self.news: list[str] = []  # every turn so far, in words
        self.reply: list[Step] = []  # the opponent's last move, in its own numbering
        self.last_turn: tuple[Board, tuple[int, int], Board] | None = None
        dice = rules.opening_roll(self.rng)
        if dice[0] < dice[1]:
            self._answer(Board(), dice, wait=False)
        else:
            self.begin_turn(Board(), dice)

    def begin_turn(self, board: Board, dice: tuple[int, int]) -> None:
        self.waiting = False  # True while the opponent's turn, and its dice, are on show
        self.before, self.dice = board, dice
        self._legal = set() if board.points_won else set(board.legal_moves(dice))
        if points := board.points_won:
            self.news.append(f"You {'win' if points > 0 else 'lose'} {RESULTS[abs(points)]}.")
        self.undo()

    @property
    def next_action(self) -> str:
        """What the game waits for: "move", "confirm", "pass", "roll", or "" when it is over."""
        if self.before.points_won:
            return ""
        if self.waiting:
            return "roll"
        return "move" if self.options() else "confirm" if self.steps else "pass"

    def undo(self) -> None:
        """Go back to the start of this turn."""
        self.board, self.steps = self.before, list[Step]()
        self.dice_left = sorted(self.dice * (2 if self.dice[0] == self.dice[1] else 1))[::-1]

    def options(self) -> list[Step]:
        """Each (point, die) from which the turn can still be finished legally."""
        return [
            step
            for step, after, dice_left in _single_steps(self.board, self.dice_left)
            if self._legal and not self.waiting and self._can_finish(after, dice_left)
        ]

    def step(self, point: int, die: int) -> None:
        """Play one die. It can be taken back until `go_on` confirms the turn."""
        if (point, die) not in self.options():
            raise ValueError(f"The rules do not allow a {die} to be played from point {point} now.")
        self.board = self.board.moved(point, die)
        self.steps.append((point, die))
        self.dice_left.remove(die)

    def go_on(self) -> None:
        """Confirm a finished turn, pass a roll that has no move, or roll after a pause."""
        action, (first, second) = self.next_action, self.dice
        if action in ("move", ""):
            raise ValueError("There are dice still to play." if action else "The game is over.")
        if action == "roll":
            self.begin_turn(self.board, rules.roll(self.rng))
            return
        self.news.append(f"You, {first}-{second}: {written(self.before, self.steps) or 'no move'}")
        self.last_turn = (self.before, self.dice, self.board) if self.steps else None
        if self.board.points_won:
            self.reply = []
            self.begin_turn(self.board, self.dice)
        else:
            self._answer(self.board, rules.roll(self.rng), wait=action == "pass")

    def _can_finish(self, board: Board, dice: list[int]) -> bool:
        steps = _single_steps(board, dice)
        if not steps:
            return board in self._legal
        return any(self._can_finish(after, left) for _, after, left in steps)

    def _answer(self, board: Board, dice: tuple[int, int], wait: bool) -> None:
        """The opponent's turn. A hit, or a roll with no move, waits to be seen."""
        theirs = board.turned()
        after = legal_choice(self.opponent, theirs, dice)
        self.reply = theirs.plays(dice).get(after, [])
        move = written(theirs, self.reply, turned=True)
        self.news.append(f"Black, {dice[0]}-{dice[1]}: {move or 'no move'}")
        wait = wait or not move or "*" in move
        self.begin_turn(after.turned(), dice if wait else rules.roll(self.rng))
        self.waiting = wait


def _single_steps(board: Board, dice: list[int]) -> list[tuple[Step, Board, list[int]]]:
    last = rules.rearmost(board.position, MOVER)
    return [
        ((point, die), board.moved(point, die), dice[1:] if die == dice[0] else dice[:-1])
        for die in dict.fromkeys(dice)
        for point in range(BAR, 0, -1)
        if rules.can_move(board.position, point, die, last)
    ]
