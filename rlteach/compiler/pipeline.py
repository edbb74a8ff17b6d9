# mypy: allow-subclassing-any, allow-untyped-decorators
"""Hand a program to Numba. This follows "Customizing the Compiler" in its manual.

All the functions go into one library, so that LLVM inlines and optimises the program once.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager, register_pass

from rlteach.compiler import disk, stand_ins
from rlteach.compiler.bytecode import mentions
from rlteach.compiler.counting import count_without_locks
from rlteach.compiler.errors import Line, NeedsPython
from rlteach.compiler.guards import GuardedLower
from rlteach.compiler.nodes import Node, Object, Tuple
from rlteach.compiler.numba_types import ROW, UNLISTED, Known, Unsupported, letter
from rlteach.compiler.program import Program
from rlteach.compiler.rewriting import raiser, translate

LONGEST_INLINED = 140  # statements; LLVM decides about longer functions


@dataclass(eq=False)
class Part:
    """One function, compiled for one list of argument types."""

    build: "Build"
    function: Node
    signature: Any = None
    fndesc: Any = None
    may_return_whole: bool = False  # an int in Python, where it is a float here
    depth: int = 0  # of its nested loops

    @property
    def is_stand_in(self) -> bool:
        return bool(self.function.kind.co_filename == stand_ins.__file__)

    @property
    def is_outermost(self) -> bool:
        return self.function.kind is _call.__code__

    def line(self, loc: Any) -> Line:
        code = self.function.kind
        return Line(code, getattr(loc, "line", None) or code.co_firstlineno)


class Build:
    def __init__(self, state: Any) -> None:
        self.state, self.row_size = state, 0
        self.parts: dict[Any, Part] = {}
        self.mixes_ints_and_floats = False
        self.array_in_doubt: Line | None = None  # where an array's dtype would depend on which

    def part(self, function: Node, args: tuple[Any, ...], names: tuple[str, ...]) -> Part:
        if (key := (function, args, names)) not in self.parts:
            # One object's method may call the same method of another, as there are only so many.
            under_way = [(f, _known(a)) for (f, a, _), x in self.parts.items() if not x.signature]
            if (function, _known(args)) in under_way:
                raise Unsupported("calls a function from within itself. Write a loop.")
            part = self.parts[key] = Part(self, function)
            try:
                self._compile(part, args, names)
            except BaseException:
                del self.parts[key]
                raise
        return self.parts[key]

    def _compile(self, part: Part, args: tuple[Any, ...], names: tuple[str, ...]) -> None:
        state, flags = self.state, self.state.flags.copy()
        flags.no_compile = flags.no_cpython_wrapper = True
        if part.function.kind is stand_ins.dot.__code__:  # NumPy's also adds up in any order
            flags.fastmath = {"reassoc"}
        try:
            returns = mentions(part.function.kind).returns
            func_ir = translate(part.function, args, names) if returns else raiser(len(args))
        except (Unsupported, NeedsPython):  # the first is a fault in the call, not in the function
            raise
        except Exception as error:  # Numba refuses code with many kinds of exception
            raise _explained(error, part) from error
        length = sum(len(block.body) for block in func_ir.blocks.values())
        flags.forceinline = length < LONGEST_INLINED and not part.is_outermost
        contexts = state.typingctx, state.targetctx, state.library
        pipeline = PartCompiler(*contexts, (*args, ROW), None, flags, {})
        pipeline.state.metadata["part"] = part
        try:
            result = pipeline.compile_ir(func_ir)
        except Exception as error:
            if part.is_stand_in:  # so it is the caller's line that is named
                raise Unsupported(UNLISTED) from error
            if isinstance(error, NeedsPython):
                raise
            raise _explained(error, part) from error
        part.signature, part.fndesc = result.signature, result.fndesc


def _known(args: tuple[Any, ...]) -> list[Known]:
    return [x for x in args if isinstance(x, Known)]


def _explained(error: Any, part: Part) -> NeedsPython:
    if ours := re.search("«(.*)»", str(error)):
        reason = ours[1]
    elif "setitem" in str(error):
        reason = "stores something that does not fit there. Store one number at a time."
    elif "unify" in str(error):
        reason = "gives a variable two kinds of value. Keep one kind of thing in each."
    else:
        reason = UNLISTED
    return part.line(getattr(error, "loc", None)).explain(reason)


@register_pass(mutates_CFG=True, analysis_only=False)
class GuardedLowering(typed_passes.NativeLowering):
    _name = "rlteach_guarded_lowering"
    lowering_class = GuardedLower


class PartCompiler(compiler.CompilerBase):
    """Numba's passes, without those that rewrite the code to make it quicker."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("rlteach")
        for step in (
            untyped_passes.IRProcessing,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            GuardedLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]


class EntryCompiler(compiler.Compiler):
    """Compiles the one function that Python calls, and with it the whole program."""

    def compile_extra(self, entry: Any) -> Any:
        self.state.library = self.state.targetctx.codegen().create_library(entry.__qualname__)
        self.state.library.enable_object_caching()
        Known.build = Build(self.state)  # Numba compiles one thing at a time
        return super().compile_extra(entry)


def _call(call: Any) -> Any:
    return call.function(*call.arguments)


def _entry(row: Any) -> Any:
    return run(row)  # type: ignore[name-defined]  # noqa: F821


def build(program: Program) -> Callable[..., Any]:
    @numba.extending.intrinsic
    def run(typing_context: Any, row: Any) -> Any:
        whole = _whole(program)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            library = whole.build.state.library
            for part in whole.build.parts.values():
                if part is not whole:  # so that no copy is kept after inlining
                    library.get_function(part.fndesc.mangled_name).linkage = "internal"
            count_without_locks(library)
            return context.call_internal(builder, whole.fndesc, whole.signature, [args[0], args[0]])

        return whole.signature.return_type(row), emit

    entry = FunctionType(_entry.__code__, {"run": run, "__name__": __name__})
    entry.__qualname__ = disk.name_of(program)
    options = {"boundscheck": True, "no_cfunc_wrapper": True, "pipeline_class": EntryCompiler}
    dispatcher = numba.njit(entry, nogil=True, cache=True, **options)
    try:
        compiled: Callable[..., Any] = dispatcher.compile((ROW,))
    except NeedsPython:
        raise
    except Exception as error:  # Numba refuses code with many kinds of exception
        raise NeedsPython(f"Numba could not compile it: {str(error).strip()[:300]}") from error
    if dispatcher.stats.cache_misses:
        disk.forget_oldest()
    return compiled


def _whole(program: Program) -> Part:
    function, *arguments = program.root.members.values()
    call = Node(
        Object(object), members={"function": function, "arguments": Node(Tuple(len(arguments)))}
    )
    call.members["arguments"].members = {str(i): node for i, node in enumerate(arguments)}
    Known.build.row_size = program.size
    whole: Part = Known.build.part(Node(_call.__code__), (Known(call),), ())
    result = whole.signature.return_type
    if not all(
        letter(x) in "bifn" for x in (result if isinstance(result, types.BaseTuple) else [result])
    ):
        raise NeedsPython("it returns something other than numbers.")
    if whole.build.mixes_ints_and_floats and whole.build.array_in_doubt:
        raise whole.build.array_in_doubt.explain(
            "makes an array that may be of ints. Use float() on its numbers."
        )
    return whole
