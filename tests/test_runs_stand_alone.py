"""Every run is its own, and behaves as the learner's code reads."""

import pickle
import signal
import threading
import traceback
import tracemalloc

import numpy as np
import pytest

import rlteach as rl
from tests.course import run_cell

both_ways = pytest.mark.parametrize("compiled", [False, True])


@both_ways
def test_review_gets_arrays_of_the_episode_s_length(world, policy, compiled):
    class Natural(rl.PassiveAgent):
        def review(self, trial):
            for t, s in enumerate(trial.states[:-1]):
                self.N[s] += 1
                self.U[s] += (trial.rewards[t:].sum() - self.U[s]) / self.N[s]

    runs = rl.train(world, Natural(policy), 500, 10, compiled=compiled)
    assert runs.utilities[1, 1] == pytest.approx(0.705, abs=0.02)


def test_a_trial_that_is_kept_is_not_overwritten(world, policy):
    class Hoarder(rl.TD):
        kept = ()

        def review(self, trial):
            self.kept += (trial.rewards,)

    runs = rl.train(world, Hoarder(policy), 20)
    assert list(map(sum, runs.agent.kept)) == pytest.approx(runs.returns[0])


class ByInit(rl.TD):
    def __init__(self, policy):
        super().__init__(policy)
        self.gamma = 0.5


class ByClass(rl.TD):
    gamma = 0.5


class ByStart(rl.PassiveADP):
    def start(self, world):
        super().start(world)
        self.gamma = 0.5


@pytest.mark.parametrize("kind", [ByInit, ByClass, ByStart])
def test_an_agent_s_own_gamma_stands(world, policy, kind):
    runs = rl.train(world, kind(policy), 2000, 5)
    exact = rl.evaluate(rl.four_by_three(gamma=0.5), dict(policy))[3, 3]
    assert runs.agent.gamma == 0.5 and runs.exact((3, 3)) == pytest.approx(exact)
    assert runs.utilities[3, 3] == pytest.approx(exact, abs=0.03)


@both_ways
def test_each_run_cools_its_own_rule(world, compiled):
    class Cooling(rl.QLearning):
        def begin(self):
            super().begin()
            self.explore.temperature *= 0.99

    original = Cooling(explore=rl.Softmax(1.0))
    runs = rl.train(world, original, 30, 3, compiled=compiled)
    assert [x.explore.temperature for x in runs.agents] == pytest.approx([0.99**30] * 3)
    assert original.explore.temperature == 1


def test_epsilon_can_be_decayed_in_place_and_stays_compiled(world):
    class Fading(rl.QLearning):
        def begin(self):
            super().begin()
            self.explore.epsilon *= 0.5

    runs = rl.train(world, Fading(explore=rl.EpsilonGreedy(1)), 3, compiled=True)
    assert runs.agent.explore.epsilon == 0.125


def test_what_a_rule_remembers_in_its_closure_is_its_run_s_own(world):
    def taking_turns():
        t = 0

        def rule(values, counts, rng):
            nonlocal t
            t += 1
            return t % 4

        return rule

    agent = rl.QLearning(explore=taking_turns())
    runs = rl.train(world, agent, 1, 3, max_steps=3)
    assert [x.N.sum(axis=0).tolist() for x in runs.agents] == [[0, 1, 1, 1]] * 3


def test_a_list_of_the_calling_function_is_not_copied(world, policy):
    asked = []
    runs = rl.train(world, rl.TD(policy, lambda n: asked.append(n) or 0.1), 3, 2)
    assert len(asked) == runs.steps.sum()


def test_start_is_called_once_just_before_its_run(world, policy):
    events = []

    class Noting(rl.TD):
        def start(self, world):
            super().start(world)
            events.append("start")

        def review(self, trial):
            events.append("episode")

    rl.train(world, Noting(policy), 2, 3)
    assert events == ["start", "episode", "episode"] * 3


