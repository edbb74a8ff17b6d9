import textwrap
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces, wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.utils.env_checker import check_env

import rlteach as rl
from rlteach.exact.routes import reachable

TABLES = [
    ("Taxi-v4", {}),
    ("Taxi-v4", {"is_rainy": True}),
    ("FrozenLake-v1", {}),
    ("FrozenLake-v1", {"is_slippery": False}),
    ("FrozenLake8x8-v1", {}),
    ("CliffWalking-v1", {}),
    ("CliffWalking-v1", {"is_slippery": True}),
]


class Coin(gym.Env):
    """Publishes a table for a fair coin, whatever `heads` is."""

    observation_space, action_space = spaces.Discrete(2, start=5), spaces.Discrete(1, start=1)

    def __init__(self, heads=0.5):
        self.heads = heads
        self.P = {5: {1: [(0.5, 6, 1, True), (0.5, 5, 0, False)]}, 6: {1: [(1, 6, 0, True)]}}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 5, {}

    def step(self, action):
        assert action == 1
        won = self.np_random.random() < self.heads
        return 5 + won, won, won, False, {}


class Thawing(FrozenLakeEnv):
    def step(self, action):
        return super().step(0)


@pytest.mark.parametrize(("name", "options"), TABLES)
def test_a_published_table_is_solved_as_it_stands_and_runs_compiled(name, options):
    env = gym.make(name, **options)
    world, P = rl.from_gymnasium(env, gamma=0.99), env.unwrapped.P
    U = rl.solve(world).utilities
    for s in np.flatnonzero(reachable(world, world.available)):
        backups = [
            sum(p * (r + 0.99 * U[to] * (not end)) for p, to, r, end in o) for o in P[s].values()
        ]
        assert U[s] == pytest.approx(max(backups), abs=1e-8)
    assert rl.train(world, rl.QLearning(), 20, runs=2, compiled=True).steps.max() <= (
        env.spec.max_episode_steps or np.inf
    )
    assert rl.show(world, rl.solve(world)).png


@pytest.mark.parametrize(("name", "options"), TABLES)
def test_compiled_and_stepped_episodes_earn_the_same(name, options):
    table = rl.from_gymnasium(gym.make(name, **options), gamma=0.99)
    stepped = rl.from_gymnasium(gym.Wrapper(gym.make(name, **options)), gamma=0.99)
    policy = dict.fromkeys(table.exits, 0) | dict(rl.solve(table).policy)
    ours, theirs = (
        rl.train(w, rl.TD(policy), n).returns for w, n in [(table, 20_000), (stepped, 400)]
    )
    assert not stepped.has_table
    assert theirs.mean() == pytest.approx(ours.mean(), abs=4.5 * ours.std() / 20 + 1e-9)


def test_our_cliff_is_gymnasium_s():
    ours, P = rl.cliff(), gym.make("CliffWalking-v1").unwrapped.P

    def number(state):
        return (4 - state[1]) * 12 + state[0] - 1

    for state in rl.solve(ours).policy:
        for a, action in enumerate(ours.actions):
            found = [
                (p, number(to), r, to in ours.exits) for p, to, r in ours.outcomes(state, action)
            ]
            assert found == P[number(state)][a]


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: gym.make("Taxi-v4", fickle_passenger=True), "fickle"),
        (lambda: wrappers.TransformReward(gym.make("Taxi-v4"), lambda r: -r), "TransformReward"),
        (
            lambda: wrappers.TimeLimit(wrappers.ClipReward(gym.make("Taxi-v4"), 0, 1), 9),
            "ClipReward",
        ),
        (lambda: gym.make("Blackjack-v1"), "no table"),
        (Thawing, "of its own"),
        (Coin, "trust_table=True"),
    ],
)
def test_a_table_that_is_not_the_whole_truth_is_never_solved(make, why):
    world = rl.from_gymnasium(make())
    with pytest.raises(ValueError, match=why):
        rl.solve(world)
    first, again = (rl.train(world, rl.QLearning(), 5, runs=2) for _ in range(2))
    assert np.array_equal(first.returns, again.returns) and np.array_equal(first.Q, again.Q)
    assert len(first.to_frame()) == 10 and rl.show(first).png


def test_an_unknown_table_is_solved_on_the_user_s_word():
    world = rl.from_gymnasium(wrappers.TimeLimit(Coin(), 4), trust_table=True)
    assert rl.evaluate(world)[5] == pytest.approx(1) and world.step_limit() == 4
    with pytest.raises(ValueError, match="needs a table"):
        rl.from_gymnasium("Blackjack-v1", trust_table=True)


def test_a_goal_is_worth_nothing_more():
    assert rl.from_gymnasium("CliffWalking-v1").exits == {47: 0}
    assert rl.from_gymnasium("Taxi-v4").exits == dict.fromkeys([0, 85, 410, 475], 0)


