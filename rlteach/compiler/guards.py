"""The operations that compile, each with a guard for the cases in which it would part from Python.

An operation that is not here is refused. A guard that fires has the call made again in Python.
"""

import operator as op
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils, ir
from numba.np.numpy_support import as_dtype

from rlteach.compiler import elementwise, library, nodes
from rlteach.compiler.array_guards import ArrayGuards
from rlteach.compiler.lowering import WORD
from rlteach.compiler.numba_types import (
    NUMBERS,
    PRIMITIVES,
    RNG,
    UNLISTED,
    WRITE_IT_OUT,
    Known,
    Unsupported,
    letter,
    member,
    require_match,
)
from rlteach.compiler.number_guards import OVERFLOW

CHECKED = {op.add: "sadd_with_overflow", op.sub: "ssub_with_overflow", op.mul: "smul_with_overflow"}
DIVISIONS = {op.truediv, op.floordiv, op.mod}
COMPARISONS = {op.lt, op.le, op.gt, op.ge, op.eq, op.ne}
ARITHMETIC = "b[if]|[if][bif]"  # two bools are left out: NumPy's add up to True, Python's to 2
ON_ARRAYS = "[bifBIFM][IFMif]|[ifIFM][bB]"
OPERATORS: dict[Any, str] = {
    **dict.fromkeys([op.add, op.sub, op.truediv], f"{ARITHMETIC}|{ON_ARRAYS}"),
    op.mul: f"{ARITHMETIC}|{ON_ARRAYS}|li",
    **dict.fromkeys([op.floordiv, op.mod], "[if]{2}"),
    op.pow: "[if]{2}|[IFM]f|F[iIF]|f[IF]",
    **dict.fromkeys([op.and_, op.or_, op.xor], "[bi]{2}|[bB]{2}"),
    **dict.fromkeys([op.lshift, op.rshift], "ii"),
    **dict.fromkeys(COMPARISONS, "[bifBIFM]{2}"),
    **dict.fromkeys([op.eq, op.ne], "[bifBIFM]{2}|tt"),
    **dict.fromkeys([op.is_, op.is_not], ".n"),
    op.contains: "ri|[tlI]i",
    op.neg: "[ifIFM]",
    op.pos: "[if]",
    op.invert: "[iB]",
    op.not_: "[bifl]",
}
PLUMBING = [
    "pair_first",
    "pair_second",
    "getiter",
    "iternext",
    "exhaust_iter",
    "build_tuple",
    "null",
    "undef",
]


