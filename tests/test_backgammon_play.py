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
        other.steps, other.dice_left = [*duel.steps], [*duel.dice_left]
        other.step(*step)
        found |= endings(other) if other.options() else {other.board}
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


def play_a_die(lab):
    hand = lab.controls["move"]
    lab.click(hand.marks()["movable"][-1])
    lab.click(hand.marks()["target"][0])


def test_a_whole_turn_can_be_taken_back_and_a_new_game_asks_first():
    lab = bg.play(seed=0)
    hand, opening = lab.controls["move"], lab.picture.svg
    while hand.duel.next_action == "move":
        play_a_die(lab)
    hand.buttons["take back"].click()
    assert lab.picture.svg == opening
    play_a_die(lab)
    for name in ("yes, give up", "new game", "new game", "no, play on"):
        hand.buttons[name].click()
    assert hand.duel.steps
    for name in ("new game", "yes, give up"):
        hand.buttons[name].click()
    assert not hand.duel.steps


def test_in_a_whole_game_every_hit_and_blocked_roll_waits_and_double_clicks_skip_nothing():
    lab = bg.play(seed=1)
    lab.controls["hints"].widget.value = True
    hand, pauses = lab.controls["move"], 0
    blots = dict.fromkeys([*range(1, 7), 20], 1)  # black cannot enter without hitting
    hand.duel.begin_turn(bg.Board(blots, {"bar": 1, 6: 3}), (2, 1))
    lab.click(0)
    while action := hand.duel.next_action:
        if action == "move":
            play_a_die(lab)
            continue
        turns = len(hand.duel.news)
        hand.buttons[action].click()
        hand.buttons[action].click()
        news = hand.duel.news[turns:]
        if hand.duel.next_action:
            assert len(news) == (0 if action == "roll" else 2)
            if news and ("*" in news[1] or "no move" in "".join(news)):
                assert hand.duel.next_action == "roll"
                pauses += 1
        assert not lab.status.value
    assert pauses and "game is over" in repr(lab.picture)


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
