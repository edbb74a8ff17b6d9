"""Run one piece of code compiled and plain, and compare all that it does."""

import textwrap
import warnings

import numpy as np

from rlteach.compiler import compile_call
from tests.course import run_cell

PRELUDE = """
import math, random
import numpy as np

class Box:
    scale = 2.0

    def __init__(self):
        self.n, self.x, self.flag, self.nothing = 3, 0.5, True, None
        self.v, self.k = np.array([1.0, -2.0, 4.0, 4.0]), np.array([2, 0, 3, 1])
        self.m, self.mask = np.arange(8.0).reshape(2, 4), np.array([True, False, True, False])
        self.small, self.names, self.text = np.ones(4, np.int8), {0: 1}, "on"
        self.rng = np.random.default_rng(1)

    @property
    def double(self):
        return 2 * self.x

    def plus(self, a, b=10, *, c=100):
        return a + b + c + self.n

    @staticmethod
    def half(a):
        return a / 2

class Child(Box):
    def plus(self, a, b=20):
        return super().plus(*(a, b)) + super().plus(a, c=1)

def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)

PAIR, TABLE = (1, 2.5), np.zeros(2)
"""


def outcome(body, compiled):
    """What the function returned or raised, the state that it left, and why it ran plain."""
    names = run_cell(PRELUDE, {})
    run_cell(f"def f(self):\n{textwrap.indent(body, '    ')}", names)
    box, function = names["Child"](), names["f"]
    call = compile_call(function, box) if compiled else lambda: function(box)
    with warnings.catch_warnings(action="ignore"):
        try:
            result = call()
        except Exception as error:
            result = type(error)
    state = {name: x for name, x in vars(box).items() if name != "rng"}
    state |= {"next draw": box.rng.random(), "TABLE": names["TABLE"], "result": result}
    return state, getattr(call, "why_plain", "")


def alike(a, b):
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(alike, a, b))
    if any(isinstance(x, float) or getattr(x, "dtype", None) == np.float64 for x in (a, b)):
        numbers = not any(isinstance(x, type | None) for x in (a, b))
        return numbers and np.allclose(a, b, rtol=1e-9, atol=1e-12, equal_nan=True)
    return np.array_equal(a, b)


def why_plain(body):
    """Asserts that the two ways agree."""
    (plain, _), (compiled, why) = outcome(body, False), outcome(body, True)
    differences = {
        x: (plain[x], compiled.get(x)) for x in plain if not alike(plain[x], compiled.get(x))
    }
    assert not differences, body
    return why
