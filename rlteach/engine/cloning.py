"""Copy an agent so that nothing which can change is shared with the original.

`copy.deepcopy` leaves functions alone, so a copy's `lambda n: self.eps` would read the original.
This goes through pickle, which can be told how to rebuild them, and is several times quicker.
"""

import inspect
import io
import pickle
from contextlib import suppress
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from rlteach.compiler import is_ours
from rlteach.compiler.bytecode import mentions
from rlteach.worlds.world import World

NEVER_COPIED = (type, ModuleType, BuiltinFunctionType, np.ufunc)
SHARING = ("rlteach.", "ipywidgets.")
PLAIN = {type(None), bool, int, float, str, bytes, tuple, list, dict}


class Cloner(pickle.Pickler):
    """`Cloner(agent).clone(world)` is a copy, in which `world` replaces the one that it knew."""

    def __init__(self, agent: object, known_world: World | None) -> None:
        stream = io.BytesIO()
        super().__init__(stream)
        self.agent, self.shared = agent, list[Any]([known_world])
        try:
            self.dump(agent)
        except (pickle.PicklingError, TypeError) as error:
            raise TypeError(
                f"Each run gets its own copy of the agent, and this one cannot be copied: {error}. "
                "Make that part in start(self, world)."
            ) from None
        self.pickled = stream.getvalue()

    def clone(self, world: World) -> Any:
        reader = _Reader(io.BytesIO(self.pickled))
        reader.shared = [world, *self.shared[1:]]
        return reader.load()

    def persistent_id(self, value: Any) -> int | None:
        if type(value) in PLAIN:
            return None
        if value is self.shared[0]:
            return 0
        if isinstance(value, _Kept) or self._is_shared(value):
            self.shared.append(value.value if isinstance(value, _Kept) else value)
            return len(self.shared) - 1
        return None

    def _is_shared(self, value: Any) -> bool:
        if isinstance(value, np.ndarray):
            return not value.flags.writeable
        if isinstance(value, FunctionType):
            self._require_no_global_agent(value)
            return is_ours(value) or not (value.__closure__ or value.__defaults__)
        if isinstance(value, NEVER_COPIED):
            return not isinstance(
                getattr(value, "__self__", None), list | dict | np.random.Generator
            )
        # Policies, feature tables and widgets define this to say that they are not for copying.
        return hasattr(value, "__deepcopy__") and type(value).__module__.startswith(SHARING)

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            cells = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
            own = [x if self._is_private(value, name, x) else _Kept(x) for name, x in cells]
            return _function, (_Kept(value), tuple(own), value.__defaults__)
        if isinstance(value, CellType):  # filled afterwards, since it may hold its own function
            return _cell, (), [value.cell_contents], None, None, _fill
        if isinstance(value, MethodType):
            return MethodType, (value.__func__, value.__self__)
        base = value.base if type(value) is np.ndarray else None
        if type(base) is np.ndarray and base.flags.c_contiguous:  # a row of Q stays a row of Q
            offset = value.ctypes.data - base.ctypes.data
            return np.ndarray, (value.shape, value.dtype, base, offset, value.strides)
        return NotImplemented

    def _is_private(self, function: FunctionType, name: str, cell: CellType) -> bool:
        """A variable of a function that is still running is its owner's, as a global is."""
        if not _is_filled(cell):
            return False
        frame = inspect.currentframe()
        while frame and cell.cell_contents is not self.agent:
            code, frame = frame.f_code, frame.f_back
            inside = function.__code__.co_qualname.startswith(f"{code.co_qualname}.<locals>")
            if inside and name in code.co_cellvars:
                return False
        return True

    def _require_no_global_agent(self, function: FunctionType) -> None:
        for name, *_ in () if is_ours(function) else mentions(function.__code__).outside:
            if (
                name not in function.__code__.co_freevars
                and function.__globals__.get(name) is self.agent
            ):
                raise ValueError(
                    f"{function.__name__} reads `{name}`, which is the agent that you passed in. "
                    "Each run trains a copy, so it would see no learning. Make the function inside "
                    "the agent's __init__, and have it read `self`."
                )


class _Kept:
    def __init__(self, value: Any) -> None:
        self.value = value


class _Reader(pickle.Unpickler):
    shared: list[Any]

    def persistent_load(self, index: int) -> Any:
        return self.shared[index]


def _function(old: FunctionType, cells: tuple[CellType, ...], defaults: Any) -> FunctionType:
    new = FunctionType(old.__code__, old.__globals__, old.__name__, defaults, cells)
    new.__kwdefaults__, new.__dict__ = old.__kwdefaults__, dict(vars(old))
    return new


def _cell() -> CellType:
    return CellType()


def _fill(cell: CellType, contents: list[Any]) -> None:
    [cell.cell_contents] = contents


def _is_filled(cell: CellType) -> bool:
    with suppress(ValueError):
        return cell.cell_contents is not cell
    return False
