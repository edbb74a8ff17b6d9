"""Guards for numbers. Python's ints have no limit, and its variables no fixed type."""

import math
import operator as op
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import ir

from rlteach.compiler import library, stand_ins
from rlteach.compiler.lowering import WORD, RowLower
from rlteach.compiler.numba_types import (
    Known,
    Unsupported,
    letter,
    member,
)

REAL = llvm.DoubleType()
EXACT = 2**53  # a float holds every whole number below this
OVERFLOW = "makes a whole number too large for compiled code. Use a float."
NOT_FINITE = "has no finite result. Keep its argument in range."


class NumberGuards(RowLower):
    def typed(self, var: Any) -> tuple[Any, Any]:
        return types.unliteral(self.typeof(var.name)), self.loadvar(var.name)

    def _power(self, kind: Any, expr: Any) -> Any:
        operands = self.typed(expr.lhs), self.typed(expr.rhs)
        base, exponent = (
            self.context.cast(self.builder, x, of, types.float64) for of, x in operands
        )
        if maybe_whole := self._may_be_whole(expr):
            negative = self.builder.fcmp_ordered("<", exponent, REAL(0))
            self.hand_over_if(
                negative, "takes a negative power of a whole number. Write 2.0 for 2."
            )
        if letter(kind) == "i":
            return self.call_stand_in(stand_ins.whole_power, *operands)
        result = self.builder.call(
            self.module.declare_intrinsic("llvm.pow", [REAL]), [base, exponent]
        )
        self._require_finite(result, [base, exponent])
        if maybe_whole:
            self._require_exact(result)
        return self.context.cast(self.builder, result, types.float64, kind)

    def _magnitude(self, x: Any) -> Any:
        return self.builder.call(self.module.declare_intrinsic("llvm.fabs", [x.type]), [x])

    def _require_finite(self, result: Any, inputs: list[Any]) -> None:
        """Where C gives inf or NaN, Python may raise. Only a NaN that went in always comes out."""
        bad = self.builder.fcmp_unordered(">=", self._magnitude(result), result.type(math.inf))
        for x in inputs:
            if x.type != WORD:
                bad = self.builder.and_(bad, self.builder.fcmp_ordered("==", x, x))
        self.hand_over_if(bad, NOT_FINITE)

    def _require_exact(self, x: Any) -> None:
        size = self._magnitude(x)
        large = self.builder.fcmp_ordered(">=", size, REAL(EXACT))
        finite = self.builder.fcmp_ordered("<", size, REAL(math.inf))
        self.hand_over_if(self.builder.and_(large, finite), OVERFLOW)

    def _require_small(self, kind: Any, x: Any) -> None:
        if kind == types.int64:
            shifted = self.builder.add(x, WORD(EXACT))
            self.hand_over_if(self.builder.icmp_unsigned(">", shifted, WORD(2 * EXACT)), OVERFLOW)

    def _require_negatable(self, kind: Any, x: Any) -> None:
        if kind == types.int64:
            self.hand_over_if(self.builder.icmp_signed("==", x, WORD(-(2**63))), OVERFLOW)

    def _require_convertible(self, kind: Any, x: Any) -> None:
        if isinstance(kind, types.Float):
            too_big = self.builder.fcmp_unordered(">=", self._magnitude(x), x.type(2**62))
            self.hand_over_if(too_big, "rounds a number that is not finite, or is too large.")

    def _require_comparable(self, operands: Any) -> None:
        tuples = [kind for kind, _ in operands if letter(kind) == "t"]
        if any(letter(part) != "i" for kind in tuples for part in kind):
            raise Unsupported("compares tuples that are not all ints. Compare each part.")
        elements = {getattr(kind, "dtype", kind) for kind, _ in operands}
        if elements == {types.float32, types.float64}:
            raise Unsupported("compares a float32 with a float. Convert one of them first.")
        if any(isinstance(kind, types.Float) for kind in elements):
            for kind, x in operands:
                self._require_small(kind, x)

    def _require_fit(self, kind: Any, x: Any, into: Any) -> None:
        """A variable has one type here. An int may be put in a float's place while it is exact."""
        into = types.unliteral(into)
        if isinstance(kind, types.BaseTuple) and isinstance(into, types.BaseTuple):
            for i, (part, place) in enumerate(zip(kind, into, strict=True)):
                self._require_fit(types.unliteral(part), self.builder.extract_value(x, i), place)
        elif (kind, into) == (types.int64, types.float64):
            self._require_small(kind, x)
            self.part.build.mixes_ints_and_floats = True
        elif letter(kind) != letter(into) or (
            letter(kind) in "bifBIFM" and family(kind) != family(into)
        ):
            raise Unsupported(
                f"puts {described(kind)} in the place of {described(into)}. {_advice(kind, into)}"
            )

    def _may_be_whole(self, value: Any, seen: frozenset[str] = frozenset()) -> bool:
        """Whether something that is a float here could be an int in Python."""
        if isinstance(value, ir.Var):
            kind = types.unliteral(self.typeof(value.name))
            if value.name in seen or kind == types.float32:
                return False
            if letter(kind) != "f":
                return (
                    bool(getattr(kind, "dtype", None) not in (types.float32, types.float64))
                    or letter(kind) in "lt"
                )
            sources = self.func_ir._definitions[value.name]
            return any(self._may_be_whole(x, seen | {value.name}) for x in sources)
        operation = getattr(value, "op", None)
        if operation in ("binop", "inplace_binop") and value.fn not in (op.truediv, op.itruediv):
            return self._may_be_whole(value.lhs, seen) and self._may_be_whole(value.rhs, seen)
        if operation in ("unary", "getitem", "static_getitem", "cast"):
            return self._may_be_whole(value.value, seen)
        if operation == "getattr" and isinstance(owner := self.typeof(value.value.name), Known):
            found = member(owner.node, value.attr)
            return found.assigned or found.kind is property
        if operation == "call" and (part := self.callee(value)):
            return bool(part.may_return_whole)
        if operation == "call":
            called = getattr(self.typeof(value.func.name), "typing_key", None)
            passes_on = (
                called is abs or called in library.KEEP_WHOLE or isinstance(called, str | tuple)
            )
            return passes_on and all(self._may_be_whole(x, seen) for x in value.args)
        return not isinstance(value, ir.Const) and operation not in ("binop", "inplace_binop")


def family(kind: Any) -> str:
    return letter(getattr(kind, "dtype", kind))


def described(kind: Any) -> str:
    names = {"b": "a bool", "i": "a whole number", "f": "a float", "n": "None", "t": "a tuple"}
    if isinstance(kind, types.Array):
        return f"an array of {kind.dtype}"
    return names.get(letter(kind), "a list" if letter(kind) == "l" else "an object")


def _advice(kind: Any, into: Any) -> str:
    if (letter(kind), letter(into)) == ("f", "i"):
        return "Start it as a float: 0.0, not 0."
    return "Keep one kind of thing in each variable, converting with int() or float()."
