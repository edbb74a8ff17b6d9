"""Arithmetic on vectors and matrices of floats, as nested loops.

Numba's own, which allows any layout, takes a second to compile for each operator of a network.
"""

import operator as op
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils
from numba.core.errors import NumbaPerformanceWarning

from rlteach.compiler import stand_ins
from rlteach.compiler.lowering import WORD, RowLower

Typed = tuple[Any, Any]  # a Numba type, and a value of it
INT = llvm.IntType(32)
SHAPES = "combines arrays whose shapes do not fit."
BLOCKS = (32, 8, 2, 1)  # how many columns of a product are summed at once, in registers

# Numba warns that BLAS is slow on a slice, but `product` does not call it.
warnings.filterwarnings("ignore", r".*np\.dot", NumbaPerformanceWarning)


def _maximum(builder: Any, a: Any, b: Any) -> Any:
    is_nan = builder.fcmp_unordered("uno", a, a)
    return builder.select(builder.or_(builder.fcmp_ordered(">", a, b), is_nan), a, b)


OPERATIONS: dict[Any, Callable[..., Any]] = {
    op.add: llvm.IRBuilder.fadd,
    op.sub: llvm.IRBuilder.fsub,
    op.mul: llvm.IRBuilder.fmul,
    op.truediv: llvm.IRBuilder.fdiv,
    op.gt: lambda builder, a, b: builder.fcmp_ordered(">", a, b),
    np.maximum: _maximum,
    np.sqrt: lambda builder, a: builder.call(
        builder.module.declare_intrinsic("llvm.sqrt", [a.type]), [a]
    ),
}


def is_plain(kind: Any, dtypes: tuple[Any, ...] = (types.float64,)) -> bool:
    is_array = isinstance(kind, types.Array)
    return is_array and kind.layout == "C" and kind.ndim in (1, 2) and kind.dtype in dtypes


def covers(function: Any, operands: list[Typed]) -> bool:
    kinds = [kind for kind, _ in operands]
    others_fit = all(
        x in (types.float64, types.int64) or is_plain(x, (types.float64, types.bool_))
        for x in kinds
    )
    return function in OPERATIONS and any(map(is_plain, kinds)) and others_fit


def apply(lower: RowLower, function: Any, operands: list[Typed]) -> Typed:
    """A new array. As in NumPy, an axis of length 1 is repeated to fit the others."""
    builder, context = lower.builder, lower.context
    arrays = {i: _Array(lower, *x) for i, x in enumerate(operands) if isinstance(x[0], types.Array)}
    rows = _common_length(lower, [x.rows for x in arrays.values()])
    columns = _common_length(lower, [x.columns for x in arrays.values()])
    ndim, is_test = max(x.kind.ndim for x in arrays.values()), function is op.gt
    kind, made = _empty(lower, [rows, columns][-ndim:], is_test)
    result = _Array(lower, kind, made)

    def loops(repeats_columns: bool) -> None:
        with cgutils.for_range(builder, rows) as i, cgutils.for_range(builder, columns) as j:
            numbers = []
            for k, (of, x) in enumerate(operands):
                if k in arrays:
                    place = arrays[k].at(i.index, j.index, repeats_columns)
                    of, x = of.dtype, context.unpack_value(builder, of.dtype, place)
                numbers.append(context.cast(builder, x, of, types.float64))
            value = OPERATIONS[function](builder, *numbers)
            context.pack_value(builder, kind.dtype, value, result.at(i.index, j.index))

    # The usual case has loops of its own, which become vector instructions.
    alike = cgutils.true_bit
    for array in arrays.values():
        alike = builder.and_(alike, builder.icmp_signed("==", array.columns, columns))
    with builder.if_else(alike, likely=True) as (usual, other):
        with usual:
            loops(False)
        with other:
            loops(True)
    return kind, made


