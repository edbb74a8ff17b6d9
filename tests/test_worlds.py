import copy

import gymnasium
import numpy as np
import pytest
from scipy.sparse import csr_matrix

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
        ({"end": {"go": [(1, "end", 1)]}}, "is an exit"),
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
        [policy.get(state) for state in world.states],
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
        assert second.position == 0 != first.position and second.states == first.states


def chances(*probabilities):
    return rl.World({"A": {"go": [(p, "A", 1) for p in probabilities]}}, gamma=0.5)


@pytest.mark.parametrize(
    "rounded",
    [np.float32([0.1, 0.9]), [0.33] * 3, [0.333, 0.666], [0.17] * 6, [0.1667] * 6, [0.14] * 7],
)
def test_rounded_probabilities_are_taken_as_meant(rounded):
    assert rl.solve(chances(*rounded)).utilities["A"] == pytest.approx(2, abs=1e-12)


@pytest.mark.parametrize("wrong", [[0.3] * 3, [0.8, 0.1, 0.09], [0.999], [0.5, 0.51], [80, 20]])
def test_a_real_shortfall_is_named(wrong):
    with pytest.raises(ValueError, match=f"in state 'A' add up to {sum(wrong):.3g}, not 1"):
        chances(*wrong)


def test_starts_and_noisy_rewards_are_drawn_as_the_table_says():
    table = {"A": {"go": [(1, "end", rl.Normal(10, 2))]}, "B": {"run": [(1, "end", 0)]}}
    world = rl.World(table, {"A": 0.25, "B": 0.75}, ["end"])
    returns = rl.train(world, rl.TD(), 20_000).returns
    noisy = returns[returns != 0]
    assert rl.evaluate(world)["A"] == 10 and noisy.size == pytest.approx(5000, abs=250)
    assert (noisy.mean(), noisy.std()) == pytest.approx((10, 2), abs=0.12)


@pytest.mark.parametrize("exits", [[(4, 3)], {(4, 3)}, (4, 3), ((4, 3),), {(4, 3): 0}])
def test_exits_are_the_same_however_they_are_listed(exits):
    assert rl.World({(3, 3): {"go": [(1, (4, 3), 1)]}}, (3, 3), exits).exits == {(4, 3): 0}


def test_gymnasium_s_table_goes_in_as_it_is():
    world = rl.World(gymnasium.make("CliffWalking-v1").unwrapped.P, start=36, gamma=0.9)
    U = rl.solve(world).utilities
    assert U[36] == pytest.approx(-(1 - 0.9**13) / 0.1) and U[47] == 0


FOREST = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
TIMBER = np.array([[0, 0], [0, 1], [4, 2]])


@pytest.mark.parametrize(
    ("P", "R"),
    [
        (FOREST, TIMBER),
        (FOREST.astype(np.float32), TIMBER.tolist()),
        ([csr_matrix(x) for x in FOREST], TIMBER),
        (FOREST, np.repeat(TIMBER.T[:, :, None], 3, axis=2)),
    ],
)
def test_pymdptoolbox_s_forest_has_its_published_values(P, R):
    U = rl.solve(rl.World.from_arrays(P, R, gamma=0.9)).utilities
    assert list(U.values()) == pytest.approx([26.244, 29.484, 33.484])


def test_an_absorbing_state_in_arrays_is_an_exit():
    world = rl.World.from_arrays([[[0.5, 0.5], [0, 1]]], [1, 0])
    assert world.exits == {1: 0} and rl.evaluate(world)[0] == 2


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: rl.World({"A": {"go": [(1, "A", 1)]}}, "A", 0.9), "exit 0.9 is nowhere"),
        (lambda: rl.World((FOREST, TIMBER)), "from_arrays"),
        (lambda: rl.World.from_arrays(FOREST.transpose(1, 0, 2), TIMBER), "transpose"),
        (lambda: rl.World.from_arrays(FOREST, TIMBER.T), r"\(3, 2\) for R\[s, a\]"),
        (lambda: rl.World({"A": {"go": [(1, "A", lambda: 1)]}}), "rl.Normal"),
        (lambda: rl.World({"A": {"go": [(1, "A", np.nan)]}}), "'go' in state 'A' pays nan"),
        (lambda: rl.World({"A": {"go": (1, "A", 0)}}), "must be a list of"),
        (lambda: rl.World({"A": {"go": [(1, "A", 0)]}}, {"A": 0.5}), "starts add up to 0.5"),
    ],
)
def test_a_misshapen_world_is_refused_with_its_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()
