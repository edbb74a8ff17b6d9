# mypy: allow-subclassing-any
"""Write the machine code that reads the row, calls other functions, and lets Python in."""

from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import analysis, cgutils
from numba.core.lowering import Lower
from numba.core.typing import signature
from numba.np.arrayobj import populate_array

from rlteach.compiler import nodes
from rlteach.compiler.errors import NeedsPython
from rlteach.compiler.nodes import ATTENTION, LINE, LINES_PER_FUNCTION, TICK, Node
from rlteach.compiler.numba_types import GENERATOR, PRIMITIVES, Draw, Known, stand_in, type_of

WORD = llvm.IntType(64)
UNWATCHED_DEPTH = 3  # states, actions and outcomes: one sweep
# The fields of `bitgen_t`, in NumPy's C API.
BIT_GENERATOR = ["state", "fnptr_next_uint64", "fnptr_next_uint32", "fnptr_next_double"]
NUMBAS_DRAWS = {
    "standard_normal": lambda rng: rng.standard_normal(),
    "standard_exponential": lambda rng: rng.standard_exponential(),
    "unchecked_beta": lambda rng, a, b: rng.beta(a, b),
}


class RowLower(Lower):
    """Each function takes the row as its last argument."""

    def pre_lower(self) -> None:
        super().pre_lower()
        self.part = self.metadata["part"]
        self.row = self.builder.bitcast(self.fnargs[-1], WORD.as_pointer())
        if self.part.is_outermost:  # with these promises, LLVM can keep the row in registers
            self.function.args[-1].add_attribute("noalias")
            self.function.args[-1].attributes.dereferenceable = 8 * self.part.build.row_size
        self._loops = analysis.compute_cfg_from_blocks(self.blocks).loops()
        self.part.depth = self._depth(set(self.blocks))
        self._watched = [self.blocks[x] for x in self._loops if self._may_take_long(x)]

    def _depth(self, labels: set[int]) -> int:
        """How deeply loops are nested in these blocks, and in what they call."""
        calls = [x for label in labels for x in self.blocks[label].find_exprs("call")]
        called = [part.depth for part in map(self.callee, calls) if part]
        inner = [loop.body - {x} for x, loop in self._loops.items() if x in labels]
        return max([0, *called, *(1 + self._depth(body) for body in inner)])

    def _may_take_long(self, header: int) -> bool:
        """The package's inner `for` loops go over arrays, and are left free to be vectorised."""
        is_for = any(self.blocks[header].find_exprs("iternext"))
        inside = self._depth(self._loops[header].body - {header})
        return not (self.part.function.ours and is_for) or inside >= UNWATCHED_DEPTH

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if any(block is header for header in self._watched):
            self.loc = block.terminator.loc
            attention = self.builder.load_atomic(self.word(ATTENTION), "monotonic", 8)
            with cgutils.if_unlikely(self.builder, cgutils.is_true(self.builder, attention)):
                self._call_tick()

    def _call_tick(self) -> None:
        builder, python = self.builder, self.context.get_python_api(self.builder)
        builder.store_atomic(WORD(0), self.word(ATTENTION), "monotonic", 8)
        lock = python.gil_ensure()
        result = python.call(builder.load(self.word(TICK, python.pyobj)))
        python.decref(result)
        python.gil_release(lock)
        with builder.if_then(cgutils.is_null(builder, result)):
            self.note_line()
            self.call_conv.return_exc(builder)

    def note_line(self) -> None:
        """On the way out after a failure, the innermost of a learner's functions notes its line."""
        if not (function := self.part.function).ours:
            below_def = max(0, (self.loc.line or 0) - function.kind.co_firstlineno)
            here = WORD(function.index * LINES_PER_FUNCTION + below_def)
            noted = self.builder.load(self.word(LINE))
            first = self.builder.select(cgutils.is_true(self.builder, noted), noted, here)
            self.builder.store(first, self.word(LINE))

    def hand_over_if(self, condition: Any, reason: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.note_line()
            self.call_conv.return_user_exc(self.builder, NeedsPython, (reason,))

    def lower_static_raise(self, inst: Any) -> None:
        self.note_line()
        super().lower_static_raise(inst)

    def word(self, offset: int, stored_as: Any = WORD) -> Any:
        return self.builder.bitcast(
            self.builder.gep(self.row, [WORD(offset)]), stored_as.as_pointer()
        )

    def _fixed(self, pointer: Any) -> Any:
        """Told that a word cannot change during the call, LLVM reads it once, outside the loops."""
        value = self.builder.load(pointer)
        value.set_metadata("invariant.load", self.module.add_metadata([]))
        return value

    def read(self, node: Node) -> Any:
        if node.kind is property:
            return self.call(Known(node).part((), ()), [self.context.get_dummy_value()])
        kind = type_of(node)
        if isinstance(node.kind, nodes.Constant) and not callable(node.kind.value):
            return self.context.get_constant_generic(self.builder, kind, node.kind.value)
        if isinstance(node.kind, nodes.Array):
            return self._array(node.offset, kind)
        if isinstance(node.kind, nodes.Tuple):
            return self.context.make_tuple(
                self.builder, kind, list(map(self.read, node.members.values()))
            )
        if not node.words:
            return self.context.get_dummy_value()
        stored_as = WORD if node.kind is bool else self.context.get_value_type(kind)
        value = (self.builder.load if node.assigned else self._fixed)(
            self.word(node.offset, stored_as)
        )
        return cgutils.is_true(self.builder, value) if node.kind is bool else value

    def write(self, node: Node, value: Any) -> None:
        value = self.builder.zext(value, WORD) if node.kind is bool else value
        self.builder.store(value, self.word(node.offset, value.type))

    def _array(self, offset: int, kind: Any) -> Any:
        """An array with no owner. Python keeps it alive, so it needs no reference counting."""
        element = self.context.get_data_type(kind.dtype)
        shape = [self._fixed(self.word(offset + 1 + i)) for i in range(kind.ndim)]
        for length in shape:  # knowing that no length is negative halves each bounds check
            length.set_metadata("range", self.module.add_metadata([WORD(0), WORD(2**48)]))
        strides = [WORD(self.context.get_abi_sizeof(element))]
        for length in shape[:0:-1]:
            strides.insert(0, self.builder.mul(length, strides[0]))
        data = self._fixed(self.word(offset, element.as_pointer()))
        array = self.context.make_array(kind)(self.context, self.builder)
        return populate_array(array, data, shape, strides, strides[-1], meminfo=None)._getvalue()

    def callee(self, call: Any) -> Any:
        called, given = self.typeof(call.func.name), self.fndesc.calltypes[call]
        if not isinstance(called, Known) or given is PRIMITIVES.get(getattr(called, "method", "")):
            return None
        return called.part(given.args, tuple(dict(call.kws)))

    def arguments(self, call: Any) -> list[tuple[Any, Any]]:
        """The type and the value of each argument, with the keywords' last."""

        def of(variables: Any) -> list[tuple[Any, Any]]:
            return [(self.typeof(x.name), self.loadvar(x.name)) for x in variables]

        starred = [
            (kind, self.builder.extract_value(value, i))
            for kinds, value in of([call.vararg] if call.vararg else [])
            for i, kind in enumerate(kinds)
        ]
        return [*of(call.args), *starred, *of(dict(call.kws).values())]

    def call(self, part: Any, values: list[Any]) -> Any:
        status, result = self.context.call_internal_no_propagate(
            self.builder, part.fndesc, part.signature, [*values, self.fnargs[-1]]
        )
        with cgutils.if_unlikely(self.builder, status.is_error):
            self.note_line()
            self.call_conv.return_status_propagate(self.builder, status)
        return result

    def call_stand_in(self, function: Any, *arguments: tuple[Any, Any]) -> Any:
        kinds, values = zip(*arguments, strict=True)
        return self.call(
            Known(stand_in(function)).part(tuple(map(types.unliteral, kinds)), ()), list(values)
        )

    def call_known(self, call: Any) -> Any:
        called, given = self.loadvar(call.func.name), self.fndesc.calltypes[call]
        arguments = zip(self.arguments(call), given.args, strict=True)
        values = [self.context.cast(self.builder, x, kind, to) for (kind, x), to in arguments]
        if part := self.callee(call):
            takes_self = len(part.signature.args) - 1 > len(values)
            return self.call(part, [called] * takes_self + values)
        return self._draw(self.typeof(call.func.name), called, values)

    def _draw(self, draw: Draw, rng: Any, values: list[Any]) -> Any:
        """Call NumPy's own bit generator, so that Python's copy of it moves on too."""
        builder, wanted = self.builder, PRIMITIVES[draw.method]
        words = builder.bitcast(rng, WORD.as_pointer())
        fields = {
            x: self._fixed(builder.gep(words, [WORD(i)])) for i, x in enumerate(BIT_GENERATOR)
        }
        if draw.method in NUMBAS_DRAWS:
            bits_type = self.context.data_model_manager[GENERATOR].get_type("bit_generator")
            bits = cgutils.create_struct_proxy(bits_type)(self.context, builder)
            for name, value in fields.items():
                setattr(bits, name, value)
            generator = cgutils.create_struct_proxy(GENERATOR)(self.context, builder)
            generator.bit_generator = bits._getvalue()
            wanted = signature(wanted.return_type, GENERATOR, *wanted.args)
            arguments = [generator._getvalue(), *values]
            return self.context.compile_internal(
                builder, NUMBAS_DRAWS[draw.method], wanted, arguments
            )
        real = draw.method == "random"
        function = llvm.FunctionType(llvm.DoubleType() if real else llvm.IntType(32), [WORD])
        address = fields["fnptr_next_double" if real else "fnptr_next_uint32"]
        drawn = builder.call(builder.inttoptr(address, function.as_pointer()), [fields["state"]])
        return drawn if real else builder.zext(drawn, WORD)
