"""One look for every picture in the course."""

from collections.abc import Iterable
from functools import cache
from itertools import cycle
from typing import Any

from matplotlib import style

# The look is seaborn's, but importing seaborn would cost every notebook 80 MB and most of a second.
# These are from its "colorblind" palette.
BLUE, ORANGE, GREEN = "#0173b2", "#de8f05", "#029e73"
RED, PINK, SKY = "#d55e00", "#cc78bc", "#56b4e9"
INK, FAINT, ALERT, HIGHLIGHT = "#222222", "#666666", "#b3261e", "#e69f00"
DOPAMINE = "#6a3d9a"  # and the TD error that it stands for
EXACT: dict[str, Any] = {"color": "black", "linestyle": (0, (4, 2)), "linewidth": 1.3}
FONT = "DejaVu Sans"  # ships with Matplotlib, and has Greek letters and arrows
TEXT_SIZE, SMALL_SIZE, TITLE_SIZE = 11, 9.5, 12

# An algorithm keeps its colour through the whole course: class name -> (label, colour).
ALGORITHMS = {
    "TD": ("TD", BLUE),
    "DirectEstimation": ("direct estimation", ORANGE),
    "PassiveADP": ("ADP", GREEN),
    "QLearning": ("Q-learning", RED),
    "MonteCarlo": ("Monte Carlo", PINK),
    "Sarsa": ("SARSA", SKY),
    "ActiveADP": ("ADP", GREEN),
    "ActiveTD": ("active TD", BLUE),
    "TDLambda": ("TD(λ)", BLUE),
    "SarsaLambda": ("SARSA(λ)", "#005a7a"),
    "QLambda": ("Watkins's Q(λ)", RED),
    "LinearMonteCarlo": ("Monte Carlo", PINK),
    "LinearTD": ("TD", BLUE),
    "LinearQLearning": ("Q-learning", RED),
    "LinearSarsa": ("SARSA", SKY),
    "ActorCritic": ("actor-critic", DOPAMINE),
    "dopamine": ("dopamine", DOPAMINE),
    "NaiveQLambda": ("naive Q(λ)", "#5c4a1e"),
    "table": ("table", "#ca9161"),
    "Greedy": ("greedy", "#777777"),
    "Optimistic": ("optimistic", "#117733"),
}
# For everything else, colours that no algorithm has (from Paul Tol's muted scheme).
OTHERS = ["#332288", "#999933", "#aa4499", "#44aa99", "#882255", "#cc6677"]
DASHES = ["-", (0, (1, 1)), (0, (3, 1, 1, 1)), (0, (3, 1, 1, 1, 1, 1))]


@cache
def settings() -> Any:
    """Matplotlib settings. The background is opaque, or labels would vanish in a dark theme."""
    return {
        **style.library["seaborn-v0_8-whitegrid"],
        "grid.color": "#e6e6e6",
        "grid.linewidth": 1,
        "font.size": TEXT_SIZE,
        "axes.titlesize": TEXT_SIZE,
        "xtick.labelsize": 10,
        "ytick.labelsize": 10,
        "xtick.major.pad": 8,
        "ytick.major.pad": 8,
        "axes.linewidth": 1.25,
        "figure.facecolor": "white",
        "font.family": FONT,
        "text.parse_math": False,  # a $ in a label is a dollar
    }


def label_of(class_name: str) -> str:
    return ALGORITHMS.get(class_name, (class_name,))[0]


def line_styles(labels: Iterable[str]) -> list[dict[str, Any]]:
    """A label that starts with an algorithm's name gets its colour, with new dashes each time."""
    others, dashes = cycle(OTHERS), {name: cycle(DASHES) for name, _ in ALGORITHMS.values()}
    styles = []
    for label in labels:
        first_words = f"{label.casefold().split(',')[0]} "
        known = [x for x in ALGORITHMS.values() if first_words.startswith(f"{x[0].casefold()} ")]
        if known:
            styles.append({"color": known[0][1], "linestyle": next(dashes[known[0][0]])})
        else:
            styles.append(EXACT if label == "exact" else {"color": next(others)})
    return styles


def signed(value: float, spec: str = "+g") -> str:
    """A number with a real minus sign, and no sign on zero."""
    text = format(value, spec).replace("inf", "∞")
    return text.lstrip("+-") if not text.strip("+-0.") else text.replace("-", "−")
