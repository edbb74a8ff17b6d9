"""What happens in live coding: agents typed in cells, edited, and sometimes wrong."""

import os
import shutil
import subprocess
import sys
import traceback

import numpy as np
import pytest

import rlteach as rl
from tests.course import ROOT, run_cell

AGENT = """
class Mine(rl.PassiveAgent):
    def start(self, world):
        super().start(world)
        self.steps, self.total, self.seen = 0, 0.0, {{}}

    def learn(self, s, a, r, s_next, ended):
        {}
"""


@pytest.fixture
def notebook():
    return run_cell("import math, random\nimport numpy as np\nimport rlteach as rl", {})


def define(notebook, line):
    return run_cell(AGENT.format(line), notebook)["Mine"]


def train(agent, compiled=True, **options):
    """Long enough that the plain-Python probe leaves most of the work to compiled code."""
    options = {"episodes": 2000, "runs": 8} | options
    return rl.train(rl.random_walk(), agent, compiled=compiled, **options)


@pytest.fixture
def always_worth_compiling(monkeypatch):
    monkeypatch.setattr("rlteach.engine.runner.COMPILE_SECONDS", 0)


def test_a_class_redefined_under_its_old_name_runs_its_new_code(notebook):
    for value in (1, 2, 1):
        assert train(define(notebook, f"self.U[s] = {value}")()).history[-1, -1, 2] == value


@pytest.mark.parametrize(
    ("line", "first", "edit"),
    [
        ("self.U[s] = RATE", "RATE = 1", "RATE = 2"),
        ("self.U[s] = TABLE[0]", "TABLE = np.ones(3)", "TABLE[0] = 2"),
        ("self.U[s] = f()", "def f(): return g()\ndef g(): return 1", "def g(): return 2"),
        ("self.U[s] = f()", "f = (lambda x: lambda: x)(1)", "f = (lambda x: lambda: x)(2)"),
        ("self.U[s] = f()", "def f(x=1): return x", "def f(x=2): return x"),
        ("self.U[s] = f(1.5)", "from math import floor as f", "from math import ceil as f"),
        ("self.U[s] = self.bonus", "Mine.bonus = 1", "Mine.bonus = 2"),
    ],
)
def test_an_edit_to_anything_that_it_reads_is_seen(notebook, line, first, edit):
    agent = define(notebook, line)()
    for value, cell in enumerate([first, edit], 1):
        run_cell(cell, notebook)
        assert train(agent).history[-1, -1, 2] == value


def test_a_schedule_sees_an_edit_to_its_global(notebook):
    agent = rl.TD(alpha=run_cell("C = 1\nalpha = lambda n: C / (C - 1 + n)", notebook)["alpha"])
    for c in (1, 60):
        notebook["C"] = c
        assert np.array_equal(train(agent).history, train(rl.TD(alpha=rl.Harmonic(c))).history)


def test_an_edit_to_the_package_is_seen_after_a_restart_and_otherwise_the_cache_is_used(tmp_path):
    shutil.copytree(ROOT / "rlteach", tmp_path / "rlteach", ignore=shutil.ignore_patterns("__py*"))
    code = (
        "import rlteach as rl; world = rl.GridWorld('S +1', step_reward=0, slip=0);"
        "print(rl.train(world, rl.TD('right', 0.5), 1, compiled=True).utilities[1, 1])"
    )

    def restart():
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
        return float(printed), {f: f.stat().st_mtime_ns for f in tmp_path.rglob("*.nbc")}

    first = restart()
    assert first[0] == 0.5 and first[1] and restart() == first
    source = tmp_path / "rlteach/algorithms/td.py"
    source.write_text(source.read_text("utf-8").replace(") * delta", ") * delta / 2"), "utf-8")
    assert restart()[0] == 0.25


def test_a_learner_s_code_is_kept_for_the_next_kernel_and_the_oldest_is_forgotten(tmp_path):
    code = """
import rlteach as rl, rlteach.compiler.disk, rlteach.engine.runner
rlteach.compiler.disk.MOST_KEPT = 1
rlteach.engine.runner.PROBE_SECONDS, rlteach.engine.runner.COMPILE_SECONDS = 0, 1e9
class Mine(rl.PassiveAgent):
    def learn(self, s, a, r, s_next, ended):
        self.U[s] += {step} * r
runs = rl.train(rl.GridWorld('S +1', step_reward=0, slip=0), Mine('right'), 4, compiled={compiled})
print(runs.compiled, runs.utilities[1, 1])
"""

    def restart(step, compiled=None):
        command = [sys.executable, "-c", code.format(step=step, compiled=compiled)]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(command, cwd=ROOT, env=environment, text=True).strip()

    assert [restart(0.5), restart(0.5, True), restart(0.5)] == ["False 2.0", *["True 2.0"] * 2]
    assert [restart(0.25, True), restart(0.5)] == ["True 1.0", "False 2.0"]


