"""Train many copies of an agent, each with its own seed."""

import warnings
from types import FunctionType

import numpy as np

from rlteach import progress_bars
from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.base import Agent, PassiveAgent
from rlteach.algorithms.features import FeatureTable
from rlteach.algorithms.model_based import ActiveADP
from rlteach.algorithms.schedules import Schedule
from rlteach.engine.copies import Copies, global_generators_kept
from rlteach.engine.log import Log, snapshot_bytes
from rlteach.engine.runner import Runner
from rlteach.engine.runs import Runs
from rlteach.exact.routes import reachable, require_ending
from rlteach.validation import fits_in_memory, whole
from rlteach.worlds.world import World

MAX_RUNS = 100_000
BYTES_PER_AGENT = 2_000  # the objects around its tables


class DivergenceWarning(RuntimeWarning):
    """Some estimates grew without bound, or stopped being numbers.

    >>> with warnings.catch_warnings(action="ignore", category=DivergenceWarning):
    ...     warnings.warn("This one is expected.", DivergenceWarning)
    """


def train(
    world: World,
    agent: Agent,
    episodes: int = 100,
    runs: int = 1,
    seed: int = 0,
    *,
    max_steps: int | None = None,
    record_every: int | None = None,
    compiled: bool | None = None,
    threads: int | None = None,
) -> Runs:
    """Train `runs` independent copies of `agent`, for `episodes` episodes each.

    `max_steps` cuts off an episode: by default after 10,000 steps, or 100 for each state if that is
    more. Utilities are recorded every `record_every` episodes: by default every one, or as often as
    fits in 100 MB. `compiled` and `threads` change only the speed, and are chosen for you.

    >>> import rlteach as rl
    >>> runs = train(rl.random_walk(), rl.TD(alpha=0.05), episodes=500, runs=100)
    >>> runs.returns.shape, round(runs.utilities["C"], 1)
    ((100, 500), 0.5)
    """
    if not isinstance(world, World):
        raise TypeError(
            f"train takes a world first, not {type(world).__name__}. For a Gymnasium "
            "environment, use rl.from_gymnasium(env)."
        )
    world.require_start()
    episodes, runs = whole("episodes", episodes, 0), whole("runs", runs, high=MAX_RUNS)
    if max_steps is None:
        max_steps = world.max_steps or max(10_000, 100 * world.n_states)
    max_steps = whole("max_steps", max_steps, high=1e7)
    threads = None if threads is None else whole("threads", threads, high=1024)
    with global_generators_kept():
        copies = Copies(world, agent, runs, whole("The seed", seed, 0))
        sample = copies.fresh(0)
    _require_estimates(sample)
    _require_policy_ends(world, sample)
    usual = Log.default_interval(snapshot_bytes(world, sample), runs, episodes)
    every = usual if record_every is None else whole("record_every", record_every)
    _require_memory(world, sample, runs, episodes, every)

    def carry_out(every: int) -> Runner:
        log = Log(world, sample, runs, episodes, every, max_steps)
        describe = lambda: f"Training {progress_bars.bar(log.fraction_done())}"  # noqa: E731
        with global_generators_kept(), progress_bars.progress(describe) as tick:
            try:
                runner = Runner(copies, log, threads, tick)
                runner.run(compiled)
            finally:
                log.stop[0] = True  # after an interrupt, this is what ends the other threads
        return runner

    # Recording a table of action values after every episode costs more than learning it, and often
    # nobody looks. So the record is made only if it is asked for, by running the same seeds again.
    repeatable = copies.is_wholly_ours and not world.needs_python
    may_wait = repeatable and isinstance(sample, ActiveAgent) and not isinstance(sample, ActiveADP)
    if may_wait and record_every is None and compiled is not False:
        runner, record = carry_out(max(1, episodes)), lambda: carry_out(every).log
    else:
        runner, record = carry_out(every), None
    result = Runs(world, runner.agents, runner.log, runner.why_plain, record)
    if result.diverged.any():
        message = f"{result.name} diverged in {result.diverged.sum()} of {runs} runs."
        warnings.warn(message, DivergenceWarning, stacklevel=2)
    return result


def _require_estimates(agent: Agent) -> None:
    if type(agent).utility is Agent.utility and not hasattr(agent, "U"):
        raise TypeError(
            f"{type(agent).__name__} has no estimates to record. Call super().start(world) in its "
            "start(), or give it a method utility(self, s), or build it on rl.ActiveAgent."
        )


def _require_policy_ends(world: World, agent: Agent) -> None:
    # A world with a step limit of its own expects to cut episodes off.
    endless = world.has_table and world.gamma == 1 and world.max_steps is None
    if endless and isinstance(agent, PassiveAgent) and type(agent).act is PassiveAgent.act:
        require_ending(world, agent.pi, reachable(world, agent.pi))


def _require_memory(world: World, agent: Agent, runs: int, episodes: int, every: int) -> None:
    log = Log.size(snapshot_bytes(world, agent), runs, episodes, every)
    agents = runs * (BYTES_PER_AGENT + _table_bytes(agent, set()))
    what = f"{runs:,} runs of {episodes:,} episodes in this world"
    fits_in_memory(what, log + agents, "Ask for fewer runs or episodes.")


def _table_bytes(value: object, seen: set[int]) -> int:
    """The size of the arrays that one run has to itself."""
    if isinstance(value, np.ndarray):
        return value.nbytes if value.flags.writeable else 0
    if (
        isinstance(value, World | FeatureTable | Schedule | type | FunctionType)
        or id(value) in seen
    ):
        return 0
    seen.add(id(value))
    return sum(_table_bytes(part, seen) for part in getattr(value, "__dict__", {}).values())
