"""At γ = 1 the best policy must be proper, that is, sure to end. Refuse worlds where it is not."""

import numpy as np

from rlteach.arrays import Bools, Floats
from rlteach.exact.routes import can_stay_for_ever, ways_out
from rlteach.exact.ties import TIE
from rlteach.worlds.world import World


def require_proper(world: World, policy: Floats) -> None:
    """Policy iteration starts from a policy that ends. If a better one does not, staying pays."""
    if world.gamma == 1 and steps_may_pay(world):
        _refuse_staying(world, ways_out(world, policy > 0) < 0)


def steps_may_pay(world: World) -> bool:
    """If every step that goes on has a cost, the best policy is sure to end."""
    model = world.model
    return bool(((model.reward >= 0) & (model.probability > 0) & ~model.ended).any())


def require_ending_is_best(world: World, U: Floats) -> None:
    """Staying for free beats an exit that costs, though no single switch of action shows it."""
    if world.gamma == 1 and steps_may_pay(world):
        free = (world.model.probability * world.model.reward).sum(axis=2) >= 0
        losing = U + TIE * np.abs(U).max() < 0
        _refuse_staying(world, can_stay_for_ever(world.model, free & losing[:, None]))


def _refuse_staying(world: World, stays: Bools) -> None:
    if stays.any():
        raise ValueError(
            f"The best policy never ends: from {world.states[stays.argmax()]!r}, staying in the "
            "world for ever beats every exit. Make the step reward negative, or use a γ below 1."
        )
