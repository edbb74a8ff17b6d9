import copy

import numpy as np
import pytest

from rlteach import backgammon as bg
from tests.test_backgammon_rules import CASES


def endings(duel):
    """Every board in which some sequence of the offered steps ends the turn."""
    found = set()
    for step in duel.options():
        other = copy.copy(duel)
        other.steps, other.dice_left, other.last_turn = [*duel.steps], [*duel.dice_left], None
        other.step(*step)
        found |= {other.last_turn[2]} if other.last_turn else endings(other)
    return found


def test_the_steps_on_offer_reach_exactly_the_legal_moves():
    duel = bg.Duel(bg.Pubeval(), seed=0)
    for case in [case for case in CASES if 0 < len(case["results"]) < 12]:
        duel.begin_turn(bg.Board.from_id(case["pos"]), tuple(case["dice"]))
        assert {board.id for board in endings(duel)} == set(case["results"]), case


def test_an_illegal_step_is_refused():
    duel = bg.Duel(bg.Pubeval(), seed=0)
    duel.begin_turn(bg.Board({13: 1}, {19: 2}), (6, 1))
    assert duel.options() == [(13, 6)]
    with pytest.raises(ValueError, match="do not allow"):
        duel.step(13, 1)


@pytest.mark.parametrize("hints", [False, True])
def test_a_whole_game_can_be_played_with_the_buttons(hints):
    lab, rng = bg.play(seed=int(hints)), np.random.default_rng(0)
    lab.controls["hints"].widget.value = hints
    buttons, opening = lab.controls["move"], lab.picture.svg
    buttons.rows[0].children[1].click()
    assert lab.picture.svg != opening
    buttons.undo.click()
    assert lab.picture.svg == opening
    while offered := [button for row in buttons.rows for button in row.children[1:]]:
        before = lab.picture.svg
        offered[rng.integers(len(offered))].click()
        assert lab.picture.svg != before and not lab.status.value
    assert buttons.duel.board.points_won and "game is over" in repr(lab.picture)
    buttons.buttons[0][0].click()  # a late click does nothing
    buttons.view.children[-1].children[1].click()
    assert not buttons.duel.board.points_won and buttons.rows[0].children[1:]


def test_watching_can_be_stopped_and_continued():
    stops = [250]

    def alpha(games):
        if games in stops:
            stops.clear()
            raise KeyboardInterrupt
        return 0.01

    training = bg.Training(alpha=alpha, test_games=2)
    bg.watch(training, 1000)
    assert training.network.games == 250
    bg.watch(training, 150)
    assert np.array_equal(training.network.w, bg.train(400, alpha=0.01).w)
