"""Sutton and Barto's problems, against their published results."""

import pytest

import rlteach as rl


@pytest.mark.parametrize(("kings_moves", "steps"), [(False, 15), (True, 7)])
def test_the_windy_gridworld(kings_moves, steps):
    best = rl.solve(rl.windy(kings_moves))
    assert best.utilities[1, 4] == -steps and len(best.policy.route()) == steps + 1


def test_the_gambler():
    best = rl.solve(rl.gambler(p=0.4))
    assert [best.utilities[x] for x in (25, 50, 75)] == pytest.approx([0.16, 0.4, 0.64])
    assert best.best_actions(50) == [50] and best.best_actions(51) == [1, 49]


def test_blackjack():
    policy = rl.solve(rl.blackjack()).policy
    assert len(policy) == 200
    for (total, shown, ace), action in policy.items():
        soft = 19 if shown in (1, 9, 10) else 18
        hard = 12 if shown in (4, 5, 6) else 13 if shown in (2, 3) else 17
        assert action == ("stick" if total >= (soft if ace else hard) else "hit")


def test_blackjack_s_value_of_a_soft_13_against_a_2():
    U = rl.evaluate(rl.blackjack(), lambda state: "stick" if state[0] >= 20 else "hit")
    assert U[13, 2, True] == pytest.approx(-0.27726, abs=2e-4)  # theirs is from 10⁸ episodes


@pytest.mark.parametrize(("shortcut", "steps"), [(False, [10, 16]), (True, [16, 10])])
def test_the_maze_whose_wall_moves(shortcut, steps):
    before, after = rl.changing_maze(shortcut)
    assert before.states == after.states
    assert [len(rl.solve(x).policy.route()) - 1 for x in (before, after)] == steps
