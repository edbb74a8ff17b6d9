"""How each kind of result is drawn when nobody says otherwise."""

from rlteach.algorithms.actor_critic import ActorCritic
from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.learned_model import LearnedModel
from rlteach.backgammon.board import Board
from rlteach.backgammon.progress import Training
from rlteach.brain.recording import Recording
from rlteach.display.pictures.backgammon import BoardPicture, strength_curves
from rlteach.display.pictures.canvas import Canvas, Panel, Picture
from rlteach.display.pictures.circuit import CircuitDiagram
from rlteach.display.pictures.grid import Grid
from rlteach.display.pictures.learning_curves import error_curves, return_curves
from rlteach.display.pictures.mountain_car import hill, steps_to_go
from rlteach.display.pictures.recordings import dopamine_map
from rlteach.engine.runs import Runs
from rlteach.exact.solvers import Solution
from rlteach.worlds.mountain_car import MountainCar
from rlteach.worlds.policies import Policy
from rlteach.worlds.tables import Utilities
from rlteach.worlds.trials import Trial
from rlteach.worlds.world import World


def show(*things: object) -> Picture:
    """Panels, worlds, policies or results side by side, as one picture.

    >>> import rlteach as rl
    >>> show(rl.four_by_three(), rl.Text("Hello"))
    <Grid> <Text>
    """
    return Canvas().paint(panels_of(things))


def panels_of(thing: object) -> list[Panel]:
    match thing:
        case Panel():
            return [thing]
        case [_, *_]:
            return [panel for part in thing for panel in panels_of(part)]
        case Board():
            return [BoardPicture(thing)]
        case Training():
            return [strength_curves(thing)]
        case Recording():
            return [dopamine_map(thing) if "dopamine" in thing.rates else CircuitDiagram(thing)]
        case MountainCar():
            return [hill()]
        case World():
            return [Grid(thing)]
        case Utilities():
            return [Grid(thing.world, thing)]
        case Policy():
            return [Grid(thing.world, policy=thing)]
        case Solution():
            return [Grid(thing.policy.world, thing)]
        case Trial():
            return [Grid(thing.world, path=thing)]
        case LearnedModel():
            return [Grid(thing.world, model=thing)]
        case Runs():
            return _results(thing)
    raise TypeError(
        f"There is no picture for {type(thing).__name__}. A lab's function should return panels "
        "such as rl.Curves(...) and rl.Grid(...), or a world, a solution or the result of train."
    )


def _results(runs: Runs) -> list[Panel]:
    passive = isinstance(runs.agent, PassiveAgent)
    if isinstance(runs.world, MountainCar):
        return [steps_to_go(runs), *[return_curves(runs)] * bool(runs.returns.size)]
    has_policy = passive or hasattr(runs.agent, "Q") or isinstance(runs.agent, ActorCritic)
    policy = runs.policy if has_policy else None
    grid = Grid(runs.world, runs.utilities, policy, title="Final estimates, averaged over the runs")
    if passive and runs.world.has_table:
        return [grid, error_curves(runs)]
    return [grid, return_curves(runs)] if runs.returns.size else [grid]
