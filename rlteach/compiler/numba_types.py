# mypy: allow-subclassing-any, allow-untyped-decorators
"""Numba's types for a program's nodes. This follows "Low-level extension API" in its manual."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from types import MethodType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import errors
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.core.typing.templates import AttributeTemplate
from numba.extending import NativeValue, infer_getattr, models, register_model, typeof_impl, unbox

from rlteach.compiler import nodes
from rlteach.compiler.library import FUNCTIONS, GENERATOR_METHODS
from rlteach.compiler.nodes import Node
from rlteach.compiler.program import Program

NUMBERS = {float: types.float64, int: types.int64, bool: types.boolean}
GENERATOR = numba.typeof(np.random.default_rng(0))
WRITE_IT_OUT = "Write it out with numbers, arrays and loops."
UNLISTED = f"does something that is not compiled. {WRITE_IT_OUT}"

# What the stand-ins are made of. The first three are also NumPy's own methods.
PRIMITIVES = {
    "random": signature(types.float64),
    "standard_normal": signature(types.float64),
    "standard_exponential": signature(types.float64),
    "next_uint32": signature(types.int64),
    "unchecked_beta": signature(types.float64, types.float64, types.float64),
}


class Unsupported(errors.TypingError):
    """Its text completes a sentence that begins with the line of code."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"«{reason}»")  # Numba passes on only the text, inside its own
        self.reason = reason


class Pointer(types.Opaque):
    pass


ROW, RNG = Pointer("row"), Pointer("rng")


class Known(types.Callable):
    """An object or a function. Which one it is, is part of the type, so it needs no value."""

    build: Any  # the one that is under way

    def __init__(self, node: Node) -> None:
        self.node = node
        super().__init__(f"known{id(node)}")

    def target(self, args: tuple[Any, ...], names: tuple[str, ...]) -> tuple[Node, tuple[Any, ...]]:
        """The function that a call runs, and the arguments that go before the given ones."""
        node = self.node
        if isinstance(node.kind, nodes.Object):
            return Known(member(node, "__call__")).target(args, names)
        if node.kind in (MethodType, property):
            return member(node, "function"), (type_of(member(node, "self")),)
        if isinstance(node.kind, nodes.Constant):
            return choose(node.kind.value.__name__, FUNCTIONS[node.kind.value], args, names), ()
        return node, ()

    def part(self, args: tuple[Any, ...], names: tuple[str, ...]) -> Any:
        function, first = self.target(args, names)
        if not function.is_function:
            raise Unsupported(f"calls something that is not a plain function. {WRITE_IT_OUT}")
        return Known.build.part(function, (*first, *args), names)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        given = tuple(map(types.unliteral, (*args, *dict(kws).values())))
        if all(x.is_precise() for x in given):
            return signature(self.part(given, tuple(dict(kws))).signature.return_type, *given)
        raise Unsupported("passes on a list that nothing has been put in.")

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, signature: Any) -> type:
        return Known


class Draw(Known):
    """A method of a random generator. Its value is the generator's address."""

    def __init__(self, method: str) -> None:
        self.method = method
        types.Callable.__init__(self, f"draw_{method}")

    def target(self, args: tuple[Any, ...], names: tuple[str, ...]) -> tuple[Node, tuple[Any, ...]]:
        patterns = GENERATOR_METHODS.get(self.method, {})
        return choose(f"rng.{self.method}", patterns, (RNG, *args), names), (RNG,)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if self.method in PRIMITIVES and len(args) == len(PRIMITIVES[self.method].args) and not kws:
            return PRIMITIVES[self.method]
        return super().get_call_type(context, args, kws)


for cls in (Pointer, Known, Draw):
    register_model(cls)(models.OpaqueModel)


@lower_constant(Known)
def no_value(context: Any, builder: Any, known: Known, node: Node) -> Any:
    return context.get_dummy_value()


@unbox(Pointer)
def from_address(pointer: Pointer, address: Any, c: Any) -> Any:
    return NativeValue(c.pyapi.long_as_voidptr(address))


