"""The usual curves to draw from the results of training. Each takes `Curves`'s options."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rlteach.algorithms.base import PassiveAgent
from rlteach.display.pictures import theme
from rlteach.display.pictures.canvas import Panel
from rlteach.display.pictures.curves import Curves
from rlteach.display.pictures.defaults import default_picture, final_picture
from rlteach.engine.runs import Runs
from rlteach.validation import whole
from rlteach.worlds.world import State

SomeRuns = Runs | Iterable[Runs] | Mapping[str, Runs]


def error_curves(runs: SomeRuns, states: Iterable[State] | None = None, **options: Any) -> Curves:
    """RMS error against trials, for one result, a list, or a dict by name."""
    named, states = _named(runs), None if states is None else list(states)
    errors = {name: r.rms_error(states) for name, r in named.items()}
    x = {name: r.checkpoints for name, r in named.items()}
    labels: Any = {"xlabel": "trials", "ylabel": "RMS error", "notes": _troubles(named)}
    return Curves(errors, x, **labels | options)


def estimate_curves(runs: SomeRuns, *states: State, **options: Any) -> Curves:
    """The estimates of some states against trials, with their exact utilities."""
    named, curves, x, exact = _named(runs), {}, {}, set()
    for name, r in named.items():
        for state in states or [r.world.states[r.world.starts[0]]]:
            parts = [name] * (len(named) > 1 or len(states) < 2) + [str(state)] * (len(states) > 1)
            label = ", ".join(parts)
            curves[label], x[label] = r.estimates(state), r.checkpoints
            exact.add(round(r.exact(state), 9))
    labels: Any = {"xlabel": "trials", "ylabel": "estimated utility", "notes": _troubles(named)}
    title = f"The estimate for {states[0]}" if len(states) == 1 else ""
    return Curves(curves, x, **labels | {"exact": exact, "title": title} | options)


def return_curves(runs: SomeRuns, block: int = 1, **options: Any) -> Curves:
    """The total reward of each episode, or its average over each `block` of episodes."""
    named, block = _named(runs), whole("block", block)
    curves, x = {}, {}
    for name, r in named.items():
        edges = np.append(np.arange(0, r.returns.shape[1], block), r.returns.shape[1])
        curves[name], x[name] = (
            np.add.reduceat(r.returns, edges[:-1], 1) / np.diff(edges),
            edges[1:],
        )
    ylabel = "total reward" if block == 1 else f"mean reward of {block} trials"
    labels: Any = {"xlabel": "trials", "ylabel": ylabel, "notes": _troubles(named)}
    return Curves(curves, x, **labels | options)


def step_curves(runs: SomeRuns, **options: Any) -> Curves:
    """The length of each episode, on a logarithmic scale."""
    named = _named(runs)
    labels: Any = {"xlabel": "trials", "ylabel": "steps", "log": "y", "notes": _troubles(named)}
    return Curves({name: r.steps for name, r in named.items()}, **labels | options)


def loss_curves(runs: SomeRuns, states: Iterable[State] | None = None, **options: Any) -> Curves:
    """Policy loss against trials. The line is the median, since some losses may be infinite."""
    named, states = _named(runs), None if states is None else list(states)
    losses = {name: r.policy_loss(states) for name, r in named.items()}
    x = {name: r.checkpoints for name, r in named.items()}
    labels: Any = {"xlabel": "trials", "ylabel": "policy loss", "notes": _troubles(named)}
    return Curves(losses, x, median=True, **labels | options)


@default_picture.register
def _(runs: Runs) -> list[Panel]:
    learned = final_picture(runs.world, runs)
    if isinstance(runs.agent, PassiveAgent) and runs.world.has_table and runs.has_estimates:
        return [learned, error_curves(runs)]
    return [learned, return_curves(runs)] if runs.returns.size else [learned]


def _named(runs: SomeRuns) -> dict[str, Runs]:
    if isinstance(runs, Mapping):
        return {str(name): r for name, r in runs.items()}
    named: dict[str, Runs] = {}
    for r in [runs] if isinstance(runs, Runs) else runs:
        label = theme.label_of(r.name)
        named[f"{label} {len(named) + 1}" if label in named else label] = r
    return named


def _troubles(named: dict[str, Runs]) -> list[str]:
    return [f"{name}: {trouble}" for name, r in named.items() for trouble in r.troubles]
