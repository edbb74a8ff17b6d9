import numpy as np
import pytest

import rlteach as rl
from rlteach.containers import Predecessors

PASSIVE = [rl.DirectEstimation, rl.MonteCarlo, rl.TD, rl.PassiveADP]


def test_direct_estimation_on_the_example_trials(policy, trials):
    assert trials[0].rewards_to_go() == pytest.approx(np.linspace(0.72, 1, 8))
    first, every = rl.DirectEstimation(policy, first_visit=True), rl.DirectEstimation(policy)
    assert rl.replay(first, trials[0]).utilities[1, 2] == pytest.approx(0.76)
    assert rl.replay(every, trials[0]).utilities[1, 2] == pytest.approx(0.80)
    assert rl.replay(every, trials).utilities[1, 1] == pytest.approx(0.0933, abs=5e-5)


def test_adp_on_the_example_trials(policy, trials):
    runs = rl.replay(rl.PassiveADP(policy), trials)
    assert runs.agent.model.outcomes((1, 3), "right")[1] == (pytest.approx(2 / 3), (2, 3), -0.04)
    found = [runs.utilities[state] for state in [(3, 3), (3, 2), (1, 3), (1, 1)]]
    assert found == pytest.approx([0.536, -0.272, 0.416, 0.28 / 3], abs=1e-6)


def test_adp_copes_with_a_model_that_has_no_solution(world, policy):
    trial = rl.Trial(world, [(3, 3), (3, 3), (3, 3), (4, 3)])
    steps = rl.updates(rl.PassiveADP(policy), trial)
    assert [step.after[3, 3] for step in steps] == pytest.approx([0, 0, 0.88], abs=1e-6)


@pytest.mark.parametrize("gamma", [1, 0.9])
def test_adp_solves_its_own_model_exactly(gamma):
    world = rl.four_by_three(gamma=gamma)
    agent = rl.train(world, rl.PassiveADP(rl.random_policy(world)), 200).agent
    table = {s: {a: agent.model.outcomes(s, a) for a in world.actions} for s in agent.policy}
    exact = rl.evaluate(
        rl.World(table, (1, 1), world.exits, gamma), dict(rl.Policy(world, agent.model.tried))
    )
    for state in agent.policy:
        assert agent.U[world.index(state)] == pytest.approx(exact[state], abs=1e-5)


def test_prioritised_sweeping_makes_the_most_urgent_backups_and_no_more():
    world = rl.GridWorld("S . . . +1", slip=0, step_reward=0)
    runs = rl.train(world, rl.PrioritisedADP("right", backups=2), 2)
    assert runs.history[0, :, :4].tolist() == [[0, 0, 0, 0], [0, 0, 1, 1], [1, 1, 1, 1]]


@pytest.mark.parametrize("gamma", [1, 0.9])
def test_prioritised_sweeping_with_backups_to_spare_is_adp(gamma):
    world = rl.four_by_three(gamma=gamma)
    agents = (
        rl.PassiveADP(rl.random_policy(world)),
        rl.PrioritisedADP(rl.random_policy(world), 5000),
    )
    full, prioritised = (rl.train(world, agent, 20, runs=3).history for agent in agents)
    assert np.allclose(full, prioritised, atol=1e-3)


def test_predecessors_are_listed_once_and_outgrow_their_room():
    predecessors = Predecessors(n_states=4, room=1)
    for s, s_next in [(0, 3), (1, 3), (0, 3), (3, 3), (2, 1)]:
        predecessors.add(s, s_next)
    assert [sorted(predecessors.of(s)) for s in range(4)] == [[], [2], [], [0, 1, 3]]


def test_one_td_and_one_monte_carlo_update(policy):
    trial = rl.Trial(rl.four_by_three(gamma=0.9), [(2, 3), (3, 3), (4, 3)])
    td = rl.replay(rl.TD(policy, 0.25, initial=0.5), trial).utilities
    assert td[2, 3] == pytest.approx(0.5 + 0.25 * (-0.04 + 0.9 * 0.5 - 0.5))
    assert td[3, 3] == pytest.approx(0.5 + 0.25 * (-0.04 + 0.9 - 0.5))
    mc = rl.replay(rl.MonteCarlo(policy, 0.25, initial=0.5), trial).utilities
    assert mc[2, 3] == pytest.approx(0.5 + 0.25 * (-0.04 + 0.9 * 0.86 - 0.5))