def test_a_subclass_that_calls_super_and_uses_numpy_is_compiled(notebook):
    code = """
class Careful(rl.TD):
    def learn(self, s, a, r, s_next, ended):
        super().learn(s, a, r + 0.01 * self.rng.normal(), s_next, ended)

class Smoothed(Careful):
    def learn(self, s, a, r, s_next, ended):
        super().learn(s, a, r, s_next, ended=ended)
        self.U[s] = min(self.U[s], self.U.max()) + 1e-3 * (self.U * np.ones(7)).sum()
"""
    agent = run_cell(code, notebook)["Smoothed"](alpha=0.1)
    compiled = train(agent, runs=3)
    assert np.allclose(compiled.history, train(agent, compiled=False, runs=3).history)


def test_numbers_that_compiled_code_assigns_are_kept(notebook):
    runs = train(define(notebook, "self.steps += 1; self.total += r")())
    assert [agent.steps for agent in runs.agents] == list(runs.steps.sum(axis=1))
    assert [agent.total for agent in runs.agents] == list(runs.returns.sum(axis=1))


def test_compiling_waits_until_it_pays(notebook):
    agent = define(notebook, "self.U[s] += 0.0123 * r")()
    assert not train(agent, compiled=None, episodes=2, runs=1).compiled
    assert train(agent, compiled=None, episodes=5000, runs=100).compiled


@pytest.mark.usefixtures("always_worth_compiling")
@pytest.mark.parametrize(
    "line",
    [
        "self.seen[s] = self.seen.get(s, 0) + 1; self.U[s] = self.seen[s]",
        "self.steps += 1; self.U[s] = 2 ** -(self.steps % 3)",
        "self.U[s] = np.random.rand() + random.random()",
        "self.U = self.U + r",
    ],
)
def test_code_that_numba_would_refuse_or_get_wrong_gives_python_s_result(notebook, line):
    agent = define(notebook, line)()
    runs = train(agent, compiled=None, runs=3)
    assert not runs.compiled and "too short" not in runs.why_plain
    assert np.array_equal(runs.history, train(agent, compiled=False, runs=3).history)


@pytest.mark.usefixtures("always_worth_compiling")
def test_side_effects_happen_exactly_once(notebook, capsys):
    notebook["LOG"] = []
    printed = train(define(notebook, "print(s)")(), compiled=None, runs=2)
    logged = train(define(notebook, "LOG.append(s)")(), compiled=None, runs=2)
    assert len(capsys.readouterr().out.split()) == printed.steps.sum()
    assert len(notebook["LOG"]) == logged.steps.sum()


def test_training_leaves_the_global_generators_as_it_found_them(notebook):
    np.random.seed(1)
    train(define(notebook, "np.random.rand()")(), compiled=False, episodes=1)
    assert np.random.rand() == np.random.RandomState(1).rand()


def test_tables_made_in_init_are_not_shared_between_runs():
    class Counter(rl.PassiveAgent):
        def __init__(self):
            super().__init__()
            self.episodes = []

        def review(self, trial):
            self.episodes.append(trial.length)

    assert [len(a.episodes) for a in train(Counter(), None, episodes=3, runs=2).agents] == [3, 3]


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("self.U[s + 100] = 1", IndexError),
        ("self.steps += 1; self.U[s + 100 * (self.steps > 200_000)] = 1", IndexError),
        ("self.steps += 1; self.U[s] = 1 / (200_000 - self.steps)", ZeroDivisionError),
        ("self.U[s] = rewrad", NameError),
        ("self.V[s] = 1", AttributeError),
    ],
)
def test_a_bug_early_or_late_is_a_normal_error_at_the_learner_s_line(notebook, line, error):
    with pytest.raises(error) as caught:
        train(define(notebook, line)(), compiled=None, episodes=100_000)
    assert traceback.extract_tb(caught.tb)[-1].line == line
    assert caught.value.__context__ is None


def test_a_bug_in_a_schedule_points_at_its_line(notebook):
    run_cell("def alpha(n):\n    return 0.1 if n < 5000 else 1 / 0", notebook)
    with pytest.raises(ZeroDivisionError) as caught:
        train(rl.TD(alpha=notebook["alpha"]), compiled=None)
    assert traceback.extract_tb(caught.tb)[-1].name == "alpha"


@pytest.mark.parametrize("action", [-1, 4, "up", None])
def test_an_impossible_action_is_explained(world, action):
    class Lost(rl.Agent):
        def act(self, s):
            return action

    with pytest.raises(ValueError, match="on offer"):
        rl.train(world, Lost())


def test_the_usual_slips_in_making_an_agent_are_explained():
    class Misspelt(rl.PassiveAgent):
        def lern(self, *step): ...

    class Uncalled(rl.TD):
        def learn(self, s, a, r, s_next, ended):
            self.U[s] += self.alpha * r

    class Unstarted(rl.Agent):
        def start(self, world): ...

    slips = {
        Unstarted(): "no estimates",
        rl.TD: "Make an agent",
        1: "built on",
        Misspelt(): "never learn",
        Uncalled(): "Call it",
    }
    for agent, message in slips.items():
        with pytest.raises(TypeError, match=message):
            train(agent, compiled=None)
