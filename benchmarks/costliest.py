"""Find the settings at which each open lab takes longest. This runs in the notebook's kernel."""

import time
from typing import Any

from rlteach import Lab


def seconds(lab: Lab, settings: dict[str, Any]) -> float:
    for name, value in settings.items():
        lab.controls[name].widget.value = value
    times = []
    for _ in range(2):
        began = time.perf_counter()
        lab.run()
        times.append(time.perf_counter() - began)
    return 0 if lab.report.error else min(times)


def go_to_costliest(lab: Lab) -> None:
    """Try each control at its ends in turn, and keep whichever is slowest."""
    best = {name: control.widget.value for name, control in lab.controls.items()}
    for name, control in [*lab.controls.items()] * 2:
        if not isinstance(best[name], tuple) and name != "map":  # not buttons, nor typed text
            candidates = [best | {name: value} for value in {best[name], *control.ends}]
            best = max(candidates, key=lambda settings: seconds(lab, settings))
    seconds(lab, best)


def move_all(names: dict[str, Any]) -> None:
    for lab in list(names.values()):
        if isinstance(lab, Lab) and not lab.button:
            go_to_costliest(lab)
