import pickle

import numpy as np
import pytest

import rlteach as rl
from tests import maps

UP, RIGHT = 0, 1
ACTIVE = [rl.QLearning, rl.Sarsa, rl.SarsaLambda, rl.QLambda, rl.ActiveTD, rl.ActiveADP]


def good_share(world, agent, episodes):
    runs = rl.train(world, agent, episodes, runs=200, record_every=episodes)
    return np.mean(runs.policy_loss([(1, 1)])[:, -1] < 0.05)


def shares(rule, values, counts=(0, 0, 0)):
    rng = np.random.default_rng(0)
    choices = [rule.choose(np.array(values, float), np.array(counts), rng) for _ in range(10_000)]
    return np.bincount(choices, minlength=3) / 10_000


@pytest.mark.parametrize(
    ("rule", "counts", "expected"),
    [
        (rl.Greedy(), (0, 0, 0), [0.5, 0, 0.5]),
        (rl.EpsilonGreedy(0.3), (0, 0, 0), [0.45, 0.1, 0.45]),
        (rl.EpsilonGreedy(lambda n: 3 / (n + 2)), (4, 2, 1), [0.45, 0.1, 0.45]),
        (rl.Softmax(1), (0, 0, 0), np.array([np.e, 1, np.e]) / (2 * np.e + 1)),
        (rl.Softmax(1e-9), (0, 0, 0), [0.5, 0, 0.5]),
        (rl.Optimistic(2, 5), (5, 4, 5), [0, 1, 0]),
        (rl.Optimistic(2, 5), (5, 5, 5), [0.5, 0, 0.5]),
    ],
)
def test_each_rule_s_choices_from_1_0_1(rule, counts, expected):
    assert shares(rule, [1, 0, 1], counts) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(
    "make",
    [
        lambda: rl.EpsilonGreedy(1.5),
        lambda: rl.Softmax(0),
        lambda: rl.Optimistic(2, -1),
        lambda: rl.TDLambda(lam=2),
        lambda: rl.SarsaLambda(traces="dutch"),
        lambda: rl.ActiveADP(planner="magic"),
    ],
)
def test_a_setting_out_of_range_is_refused(make):
    with pytest.raises(ValueError, match="must be"):
        make()


def test_changing_one_agent_s_default_rule_leaves_the_others_alone():
    rl.ActiveADP().explore.N_e = 50
    assert rl.ActiveADP().explore.N_e == 5


def test_a_number_in_place_of_a_rule_is_explained():
    with pytest.raises(TypeError, match=r"rl\.EpsilonGreedy\(0\.1\)"):
        rl.QLearning(explore=0.1)


@pytest.mark.parametrize("method", [rl.Sarsa, rl.ActiveADP])
def test_a_learner_s_own_rule_runs_compiled(world, method):
    def least_tried(values, counts, rng):
        return np.argmin(counts)

    runs = rl.train(world, method(explore=least_tried), 50, runs=2, compiled=True)
    assert np.ptp(runs.agent.N, axis=1).max() <= 2


def test_a_step_into_the_exit_and_the_exit_s_worth():
    runs = rl.train(rl.GridWorld("S +1", slip=0), rl.QLearning(1, lambda *_: RIGHT), 5)
    assert runs.Q[0, RIGHT] == pytest.approx(0.96) and (runs.estimates((2, 1)) == 1).all()


@pytest.mark.parametrize("method", [rl.QLearning, rl.Sarsa, rl.SarsaLambda, rl.QLambda])
def test_a_step_limit_bootstraps_and_an_ending_does_not(method):
    agent = method(1, lambda *_: RIGHT, initial=10)
    cut_off = rl.train(rl.GridWorld("S . 0", -1, 0, 0.9), agent, 1, max_steps=1)
    ended = rl.train(rl.GridWorld("S 0", -1, 0, 0.9), agent, 1, max_steps=1)
    assert (cut_off.Q[0, RIGHT], ended.Q[0, RIGHT]) == (8, -1)


def test_sarsa_takes_the_action_that_it_learned_from_but_not_into_the_next_episode(world):
    class Watched(rl.Sarsa):
        promises = ()

        def next_value(self, s_next):
            value = super().next_value(s_next)
            self.promises += (self.next_action,)
            return value

        def review(self, trial):
            assert self.promises[: trial.length - 1] == tuple(trial.actions[1 : trial.length])
            self.last, self.promises = self.promises[-1], ()
            self.firsts.append((trial.actions[0], self.last))

    agent = Watched(explore=rl.EpsilonGreedy(1))
    agent.firsts = []
    first, last = np.transpose(rl.train(world, agent, 200, max_steps=3).agent.firsts)
    assert np.mean(first[1:] == last[:-1]) < 0.4


def test_greedy_sarsa_chooses_before_its_update_and_q_learning_after():
    world = rl.GridWorld("S +1", slip=0)
    for method, expected in [(rl.Sarsa, UP), (rl.QLearning, RIGHT)]:
        agent = rl.start(world, method(1, rl.Greedy()))
        agent.Q[0] = [0.02, 0, -1, -1]
        agent.learn(0, UP, -0.04, 0, False)  # a bump, after which up is no longer the best
        assert agent.act(0) == expected


@pytest.mark.parametrize("method", ACTIVE)
def test_the_defaults_find_a_near_optimal_policy_on_nearly_every_seed(world, method):
    assert good_share(world, method(), 1000) > 0.95


