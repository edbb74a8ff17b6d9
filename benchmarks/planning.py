"""The solvers, from the typed map to the answer."""

from functools import partial

import rlteach as rl
from benchmarks.report import cpu_seconds, report
from tests import maps


def read_and_solve(solver: object, cells: object) -> None:
    solver(rl.GridWorld(cells))


def main() -> None:
    for name, cells in {
        "5x5 open": maps.open_grid(5),
        "100x100 open": maps.open_grid(100),
        "100x100 maze": maps.maze(100),
        "100x100 scattered": maps.scattered(100, 100, seed=7, odds=(3000, 40, 1, 3, 1, 10)),
    }.items():
        times = []
        for solver in (rl.solve, rl.value_iteration, rl.policy_iteration):
            times.append(cpu_seconds(partial(read_and_solve, solver, cells), repeats=3))
            most = 1 if solver is rl.solve else None
            report(f"{solver.__name__}, {name}", times[-1], "s", most=most)
        report("    against solve", times[-1] / times[0], "x", most=3)
