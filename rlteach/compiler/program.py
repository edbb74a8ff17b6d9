"""Find everything that a call can reach, and name it by its content.

Numba freezes the globals that a function reads, and its cache watches one file only. So compiled
code is filed under a fingerprint of every function and value within reach. After any edit the
fingerprint differs, and old code cannot be picked up.
"""

import math
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, cast

import numpy as np

from rlteach.compiler.layout import NUMBERS, Layout, Packed, kind_of
from rlteach.compiler.sources import digest, options_of, outside_values, read, without_super
from rlteach.interrupts import start, wait_for

PYTHON_ONLY = object()  # stands in for a value that compiled code must not use
LIBRARIES = {"builtins", "math", "numpy"}
PAUSE_SECONDS = 0.3
_builds: dict[str, Future[Callable[..., Any] | Exception]] = {}
_starting = threading.Lock()


class Program:
    """A function, with the methods, helpers and constants that it reaches from these arguments.

    An argument is a number, an array, or an object whose fields are such things.
    """

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        assert isinstance(function, FunctionType)
        self.entry = function
        self.functions: dict[FunctionType, dict[str, Any]] = {}  # each with the values it reads
        self._methods: dict[tuple[type, FunctionType], FunctionType] = {}
        self._names, self._assigned = {"__call__"}, set[str]()
        self._lookups: list[tuple[Mapping[str, Any], str, Any]] = []
        self._add(function)
        known = 0
        while known < len(self.functions):  # a method just found may mention more fields
            known = len(self.functions)
            self._layouts: dict[int, Layout] = {}
            self.kinds = [kind_of(a) or self._layout(a) for a in arguments]
        self.layouts = list(self._layouts.values())
        self._codes = [(f, f.__code__) for f in self.functions]
        for layout in self.layouts:
            for namespace in map(vars, layout.cls.__mro__[:-1]):
                self._lookups += [(namespace, name, namespace.get(name)) for name in layout.methods]
        self.fingerprint = digest(repr((_compiler_version(), self._description())))

    @property
    def is_ours(self) -> bool:
        """True if none of the code is a learner's."""
        return all(str(f.__module__).startswith("rlteach.") for f in self.functions)

    @property
    def is_built(self) -> bool:
        return self.fingerprint in _builds and _builds[self.fingerprint].done()

    def is_current(self) -> bool:
        """False if a method, a function or a constant that was read has since been replaced."""
        return all(f.__code__ is code for f, code in self._codes) and all(
            namespace.get(name) is value for namespace, name, value in self._lookups
        )

    def build(self) -> Callable[..., Any]:
        """The compiled function, which takes the address of a `Packed` in place of each object."""
        building = self._building()
        result = building.result() if building.done() else wait_for([building])[0]
        if isinstance(result, Exception):
            raise result.with_traceback(None)
        return result

    def build_soon(self) -> None:
        """Compile once the work in hand has had a moment to finish, while its user reads."""
        threading.Timer(PAUSE_SECONDS, lambda: self._building().result()).start()

    def _building(self) -> Future[Callable[..., Any] | Exception]:
        def build() -> Callable[..., Any] | Exception:
            from rlteach.compiler.build import build  # Numba takes half a second to import

            return build(self)

        with _starting:
            if self.fingerprint not in _builds:
                _builds[self.fingerprint] = start(build)
        return _builds[self.fingerprint]

    def pack(self, position: int, value: Any, known: dict[int, Packed] | None = None) -> Packed:
        """Prepare an object to be the argument at `position`."""
        layout = self.kinds[position]
        assert isinstance(layout, Layout)
        return Packed(layout, value, {} if known is None else known)

    def _add(self, function: FunctionType) -> FunctionType:
        function = cast(FunctionType, vars(function).get("compiled_as", function))
        if function not in self.functions:
            reading = read(function.__code__)
            self._names |= reading.names
            self._assigned |= reading.assigned
            # Compiled output would look different, and appear twice if a run were repeated.
            values = self.functions[function] = {"print": PYTHON_ONLY}
            for name, value in outside_values(function):
                self._lookups.append((function.__globals__, name, function.__globals__.get(name)))
                # Numba's np.random is a generator of its own, which would not follow the seed.
                values[name] = PYTHON_ONLY if name in reading.drawn_from else self._constant(value)
        return function

    def _constant(self, value: Any) -> Any:
        """What compiled code gets for a global: the value, if freezing it is safe."""
        if isinstance(value, np.ndarray) and _is_data(value):
            return value.copy()  # Numba would point into a large array, and see later edits
        if value is math or value is np or _is_data(value) or isinstance(value, np.ufunc):
            return value
        if isinstance(value, type) and issubclass(value, Exception):
            return value
        if callable(value) and getattr(value, "__module__", None) in LIBRARIES:
            owner = value.__self__ if isinstance(value, BuiltinFunctionType) else None
            return value if value is not print and owner in (None, math) else PYTHON_ONLY
        return self._add(value) if isinstance(value, FunctionType) else PYTHON_ONLY

    def _layout(self, value: Any, within: tuple[int, ...] = ()) -> Layout:
        if id(value) in self._layouts:
            return self._layouts[id(value)]
        layout, own = Layout(type(value)), vars(value)
        within = (*within, id(value))
        for name in sorted(self._names & own.keys()):
            part = own[name]
            if kind := kind_of(part):
                layout.fields[name] = kind
            elif isinstance(part, FunctionType):
                layout.functions[name] = self._add(part)
            elif _is_plain_object(part) and id(part) not in within:
                layout.fields[name] = self._layout(part, within)
        inherited = {k: v for cls in layout.cls.__mro__[-2::-1] for k, v in vars(cls).items()}
        for name in sorted(self._names & inherited.keys() - own.keys()):
            self._add_from_class(layout, name, inherited[name])
        # Sorted, so that a number compiles alike whether the class or the object holds it.
        layout.fields = dict(sorted(layout.fields.items()))
        numbers = [name for name, kind in layout.fields.items() if kind in (float, int, bool)]
        layout.assigned = [name for name in numbers if name in self._assigned]
        self._layouts[id(value)] = layout
        return layout

    def _add_from_class(self, layout: Layout, name: str, part: Any) -> None:
        if isinstance(part, FunctionType):
            if (layout.cls, part) not in self._methods:
                self._methods[layout.cls, part] = self._add(without_super(part, layout.cls))
            layout.methods[name] = self._methods[layout.cls, part]
        elif isinstance(part, staticmethod) and isinstance(part.__func__, FunctionType):
            layout.functions[name] = self._add(part.__func__)
        elif type(part) in NUMBERS:
            layout.fields[name] = NUMBERS[type(part)]

    def _description(self) -> list[Any]:
        numbers = {id(x): i for i, x in enumerate([*self.functions, *self.layouts])}

        def name(value: Any) -> Any:
            if id(value) in numbers:
                return [numbers[id(value)]]
            if isinstance(value, np.ndarray):
                return str(value.dtype), value.shape, digest(value.tobytes())
            if isinstance(value, tuple):
                return type(value).__name__, getattr(value, "_fields", ()), *map(name, value)
            if isinstance(value, dict):
                return {key: name(part) for key, part in value.items()}
            if hasattr(value, "__name__"):
                return getattr(value, "__module__", None), value.__name__
            return ... if value is PYTHON_ONLY else value

        return [
            *(
                (read(f.__code__).digest, name(values), name(f.__defaults__), f.__kwdefaults__)
                for f, values in self.functions.items()
            ),
            [options_of(f) for f in self.functions],
            *(name((x.fields, x.methods, x.functions)) for x in self.layouts),
            *map(name, self.kinds),
        ]


def _is_data(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(_is_data(part) and not isinstance(part, np.ndarray) for part in value)
    if isinstance(value, np.ndarray):
        return kind_of(value) is not None
    return value is None or type(value) in (*NUMBERS, np.float32, str)


def _is_plain_object(value: Any) -> bool:
    return hasattr(value, "__dict__") and not isinstance(value, type | ModuleType | np.ndarray)


@cache
def _compiler_version() -> str:
    return digest(
        b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    )
