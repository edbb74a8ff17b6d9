"""The bandit, UCB, and fitting a learner to choices."""

import numpy as np
import pandas as pd
import pytest

import rlteach as rl

UCB = rl.QLearning(rl.Harmonic(1), rl.UCB())


def means(runs):
    return np.array([world.means for world in runs.worlds])


def test_each_run_draws_its_own_arms_and_keeps_them_when_it_carries_on():
    world = rl.bandit()
    runs = rl.train(world, UCB, 10, runs=200, seed=3)
    assert len(np.unique(means(runs))) == 2000 and means(runs).std() == pytest.approx(1, abs=0.07)
    assert np.array_equal(means(rl.train(world, runs, 10)), means(runs)) and not world.means.any()
    # UCB tries each arm once, so its regret is the sum of the gaps.
    gaps = means(runs).max(axis=1, keepdims=True) - means(runs)
    assert np.allclose(runs.regret.sum(axis=1), gaps.sum(axis=1))
    plain = rl.train(world, UCB, 10, runs=3, seed=3, compiled=False)
    assert runs.compiled and np.array_equal(plain.returns, runs.returns[:3])
    assert "best arm" in rl.show(runs, world).description


def test_drift_is_a_random_walk():
    runs = rl.train(rl.bandit([0, 0], drift=0.2), UCB, 100, runs=400)
    assert means(runs).std() == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize("arms", [1, 2.5, [], [1, "x"], "10", 10**9])
def test_bad_arms_are_refused(arms):
    with pytest.raises(ValueError, match="arm"):
        rl.bandit(arms)


def test_the_fit_recovers_a_learner_in_any_unit_of_reward():
    rng, Q, choices, rewards = np.random.default_rng(0), np.zeros(2), [], []
    for _ in range(4000):
        a = int(rng.random() < 1 / (1 + np.exp((Q[0] - Q[1]) / 0.5)))
        choices.append("LR"[a]), rewards.append(rng.normal())
        Q[a] += 0.3 * (rewards[-1] - Q[a])
    for unit in (1, 1000):
        fit = rl.fit_choices(choices, unit * np.array(rewards))
        assert (fit.alpha, fit.temperature / unit) == pytest.approx((0.3, 0.5), rel=0.15)
    assert "guessing" in repr(rl.fit_choices(rng.integers(2, size=4000), rewards))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("choice,reward\nleft,1.5\né,-2\n", "utf-8"),
        ("Choice ; Reward;\r\nLeft;1,5;\r\né ;−2;\r\n;;\r\n", "utf-8-sig"),
        ("sep=;\r\nchoice;reward\r\nleft;1,5\r\né;-2", "cp1252"),
        ("id\tchoice\treward\rx\tLEFT\t1.5\rx\té\t-2\r", "utf-16"),
        ("Pilot, day 1\n\nchoice;reward\nｌｅｆｔ;１.５\ne\u0301;-2", "utf-8"),
        ('choice, reward\n "left", 1.500\n é, -2', "utf-8"),
        ("choice;reward\nleft;1,500\né;-2,0", "utf-8"),
        ('"choice","reward"\n"left","1,5"\n\n"é","-2"', "utf-8"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "data.csv").write_bytes(text.encode(encoding))
    data = rl.read_choices(path)
    assert (list(data.choice), list(data.reward)) == (["left", "é"], [1.5, -2])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "is empty"),
        ("choice,reward\n", "no trial"),
        ("choice;reward\na;1,5\nb;1.200", "Line 3.*thousands"),
        ("key,reward\na,1", "headed 'choice'"),
        ("choice,reward\na,1\nb,", "Line 3"),
        ("choice,reward\na,1,5", "more cells"),
        ('choice,reward\na,"1,000"', "decimal point"),
        ("PK\3\4\0", "Save As"),
    ],
)
def test_a_bad_file_is_told_why(tmp_path, text, why):
    (path := tmp_path / "data.csv").write_text(text)
    with pytest.raises(ValueError, match=why):
        rl.read_choices(path)


def test_missed_trials_are_left_out_with_a_warning(tmp_path):
    (path := tmp_path / "data.csv").write_text("choice,reward\n1,1\nNA,0\n1.0,0")
    with pytest.warns(UserWarning, match="1 of 3"):
        assert list(rl.read_choices(path).choice) == ["1", "1"]


def test_a_frame_of_ones_own_may_have_bools_and_gaps():
    won = np.array([True, False, False, True])
    assert repr(rl.fit_choices("aabb", won)) == repr(rl.fit_choices("aabb", [1, 0, 0, 1]))
    with pytest.raises(ValueError, match="missing"):
        rl.fit_choices(pd.Series(["a", None, "b", "b"], dtype="string"), won)
