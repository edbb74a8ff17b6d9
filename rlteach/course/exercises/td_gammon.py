"""Checks for notebook 09."""

from typing import Any

import numpy as np

from rlteach.backgammon import rules
from rlteach.backgammon.board import Board
from rlteach.backgammon.matches import match
from rlteach.course.exercises.feedback import (
    BLANK,
    NOT_A_FUNCTION,
    Feedback,
    check_function,
    check_number,
    right,
    wrong,
)


def two_views(answer: Any) -> Feedback:
    mistakes = {
        0.5 - 0.2: "The 0.5 is black's view. To white, that position is worth −0.5.",
        0.7: "The size is right. But things got worse for white, so δ is negative.",
        -0.3: "It is the new estimate minus the old one, and the old one was +0.2 for white.",
        -0.5: "That is the target. Subtract the old estimate.",
    }
    praise = "White's position was worse than it looked, and its value will be lowered."
    return check_number(answer, -0.5 - 0.2, mistakes, praise, "Put both values in white's view.")


def sum_of_gradients(function: Any) -> Feedback:
    def fading(gradients: Any, factor: float) -> Any:
        return factor ** np.arange(len(gradients))[::-1] @ gradients

    rows = [([[1.0, 0.0], [0.0, 2.0], [4.0, 1.0]], 0.5), ([[3.0], [1.0]], 0.3)]
    return check_function(
        function,
        [{"gradients": np.array(gradients), "lam": lam} for gradients, lam in rows],
        fading,
        {
            "The oldest gradient counts most there. The newest should count in full.": (
                lambda gradients, lam: fading(gradients[::-1], lam)
            ),
            "Everything has faded once too often. Fade first, and then add.": (
                lambda gradients, lam: lam * fading(gradients, lam)
            ),
            "These gradients are all from one side's view, so no sign needs to change.": (
                lambda gradients, lam: fading(gradients, -lam)
            ),
        },
        "One array holds the whole game's history, however long the game.",
    )


def only_the_six(board: Any) -> Feedback:
    if not isinstance(board, Board):
        return wrong("Hand in a board, such as bg.Board({13: 1}, {6: 2}).")
    last = rules.rearmost(board.position, rules.MOVER)
    for die in (6, 1):
        if not any(rules.can_move(board.position, p, die, last) for p in range(1, rules.BAR + 1)):
            return wrong(
                f"White cannot play a {die} at all there. Each die must be playable alone."
            )
    plays = board.plays((6, 1))
    if not plays or any(after.points_won for after in plays):
        return wrong("The game is over there, or ends with this roll. It should go on.")
    if max(map(len, plays.values())) > 1:
        return wrong("White can play both dice. Give it one checker, with two black ones 7 ahead.")
    return right("Either die can be played but not both, so the rules insist on the higher.")


def beat_the_odds(function: Any) -> Feedback:
    if not callable(function):
        return NOT_A_FUNCTION
    if function(Board()) is ...:
        return BLANK
    result = match(function, games=300)
    score = f"It won {result.wins:.0%} of 300 games, give or take {result.wins_error:.0%}."
    if result.wins >= 0.2:
        return right(f"{score} The network found such ideas for itself, and how to weigh them.")
    if match(lambda after: -function(after), games=100).wins > result.wins + 0.03:
        return wrong(f"{score} Is the sign right? The move with the highest number is played.")
    return wrong(f"{score} Reward hits and safe points, those from 4 to 8 most, and punish blots.")


CHECKS = [two_views, sum_of_gradients, only_the_six, beat_the_odds]
