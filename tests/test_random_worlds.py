"""Every solver, agent and rule on seeded random MDPs, against a linear program."""

import numpy as np
import pytest
from scipy.optimize import linprog

import rlteach as rl

STATES, ACTIONS = ["a", 7, (1, 2), "d", "e"], ["north", "buy", 3, "wait", (0, 1)]
EXITS = {"won": 1.0, "lost": -1.0}


def random_table(seed, noise=0.0):
    """Each state has a few of the actions, in any order, and every action may end the episode."""
    rng, table = np.random.default_rng(seed), {}
    for state in STATES:
        table[state] = {}
        for a in rng.permutation(len(ACTIONS))[: rng.integers(1, 4)]:
            afters = [STATES[i] for i in rng.integers(len(STATES), size=rng.integers(1, 4))]
            chances = [*(0.7 * rng.dirichlet(np.ones(len(afters)))), 0.3]
            mean = rng.uniform(-1, 0.5)
            table[state][ACTIONS[a]] = [
                (p, after, rl.Normal(mean + rng.uniform(-0.2, 0.2), noise))
                for p, after in zip(chances, [*afters, rng.choice(list(EXITS))], strict=True)
            ]
    return table


def worth(outcomes, U, gamma):
    return sum(p * (r.mean + gamma * (U | EXITS)[after]) for p, after, r in outcomes)


def exact(table, gamma, at_random=False):
    """The least U that no action beats, or that the mean of each state's actions does not."""
    zero, rows, bounds = dict.fromkeys(STATES, 0), [], []
    for state, actions in table.items():
        for group in [actions.values()] if at_random else [[x] for x in actions.values()]:

            def gain(U, state=state, group=group):
                return np.mean([worth(outcomes, U, gamma) for outcomes in group]) - U[state]

            rows.append([gain(zero | {x: 1}) - gain(zero) for x in STATES])
            bounds.append(-gain(zero))
    U = linprog(np.ones(len(STATES)), rows, bounds, bounds=(None, None)).x
    return dict(zip(STATES, U, strict=True))


def problem(seed, noise=0.0):
    table, gamma = random_table(seed, noise), [1, 0.9, 0.5][seed % 3]
    starts = dict(zip(STATES, [0.1, 0.2, 0.3, 0.25, 0.15], strict=True))
    return table, rl.World(table, starts, EXITS, gamma)


@pytest.mark.parametrize("seed", range(30))
def test_every_solver(seed):
    table, world = problem(seed)
    U = exact(table, world.gamma)
    Q = {s: {a: worth(x, U, world.gamma) for a, x in table[s].items()} for s in STATES}
    for solver in (rl.solve, rl.value_iteration, rl.policy_iteration):
        best = solver(world)
        assert dict(best.utilities) == pytest.approx(U | EXITS, abs=1e-7)
        assert dict(best.policy) == {s: max(Q[s], key=Q[s].get) for s in STATES}
        assert all(best.best_actions(s) == [best.policy[s]] for s in STATES)
    expected = np.array([[Q[s].get(a, -np.inf) for a in world.actions] for s in STATES])
    for found in (best.Q, rl.q_iteration(world, 100)):
        assert found[: len(STATES)] == pytest.approx(expected, abs=1e-7)
    drunk = rl.evaluate(world, rl.random_policy(world))
    assert dict(drunk) == pytest.approx(exact(table, world.gamma, at_random=True) | EXITS, abs=1e-7)


ALPHA, FADING = rl.Harmonic(3), rl.EpsilonGreedy(rl.Harmonic(100))
PASSIVE = {
    "direct estimation": rl.DirectEstimation,
    "Monte Carlo": lambda policy: rl.MonteCarlo(policy, ALPHA),
    "TD": lambda policy: rl.TD(policy, ALPHA),
    "ADP": rl.PassiveADP,
    "prioritised sweeping": lambda policy: rl.PrioritisedADP(policy, 5),
    "TD(λ)": lambda policy: rl.TDLambda(policy, ALPHA),
    "linear Monte Carlo": lambda policy: rl.LinearMonteCarlo(policy, rl.OneHot(), 0.003),
    "linear TD": lambda policy: rl.LinearTD(policy, rl.OneHot(), 0.003),
}


def least_tried(values, counts, rng):
    return counts.argmin()


ACTIVE = {
    "ADP": rl.ActiveADP(rl.Optimistic(5, 100)),
    "ADP by policy iteration": rl.ActiveADP(rl.Optimistic(5, 100), planner="policy iteration"),
    "TD": rl.ActiveTD(ALPHA, FADING),
    "SARSA": rl.Sarsa(ALPHA, FADING),
    "SARSA(λ)": rl.SarsaLambda(ALPHA, FADING),
    "Q(λ)": rl.QLambda(ALPHA, FADING),
    "naive Q(λ)": rl.NaiveQLambda(ALPHA, FADING),
    "actor-critic": rl.ActorCritic(0.02, 0.05),
    "linear SARSA": rl.LinearSarsa(rl.OneHot(), 0.01, FADING),
    "linear Q-learning": rl.LinearQLearning(rl.OneHot(), 0.01, FADING),
    "Q-learning, ε-greedy": rl.QLearning(ALPHA, FADING),
    "Q-learning, greedy": rl.QLearning(0.01, rl.Greedy(), initial=3),
    "Q-learning, softmax": rl.QLearning(ALPHA, rl.Softmax(1)),
    "Q-learning, optimistic": rl.QLearning(ALPHA, rl.Optimistic(5, 500)),
    "Q-learning, a function": rl.QLearning(ALPHA, least_tried),
}


def trained(world, agent):
    episodes = (
        4000 if isinstance(agent, rl.PassiveADP | rl.PrioritisedADP | rl.ActiveADP) else 30_000
    )
    return rl.train(world, agent, episodes, runs=8, record_every=episodes, compiled=True)


@pytest.mark.parametrize("name", PASSIVE)
def test_every_passive_agent(name):
    for seed in range(6):
        table, world = problem(seed, noise=0.3)
        runs = trained(world, PASSIVE[name](rl.random_policy(world)))
        U = exact(table, world.gamma, at_random=True)
        assert dict(runs.utilities) == pytest.approx(U | EXITS, abs=0.12)


@pytest.mark.parametrize("name", ACTIVE)
def test_every_active_agent_and_rule(name):
    for seed in range(6):
        table, world = problem(seed, noise=0.3)
        runs, U = trained(world, ACTIVE[name]), exact(table, world.gamma)
        assert dict(runs.utilities) == pytest.approx(U | EXITS, abs=0.12)
        for state, action in runs.policy.items():
            likeliest = max(action, key=action.get) if isinstance(action, dict) else action
            assert worth(table[state][likeliest], U, world.gamma) > U[state] - 0.12
    assert "nan" not in rl.show(runs).description


def test_a_model_that_is_carried_into_a_changed_world_stays_compiled():
    before, after = rl.changing_maze()
    earlier = rl.train(before, rl.ActiveTD(ALPHA, rl.EpsilonGreedy(0.8)), 30, compiled=True)
    later = rl.train(after, earlier, 30, max_steps=10**6, compiled=True)
    tried = later.agent.model.outcomes((9, 2), "up")
    assert {outcome.next_state for outcome in tried} == {(9, 3), (9, 2)}
