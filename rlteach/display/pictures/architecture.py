"""The actor-critic architecture, with or without the parts of the brain that may carry it out."""

from rlteach.display.pictures.text import Diagram

# Each part: its place, its name, and its name in the brain.
PARTS = {
    "state": ((0.75, 2.05), "state s", "cortex"),
    "actor": ((3.4, 3.25), "actor: p(s, a)", "matrisome"),
    "critic": ((3.4, 0.85), "critic: U(s)", "striosome"),
    "error": ((3.4, 2.05), "TD error δ", "dopamine cells"),
    "world": ((6.6, 2.05), "world", "body and surroundings"),
}


def architecture(anatomy: bool = False) -> Diagram:
    """One TD error feeds both halves."""
    name = {part: f"{ours}\n({its})" if anatomy else ours for part, (_, ours, its) in PARTS.items()}
    arrows = [
        ("state", "actor", "", 0),
        ("state", "critic", "", 0),
        ("critic", "error", "γU(s′) − U(s)        ", -0.75),
        ("error", "critic", "α δ", -0.75),
        ("error", "actor", "β δ", 0),
        ("actor", "world", "action a" + "\n(pallidum, thalamus)" * anatomy, -0.15),
        ("world", "error", "reward r", 0),
        ("world", "state", "next state s′", -0.66),
    ]
    return Diagram(
        {name[part]: place for part, (place, *_) in PARTS.items()},
        [(name[source], name[target], *rest) for source, target, *rest in arrows],
        title="The same diagram, in the brain" if anatomy else "Actor and critic",
        size=(7.8, 4.1),
    )