@typeof_impl.register(Node)
def type_of(node: Node, context: Any = None) -> Any:
    kind = node.kind
    if isinstance(kind, nodes.Array):
        element = numba.from_dtype(np.dtype(kind.dtype))
        return types.Array(element, kind.ndim, "C", readonly=not kind.writeable)
    if isinstance(kind, nodes.Tuple):
        return types.Tuple([type_of(member(node, str(i))) for i in range(kind.length)])
    if kind == nodes.Constant(float):  # Numba's float() would leave a float32 as it is
        return types.NumberClass(types.float64)
    if isinstance(kind, nodes.Constant) and not isinstance(FUNCTIONS.get(kind.value), dict):
        return cpu_target.typing_context.resolve_value_type(kind.value)
    return RNG if kind is np.random.Generator else NUMBERS.get(kind) or Known(node)


def is_callable(kind: Any) -> bool:
    if isinstance(kind, Known) and isinstance(kind.node.kind, nodes.Object):
        return "__call__" in kind.node.members
    if isinstance(kind, Known) and kind.node.kind is ModuleType:
        raise Unsupported("passes a class or a module where a number or a function is needed.")
    return isinstance(kind, types.Callable)


def member(node: Node, name: str) -> Node:
    found = node.members.get(name)
    name = name.removeprefix("default ").split()[0]
    if found is None and (node.is_function or node.kind is ModuleType):
        raise Unsupported(f"uses `{name}`, which is not defined.")
    if found is None:
        raise Unsupported(f"uses `.{name}`, which does not exist yet. Give it a value in start().")
    if isinstance(found.kind, nodes.PythonOnly):
        raise Unsupported(python_only(name, found.kind))
    return found


def python_only(name: str, kind: nodes.PythonOnly) -> str:
    return f"uses `{name}`, which is {kind.what}. {kind.advice}"


@infer_getattr
class Members(AttributeTemplate):
    key = Known

    def generic_resolve(self, owner: Known, name: str) -> Any:
        if name == "__call__":  # Numba asks this of whatever is called
            return None
        if isinstance(owner, Draw) or owner.node.kind is MethodType:
            raise Unsupported(f"uses `.{name}` of a method. Add brackets to call the method.")
        found = member(owner.node, name)
        if found.kind is property:
            return Known(found).part((), ()).signature.return_type
        return type_of(found)


@infer_getattr
class Draws(AttributeTemplate):
    key = RNG

    def generic_resolve(self, rng: Pointer, name: str) -> Any:
        return Draw(name)


def letter(kind: Any) -> str:
    """The letter that stands for a type in the patterns of `library.py`."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.Array):
        return letter(kind.dtype).upper() if kind.ndim == 1 else "M"
    if isinstance(kind, types.NumberClass | types.DType | types.Function):
        return "d"
    families = {types.Float: "f", types.List: "l", types.BaseTuple: "t", types.RangeType: "r"}
    families[types.IteratorType] = "z"
    others = {types.boolean: "b", types.int64: "i", RNG: "g", types.none: "n"}
    found = [x for family, x in families.items() if isinstance(kind, family)]
    return (
        found[0] if found else others.get(kind, "s" if isinstance(kind, types.SliceType) else "?")
    )


def require_match(name: str, patterns: Iterable[str], args: Any, names: Any = ()) -> str:
    """The first of the patterns that fits. `names` are the keywords of the last arguments."""
    keywords = ["" for _ in args[len(names) :]] + [f" {name}=" for name in names]
    given = "".join(keyword + letter(x) for keyword, x in zip(keywords, args, strict=True))
    for pattern in patterns:
        if re.fullmatch(pattern, given):
            return pattern
    advice = "Draw one number at a time." if name.startswith("rng.") else WRITE_IT_OUT
    raise Unsupported(f"uses {name} in a way that is not compiled. {advice}")


def choose(name: str, patterns: Any, args: Any, names: Any) -> Node:
    assert isinstance(patterns, Mapping)
    return stand_in(patterns[require_match(name, patterns, args, names)])


@cache
def stand_in(function: Callable[..., Any]) -> Node:
    """A stand-in has no data, so its node serves in any program. Its defaults are constants."""
    program = Program(function)
    node = program.root.members["0"]
    defaults = [x for name, x in node.members.items() if name.startswith("default ")]
    for default, value in zip(defaults, getattr(function, "__defaults__", None) or (), strict=True):
        default.kind = nodes.Constant(value)
    assert not any(x.words for x in program.nodes)
    return node
