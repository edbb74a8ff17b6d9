"""The things that a call can reach, as compiled code sees them.

Numbers, arrays and random generators are data: they lie in one row of 64-bit words, and may differ
from call to call. Objects and functions are known when compiling, so they take no room at all.
"""

import sysconfig
from dataclasses import dataclass, field
from inspect import isroutine
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from rlteach.compiler.library import FUNCTIONS

# The first words of every row.
ATTENTION, TICK, LINE, HEADER = range(4)
LINES_PER_FUNCTION = 2**20

NUMBERS = {float: float, int: int, bool: bool, np.float64: float, np.int64: int, np.bool_: bool}
# Narrower integers are left out, because they overflow in Python and not in Numba.
DTYPES = {np.dtype(name): name for name in ("float64", "float32", "int64", "bool")}
# NumPy may be installed elsewhere, as by `pip install --user`.
LIBRARY_FOLDERS = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), *np.__path__)
LONGEST_TUPLE = 32


class Array(NamedTuple):
    dtype: str
    ndim: int
    writeable: bool


class Tuple(NamedTuple):
    length: int


@dataclass(frozen=True)
class Constant:
    value: Any


@dataclass(frozen=True)
class Object:
    cls: type


@dataclass(frozen=True)
class PythonOnly:
    what: str
    advice: str


@dataclass(eq=False, repr=False)
class Node:
    """`kind` is one of the classes above, a number's type, a function's code, or a plain type."""

    kind: Any
    index: int = -1
    members: dict[str, "Node"] = field(default_factory=dict)
    offset: int = 0  # of its first word, if it is data
    assigned: bool = False  # whether compiled code may change this number
    ours: bool = True  # False for a learner's function

    @property
    def words(self) -> str:
        """In the codes of `struct`. An array is its address and its shape."""
        if isinstance(self.kind, Array):
            return "q" * (1 + self.kind.ndim)
        return {float: "d", int: "q", bool: "q", np.random.Generator: "q"}.get(self.kind, "")

    @property
    def is_changeable(self) -> bool:
        """Whether compiled code can alter it in place."""
        return (
            self.kind.writeable
            if isinstance(self.kind, Array)
            else self.kind is np.random.Generator
        )

    @property
    def is_function(self) -> bool:
        return isinstance(self.kind, CodeType)


def is_ours(function: Any) -> bool:
    """Whether the package itself holds this function or method."""
    return str(getattr(function, "__globals__", {}).get("__name__")).startswith("rlteach.")


def kind_of(value: Any) -> Any:
    cls: Any = type(value)
    if cls is np.ndarray and value.dtype in DTYPES and value.ndim and value.flags.c_contiguous:
        return Array(DTYPES[value.dtype], value.ndim, value.flags.writeable)
    if cls is FunctionType and not _is_borrowed(value):
        return value.__code__
    if cls in NUMBERS:
        too_big = cls is int and not -(2**63) <= value < 2**63
        return (
            PythonOnly("a whole number of over 63 bits", "Use a float.")
            if too_big
            else NUMBERS[cls]
        )
    if cls is np.ndarray:
        if value.dtype in DTYPES:
            return PythonOnly("a strided view of an array", "Keep a .copy() of it.")
        return PythonOnly(f"an array of {value.dtype}", "Make it with dtype=int, float or bool.")
    if cls is np.random.Generator or (cls is MethodType and not _is_borrowed(value.__func__)):
        return cls
    if cls is tuple and len(value) <= LONGEST_TUPLE:
        return Tuple(len(value))
    if value is None:
        return Constant(None)
    if isinstance(value, str | dict | list | set | tuple):
        advice = "Use a number or a bool." if cls is str else "Keep those numbers in a NumPy array."
        return PythonOnly(f"a {cls.__name__}", advice)
    if (
        isinstance(value, type | ModuleType)
        or isroutine(value)
        or cls.__module__.startswith("numpy")
    ):
        return _library_kind(value)
    if hasattr(value, "__dict__") and cls.__getattribute__ is object.__getattribute__:
        return Object(cls)
    return PythonOnly(f"a {cls.__name__}", "Use numbers, arrays, or a plain class of your own.")


def _is_borrowed(function: Any) -> bool:
    """Whether it belongs to Python itself, or to an installed library."""
    if not isinstance(function, FunctionType):
        return True
    return not is_ours(function) and function.__code__.co_filename.startswith(LIBRARY_FOLDERS)


def _library_kind(value: Any) -> Any:
    if callable(value) and value in FUNCTIONS:
        return Constant(value)
    if isinstance(value, type | ModuleType):
        return ModuleType  # a namespace, as in `np.argmax` or `rl.Sarsa.learn`
    home = f"{getattr(value, '__module__', '')} {type(getattr(value, '__self__', None))}"
    if "random" in home:
        return PythonOnly("a global random generator", "Use self.rng.random() or .integers(n).")
    return PythonOnly("not on the compiler's list", "Write it out with numbers, arrays and loops.")
