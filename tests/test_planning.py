import itertools

import numpy as np
import pytest

import rlteach as rl
from tests import maps

TEXTBOOK = {
    (1, 3): (0.811558, "right"),
    (2, 3): (0.867808, "right"),
    (3, 3): (0.917808, "right"),
    (1, 2): (0.761558, "up"),
    (3, 2): (0.660274, "up"),
    (1, 1): (0.705308, "up"),
    (2, 1): (0.655308, "left"),
    (3, 1): (0.611416, "left"),
    (4, 1): (0.387925, "left"),
}
SOLVERS = [rl.solve, rl.value_iteration, rl.policy_iteration]


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_4x3_world(world, solver):
    best = solver(world)
    for state, (utility, action) in TEXTBOOK.items():
        assert best.utilities[state] == pytest.approx(utility, abs=1e-6)
        assert best.policy[state] == action
    assert (best.utilities[4, 3], best.utilities[4, 2]) == (1, -1)


def test_the_eight_thresholds():
    policies = rl.best_policies(rl.four_by_three, -2, -0.001)
    changes = list(policies)[1:]
    expected = [-1.6497, -1.5643, -0.7311, -0.4526, -0.0850, -0.0448, -0.0274, -0.0221]
    assert changes == pytest.approx(expected, abs=5e-5)
    for x in changes:
        below, above = (rl.solve(rl.four_by_three(x + d)).policy for d in (-1e-5, 1e-5))
        assert below != above == policies[x]


def test_the_lower_path_loses_0_197(world, policy):
    lower = rl.evaluate(world, policy | {(1, 1): "right", (2, 1): "right", (3, 1): "up"})
    assert max(rl.solve(world).utilities.array - lower.array) == pytest.approx(0.197, abs=5e-4)


def test_always_left_has_a_utility_only_with_a_discount(world):
    assert rl.evaluate(rl.four_by_three(gamma=0.9), "left")[1, 1] == pytest.approx(-0.4)
    with pytest.raises(ValueError, match="never ends"):
        rl.evaluate(world, "left")


def test_a_policy_whose_end_is_too_remote_to_compute_is_refused():
    with pytest.raises(ValueError, match="all but never ends"):
        rl.evaluate(rl.GridWorld("S" + "." * 60 + "+1"), lambda s: {"left": 0.9, "right": 0.1})


def test_the_random_walk():
    U = rl.evaluate(rl.random_walk())
    assert [U[state] for state in "ABCDE"] == pytest.approx(np.arange(1, 6) / 6)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("text", "step_reward", "message"),
    [
        ("S # +1", -0.04, r"No exit can be reached from \(1, 1\)"),
        ("S . +1", 0.01, "best policy never ends"),
        ("S . -1", 0, "best policy never ends"),
    ],
)
def test_a_world_with_no_answer_is_refused(solver, text, step_reward, message):
    with pytest.raises(ValueError, match=message):
        solver(rl.GridWorld(text, step_reward))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("side", [4, 20])
def test_with_free_steps_the_policy_still_leaves(solver, side):
    world = rl.GridWorld(maps.open_grid(side), step_reward=0, slip=0)
    assert rl.evaluate(world, solver(world).policy)[1, 1] == pytest.approx(1)


def backup(world, U, state, action):
    """Written from the public table, so that it shares no code with the solvers."""
    return sum(p * (r + world.gamma * U[to]) for p, to, r in world.outcomes(state, action))


@pytest.mark.parametrize("seed", range(40))
def test_solvers_agree_and_satisfy_the_bellman_equation_on_random_maps(seed):
    rng = np.random.default_rng(seed)
    cells = maps.scattered(*rng.integers(2, 20, 2), seed)
    settings = {"step_reward": -rng.random(), "slip": rng.choice([0, 0.2, 0.7, 1])}
    try:
        world = rl.GridWorld(cells, gamma=rng.choice([0, 0.5, 0.95, 1, 1]), **settings)
        best = rl.solve(world)
    except ValueError as error:
        assert "No exit can be reached" in str(error)
        world = rl.GridWorld(cells, gamma=0.9, **settings)
        best = rl.solve(world)
    U = best.utilities
    for state in best.policy:
        assert U[state] == pytest.approx(max(backup(world, U, state, a) for a in world.actions))
    for solver in SOLVERS:
        found = solver(world)
        assert found.utilities.array == pytest.approx(U.array, abs=1e-5)
        assert rl.evaluate(world, found.policy).array == pytest.approx(U.array, abs=1e-5)
    drunk = rl.evaluate(world, rl.random_policy(world))
    for state in best.policy:
        average = np.mean([backup(world, drunk, state, a) for a in world.actions])
        assert drunk[state] == pytest.approx(average) and drunk[state] <= U[state] + 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_no_policy_beats_the_solution(seed):
    world = rl.GridWorld(maps.scattered(2, 3, seed, odds=(4, 1, 0, 1, 0, 1)), gamma=0.9)
    best = rl.solve(world)
    every = itertools.product(world.actions, repeat=len(best.policy))
    tables = [rl.evaluate(world, dict(zip(best.policy, x, strict=True))).array for x in every]
    assert np.max(tables, axis=0) == pytest.approx(best.utilities.array)


@pytest.mark.parametrize("cells", [maps.open_grid(100), maps.maze(100)], ids=["open", "maze"])
def test_a_100x100_map(cells):
    world = rl.GridWorld(cells)
    exact, swept = rl.solve(world), rl.value_iteration(world)
    assert exact.utilities.array == pytest.approx(swept.utilities.array, abs=1e-6)


@pytest.mark.parametrize("slip", [0, 0.2])
def test_far_from_the_exit_one_action_is_still_best(slip):
    world = rl.GridWorld("S" + "." * 80 + "+1", step_reward=0, slip=slip, gamma=0.5)
    for best in (rl.solve(world), rl.policy_iteration(world, "left")):
        assert all(best.best_actions(state) == ["right"] for state in best.policy)
        assert best.policy == rl.Policy(world, "right")
        ratio = 0.5 * (1 - slip) / (1 - 0.5 * slip)
        assert best.utilities[1, 1] == pytest.approx(ratio**81, rel=1e-9, abs=0)


def test_rewards_that_cancel_tie_with_none():
    table = {
        "A": {"bet": [(1, "B", 0)], "pass": [(1, "end", 0)]},
        "B": {"toss": [(0.1, "end", 3), (0.3, "end", -1), (0.6, "end", 0)]},
    }
    assert rl.solve(rl.World(table, "A", ["end"])).best_actions("A") == ["bet", "pass"]


def test_a_route_waits_out_steps_that_go_nowhere_and_values_come_by_name():
    table = {"a": {"go": [(0.6, "a", -1), (0.4, "b", -1)]}, "b": {"jump": [(1, "end", 1)]}}
    best = rl.solve(rl.World(table, "a", ["end"]))
    assert best.policy.route() == ["a", "b", "end"] and best.policy.route("b") == ["b", "end"]
    assert best.action_values("a") == {"go": pytest.approx(-1.5)}
