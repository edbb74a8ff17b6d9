"""The agent-environment loop."""

from rlteach.algorithms.base import Agent
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World


def run_episode(world: World, agent: Agent, trial: Steps) -> None:
    s = world.begin(agent.rng)
    agent.begin()
    trial.begin(s)
    while not (trial.ended or trial.is_at_limit() or world.truncated):
        a = agent.act(s)
        r, s_next, ended = world.step(s, a, agent.rng)
        agent.learn(s, a, r, s_next, ended)
        trial.add(a, r, s_next, ended)
        s = s_next
    agent.review(trial)