def test_runs_that_write_to_one_global_array_take_their_turns(world, policy):
    last = np.zeros(1)

    class Relay(rl.PassiveAgent):
        def learn(self, s, a, r, s_next, ended):
            last[0] = self.U[s] = 0.999 * last[0] + r

    def history(compiled):
        last[0] = 0
        return rl.train(world, Relay(policy), 2000, 4, compiled=compiled, threads=2).history

    assert np.allclose(history(True), history(False))


@both_ways
def test_a_function_that_reads_self_sees_the_running_agent(world, compiled):
    class Decay(rl.QLearning):
        def __init__(self):
            self.eps = 1.0
            super().__init__(0.1, rl.EpsilonGreedy(lambda n: self.eps))

        def begin(self):
            super().begin()
            self.eps *= 0.98

    assert rl.train(world, Decay(), 500, 4, compiled=compiled).returns[:, -100:].mean() > 0.5


def test_a_function_that_reads_the_original_through_a_global_is_refused(world):
    cell = "import rlteach as rl\nagent = rl.QLearning(lambda n: 1 / agent.N.sum())"
    with pytest.raises(ValueError, match="reads `agent`, which is the agent that you passed in"):
        rl.train(world, run_cell(cell, {})["agent"])


def test_exploration_fades_for_an_agent_that_counts_nothing(world):
    class Uncounted(rl.QLearning):
        def learn(self, s, a, r, s_next, ended):
            self.Q[s, a] += 0.1 * (r + (0 if ended else self.Q[s_next].max()) - self.Q[s, a])

    assert rl.train(world, Uncounted(), 2000, 5).returns[:, -200:].mean() > 0.5


@pytest.mark.parametrize(
    ("parent", "method", "named"),
    [
        ("ActiveAgent", "lern(self, s, a, r, s_next, ended)", r"meant learn\(\)"),
        ("QLearning", "Learn(self, s, a, r, s_next, ended)", r"meant learn\(\)"),
        ("Sarsa", "next_values(self, s_next)", r"meant next_value\(\)"),
        ("QLearning", "__int__(self)", r"meant __init__\(\)"),
        ("ActiveAgent", "update(self, s, a, r, s_next, done)", r"nothing calls its update\(\)"),
    ],
)
def test_a_misspelt_method_is_named(world, parent, method, named):
    names = run_cell(f"import rlteach as rl\nclass Mine(rl.{parent}):\n def {method}: ...", {})
    with pytest.raises(TypeError, match=named):
        rl.train(world, names["Mine"]())


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("alpha = 0.5", r"Mine\(alpha=\.\.\.\)"),
        ("def __init__(self): super().__init__(); self.Q = np.ones((11, 4))", "then replaces it"),
        ("def start(self, w): super().start(w); self.Q = np.full((11, 4), 1)", "whole numbers"),
        ("def start(self, w): super().start(w); self.Q = {}", "action_values"),
        ("def __init__(self): self.x = 1", r"must call super\(\).__init__"),
        ("def begin(self): self.alpha = 0.3", "self.alpha.rule"),
    ],
)
def test_a_setting_that_would_be_lost_or_misread_is_explained(world, body, told):
    names = run_cell(f"import numpy as np, rlteach as rl\nclass Mine(rl.QLearning):\n {body}", {})
    with pytest.raises((TypeError, AttributeError), match=told):
        rl.train(world, names["Mine"]())


def test_the_action_values_reported_are_those_that_the_agent_gives(world):
    class Elsewhere(rl.ActiveAgent):
        def action_values(self, s):
            return np.arange(4.0)

    assert rl.train(world, Elsewhere(), 0).Q[0].tolist() == [0, 1, 2, 3]


class Knowing(rl.ActiveAgent):
    """It takes the best action, and has no use for Q."""

    def start(self, world):
        super().start(world)
        self.theta = np.zeros(self.Q.shape) + rl.solve(world).policy.table

    def act(self, s):
        return self.theta[s].argmax()


