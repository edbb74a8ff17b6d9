import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import rlteach as rl
from rlteach import progress_bars
from tests import maps

AGENTS = {
    "every visit": rl.DirectEstimation,
    "first visit": lambda policy: rl.DirectEstimation(policy, first_visit=True),
    "Monte Carlo": rl.MonteCarlo,
    "TD": rl.TD,
    "ADP": rl.PassiveADP,
    "prioritised sweeping": rl.PrioritisedADP,
    "TD(λ)": rl.TDLambda,
    "Q-learning": lambda policy: rl.QLearning(),
    "SARSA, softmax": lambda policy: rl.Sarsa(explore=rl.Softmax(0.2)),
    "SARSA(λ)": lambda policy: rl.SarsaLambda(traces="accumulating"),
    "Q(λ)": lambda policy: rl.QLambda(),
    "naive Q(λ)": lambda policy: rl.NaiveQLambda(),
    "active ADP": lambda policy: rl.ActiveADP(),
    "active ADP, policy iteration": lambda policy: rl.ActiveADP(planner="Policy_Iteration"),
    "active TD": lambda policy: rl.ActiveTD(),
}


@pytest.mark.parametrize("name", AGENTS)
def test_plain_and_compiled_give_the_very_same_numbers(world, policy, name):
    plain, compiled = (
        rl.train(world, AGENTS[name](policy), 30, 3, 5, compiled=c) for c in (False, True)
    )
    assert compiled.compiled and not plain.compiled
    assert np.array_equal(plain.history, compiled.history)
    assert np.array_equal(plain.returns, compiled.returns)


def test_a_run_depends_on_its_seed_and_number_alone(world, policy):
    def history(runs=6, seed=1, episodes=30_000, threads=1):
        return rl.train(world, rl.TD(policy), episodes, runs, seed, threads=threads).history

    usual = history()
    assert np.array_equal(usual, history(threads=4))
    assert np.array_equal(usual[:2, :11], history(runs=2, episodes=10))
    finals = [*usual[:, -1], *history(seed=2)[:, -1]]
    assert len({final.tobytes() for final in finals}) == 12


def test_the_agent_handed_in_is_left_alone(world, policy):
    agent = rl.TD(dict(policy))
    before = dict(vars(agent))
    rl.train(world, agent)
    assert vars(agent) == before


def test_returns_are_undiscounted_and_include_the_payoff():
    runs = rl.train(rl.GridWorld("S . +1", slip=0, gamma=0.5), rl.TD("right"), 2, runs=3)
    assert runs.returns == pytest.approx(np.full((3, 2), 0.92))
    frame = runs.to_frame()
    assert list(frame["episode"]) == [1, 2] * 3 and frame["rms_error"].notna().all()


def test_only_a_policy_that_gets_stuck_on_its_way_is_refused():
    world = rl.GridWorld(". # S +1", slip=0)
    assert rl.train(world, rl.TD("right")).rms_error()[0, -1] == pytest.approx(0)
    with pytest.raises(ValueError, match="never ends"):
        rl.train(world, rl.TD("left"))


def test_a_large_world_is_recorded_less_often():
    world = rl.GridWorld(maps.open_grid(100))
    runs = rl.train(world, rl.TD(rl.solve(world).policy), 1001, runs=10)
    assert runs.history.nbytes < 110e6
    assert (runs.checkpoints[0], runs.checkpoints[-1]) == (0, 1001)
    assert np.array_equal(runs.history[9, -1, :-1], runs.agents[9].U[:-1])


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"episodes": 10**9, "runs": 1000}, "the limit is 1 GB"),
        ({"runs": 10**7}, "from 1 to 100,000"),
        ({"episodes": -1}, "at least 0"),
        ({"episodes": 2.5}, "whole number"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_request_is_refused(world, policy, request_, message):
    with pytest.raises(ValueError, match=message):
        rl.train(world, rl.TD(policy), **request_)


def test_a_map_with_no_start_can_be_solved_but_not_trained_on():
    world = rl.GridWorld(". +1")
    with pytest.raises(ValueError, match="no start"):
        rl.train(world, rl.TD(rl.solve(world).policy))


def test_divergence_is_named(world, policy):
    class Runaway(rl.PassiveAgent):
        def learn(self, s, a, r, s_next, ended):
            self.U[s] = 100 * self.U[s] + 1

    with pytest.warns(rl.DivergenceWarning, match="Runaway diverged in 2 of 2 runs"):
        runs = rl.train(world, Runaway(policy), 300, runs=2)
    assert rl.error_curves(runs).warnings() == ["Runaway: diverged in 2 of 2 runs"]
    assert rl.show(runs).png.startswith(b"\x89PNG")


@pytest.fixture
def interruptible():
    """A process started in the background ignores interrupts unless it is told otherwise."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("compiled", [True, False])
def test_long_work_shows_progress_and_obeys_an_interrupt(compiled):
    world = rl.random_walk(3000)  # millions of steps in an episode
    rl.train(world, rl.TD(), 1, max_steps=1)
    threads, lines, sent = threading.active_count(), [], []

    def interrupt_once_shown(line):
        lines.append(line)
        if len(lines) == 1:
            threading.Timer(0.05, interrupt).start()

    def interrupt():
        sent.append(time.monotonic())
        signal.raise_signal(signal.SIGINT)

    token = progress_bars.lab_report.set(interrupt_once_shown)
    with pytest.raises(KeyboardInterrupt):
        rl.train(world, rl.TD(), 100_000, runs=4, compiled=compiled)
    progress_bars.lab_report.reset(token)
    assert time.monotonic() - sent[0] < 0.5
    assert lines[0].startswith("Training") and lines[-1] == ""
    time.sleep(0.5)
    assert threading.active_count() <= threads


def test_computing_imports_nothing_that_draws():
    code = (
        "import sys, rlteach as rl; rl.train(rl.random_walk(), rl.TD()).rms_error();"
        "print([m for m in ('matplotlib', 'seaborn', 'ipywidgets', 'IPython') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