def test_exploring_adp_takes_the_upper_path_and_greedy_adp_about_half_the_time(world):
    def upper(agent):
        return rl.train(world, agent, 100, runs=300).prefers((1, 1), "up")[:, -1].mean()

    assert upper(rl.ActiveADP()) > 0.98 < upper(rl.ActiveADP(planner="policy iteration"))
    assert 0.4 < upper(rl.ActiveADP(rl.Greedy())) < 0.65


def test_optimistic_q_learning_needs_many_more_tries(world):
    def start_value(N_e):
        agent = rl.QLearning(rl.Harmonic(60), rl.Optimistic(2, N_e))
        return rl.train(world, agent, 2000, runs=100).utilities[1, 1]

    assert 0.25 < start_value(5) < 0.5
    assert start_value(100) == pytest.approx(0.699, abs=0.02)


@pytest.mark.parametrize("planner", ["value iteration", "policy iteration"])
@pytest.mark.parametrize(("step_reward", "slip"), [(-0.04, 0), (0, 0), (0, 0.2), (-1, 0.2)])
def test_active_adp_copes_with_no_discount(planner, step_reward, slip):
    world = rl.GridWorld(maps.open_grid(4), step_reward, slip)
    runs = rl.train(world, rl.ActiveADP(rl.Optimistic(2, 5), planner), 300, runs=10)
    assert runs.utilities[1, 1] == pytest.approx(rl.solve(world).utilities[1, 1], rel=0.05)
    assert not runs.cut_off.any()


def test_active_adp_refuses_a_world_in_which_staying_pays():
    with pytest.raises(ValueError, match="grow without limit"):
        rl.train(rl.four_by_three(step_reward=0.1), rl.ActiveADP())


def test_a_bonus_that_makes_circling_pay_is_refused_unless_it_is_discounted():
    class Bonus(rl.Greedy):
        def f(self, u, n):
            return u + 0.5 / (n + 1) ** 0.5

    with pytest.raises(ValueError, match="grow without limit"):
        rl.train(rl.four_by_three(), rl.ActiveADP(Bonus()))
    discounted = rl.train(rl.four_by_three(gamma=0.9), rl.ActiveADP(Bonus()), 200, 5, compiled=True)
    assert discounted.policy[3, 3] == "right"


def test_a_circle_that_pays_only_by_luck_is_not_refused():
    world = rl.World({"A": {"again": [(0.7, "A", 1), (0.3, "out", 0)]}}, "A", ["out"])
    runs = rl.train(world, rl.ActiveADP(rl.Greedy()), 1000, 10)
    assert runs.utilities["A"] == pytest.approx(0.7 / 0.3, abs=0.1)


def test_the_published_cliff_results():
    assert rl.solve(rl.cliff()).utilities[1, 1] == -13
    for method, earned, steps in [(rl.Sarsa, -28, 17), (rl.QLearning, -50, 13)]:
        runs = rl.train(rl.cliff(), method(0.5, rl.EpsilonGreedy(0.1)), 500, runs=200)
        assert runs.returns[:, -100:].mean() == pytest.approx(earned, abs=2.5)
        assert len(runs.policy.route()) - 1 == steps


def test_the_published_maximisation_bias_results():
    world, agent = rl.maximisation_bias(), rl.QLearning(0.1, rl.EpsilonGreedy(0.1))
    left = np.mean(rl.train(world, agent, 2000, runs=2000, compiled=True).steps == 2, axis=0)
    assert (left[0], left.max()) == pytest.approx((0.5, 0.94), abs=0.03)
    assert 0.05 <= left[-500:].mean() < 0.09
    assert rl.solve(world).policy["A"] == rl.value_iteration(world).policy["A"] == "right"
    assert rl.evaluate(world, rl.random_policy(world))["A"] == pytest.approx(-0.05)


@pytest.mark.parametrize("gamma", [1, 0.9])
def test_policy_loss_agrees_with_evaluating_each_policy(gamma):
    world = rl.four_by_three(gamma=gamma)
    runs, best = rl.train(world, rl.QLearning(), 15, runs=60), rl.solve(world).utilities.array
    expected = []
    for run in range(60):
        try:
            expected.append(max(best - rl.evaluate(world, runs.policy_of(run)).array))
        except ValueError:
            expected.append(np.inf)
    assert runs.policy_loss()[:, -1] == pytest.approx(expected)
    assert np.isinf(expected).any() == (gamma == 1)


def test_a_free_loop_loses_only_what_it_misses():
    world = rl.GridWorld("S +1", 0, 0)
    agent = rl.start(world, rl.QLearning())
    agent.Q[0, UP] = 1
    assert rl.train(world, agent, 0).policy_loss().tolist() == [[1]]


def test_a_record_made_later_is_the_one_that_would_have_been_made_at_once(world):
    rate = [0.3]
    agent = rl.Sarsa(explore=rl.EpsilonGreedy(lambda n: rate[0]))
    later, at_once = (rl.train(world, agent, 3000, 4, record_every=every) for every in (None, 1))
    rate[0] = 0.9
    assert np.array_equal(later.history, at_once.history)
    assert np.array_equal(later.policy_loss(), at_once.policy_loss())


def test_results_can_be_pickled_with_their_record(world):
    runs = rl.train(world, rl.QLearning(), runs=2)
    assert np.array_equal(pickle.loads(pickle.dumps(runs)).history, runs.history)
