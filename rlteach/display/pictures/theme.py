"""One look for every picture in the course."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.colors import to_rgba

from rlteach.arrays import Floats

# The look is seaborn's, but importing seaborn would cost every notebook 80 MB and most of a second.
# These are from its "colorblind" palette.
BLUE, ORANGE, GREEN = "#0173b2", "#de8f05", "#029e73"
RED, PINK, SKY = "#d55e00", "#cc78bc", "#56b4e9"
INK, FAINT, ALERT, HIGHLIGHT = "#222222", "#666666", "#b3261e", "#e69f00"
DOPAMINE = "#6a3d9a"  # and the TD error that it stands for
EXACT: dict[str, Any] = {"color": "black", "linestyle": (0, (4, 2)), "linewidth": 1.3}
PAPER, RULE, BOX, PATH = "#ffffff", "#b5b8bc", "#e3eef7", "#5b2a86"
WALL, CLIFF, FOG, GOOD, BAD = "#55595e", "#7a4b2a", "#d5d8dc", "#1b84c7", "#e2512b"
# The first ships with Matplotlib, and has Greek letters and arrows. The second is as wide.
FONTS = ["DejaVu Sans", "Verdana"]
TEXT_SIZE, SMALL_SIZE, TITLE_SIZE = 11, 9.5, 12

# An algorithm keeps its colour through the whole course: class name -> (label, colour).
ALGORITHMS = {
    "TD": ("TD", BLUE),
    "DirectEstimation": ("direct estimation", ORANGE),
    "PassiveADP": ("ADP", GREEN),
    "PrioritisedADP": ("prioritised sweeping", PINK),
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
    "DQN": ("DQN", RED),
    "Reinforce": ("REINFORCE", DOPAMINE),
    "dopamine": ("dopamine", DOPAMINE),
    "NaiveQLambda": ("naive Q(λ)", "#5c4a1e"),
    "table": ("table", "#ca9161"),
    "Greedy": ("greedy", "#777777"),
    "Optimistic": ("optimistic", "#117733"),
}
# For everything else, colours that no algorithm has (from Paul Tol's muted scheme).
OTHERS = ["#332288", "#999933", "#aa4499", "#44aa99", "#882255", "#cc6677"]
DASHES = ["-", (0, (1, 1)), (0, (3, 1, 1, 1)), (0, (3, 1, 1, 1, 1, 1))]
# What the colours become on a dark page. The rest can be seen on either.
IN_THE_DARK = {
    **{INK: "#eeeeee", "#262626": "#eeeeee", "#000000": "#ffffff", FAINT: "#b0b0b0"},
    **{PAPER: "var(--jp-layout-color0)", "#e6e6e6": "#333333", "#cccccc": "#555555"},
    **{RULE: "#5a5d61", BOX: "#1f3547", WALL: "#868b91", FOG: "#3a3d41", ALERT: "#ff8a80"},
    **{PATH: "#c9a0f0", DOPAMINE: "#b48be0", BLUE: "#2f9be0", "#005a7a": "#7fd8e8"},
    **{"#5c4a1e": "#d8c48a", "#117733": "#4cc070", "#332288": "#9c8cff", "#882255": "#e878b0"},
}


@cache
def settings() -> Any:
    """Matplotlib's settings. A saved picture is opaque, or its labels would vanish in the dark."""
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
        "font.sans-serif": FONTS,
        "svg.fonttype": "none",  # text stays text
        "pdf.fonttype": 42,
        "savefig.bbox": "standard",
        "text.parse_math": False,  # a $ in a label is a dollar
    }


def page_colours() -> str:
    """A style sheet that gives values to the variables of `themed` when JupyterLab is dark."""
    values = "".join(f"--rlteach-{light[1:]}: {dark};" for light, dark in IN_THE_DARK.items())
    return f'[data-jp-theme-light="false"] .rlteach-screen {{{values}}}'


def themed(svg: str) -> str:
    """With variables for the colours that change in the dark. Text between tags is left alone."""
    colours = "|".join(light[1:] for light in IN_THE_DARK)
    return re.sub(rf': #({colours})(?=[;"][^<>]*>)', r": var(--rlteach-\1, #\1)", svg)


def good_or_bad(shares: Floats) -> Floats:
    """Blue up to 1 and red down to −1, as a wash through which light or dark paper shows."""
    colours = np.where(shares[:, None] > 0, to_rgba(GOOD), to_rgba(BAD))
    colours[:, 3] = np.round(0.62 * np.minimum(np.abs(np.nan_to_num(shares, posinf=0)), 1), 2)
    return colours


def label_of(class_name: str) -> str:
    return ALGORITHMS.get(class_name, (class_name,))[0]


def line_styles(labels: Iterable[str]) -> list[dict[str, Any]]:
    """A label that starts with an algorithm's name gets its colour.

    Its variants after the first get other colours, since their bands could not be told apart.
    """
    others, dashes = cycle(OTHERS), {name: cycle(DASHES) for name, _ in ALGORITHMS.values()}
    styles: list[dict[str, Any]] = []
    for label in labels:
        first_words = f"{label.casefold().split(',')[0]} "
        known = [x for x in ALGORITHMS.values() if first_words.startswith(f"{x[0].casefold()} ")]
        if known:
            name, colour = known[0]
            is_taken = any(style["color"] == colour for style in styles)
            colour = next(others) if is_taken else colour
            styles.append({"color": colour, "linestyle": next(dashes[name])})
        else:
            styles.append(EXACT if label == "exact" else {"color": next(others)})
    return styles


def signed(value: float, spec: str = "+g") -> str:
    """A number with a real minus sign, and no sign on zero."""
    text = format(value, spec).replace("inf", "∞")
    return text.lstrip("+-") if not text.strip("+-0.") else text.replace("-", "−")
