"""How each kind of result is drawn when nobody says otherwise."""

import sys
from collections.abc import Sequence
from functools import singledispatch
from importlib import import_module
from typing import Any

from rlteach.display.pictures.canvas import Canvas, Panel, Picture

# The module that registers a subject's pictures is imported only once the subject is in use.
PICTURES_OF = {
    "rlteach.worlds.world": "grid",
    "rlteach.worlds.mountain_car": "mountain_car",
    "rlteach.worlds.bandit": "bandit",
    "rlteach.worlds.vectors": "cart_pole",
    "rlteach.engine.runs": "learning_curves",
    "rlteach.backgammon": "backgammon",
    "rlteach.brain": "recordings",
}


def show(*things: object) -> Picture:
    """Panels, worlds, policies or results side by side, as one picture."""
    return Canvas().paint(panels_of(things))


def panels_of(thing: object) -> list[Panel]:
    if isinstance(thing, Sequence) and thing and not isinstance(thing, str):
        return [panel for part in thing for panel in panels_of(part)]
    if isinstance(thing, Panel | Picture):
        return [thing] if isinstance(thing, Panel) else list(thing.panels)
    for subject, module in PICTURES_OF.items():
        if subject in sys.modules:
            import_module(f"rlteach.display.pictures.{module}")
    return panels_of(default_picture(thing))


@singledispatch
def default_picture(thing: object) -> Any:
    """A panel, or a list of them. Each kind of thing registers its own."""
    raise TypeError(
        f"There is no picture for {type(thing).__name__}. A lab's function should return panels "
        "such as rl.Curves(...) and rl.Grid(...), or a world, a solution or the result of train."
    )


@singledispatch
def final_picture(world: object, runs: Any) -> Panel:
    """What some runs have learned. Each kind of world registers its own."""
    raise TypeError(f"There is no picture of what was learned in a {type(world).__name__}.")
