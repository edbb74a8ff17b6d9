"""The agent-environment loop. This same code runs plain and compiled."""

from rlteach.algorithms.base import Agent
from rlteach.engine.log import Log
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World


def run_episode(world: World, agent: Agent, trial: Steps, log: Log) -> None:
    s = world.begin(agent.rng)
    agent.begin()
    trial.begin(s)
    while not trial.ended and log.allows_step(world, trial):
        a = agent.act(s)
        r, s_next, ended = world.step(s, a, agent.rng)
        agent.learn(s, a, r, s_next, ended)
        trial.add(a, r, s_next, ended)
        s = s_next
    agent.review(trial)


def run_episodes(world: World, agent: Agent, trial: Steps, log: Log, run: int, until: int) -> None:
    """Carry one run on until it has finished `until` episodes."""
    if log.done[run] == 0:
        log.record_estimates(agent, run, 0)
    while log.done[run] < until and not log.stop[0]:
        run_episode(world, agent, trial, log)
        log.record_episode(world, agent, trial, run)
