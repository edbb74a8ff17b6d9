"""Guards for arrays and lists: their element types, their indices, and copies that overlap."""

import operator as op
import re
from typing import Any

import numpy as np
from numba import types
from numba.np.numpy_support import as_dtype

from rlteach.compiler import elementwise, stand_ins
from rlteach.compiler.numba_types import (
    UNLISTED,
    WRITE_IT_OUT,
    Unsupported,
    letter,
)
from rlteach.compiler.number_guards import NumberGuards, described, family


class ArrayGuards(NumberGuards):
    def _require_numpys_dtype(self, kind: Any, fn: Any, operands: list[Any]) -> None:
        kinds = [types.unliteral(self.typeof(x.name)) for x in operands]
        samples = [np.ones(1, as_dtype(getattr(x, "dtype", x))) for x in kinds]
        try:
            agrees = fn(*samples).dtype.kind == as_dtype(kind.dtype).kind
        except TypeError:
            agrees = False
        if not agrees or (fn is op.pow and letter(kind.dtype) != "f"):
            raise Unsupported("mixes kinds of array. Make them all arrays of floats.")
        if fn is not op.truediv:
            self._note_if_dtype_is_in_doubt(kind, operands)

    def _note_if_dtype_is_in_doubt(self, kind: Any, operands: list[Any]) -> None:
        if kind.dtype == types.float64 and all(map(self._may_be_whole, operands)):
            self.part.build.array_in_doubt = self.part.line(self.loc)

    def _in_place(self, fn: Any, expr: Any) -> Any:
        (kind, array), (other, x) = self.typed(expr.lhs), self.typed(expr.rhs)
        if not isinstance(kind, types.Array) or not kind.mutable:
            raise Unsupported(UNLISTED)
        self._require_numpys_dtype(kind, fn, [expr.lhs, expr.rhs])
        if not isinstance(other, types.Array):
            return super().lower_expr(kind, expr)
        if (
            elementwise.is_plain(kind)
            and elementwise.covers(fn, operands := [(kind, array), (other, x)])
            and other.ndim <= kind.ndim
        ):
            made = elementwise.apply(self, fn, operands)
            elementwise.copy_into(self, (kind, array), made)
            self.decref(*made)
            self.incref(kind, array)
            return array
        called = self.context.typing_context.resolve_value_type(fn)
        plain = called.get_call_type(self.context.typing_context, (kind, other), {})
        result = self.context.get_function(called, plain)(self.builder, (array, x))
        self.call_stand_in(stand_ins.overwrite, (kind, array), (plain.return_type, result))
        self.decref(plain.return_type, result)
        self.incref(kind, array)
        return array

    def _fancy(self, owner: Any, index: Any, verb: str) -> Any:
        """The stand-in for an index that is an array. Other indices must be ints and slices."""
        kind, by = self.typeof(owner.name), types.unliteral(self.typeof(index.name))
        if letter(kind) in "BIF" and letter(by) in "IB":
            return getattr(stand_ins, verb if letter(by) == "I" else f"{verb}_where")
        if letter(kind) + letter(by) == "MI" and kind.ndim == 2 and verb == "take":
            return stand_ins.take_rows
        parts = list(by) if isinstance(by, types.BaseTuple) else [by]
        allowed = "[is]+" if isinstance(kind, types.Array) else "i"
        if not re.fullmatch(allowed, "".join(map(letter, parts))):
            raise Unsupported("has an index that is not an int. Use int(), or a loop.")
        return None

    def _set_item(self, inst: Any) -> None:
        owner, (kind, x) = self.typeof(inst.target.name), self.typed(inst.value)
        if not isinstance(owner, types.Array):
            self._require_fit(kind, x, getattr(owner, "dtype", types.float64))
        elif letter(kind) not in "bif" and family(kind) != family(owner):
            raise Unsupported(f"stores {described(kind)} in {described(owner)}. {WRITE_IT_OUT}")
        elif owner.dtype == types.int64:
            self._require_convertible(kind, x)
        if putter := self._fancy(inst.target, inst.index, "put"):
            if letter(kind) not in "bif":
                raise Unsupported(UNLISTED)
            self.call_stand_in(putter, *map(self.typed, (inst.target, inst.index, inst.value)))
        elif not self._copy_into_slice(inst):
            super().lower_inst(inst)

    def _copy_into_slice(self, inst: Any) -> bool:
        """Numba's own version takes seconds to compile, most of them for its error message."""
        (kind, array), (by, index), (of, x) = map(self.typed, (inst.target, inst.index, inst.value))
        if not (isinstance(kind, types.Array) and isinstance(of, types.Array)):
            return False
        getitem = self.context.typing_context.resolve_value_type(op.getitem)
        viewing = getitem.get_call_type(self.context.typing_context, (kind, by), {})
        if getattr(viewing.return_type, "ndim", 0) != of.ndim:
            return False
        index = self.context.cast(self.builder, index, by, viewing.args[1])
        view = self.context.get_function(getitem, viewing)(self.builder, (array, index))
        target = viewing.return_type, view
        if elementwise.is_plain(of) and elementwise.is_plain(target[0]) and kind.mutable:
            elementwise.copy_into(self, target, (of, x))
        else:
            self.call_stand_in(stand_ins.copy_into, target, (of, x))
        self.decref(viewing.return_type, view)
        return True
