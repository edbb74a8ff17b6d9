"""Every agent on worlds of three sizes, and at ten times the episodes and the runs."""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial

import gymnasium

import rlteach as rl
from benchmarks.report import cpu_seconds, report
from benchmarks.training import TypedInACell
from tests import maps

EPISODES, RUNS = 100, 10


def agents(world: rl.World) -> dict[str, rl.Agent]:
    policy, features = rl.solve(world).policy, rl.Tiles(8, 4)
    passive = [rl.DirectEstimation, rl.MonteCarlo, rl.TD, rl.TDLambda, rl.PassiveADP, TypedInACell]
    passive.append(rl.PrioritisedADP)
    active = [rl.ActiveADP, rl.ActiveTD, rl.QLearning, rl.Sarsa, rl.SarsaLambda, rl.QLambda]
    found = [
        *(kind(policy) for kind in passive),
        *(kind() for kind in (*active, rl.NaiveQLambda, rl.ActorCritic)),
        *(kind(policy, features) for kind in (rl.LinearMonteCarlo, rl.LinearTD)),
        *(kind(features) for kind in (rl.LinearQLearning, rl.LinearSarsa)),
    ]
    own_schedule = {"TD, a lambda for α": rl.TD(policy, lambda n: n**-0.7)}
    return {type(agent).__name__: agent for agent in found} | own_schedule


def nanoseconds(work: Callable[[], rl.Runs]) -> float:
    steps = work().steps.sum()
    return 1e9 * cpu_seconds(work, repeats=1) / steps


def peak_bytes(work: Callable[[], rl.Runs]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    warnings.simplefilter("ignore", rl.DivergenceWarning)
    worlds = {
        "5x5": rl.GridWorld(". . . # +1\n. # . . .\n. # -1 . #\n. . . . .\nS . # . -1"),
        "Taxi": rl.from_gymnasium(gymnasium.make("Taxi-v4"), gamma=0.99),
        "100x100 maze": rl.GridWorld(maps.maze(100, seed=7), gamma=0.9999),
    }
    for place, world in worlds.items():
        for name, agent in agents(world).items():
            # ADP solves its whole model after each step, so in the maze it gets few of them.
            few = name in ("PassiveADP", "ActiveADP") and "maze" in place
            limit = {"max_steps": 500 if few else 2000, "compiled": True}
            work = partial(rl.train, world, agent, **limit)
            size = (2, 1) if few else (EPISODES, RUNS)
            report(f"{name}, {place}", nanoseconds(partial(work, *size)), "ns a step")
            if place == "Taxi":
                sizes = [size, (10 * EPISODES, RUNS), (EPISODES, 10 * RUNS)]
                usual, *larger = (partial(work, *x) for x in sizes)
                slowest = max(map(nanoseconds, larger)) / nanoseconds(usual)
                report("    time a step at 10x the episodes or runs", slowest, "x", most=2)
                report(
                    "    memory", max(map(peak_bytes, larger)) / peak_bytes(usual), "x", most=10.5
                )