@pytest.mark.parametrize("wrap", [lambda env: env, gym.Wrapper], ids=["table", "stepped"])
@pytest.mark.parametrize(
    ("limit", "asked", "steps"), [(5, 1000, 5), (50, 7, 7), (10_050, None, 10_050)]
)
def test_the_lower_limit_holds(wrap, limit, asked, steps):
    world = rl.from_gymnasium(wrap(gym.make("CliffWalking-v1", max_episode_steps=limit)))
    assert rl.train(world, rl.TD(lambda s: 0), 1, max_steps=asked).steps[0, 0] == steps


class Tiring(Coin):
    """Pays for its first three tosses only, however many episodes they take."""

    tosses = 0

    def step(self, action):
        self.tosses += 1
        return 6, (self.tosses <= 3) * (1 + self.np_random.random()), True, False, {}


@pytest.mark.parametrize("given", [Tiring, Tiring()], ids=["function", "environment"])
def test_an_environment_s_memory_is_its_run_s_own(given):
    world = rl.from_gymnasium(given)
    first, again = (rl.train(world, rl.QLearning(), 5, runs=3).returns for _ in range(2))
    assert (first > 0).tolist() == [[True, True, True, False, False]] * 3
    assert np.array_equal(first, again) and len(set(first[:, 0])) == 3


def test_an_environment_that_runs_would_share_is_refused():
    env = Tiring()
    for given in (lambda: env, wrappers.TransformReward(env, lambda r: env.tosses)):
        with pytest.raises(ValueError, match="makes a new environment"):
            rl.from_gymnasium(given)


def test_a_stepped_world_pays_the_wrapper_s_rewards_and_suits_every_agent():
    env = wrappers.TransformReward(gym.make("FrozenLake-v1", is_slippery=False), lambda r: 5 * r)
    for agent in (rl.ActiveADP(rl.Optimistic(9, 1)), rl.ActiveTD(), rl.QLambda(), rl.Sarsa()):
        assert rl.train(rl.from_gymnasium(env, 0.9), agent, 400).returns.max() == 5


def test_a_learned_model_grows_to_hold_whatever_happens():
    world = rl.from_gymnasium(gym.make("Blackjack-v1"))
    model = rl.train(world, rl.PassiveADP(lambda state: int(state[0] < 17)), 1500).agent.model
    assert model.n_outcomes.max() > 4
    assert model.probability.sum(axis=2)[model.N_sa > 0] == pytest.approx(1)


@pytest.mark.parametrize("wrap", [lambda env: env, gym.Wrapper], ids=["table", "stepped"])
def test_truncation_bootstraps_and_termination_does_not(wrap):
    def one_episode(lake):
        env = gym.make("FrozenLake-v1", desc=[lake], is_slippery=False, max_episode_steps=1)
        agent = rl.QLearning(1, lambda *_: 2, initial=10)
        runs = rl.train(rl.from_gymnasium(wrap(env), gamma=0.9), agent, 1)
        return runs.Q[0, 2], runs.cut_off[0, 0]

    assert (one_episode("SFG"), one_episode("SGF")) == ((9, True), (1, False))


@pytest.mark.parametrize("name", ["MountainCar-v0", "CartPole-v1", "Acrobot-v1", "Pendulum-v1"])
def test_a_continuous_space_gets_advice_that_works(name):
    scope = {"env": gym.make(name), "gymnasium": gym, "np": np}
    for _ in range(1 + (name == "Pendulum-v1")):  # its actions are continuous too
        with pytest.raises(ValueError, match="needs discrete") as refusal:
            rl.train(rl.from_gymnasium(scope["env"]), rl.Sarsa())
        exec(textwrap.dedent(str(refusal.value).split("\n", 1)[1]), scope)
    runs = rl.train(rl.from_gymnasium(scope["env"]), rl.Sarsa(), 1, max_steps=5)
    assert runs.steps[0, 0] == 5


@pytest.mark.parametrize(
    "make", [rl.four_by_three, rl.cliff, rl.random_walk, rl.maze, rl.maximisation_bias]
)
def test_our_worlds_pass_check_env(make):
    with warnings.catch_warnings(action="error"):
        check_env(rl.to_gymnasium(make()))


def test_a_world_handed_out_has_the_same_utilities():
    world = rl.four_by_three(gamma=0.8)
    best, back = rl.solve(world), rl.from_gymnasium(rl.to_gymnasium(world), gamma=0.8)
    runs = rl.train(back, rl.DirectEstimation(lambda s: best.policy.table[s].argmax()), 3000)
    assert runs.utilities[0] == pytest.approx(best.utilities[1, 1], abs=0.01)