def test_an_agent_is_not_scored_by_a_table_that_it_does_not_use(world):
    runs = rl.train(world, Knowing(), 5)
    for ask in (runs.policy_loss, lambda: runs.policy, lambda: runs.policy_of(0)):
        with pytest.raises(ValueError, match="action_probabilities"):
            ask()
    with pytest.raises(ValueError, match=r"utility\(self, s\)"):
        runs.rms_error()


@both_ways
def test_a_declared_policy_is_the_one_that_is_scored(world, policy, compiled):
    class Wavering(Knowing):
        def action_probabilities(self, s):
            return (self.theta[s] + 0.25) / (self.theta[s].sum() + 1)

    runs = rl.train(world, Wavering(), 2, compiled=compiled)
    soft = rl.Policy(world, (policy.table + 0.25) / 2)
    loss = rl.solve(world).utilities[1, 1] - rl.evaluate(world, soft)[1, 1]
    assert runs.policy_loss([(1, 1)])[0].tolist() == pytest.approx([loss] * 3)
    assert runs.policy[1, 1]["up"] == runs.prefers((1, 1), "up")[0, -1] == 0.625


def test_a_trained_agent_carries_on_and_is_itself_unchanged():
    agent = rl.train(rl.cliff(), rl.QLearning(0.5, rl.EpsilonGreedy(0.1)), 500).agent
    agent.explore, visits = rl.Greedy(), agent.N.copy()
    assert (rl.train(rl.cliff(), agent, 5, runs=2).returns == -13).all()
    assert np.array_equal(agent.N, visits)


@pytest.mark.parametrize("kind", [rl.Sarsa, rl.ActiveADP, rl.QLambda, rl.LinearSarsa])
def test_a_result_that_carries_on_is_one_longer_training(world, kind):
    whole, half = (rl.train(world, kind(), n, 3) for n in (20, 10))
    rest = rl.train(world, pickle.loads(pickle.dumps(half)), 10)
    assert np.array_equal(rest.history, whole.history[:, 10:])
    assert not np.array_equal(rl.train(world, half, 10, seed=1).steps, rest.steps)


def test_a_result_carries_on_in_a_changed_world_with_the_same_states(world, policy):
    first, changed = rl.train(world, rl.PassiveADP(policy), 5, 2), rl.four_by_three(gamma=0.5)
    more = rl.train(changed, first, 3000)
    assert np.array_equal(more.history[:, 0], first.history[:, -1])
    assert more.utilities[3, 3] == pytest.approx(more.exact((3, 3)), abs=0.02)
    with pytest.raises(ValueError, match="other states"):
        rl.train(rl.cliff(), first)


def test_learning_nothing_is_reported():
    world = rl.GridWorld("S . +1", step_reward=0, slip=0, gamma=0.9)
    agent = rl.QLearning(0.5, lambda values, counts, rng: values.argmax())
    with pytest.warns(rl.TrainingWarning) as said:
        runs = rl.train(world, agent, 20, max_steps=50)
    assert "never met a reward" in str(said[0].message) and "learned nothing" in repr(runs)


def test_figures_that_are_mostly_of_cut_off_episodes_are_reported(recwarn):
    cliff = rl.cliff()
    rl.train(cliff, rl.QLearning(0.5, rl.EpsilonGreedy(0.1)), 300, max_steps=100)  # only early on
    assert not recwarn
    with pytest.warns(rl.TrainingWarning, match="Raise max_steps"):
        rl.train(cliff, rl.DirectEstimation(rl.random_policy(cliff)), 100, 4)


ENDLESS = """
import rlteach as rl
class Stuck(rl.QLearning):
    def learn(self, s, a, r, s_next, ended):
        super().learn(s, a, r, s_next, ended)
        while self.N[s, a] > self.limit: self.choose(s)
"""


