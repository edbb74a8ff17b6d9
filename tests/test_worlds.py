import copy

import numpy as np
import pytest

import rlteach as rl


def test_a_slip_is_split_between_the_sides_and_a_bump_stays_put(world):
    assert set(world.outcomes((3, 2), "up")) == {
        (0.8, (3, 3), -0.04),
        (0.1, (3, 2), -0.04),
        (0.1, (4, 2), -0.04),
    }


def test_the_cliff_pays_instead_of_the_step_and_returns_to_a_start():
    world = rl.GridWorld("S . .\nS C +1", slip=0)
    assert set(world.outcomes((2, 2), "down")) == {(0.5, (1, 1), -100), (0.5, (1, 2), -100)}


def test_steps_are_drawn_with_the_table_s_probabilities(world):
    rng, s = np.random.default_rng(0), world.index((3, 2))
    after = [world.states[world.step(s, 0, rng)[1]] for _ in range(10_000)]
    shares = [after.count(state) / 10_000 for state in [(3, 3), (3, 2), (4, 2)]]
    assert shares == pytest.approx([0.8, 0.1, 0.1], abs=0.015)


@pytest.mark.parametrize(
    "setting",
    [
        {"gamma": 1.01},
        {"gamma": -1},
        {"gamma": "0.9"},
        {"slip": 20},
        {"step_reward": np.nan},
        {"step_reward": 1e308},
    ],
)
def test_settings_out_of_range_are_refused(setting):
    with pytest.raises(ValueError, match="must be"):
        rl.four_by_three(**setting)


@pytest.mark.parametrize("name", ["gamma", "slip", "step_reward"])
def test_a_setting_cannot_be_changed_to_no_effect(name):
    with pytest.raises(AttributeError):
        setattr(rl.four_by_three(), name, 0.5)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"A": {"go": [(0.5, "end", 0)]}}, "add up to 0.5"),
        ({"A": {"go": [(1, "B", 0)]}}, "'B' is not a state"),
        ({"A": {"go": [(1, "end")]}}, "probability, next state, reward"),
        ({"end": {"go": [(1, "end", 0)]}}, "is an exit"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        rl.World(table, "A", exits={"end": 0})


def test_a_policy_is_the_same_however_it_is_written(world, policy):
    spellings = [
        dict(policy),
        {**{s: f" {a.upper()}" for s, a in policy.items()}, (4, 3): None, (2, 2): None},
        {s: {a: 1} for s, a in policy.items()},
        policy.get,
        "> > > +1\n^ # ^ -1\n^ < < <",
        "→,→,→,1\n↑,#,↑,-1\n↑,←,←,←",
        "rrr+1\nu#u-1\nulll",
    ]
    for spelling in spellings:
        assert rl.Policy(world, spelling) == policy


@pytest.mark.parametrize(
    ("choice", "message"),
    [(None, r"gap.*\(3, 1\)"), ("north", "'north' is not an action"), ({"up": 0.7}, "add up to")],
)
def test_a_faulty_policy_is_refused(world, policy, choice, message):
    faulty = {**policy, (3, 1): choice}
    with pytest.raises(ValueError, match=message):
        rl.evaluate(world, faulty)
    with pytest.raises(ValueError, match=message):
        rl.train(world, rl.TD(faulty))


def test_tables_behave_as_dicts_and_explain_a_wrong_key(world, policy):
    U = rl.evaluate(world, policy)
    assert (2, 2) not in U and (4, 3) not in policy and len(U.to_frame()) == 11
    with pytest.raises(KeyError, match="from \\(1, 1\\) at the bottom left"):
        U[0, 0]


@pytest.mark.parametrize(
    ("states", "message"),
    [([(1, 1)], "at least two"), ([(1, 1), (3, 3)], "No action"), ([(4, 3), (3, 3)], "is an exit")],
)
def test_an_impossible_trial_is_refused(world, states, message):
    with pytest.raises(ValueError, match=message):
        rl.Trial(world, states)


def test_each_state_has_its_own_actions():
    table = {
        "home": {"nap": [(1, "end", 1)], "walk": [(1, "shop", -1)]},
        "shop": {"buy": [(1, "end", 5)], "walk": [(1, "home", -1)]},
    }
    world = rl.World(table, "home", {"end": 0})
    assert world.offered[1, : world.n_choices[1]].tolist() == [1, 2]
    assert dict(rl.solve(world).policy) == {"home": "walk", "shop": "buy"}
    assert rl.solve(world).utilities["home"] == 4


def test_another_discount_gives_the_world_that_was_made_with_it(world):
    changed, made = world.discounted(0.5), rl.four_by_three(gamma=0.5)
    assert np.array_equal(changed.model.reward, made.model.reward) and world.gamma == 1
    assert rl.solve(changed).utilities == rl.solve(made).utilities


def test_two_cars_are_two_cars():
    first, rng = rl.mountain_car(), np.random.default_rng(0)
    for second in (rl.mountain_car(), copy.deepcopy(first)):
        first.begin(rng)
        assert second.position == 0 != first.position and second.states is first.states
