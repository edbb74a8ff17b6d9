"""The library functions and methods that compile, with the arguments that each may take.

Each pattern has a letter for each argument:

    b, i, f   a bool, an int, a float      B, I, F   a one-dimensional array of them
    M         any larger array             l, t, r   a list, a tuple, a range
    g         a random generator           d, z      a dtype, an iterator

With these arguments Numba's version agrees with the original, or raises. Where it would not, the
pattern leads to a stand-in of ours.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rlteach.compiler import stand_ins as own

Patterns = str | dict[str, Callable[..., Any]]

ARRAY, NUMERIC, SEQUENCE = "[BIFM]", "[ifIFM]", "[BIFltr]"
DTYPE = "(d| dtype=d)?"


def _each(module: Any, names: str, patterns: Patterns) -> dict[Any, Patterns]:
    return {getattr(module, name): patterns for name in names.split()}


REAL = _each(math, "exp expm1 log log1p log2 log10 sqrt sin cos tan tanh atan fabs", "[if]")
REAL |= _each(math, "pow hypot", "[if]{2}")
ROUNDING = _each(math, "floor ceil trunc", "[if]") | {int: "[bif]", round: "[if]"}

FUNCTIONS: dict[Any, Patterns] = {
    **REAL,
    **ROUNDING,
    **_each(math, "isnan isinf isfinite", "[if]"),
    **{float: "[bif]", bool: "[bifl]", abs: NUMERIC, callable: {}},
    **{
        len: "[BIFMltr]",
        range: "i{1,3}",
        enumerate: "[BIFMltrz]",
        zip: "[BIFMltrz]+",
    },
    max: {"[if]{2}": own.larger, "[if]{3}": own.largest_of_three, "[IFlt]": own.largest},
    min: {"[if]{2}": own.smaller, "[if]{3}": own.smallest_of_three, "[IFlt]": own.smallest},
    sum: {SEQUENCE: own.total},
    reversed: {"r": own.reversed_range, ARRAY: own.reversed_array},
    **_each(np, "float64 float32", "[bif]"),
    **{np.int64: "i", np.bool_: ""},  # the second only as a dtype
    **_each(np, "exp log log1p log2 log10 sqrt sin cos tanh abs square sign", NUMERIC),
    **_each(np, "isnan isinf isfinite", NUMERIC),
    **_each(np, "maximum minimum", NUMERIC * 2),
    **_each(np, "max min sum mean std var argmax argmin any all cumsum copy", ARRAY),
    **_each(np, "flatnonzero count_nonzero nonzero", ARRAY),
    **_each(np, "zeros ones empty", "[it]" + DTYPE),
    **_each(np, "zeros_like ones_like empty_like", ARRAY + DTYPE),
    **{np.full: "[it][bif]", np.array: "[lt]" + DTYPE, np.arange: "i{1,2}"},
    np.eye: "i",
    np.searchsorted: {"[IF][if]": own.search_sorted},
    np.where: "B|B[ifIF]{2}",
    np.clip: {NUMERIC + "[if]{2}": own.clip},
    np.dot: {
        "[IF]{2}": own.dot,
        "[IF]M": own.vector_times_matrix,
        "M[IF]": own.matrix_times_vector,
        "MM": own.matrix_times_matrix,
    },
}

# Given only whole numbers, these give whole numbers.
KEEP_WHOLE = {np.abs, np.square, np.sign, np.maximum, np.minimum, np.where, np.full, np.array}

ARRAY_ATTRIBUTES = {"shape", "size", "ndim", "dtype", "T"}
ARRAY_METHODS = dict.fromkeys(
    ["max", "min", "sum", "mean", "std", "var", "argmax", "argmin", "any", "all", "cumsum", "copy"],
    "",
)
ARRAY_METHODS |= {"fill": "[bif]", "ravel": "", "dot": "M"}
LIST_METHODS = {"append": "[bift]", "pop": "i?"}

# The first argument is the generator. Each draws exactly the numbers that NumPy would.
GENERATOR_METHODS: dict[str, dict[str, Callable[..., Any]]] = {
    "integers": {"gi": own.integers_below, "gii": own.integers_between, "giii": own.many_integers},
    "choice": {
        "gi": own.integers_below,
        "g[IFl]": own.choice,
        "gi p=[Fl]": own.weighted_index,
        "g[IFl] p=[Fl]": own.weighted_choice,
    },
    "uniform": {"g[if]{0,2}": own.uniform},
    "normal": {"g[if]{0,2}": own.normal},
    "exponential": {"g[if]?": own.exponential},
    "beta": {"g[if]{2}": own.beta},
}
