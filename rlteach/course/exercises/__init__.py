"""Exercises: how they are defined and judged, and the course's own, a module for each notebook."""

from importlib import import_module

from rlteach.course.exercises.checking import EXERCISES

MODULES = """start_here mdps direct_estimation adp temporal_difference exploration q_learning traces
function_approximation td_gammon actor_critic basal_ganglia bandits deep"""


def _defined_by(module: str) -> list[str]:
    before = len(EXERCISES)
    import_module(f"{__name__}.{module}")
    return list(EXERCISES)[before:]


BY_NOTEBOOK = [_defined_by(module) for module in MODULES.split()]
OURS = dict(EXERCISES)  # before an instructor's are added
