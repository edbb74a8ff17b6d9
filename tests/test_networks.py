"""States that are vectors, and the agents that learn from them."""

import json

import gymnasium
import numpy as np
import pytest

import rlteach as rl

POLE = rl.cart_pole()


def test_the_cart_pole_matches_gymnasium_step_for_step():
    env, rng = gymnasium.make("CartPole-v1").unwrapped, np.random.default_rng(0)
    for seed in range(30):
        env.reset(seed=seed)
        s, ended = np.array(env.state), False
        while not ended:
            a = int(rng.integers(2))
            r, s, ended = POLE.step(s, a, rng)
            assert (r, ended) == env.step(a)[1:3] and np.allclose(s, env.state, 0, 1e-10)


def numerical_gradient(f, w):
    slopes = np.zeros_like(w)
    for i in np.ndindex(w.shape):
        w[i] += 1e-6
        above = f()
        w[i] -= 2e-6
        slopes[i] = (above - f()) / 2e-6
        w[i] += 1e-6
    return slopes


def test_the_gradients_are_the_numerical_ones():
    agent, rng = rl.start(POLE, rl.Reinforce(hidden=5)), np.random.default_rng(0)
    net, s, errors = agent.actor, rng.normal(size=(6, 4)), rng.normal(size=(6, 2))
    net.w[:], a = rng.normal(0, 0.3, net.w.shape), rng.integers(2, size=6)
    expected = numerical_gradient(lambda: (net(s) * errors).sum(), net.w)
    assert np.allclose(net.gradient(s, errors), expected, atol=1e-6)

    def score():
        return np.log([agent.action_probabilities(s[t])[a[t]] for t in range(6)]) @ errors[:, 0]

    expected = numerical_gradient(score, net.w)
    assert np.allclose(agent.policy_gradient(s, a, errors[:, :1]), expected, atol=1e-6)


TILES = rl.LinearSarsa(rl.Tiles(4), lam=0.8)


@pytest.mark.parametrize("agent", [rl.DQN(), rl.Reinforce(), TILES], ids=["DQN", "PG", "tiles"])
def test_compiled_runs_are_pythons(agent):
    fast, plain = (rl.train(POLE, agent, 8, compiled=x) for x in (True, False))
    s = np.array([0.1, 0, 0.02, 0])
    assert np.array_equal(fast.steps, plain.steps) and not fast.troubles
    assert 0 != fast.agent.utility(s) == pytest.approx(plain.agent.utility(s), rel=1e-6)
    assert "worst to best" in rl.show(fast, POLE).description


def test_traces_speed_up_sarsa_on_vectors():
    short, long = (rl.LinearSarsa(rl.Tiles(4), 0.01, lam=x) for x in (0, 0.9))
    assert rl.train(POLE, long, 150, 10).steps.mean() > rl.train(POLE, short, 150, 10).steps.mean()


def test_with_one_feature_for_each_state_it_is_sarsa_lambda():
    rule, world = rl.EpsilonGreedy(0.2), rl.four_by_three()
    linear = rl.LinearSarsa(rl.OneHot(), 0.1, rule, lam=0.7)
    table = rl.SarsaLambda(lam=0.7, alpha=0.1, explore=rule, traces="accumulating")
    assert np.allclose(*(rl.train(world, x, 20, compiled=False).Q for x in (linear, table)))


@pytest.mark.parametrize("a", [0, 1])
def test_q_learning_cuts_its_traces_only_after_exploring(a):
    agent = rl.start(POLE, rl.LinearQLearning(lambda s: s[:2], 0.5, lam=1))
    agent.theta[1] = 1, 0
    first, second = np.eye(4)[:2]
    agent.learn(first, 0, 0.0, second, False)
    agent.learn(second, a, 0.0, second, True)
    assert agent.traces.e[0, 0] == (0.99 if a == 0 else 0)


@pytest.mark.parametrize("features", [rl.Coordinates(), rl.Polynomials(), rl.Tiles(2), np.tanh])
def test_a_box_reaches_features_as_it_is(features):
    runs = rl.train(rl.from_gymnasium("CartPole-v1"), rl.LinearQLearning(features), 2)
    assert runs.agent.theta.any() and not runs.troubles


@pytest.mark.parametrize("make", [rl.QLearning, rl.TD, rl.ActiveADP, rl.ActorCritic, rl.LinearTD])
def test_a_table_is_refused_with_advice(make):
    with pytest.raises(ValueError, match="vectors of real numbers"):
        rl.train(POLE, make())


def test_a_network_needs_vectors():
    with pytest.raises(ValueError, match="needs states that are vectors"):
        rl.train(rl.cliff(), rl.DQN())


def test_the_animation_follows_the_physics():
    picture = rl.animate(POLE, {"left": lambda s: "left", "new": rl.DQN()}, seed=4)
    frames = np.array([[*x[:2], *x[3:]] for x in json.loads(picture.tracks)[0]["frames"]])
    across, lean = frames[:, 0], frames[:, 2] - frames[:, 0]
    assert across[-1] < across[0] and lean[-1] == lean.max() > 0  # the pole falls to the right
    assert f"it fell at step {len(frames) - 1}" in picture.description and picture.png
    with pytest.raises(ValueError, match="is drawn"):
        rl.animate(rl.from_gymnasium("Acrobot-v1"), rl.DQN())