@pytest.mark.parametrize(("compiled", "threads"), [(False, 1), (True, 1), (True, 2)])
def test_stop_ends_an_endless_loop_at_its_line_and_leaves_no_thread_busy(world, compiled, threads):
    agent = run_cell(ENDLESS, {})["Stuck"]()
    agent.limit = 10**9
    rl.train(world, agent, 2, compiled=compiled)
    agent.limit, before = 2000, signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        rl.train(world, agent, 5000, 2, compiled=compiled, threads=threads)
    signal.signal(signal.SIGINT, before)
    assert any(frame.line.startswith("while self.N") for frame in traceback.extract_tb(caught.tb))
    assert not [x for x in threading.enumerate() if x.name.startswith("rlteach-run")]


def test_a_record_that_is_made_later_is_of_the_code_and_numbers_that_ran():
    names = run_cell("import numpy as np\nRATE = np.array([0.5])\nalpha = lambda n: RATE[0]", {})
    cliff, agent = rl.cliff(), rl.QLearning(names["alpha"])
    later, at_once = (
        rl.train(cliff, agent, 200, 3, compiled=True, record_every=x) for x in (None, 1)
    )
    names["RATE"][0], names["alpha"], later.agent.Q[:] = 0.1, None, 7
    assert np.array_equal(later.history, at_once.history)
    assert np.array_equal(later.prefers((1, 1), "up"), at_once.prefers((1, 1), "up"))
    assert names["RATE"][0] == 0.1 and (later.agent.Q == 7).all()


@pytest.mark.parametrize(
    "agent", [rl.Sarsa(), rl.LinearSarsa(rl.OneHot())], ids=["table", "linear"]
)
def test_the_quick_ways_to_record_a_plain_run_give_the_same_record(agent, monkeypatch):
    monkeypatch.setattr("rlteach.engine.plain.SLOW_RECORDING", 0)
    world = rl.from_gymnasium("Blackjack-v1")
    quick = rl.train(world, agent, 30)
    monkeypatch.setattr("rlteach.engine.plain.SMALL_WORLD", np.inf)
    slow = rl.train(world, agent, 30)
    assert np.array_equal(quick.history, slow.history) and quick.history[0, -1].any()
    assert np.array_equal(quick._log.policies, slow._log.policies)


class Halves(rl.QLearning):
    """Its Q is worked out, and late in the run all of it changes at once."""

    def start_estimates(self, world):
        self.half = np.zeros((self.n_states, self.n_actions))

    @property
    def Q(self):
        return 2 * self.half

    def learn(self, s, a, r, s_next, ended):
        self.half[s, a] += r
        self.half -= self.times_chosen.sum() > 60


@pytest.mark.parametrize("agent", [rl.TD("right"), rl.QLearning(), Halves()], ids=["U", "Q", "own"])
def test_a_plain_run_recorded_by_its_changes_has_the_whole_record(agent, monkeypatch):
    world = rl.GridWorld(["S . . +1", *[". . . +1"] * 11])
    quick = rl.train(world, agent, 30, runs=2, compiled=False)
    for table in vars(quick.agent).values():
        if isinstance(table, np.ndarray) and table.flags.writeable:
            table[...] = 0
    monkeypatch.setattr("rlteach.engine.plain.SMALL_WORLD", np.inf)
    whole = rl.train(world, agent, 30, runs=2, compiled=False)
    assert np.array_equal(quick.history, whole.history) and quick.history[0, 5].any()
    assert np.array_equal(quick._log.policies, whole._log.policies)


def test_a_record_that_is_made_later_on_several_threads_is_the_same():
    grid = rl.open_grid(25)
    agent = rl.LinearTD(rl.solve(grid).policy, lam=0.9)
    at_once = rl.train(grid, agent, 300, 4, record_every=1, threads=1).history
    for _ in range(10):
        assert np.array_equal(rl.train(grid, agent, 300, 4, threads=4).history, at_once)


def test_memory_does_not_grow_with_the_visits_to_a_state():
    world, agent = rl.GridWorld("S # +1", gamma=0.9), rl.QLearning()
    rl.train(world, agent, 1)
    tracemalloc.start()
    runs = rl.train(world, agent, 500)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert runs.compiled and runs.agent.N.sum() == 5_000_000 and peak < 2_000_000
