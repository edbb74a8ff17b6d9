"""A rate model of the basal ganglia, in which dopamine is a TD error. See docs/brain.md."""

from typing import TYPE_CHECKING

from rlteach.brain.basal_ganglia import Actor, Critic, Synapses
from rlteach.brain.cells import Population
from rlteach.brain.conditioning import condition
from rlteach.brain.protocols import Trial
from rlteach.brain.recording import Recording
from rlteach.brain.settings import LESIONS, Circuit
from rlteach.brain.skill import learn_skill, respond
from rlteach.brain.task import Task
from rlteach.showing import lazy_names

if TYPE_CHECKING:
    from rlteach.display.pictures.circuit import CircuitDiagram
    from rlteach.display.pictures.recordings import Raster, dopamine_map, rate_curves

__all__ = [
    "LESIONS",
    "Actor",
    "Circuit",
    "CircuitDiagram",
    "Critic",
    "Population",
    "Raster",
    "Recording",
    "Synapses",
    "Task",
    "Trial",
    "condition",
    "dopamine_map",
    "learn_skill",
    "rate_curves",
    "respond",
]

__getattr__, __dir__ = lazy_names(
    globals(),
    {
        "display.pictures.circuit": ["CircuitDiagram"],
        "display.pictures.recordings": ["Raster", "dopamine_map", "rate_curves"],
    },
)