class GuardedLower(ArrayGuards):
    def lower_inst(self, inst: Any) -> None:
        try:
            if isinstance(inst, ir.SetAttr):
                self._set_attribute(inst)
            elif isinstance(inst, ir.SetItem):
                self._set_item(inst)
            elif isinstance(
                inst, ir.Assign | ir.Branch | ir.Jump | ir.Return | ir.Del | ir.StaticRaise
            ):
                super().lower_inst(inst)
            elif type(inst).__name__ != "PopBlock":
                raise Unsupported(UNLISTED)
        except Unsupported as refusal:
            raise self.part.line(inst.loc).explain(refusal.reason) from None

    def lower_assign(self, kind: Any, inst: Any) -> Any:
        value = inst.value
        if isinstance(value, ir.Var) and not self._is_undefined(value):
            self._require_fit(*self.typed(value), kind)
        if not isinstance(value, ir.Const) or type(value.value) is int:
            _require_listed(kind)
        if getattr(value, "op", "") == "call":
            self._require_loop_over_reversed(inst)
        if inst.target.name.startswith("$unassigned"):
            unset = self.builder.not_(self.loadvar(value.value.name))
            self.hand_over_if(unset, "reads a variable that has not been given a value.")
        return super().lower_assign(kind, inst)

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        if expr.op in ("binop", "inplace_binop"):
            return self._binary(kind, expr)
        if expr.op == "getattr" and isinstance(owner := self.typeof(expr.value.name), Known):
            return self.read(member(owner.node, expr.attr))
        if expr.op == "getattr" and self.typeof(expr.value.name) == RNG:
            return self.loadvar(expr.value.name)
        if expr.op == "call":
            return self._call(kind, expr)
        if expr.op == "getitem" and (taker := self._fancy(expr.value, expr.index, "take")):
            return self.call_stand_in(taker, self.typed(expr.value), self.typed(expr.index))
        if expr.op == "getattr":
            self._require_attribute(self.typeof(expr.value.name), expr.attr)
        elif expr.op == "unary":
            require_match("an operator", [OPERATORS[expr.fn]], [self.typeof(expr.value.name)])
            if expr.fn is op.neg:
                self._require_negatable(*self.typed(expr.value))
        elif expr.op == "cast":  # of what is returned
            self.part.may_return_whole |= self._may_be_whole(expr.value)
            self._require_fit(*self.typed(expr.value), kind)
        elif expr.op == "build_list":
            for item in expr.items:
                self._require_fit(*self.typed(item), kind.dtype)
        elif expr.op not in (*PLUMBING, "getitem", "static_getitem"):
            raise Unsupported(UNLISTED)
        return super().lower_expr(kind, expr)

    def _is_undefined(self, var: Any) -> bool:
        return isinstance(self.typeof(var.name), type(types.undefined))

    def _binary(self, kind: Any, expr: Any) -> Any:
        fn = expr.fn if expr.op == "binop" else expr.immutable_fn
        (left, a), (right, b) = operands = self.typed(expr.lhs), self.typed(expr.rhs)
        given = letter(left) + letter(right)
        if given == "bb" and fn in CHECKED:
            raise Unsupported("does arithmetic on two bools. Put int() around one of them.")
        require_match("an operator", [OPERATORS.get(fn, "")], [left, right])
        if expr.op == "inplace_binop" and left.mutable:
            return self._in_place(fn, expr)
        if fn in COMPARISONS:
            self._require_comparable(operands)
        if isinstance(kind, types.Array):
            self._require_numpys_dtype(kind, fn, [expr.lhs, expr.rhs])
            if elementwise.covers(fn, list(operands)):
                return elementwise.apply(self, fn, list(operands))[1]
        elif fn is op.pow:
            return self._power(kind, expr)
        elif fn in CHECKED and kind == types.int64:
            a, b = (self.context.cast(self.builder, x, of, kind) for of, x in operands)
            result, overflowed = cgutils.unpack_tuple(
                self.builder, getattr(self.builder, CHECKED[fn])(a, b), 2
            )
            self.hand_over_if(overflowed, OVERFLOW)
            return result
        elif fn in DIVISIONS:
            is_zero = self.builder.not_(self.context.is_true(self.builder, right, b))
            self.hand_over_if(is_zero, "divides by zero. Test for that first.")
            self._require_negatable(left, a)
        elif fn in (op.lshift, op.rshift):
            self.hand_over_if(self.builder.icmp_unsigned(">", b, WORD(62)), OVERFLOW)
            if fn is op.lshift:
                back = self.builder.ashr(self.builder.shl(a, b), b)
                self.hand_over_if(self.builder.icmp_signed("!=", back, a), OVERFLOW)
        result = super().lower_expr(kind, expr)
        if fn in CHECKED and kind == types.float64 and self._may_be_whole(expr):
            self._require_exact(result)
        return result

    # Attributes and calls

    def _require_attribute(self, owner: Any, name: str) -> None:
        listed = {
            types.Array: {*library.ARRAY_ATTRIBUTES, *library.ARRAY_METHODS},
            types.List: set(library.LIST_METHODS),
            types.RangeType: {"start", "stop", "step"},
        }
        known = any(isinstance(owner, cls) and name in names for cls, names in listed.items())
        copies = name == "ravel" and owner.layout != "C"  # where NumPy might give a view
        if copies or not (known or self.part.is_stand_in):
            raise Unsupported(f"uses `.{name}`, which is not compiled. {WRITE_IT_OUT}")

    def _set_attribute(self, inst: Any) -> None:
        owner, (kind, x) = self.typeof(inst.target.name), self.typed(inst.value)
        node = member(owner.node, inst.attr) if isinstance(owner, Known) else None
        if node and node.assigned:
            self._require_fit(kind, x, NUMBERS[node.kind])
            return self.write(node, self.context.cast(self.builder, x, kind, NUMBERS[node.kind]))
        if node and isinstance(node.kind, nodes.Array) and self._is_same_array(inst):
            return None
        if node and isinstance(node.kind, nodes.Array):
            raise Unsupported(
                f"replaces an array. Make it in start(), and fill it: `.{inst.attr}[:] = ...`."
            )
        raise Unsupported(
            f"assigns to `.{inst.attr}`, and only an object's numbers can be assigned."
        )

    def _is_same_array(self, inst: Any) -> bool:
        """True for the last step of `self.name += x`."""
        source = self.func_ir._definitions[inst.value.name]
        if [getattr(x, "op", None) for x in source] != ["inplace_binop"]:
            return False
        read = self.func_ir._definitions[source[0].lhs.name]
        owners = [
            (self.typeof(x.value.name), x.attr) for x in read if getattr(x, "op", "") == "getattr"
        ]
        return len(read) == 1 and owners == [(self.typeof(inst.target.name), inst.attr)]

    def _call(self, kind: Any, call: Any) -> Any:
        called, given = self.typeof(call.func.name), self.fndesc.calltypes[call]
        if isinstance(called, Known):
            ours_alone = getattr(called, "method", "") in list(PRIMITIVES)[3:]
            if ours_alone and not self.part.is_stand_in:
                raise Unsupported(UNLISTED)
            return self.context.cast(self.builder, self.call_known(call), given.return_type, kind)
        arguments = [(types.unliteral(of), x) for of, x in self.arguments(call)]
        function = self._require_listed_call(called, call, [of for of, _ in arguments])
        for of, x in arguments:
            if function in library.ROUNDING or (
                function == "fill" and called.this.dtype == types.int64
            ):
                self._require_convertible(of, x)
            if (
                function in (abs, range, np.arange, np.square, *library.ROUNDING)
                and function is not int
            ):
                self._require_small(of, x)
            if function == "append":
                self._require_fit(of, x, called.this.dtype)
        if function in library.KEEP_WHOLE and isinstance(kind, types.Array):
            self._note_if_dtype_is_in_doubt(kind, call.args[function in (np.full, np.where) :])
        if function == "dot" and (kind.dtype, kind.ndim) == (types.float64, 2):
            return elementwise.product(
                self, (called.this, self.loadvar(call.func.name)), *arguments
            )
        if elementwise.covers(function, arguments):
            return elementwise.apply(self, function, arguments)[1]
        result = super().lower_expr(kind, call)
        if function in library.REAL:
            self._require_finite(result, [x for _, x in arguments])
        return result

    def _require_loop_over_reversed(self, inst: Any) -> None:
        """Python's can be gone through only once, and the stand-in's again and again."""
        called = self.typeof(inst.value.func.name)
        if type(called) is Known and called.node.kind == nodes.Constant(reversed):
            loops = [x.value for block in self.blocks.values() for x in block.find_exprs("getiter")]
            if not (inst.target.is_temp and any(x.name == inst.target.name for x in loops)):
                raise Unsupported("keeps the result of reversed(). Put it in the `for` line.")

    def _require_listed_call(self, called: Any, call: Any, kinds: list[Any]) -> Any:
        """The function that is called, or a method's name."""
        patterns: Any
        if isinstance(called, types.BoundFunction):
            sources = self.func_ir._definitions[call.func.name]
            name = sources[0].attr if [getattr(x, "op", "") for x in sources] == ["getattr"] else ""
            function, patterns = name, (library.ARRAY_METHODS | library.LIST_METHODS).get(name)
        else:
            function = (
                called.typing_key if isinstance(called, types.Function) else as_dtype(called).type
            )
            name, patterns = function.__name__, library.FUNCTIONS.get(function)
        if function is bool and letter(kinds[0]) in "BIFM":
            raise Unsupported("tests a whole array. Say which: .any() or .all().")
        if function is slice:
            patterns = "[in]+"
        require_match(
            name, [patterns] if isinstance(patterns, str) else [], kinds, tuple(dict(call.kws))
        )
        return function


def _require_listed(kind: Any) -> None:
    if isinstance(kind, types.Optional):
        raise Unsupported("may be None or a value. Use a number such as -1 in place of None.")
    if isinstance(kind, types.BaseTuple):
        for part in kind:
            _require_listed(part)
    elif isinstance(kind, types.Array | types.List):
        _require_listed(kind.dtype)
    elif isinstance(kind, types.Number) and letter(kind) == "?":
        raise Unsupported(f"makes a number of the type {kind}. Use an int or a float.")
