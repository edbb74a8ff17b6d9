"""The default gives what plain Python gives. RLTEACH_AGENTS=1000 runs this at length."""

import os
import warnings

import numpy as np
import pytest

import rlteach as rl
from tests.both_ways import alike
from tests.course import run_cell
from tests.generated_agents import generated_agent


def outcome(source, compiled):
    agent = run_cell(source, {})["agent"]
    with warnings.catch_warnings(action="ignore"):
        try:
            runs = rl.train(rl.four_by_three(), agent, 40, 2, max_steps=30, compiled=compiled)
        except Exception as error:
            return type(error), str(error)
    fields = ["t", "count", "total", "decay", "e", "seen", "N"]
    kept = [getattr(trained, name) for trained in runs.agents for name in fields]
    return runs.returns, runs.history, runs.Q, *(np.array(x, dtype=float) for x in kept)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RLTEACH_AGENTS", 12))))
def test_a_generated_agent_gives_python_s_result_or_python_s_error(seed, monkeypatch):
    for name in ("COMPILE_SECONDS", "PROBE_SECONDS"):
        monkeypatch.setattr(f"rlteach.engine.runner.{name}", 0)
    source = generated_agent(seed)
    assert alike(outcome(source, False), outcome(source, None)), source