@pytest.mark.parametrize("method", [rl.TD, rl.MonteCarlo])
def test_a_step_limit_bootstraps_and_an_ending_does_not(method):
    agent = method("right", alpha=1, initial=10)
    cut_off = rl.train(rl.GridWorld("S . 0", -1, 0, 0.9), agent, 1, max_steps=1)
    ended = rl.train(rl.GridWorld("S 0", -1, 0, 0.9), agent, 1, max_steps=1)
    assert (cut_off.utilities[1, 1], ended.utilities[1, 1]) == (8, -1)
    assert cut_off.cut_off.all() and not ended.cut_off.any()
    assert "1 of 1 episodes cut off" in repr(cut_off)


@pytest.mark.parametrize("method", PASSIVE)
@pytest.mark.parametrize("gamma", [1, 0.8])
def test_every_agent_reaches_the_exact_utilities(policy, method, gamma):
    world = rl.four_by_three(gamma=gamma)
    runs, exact = rl.train(world, method(policy), 2000, runs=50), rl.evaluate(world, policy)
    for state in [(1, 1), (1, 3), (3, 3)]:
        assert runs.utilities[state] == pytest.approx(exact[state], abs=0.025)
    assert runs.utilities[3, 1] == runs.utilities[4, 1] == 0  # never visited
    assert runs.rms_error()[:, -1].mean() < 0.09


@pytest.mark.parametrize("method", PASSIVE)
def test_online_replayed_and_stepped_learning_are_the_same(world, policy, method):
    given = rl.sample_trials(world, policy, 30, seed=4)
    online, replayed = rl.train(world, method(policy), 30, seed=4), rl.replay(method(policy), given)
    assert replayed.history == pytest.approx(online.history)
    assert replayed.returns[0] == pytest.approx([sum(trial.rewards) for trial in given])
    assert rl.updates(method(policy), given)[-1].after.array == pytest.approx(online.history[0, -1])


def test_td_beats_monte_carlo_on_the_random_walk():
    def error(method, alpha):
        agent = method(alpha=alpha, initial=0.5)
        return rl.train(rl.random_walk(), agent, 100, runs=400).rms_error()[:, -1].mean()

    assert error(rl.TD, 0.05) == pytest.approx(0.037, abs=0.005)
    assert all(error(rl.MonteCarlo, alpha) > 0.07 for alpha in (0.01, 0.02, 0.03, 0.04))


def test_batch_td_finds_adp_s_answer_and_batch_monte_carlo_the_average():
    given = rl.sample_trials(rl.random_walk(), n=8)
    for slow, direct in [(rl.TD, rl.PassiveADP), (rl.MonteCarlo, rl.DirectEstimation)]:
        expected = rl.replay(direct(), given).utilities.array
        assert rl.batch(slow(alpha=0.02), given).array == pytest.approx(expected, abs=1e-5)
    with pytest.raises(ValueError, match="diverged"):
        rl.batch(rl.TD(alpha=1), given)


@pytest.mark.parametrize("alpha", [0, -0.1, 1.5, np.nan, "0.1", None])
def test_a_step_size_out_of_range_is_refused_at_once(alpha):
    with pytest.raises(ValueError, match="step size α"):
        rl.TD(alpha=alpha)


@pytest.mark.parametrize("compiled", [None, False])
def test_a_schedule_is_judged_only_where_it_is_used(world, policy, compiled):
    agent = rl.TD(policy, alpha=lambda n: 1 - n / 100)
    assert rl.train(world, agent, 50, compiled=compiled).utilities[1, 1] > 0.5
    with pytest.raises(ValueError, match="at n = 101 must be from 0 to 1"):
        rl.train(world, agent, 200, compiled=compiled)


def test_a_schedule_is_followed_however_far_the_count_goes():
    walk = rl.random_walk(19)
    averaged = rl.train(walk, rl.MonteCarlo(alpha=lambda n: 1 / n), 5000, runs=3, compiled=True)
    assert averaged.agent.N.max() > 40_000
    assert np.allclose(averaged.history, rl.train(walk, rl.DirectEstimation(), 5000, 3).history)