def product(lower: RowLower, a: Typed, b: Typed) -> Any:
    """a @ b, for matrices of floats. At a small network's sizes, BLAS is slower.

    Each sum is taken in order, so the result is the same on every processor.
    """
    builder, context = lower.builder, lower.context
    copied = b[0].layout != "C"
    b = (b[0].copy(layout="C"), lower.call_stand_in(stand_ins.copy, b)) if copied else b
    left, right = _Array(lower, *a), _Array(lower, *b)
    lower.hand_over_if(builder.icmp_signed("!=", left.columns, right.rows), SHAPES)
    kind, made = _empty(lower, [left.rows, right.columns])
    result = _Array(lower, kind, made)

    def block(i: Any, j: Any, vector: Any) -> None:
        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, right.rows) as k:
            x = cgutils.get_item_pointer(context, builder, a[0], left.array, [i, k.index])
            first = builder.insert_element(vector(None), builder.load(x), WORD(0))
            xs = builder.shuffle_vector(first, first, llvm.VectorType(INT, vector.count)(None))
            ys = builder.load(builder.bitcast(right.at(k.index, j), vector.as_pointer()), align=8)
            builder.store(builder.fadd(builder.load(total), builder.fmul(xs, ys)), total)
        place = builder.bitcast(result.at(i, j), vector.as_pointer())
        builder.store(builder.load(total), place, align=8)

    start = WORD(0)
    for width in BLOCKS:
        stop = builder.and_(right.columns, WORD(-width))
        with (
            cgutils.for_range_slice(builder, start, stop, WORD(width)) as (j, _),
            cgutils.for_range(builder, left.rows) as i,
        ):
            block(i.index, j, llvm.VectorType(llvm.DoubleType(), width))
        start = stop
    if copied:
        lower.decref(*b)
    return made


def copy_into(lower: RowLower, target: Typed, source: Typed) -> None:
    """target[:] = source, for two plain arrays, which may overlap."""
    builder, to, of = lower.builder, _Array(lower, *target), _Array(lower, *source)
    for ours, theirs in ((to.rows, of.rows), (to.columns, of.columns)):
        lower.hand_over_if(builder.icmp_signed("!=", ours, theirs), SHAPES)
    cgutils.raw_memmove(builder, to.data, of.data, builder.mul(to.rows, to.columns), 8)


def _empty(lower: RowLower, lengths: list[Any], is_bool: bool = False) -> Typed:
    if len(lengths) == 2:  # the call costs little beside a matrix, and LLVM is slow on long code
        lower.function.attributes.discard("alwaysinline")
        lower.function.attributes.add("noinline")
    of = types.UniTuple(types.int64, len(lengths))
    maker = stand_ins.empty_bools if is_bool else stand_ins.empty_floats
    made = lower.call_stand_in(maker, (of, lower.context.make_tuple(lower.builder, of, lengths)))
    return types.Array(types.bool_ if is_bool else types.float64, len(lengths), "C"), made


def _common_length(lower: RowLower, lengths: list[Any]) -> Any:
    builder, common = lower.builder, lengths[0]
    for length in lengths[1:]:
        common = builder.select(builder.icmp_signed("==", common, WORD(1)), length, common)
        unfit = (builder.icmp_signed("!=", length, x) for x in (common, WORD(1)))
        lower.hand_over_if(builder.and_(*unfit), SHAPES)
    return common


class _Array:
    """A vector counts as a matrix of one row."""

    def __init__(self, lower: RowLower, kind: Any, value: Any) -> None:
        self.builder, self.kind = lower.builder, kind
        array = lower.context.make_array(kind)(lower.context, self.builder, value)
        self.array, self.data = array, array.data
        self.rows, self.columns = [WORD(1), *cgutils.unpack_tuple(self.builder, array.shape)][-2:]

    def at(self, i: Any, j: Any, repeats_columns: bool = False) -> Any:
        builder = self.builder

        def repeated(index: Any, length: Any) -> Any:
            return builder.select(builder.icmp_signed("==", length, WORD(1)), WORD(0), index)

        start = builder.mul(repeated(i, self.rows), self.columns)
        j = repeated(j, self.columns) if repeats_columns else j
        return builder.gep(self.data, [builder.add(start, j)], inbounds=True)
