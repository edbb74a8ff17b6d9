"""Checks for notebook 09."""

from typing import Any

import numpy as np

from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    Draw,
    agrees,
    equals,
)


@exercise("two-views")
def _(answer: Any) -> str:
    mistakes = {
        0.5 - 0.2: "The 0.5 is black's view. To white, that position is worth −0.5.",
        0.7: "The size is right. But things got worse for white, so δ is negative.",
        -0.3: "It is the new estimate minus the old one, and the old one was +0.2 for white.",
        -0.5: "That is the target. Subtract the old estimate.",
    }
    equals(answer, -0.5 - 0.2, mistakes, "Put both values in white's view.")
    return "White's position was worse than it looked, and its value will be lowered."


@exercise("sum-of-gradients")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        return {"gradients": draw.value(draw.whole(1, 5), draw.whole(1, 3)), "lam": draw.fraction()}

    def fading(gradients: Any, factor: float) -> Any:
        return factor ** np.arange(len(gradients))[::-1] @ gradients

    mistakes = {
        "The oldest gradient counts most there. The newest should count in full.": (
            lambda gradients, lam: fading(gradients[::-1], lam)
        ),
        "Everything has faded once too often. Fade first, and then add.": (
            lambda gradients, lam: lam * fading(gradients, lam)
        ),
        "These gradients are all from one side's view, so no sign needs to change.": (
            lambda gradients, lam: fading(gradients, -lam)
        ),
    }
    agrees(answer, inputs, fading, mistakes)
    return "One array holds the whole game's history, however long the game."


@exercise("only-the-six")
def _(board: Any) -> str:
    from rlteach.backgammon.board import Board  # slow to load, and needed only here

    assert isinstance(board, Board), "Hand in a board, such as bg.Board({13: 1}, {6: 2})."
    plays = board.plays((6, 1))
    goes_on = not board.points_won and not any(after.points_won for after in plays)
    assert goes_on, "The game is over there, or ends with this roll. It should go on."
    for die in (6, 1):
        assert board.plays((die, die)), (
            f"White cannot play a {die} at all there. Each die must be playable alone."
        )
    steps = max(plays.values(), key=len)
    assert len(steps) == 1, (
        f"White can play both dice: {', then '.join(f'a {die} from {at}' for at, die in steps)}. "
        "Black must hold the point where that ends, and white's point p is black's 25 − p."
    )
    return "Either die can be played but not both, so the rules insist on the higher."


@exercise("beat-the-odds")
def _(value: Any) -> str:
    from rlteach.backgammon.matches import match

    assert callable(value), "Hand in the function itself, without brackets after its name."
    result = match(value, games=300)
    score = f"It won {result.wins:.0%} of 300 games, give or take {result.wins_error:.0%}."
    if result.wins < 0.2:
        is_backwards = match(lambda after: -value(after), games=100).wins > result.wins + 0.03
        assert not is_backwards, f"{score} Is the sign right? The move valued highest is played."
    assert result.wins >= 0.2, (
        f"{score} Reward hits and safe points, those from 4 to 8 most, and punish blots."
    )
    return f"{score} The network found such ideas for itself, and how to weigh them."
