"""A bandit, and what was learned about its arms."""

from rlteach.display.pictures.canvas import Panel
from rlteach.display.pictures.curves import Curves
from rlteach.display.pictures.defaults import default_picture, final_picture
from rlteach.display.pictures.text import Text
from rlteach.engine.runs import Runs
from rlteach.worlds.bandit import Bandit


@default_picture.register
def _(world: Bandit) -> Panel:
    if not world.has_means:
        return Text("Each run draws its own means, from N(0, 1).", title=f"{world.n_actions} arms")
    return Curves({"mean": world.means}, world.actions, style="dots", xlabel="arm", ylabel="reward")


@final_picture.register
def _(world: Bandit, runs: Runs) -> Panel:
    if not runs.returns.size:
        return Text("No pulls yet.")
    return Curves(
        {"best arm": runs.regret == 0}, band="mean", xlabel="pulls", ylabel="share", ylim=(0, 1)
    )
