"""A rate model of the basal ganglia, in which dopamine is a TD error. See docs/brain.md."""

from typing import TYPE_CHECKING

from rlteach.brain.basal_ganglia import Actor as Actor
from rlteach.brain.basal_ganglia import Critic as Critic
from rlteach.brain.basal_ganglia import Synapses as Synapses
from rlteach.brain.cells import Population as Population
from rlteach.brain.conditioning import condition as condition
from rlteach.brain.protocols import Trial as Trial
from rlteach.brain.recording import Recording as Recording
from rlteach.brain.settings import LESIONS as LESIONS
from rlteach.brain.settings import Circuit as Circuit
from rlteach.brain.skill import learn_skill as learn_skill
from rlteach.brain.skill import respond as respond
from rlteach.brain.task import Task as Task
from rlteach.showing import lazy_names

if TYPE_CHECKING:
    from rlteach.display.pictures.circuit import CircuitDiagram as CircuitDiagram
    from rlteach.display.pictures.recordings import Raster as Raster
    from rlteach.display.pictures.recordings import dopamine_map as dopamine_map
    from rlteach.display.pictures.recordings import rate_curves as rate_curves

__getattr__, __dir__ = lazy_names(
    globals(),
    {
        "display.pictures.circuit": ["CircuitDiagram"],
        "display.pictures.recordings": ["Raster", "dopamine_map", "rate_curves"],
    },
)
