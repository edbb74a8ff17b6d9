"""Make a compiled call. It either finishes as Python would have, or leaves everything as it was."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

import numpy as np

from rlteach.compiler.builds import machine_code
from rlteach.compiler.errors import Mismatch, NeedsPython
from rlteach.compiler.heartbeat import watched
from rlteach.compiler.nodes import LINE, TICK, Array, Constant, Node, Object, kind_of
from rlteach.compiler.program import ABSENT, Edge, Program

T = TypeVar("T")
UNSEEN = object()

_capsule_address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def no_tick() -> None:
    """Python notices an interrupt on entering any function, so this one needs no body."""


class Packer:
    """Checks arguments against a program, and writes their data into a row.

    It skips the values that it met last time, so it is for one thread and one piece of work.
    `scratch` lists arrays, or objects with arrays, that need not be restored after a failure.
    """

    def __init__(self, program: Program, scratch: Iterable[object] = ()) -> None:
        self.program, self.scratch = program, list(scratch)
        self._values: list[Any] = [UNSEEN] * len(program.nodes)
        self._words: list[Any] = [0] * program.size
        self._edges, self._aliases = program.edges, program.aliases

    def fits(self, *call: Any) -> bool:
        try:
            self._read(call)
        except Mismatch:
            return False
        return True

    def pack(self, *call: Any) -> "Call":
        """`call` is the function and then its arguments."""
        self._read(call)
        values, scratch = self._values, set(map(id, self.scratch))
        changeable = {
            id(values[i]): values[i]
            for parent, i in self.program.changeable
            if id(values[parent]) not in scratch and id(values[i]) not in scratch
        }
        row = self.program.layout.pack(*self._words)
        return Call(self.program, values.copy(), row, list(changeable.values()))

    def _read(self, call: tuple[Any, ...]) -> None:
        values, name, objects = self._values, "", self.program.objects
        values[0] = call
        try:
            for parent, name, get, node in self._edges:  # noqa: B007
                if (value := get(values[parent])) is not values[node.index]:
                    self._write(node, value)
            for parent, name, get, node in self._aliases:  # noqa: B007
                if get(values[parent]) is not values[node.index]:
                    raise ValueError
            if len({id(values[x.index]) for x in objects}) < len(objects):
                raise ValueError
        except ABSENT:
            name = name.split()[0]
            raise Mismatch(f"`{name}` is not the same kind of thing in every run.") from None
        self._edges, self._aliases = self.program.varying

    def _write(self, node: Node, value: Any) -> None:
        kind, at = node.kind, node.offset
        if type(value) is float is kind or type(value) is bool is kind:  # the usual cases first
            self._words[at] = value
        elif type(kind) is Object:
            if type(value) is not kind.cls:
                raise ValueError
        elif type(kind) is Constant:
            if value is not kind.value:
                raise ValueError
        elif kind_of(value) != kind:
            raise ValueError
        elif type(kind) is Array:
            self._words[at : at + 1 + kind.ndim] = value.ctypes.data, *value.shape
        elif kind is np.random.Generator:
            self._words[at] = _capsule_address(value.bit_generator.capsule, b"BitGenerator")
        elif node.words:
            self._words[at] = kind(value)
        self._values[node.index] = value


class Call:
    """A program with its arguments. It keeps alive all that its row points to."""

    def __init__(
        self, program: Program, values: list[Any], row: bytes, changeable: list[Any]
    ) -> None:
        self.program, self._values, self._row, self._changeable = program, values, row, changeable
        self._before = self._save()

    def run(self, tick: Callable[[], None] = no_tick) -> Any:
        """`tick` is called about twenty times a second, and can stop the call by raising."""
        before, changed = self.program.layout.unpack(self._row), list[Edge]()
        try:
            result, row = self._execute(tick)
            after = self.program.layout.unpack(row)
            changed = [
                x for x in self.program.assigned if after[x.child.offset] != before[x.child.offset]
            ]
            self._assign(changed, after)
        except BaseException:  # an interrupt may come even as the numbers are being assigned
            self._restore(self._before)
            self._assign(changed, before)
            raise
        return result

    def _assign(self, fields: list[Edge], words: tuple[Any, ...]) -> None:
        for parent, name, _, node in fields:
            setattr(self._values[parent], name, node.kind(words[node.offset]))

    def repeat(self, tick: Callable[[], None] = no_tick) -> None:
        """Run again as from the start, whatever has changed since. Only the scratch is affected."""
        now = self._save()
        try:
            self._restore(self._before)
            self._execute(tick)
        finally:
            self._restore(now)

    def _execute(self, tick: Callable[[], None]) -> tuple[Any, Any]:
        compiled, stopped = machine_code(self.program), list[BaseException]()

        def attend() -> None:
            try:
                tick()
            except BaseException as error:
                stopped.append(error)
                raise

        row = (ctypes.c_int64 * self.program.size).from_buffer_copy(self._row)
        row[TICK] = id(attend)
        try:
            with watched(row):
                return compiled(ctypes.addressof(row)), row
        except BaseException as error:
            line = self.program.line(row[LINE])
            if stopped or not isinstance(error, Exception):
                raise error.with_traceback(line and line.traceback()) from None
            reason = str(error) if isinstance(error, NeedsPython) else f"raises {error!r}."
            raise (line.explain(reason) if line else NeedsPython(f"the code {reason}")) from None

    def _save(self) -> list[Any]:
        return [
            x.copy() if type(x) is np.ndarray else x.bit_generator.state for x in self._changeable
        ]

    def _restore(self, saved: list[Any]) -> None:
        for value, contents in zip(self._changeable, saved, strict=True):
            if type(value) is np.ndarray:
                value[...] = contents
            else:
                value.bit_generator.state = contents


_programs: dict[tuple[Any, ...], list[Program]] = {}


def packer_for(function: Any, arguments: tuple[Any, ...], scratch: Iterable[object]) -> Packer:
    """For `Program(function, *arguments)`, or for an earlier one that fits, which is quicker."""
    kept = _programs.get(key := (function, *map(type, arguments)), [])
    for program in kept:
        if program.is_current() and (packer := Packer(program, scratch)).fits(function, *arguments):
            return packer
    program = Program(function, *arguments)
    if program.is_ours:
        _programs[key] = [program, *kept[:7]]
    return Packer(program, scratch)


class compile_call(Generic[T]):
    """`function(*arguments)`, to be called as often as needed. It returns only numbers or None.

    Values given to a call take the place of the last arguments. Whatever compiled code cannot do is
    done in Python, and `why_plain` then says why.
    """

    def __init__(
        self,
        function: Callable[..., T],
        *arguments: Any,
        scratch: Iterable[object] = (),
        tick: Callable[[], None] = no_tick,
    ) -> None:
        self.function, self.arguments, self.tick = function, arguments, tick
        self.packer = packer_for(function, arguments, list(scratch))
        self.why_plain = ""

    def __call__(self, *last: Any) -> T:
        arguments = *self.arguments[: len(self.arguments) - len(last)], *last
        try:
            result: T = self.packer.pack(self.function, *arguments).run(self.tick)
        except NeedsPython as reason:
            self.why_plain = str(reason)
        else:
            return result
        return self.function(*arguments)


def run_compiled(function: Callable[..., T], *arguments: Any, scratch: Iterable[object] = ()) -> T:
    return compile_call(function, *arguments, scratch=scratch)()
