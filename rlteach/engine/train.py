"""Train many copies of an agent, each with its own seed."""

from types import FunctionType

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.engine.copies import Copies, add_episodes, global_generators_kept
from rlteach.engine.hooks import are_ours, require_learning
from rlteach.engine.log import Log, ReturnsLog, log_bytes, usual_interval
from rlteach.engine.runner import Runner
from rlteach.engine.runs import Runs
from rlteach.engine.threads import usable_cores
from rlteach.engine.troubles import warn_of_troubles
from rlteach.exact.routes import reachable, require_ending, ways_out
from rlteach.progress_bars import bar, progress
from rlteach.validation import fits_in_memory, whole
from rlteach.worlds.world import World

MAX_RUNS = 100_000
BYTES_PER_AGENT = 5_000  # the objects around its tables


def train(
    world: World,
    agent: Agent | Runs,
    episodes: int = 100,
    runs: int | None = None,
    seed: int | None = None,
    *,
    max_steps: int | None = None,
    record_every: int | None = None,
    compiled: bool | None = None,
    threads: int | None = None,
) -> Runs:
    """Train `runs` independent copies of `agent`, for `episodes` episodes each.

    A trained agent carries on from what it has learned, and so does every run of an earlier result.
    What is passed in is never changed. By default there is one run, with the seed 0.

    `max_steps` cuts off an episode: by default after 10,000 steps, or 100 for each state if that is
    more. Estimates are recorded every `record_every` episodes: by default every one, or as often as
    fits in 100 MB. `compiled` and `threads` change only the speed, and are chosen for you.

    >>> import rlteach as rl
    >>> runs = train(rl.random_walk(), rl.TD(alpha=0.05), episodes=500, runs=100)
    >>> runs.returns.shape, round(runs.utilities["C"], 1)
    ((100, 500), 0.5)
    """
    _require_world(world)
    originals = agent.agents if isinstance(agent, Runs) else [agent]
    n = len(originals) if runs is None else whole("runs", runs, high=MAX_RUNS)
    if len(originals) not in (1, n):
        raise ValueError(
            f"This result has {len(originals)} runs to carry on, so leave out runs={n}."
        )
    episodes, limit = whole("episodes", episodes, 0), world.step_limit(max_steps)
    threads = usable_cores() if threads is None else whole("threads", threads, high=1024)
    every = None if record_every is None else whole("record_every", record_every)
    with global_generators_kept():
        copies = Copies(world, originals, n, None if seed is None else whole("The seed", seed, 0))
        world, sample = copies.world, copies.sample
        _require_estimates(world, sample)
        every = every or usual_interval(world, sample, n, episodes)
        size = log_bytes(world, sample, n, episodes, every) + n * _agent_bytes(sample)
        what = f"{n:,} runs of {episodes:,} episodes in this world"
        fits_in_memory(what, size, "Ask for fewer runs or episodes.")
        log = (Log if world.n_states else ReturnsLog)(world, sample, n, episodes, every)
        runner = Runner(copies, log, limit, threads, compiled, may_wait=record_every is None)
        with progress(lambda: f"Training {bar(log.fraction_done())}") as tick:
            runner.run(tick)
    if compiled and runner.why_plain:
        raise ValueError(f"This agent cannot be compiled: {runner.why_plain}")
    agents = [agent for agent, _ in runner.pairs]
    for trained in agents:
        add_episodes(trained, episodes)
    result = Runs(world, agents, log, runner.why_plain, runner.record_the_rest, copies.are_trained)
    warn_of_troubles(result)
    return result


def _require_world(world: object) -> None:
    if not isinstance(world, World):
        raise TypeError(
            f"train takes a world first, not {type(world).__name__}. For a Gymnasium "
            "environment, use rl.from_gymnasium(env)."
        )
    world.require_start()


def _require_estimates(world: World, agent: Agent) -> None:
    require_learning(agent)
    if world.n_states and type(agent).utility is Agent.utility and not hasattr(agent, "U"):
        raise TypeError(
            f"{type(agent).__name__} has no estimates to record. Call super().start(world) in its "
            "start(), or give it a method utility(self, s), or build it on rl.ActiveAgent."
        )
    if (policy := agent.fixed_policy()) is not None and are_ours(agent, "act"):
        require_an_end(world, policy.table)


def require_an_end(world: World, policy: np.ndarray) -> None:
    """A world with a step limit of its own expects to cut episodes off."""
    must_end = world.has_table and world.gamma == 1 and not (world.max_steps or world.time_limit)
    if must_end and (ways_out(world, policy > 0) < 0).any():
        require_ending(world, policy, reachable(world, policy))


def _agent_bytes(agent: Agent) -> int:
    """Its tables count twice, since a copy is kept from which to repeat the run."""
    return BYTES_PER_AGENT + 2 * _table_bytes(agent, set())


def _table_bytes(value: object, seen: set[int]) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes if value.flags.writeable else 0
    if isinstance(value, World | type | FunctionType) or id(value) in seen:
        return 0
    seen.add(id(value))
    return sum(_table_bytes(part, seen) for part in getattr(value, "__dict__", {}).values())
