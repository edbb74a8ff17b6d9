"""Turn one Python function into Numba's intermediate form, leaving nothing that it misreads."""

import dis
import inspect
import operator
from collections.abc import Generator, Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np
from numba.core import analysis, bytecode, compiler, interpreter, ir, ir_utils
from numba.core.cpu_options import ParallelOptions
from numba.core.inline_closurecall import InlineClosureCallPass

from rlteach.compiler.bytecode import ATTRIBUTE, mentions
from rlteach.compiler.errors import Line, NeedsPython
from rlteach.compiler.nodes import Constant, Node, PythonOnly
from rlteach.compiler.numba_types import Unsupported, is_callable, python_only

Replacement = tuple[dis.Instruction, str, int]

UNSUPPORTED = {
    "PUSH_EXC_INFO": "uses `try` or `with`. Test for the case with `if`.",
    "STORE_GLOBAL": "assigns to a global. Keep that value in an attribute of self.",
    "RETURN_GENERATOR": "is a generator. Use a list in square brackets, or a loop.",
    "IMPORT_NAME": "imports a module. Move that to the top of the cell.",
    "BUILD_MAP": "makes a dict. Keep those numbers in a NumPy array.",
    "BUILD_SET": "makes a set. Keep those numbers in a NumPy array.",
    **dict.fromkeys(
        ["DELETE_FAST", "DELETE_ATTR", "DELETE_SUBSCR", "DELETE_GLOBAL", "DELETE_DEREF"],
        "uses `del`. Overwrite the value instead.",
    ),
}
TEXT = "uses text. Keep printing and messages out of the code that learns."
RAISES = "raises an error."


def translate(function: Node, args: tuple[Any, ...], names: tuple[str, ...]) -> Any:
    """The function, for arguments of these types. `names` are the keywords of the last ones."""
    _require_plain_statements(function.kind, function.kind)
    func_ir = _interpret(function)
    InlineClosureCallPass(func_ir, ParallelOptions(False)).run()
    _take_arguments(func_ir, function, args, names)
    _settle_callable(func_ir, function, args)
    _hand_over_blocks(func_ir, function)
    _check_assignment(func_ir)
    definitions = ir_utils.build_definitions(func_ir.blocks)
    for block in func_ir.blocks.values():
        block.body = [new for x in block.body for new in _rewritten(x, function, definitions)]
    func_ir._definitions = ir_utils.build_definitions(func_ir.blocks)
    return func_ir


def raiser(n_args: int) -> Any:
    """Stands for a function that can only raise, whose message Numba might be unable to make."""

    def only_raises() -> None:
        raise ValueError

    func_ir = compiler.run_frontend(only_raises)
    func_ir.arg_names = tuple(f"given{i}" for i in range(n_args + 1))
    func_ir.arg_count = n_args + 1
    for block in func_ir.blocks.values():
        block.body = [ir.StaticRaise(NeedsPython, (RAISES,), block.loc)]
    return func_ir


def _require_plain_statements(code: CodeType, outer: CodeType) -> None:
    for op in dis.get_instructions(code):
        line = Line(outer, (op.positions and op.positions.lineno) or code.co_firstlineno)
        if op.opname in UNSUPPORTED:
            raise line.explain(UNSUPPORTED[op.opname])
        if op.opname == "STORE_DEREF" and op.argval in code.co_freevars:
            raise line.explain("assigns to an outer variable. Keep it in an attribute of self.")
        if isinstance(op.argval, CodeType):
            _require_plain_statements(op.argval, outer)
            if op.argval.co_name != "<listcomp>":
                raise line.explain("defines a function. Move it outside, or write a loop.")


def _interpret(function: Node) -> Any:
    """Every outside name stands for the node itself, until `_rewritten` looks it up."""
    code = function.kind
    inherited = tuple(f"{name} above {function.index}" for name in code.co_names)
    names = {name: function for name, *_ in mentions(code).outside} | {"__name__": __name__}
    cells = tuple(CellType(function) for _ in code.co_freevars)
    # With `try` refused, the only handlers left are those that tidy up after a comprehension.
    plainer = code.replace(co_names=code.co_names + inherited, co_exceptiontable=b"")
    copy = FunctionType(plainer, names, None, None, cells)
    identity = bytecode.FunctionIdentity.from_function(copy)
    instructions = bytecode.ByteCode(identity)
    ops = [op for op in dis.get_instructions(code) if op.opname != "EXTENDED_ARG"]
    for op, opname, arg in (*_without_super(code, ops), *_without_formats(ops)):
        old = instructions.table[op.offset + 2]  # Numba begins with a NOP of its own
        new = bytecode.ByteCodeInst(old.offset, dis.opmap[opname], arg, old.next)
        instructions.table[old.offset], new.lineno = new, old.lineno
    return interpreter.Interpreter(identity).interpret(instructions)


def _without_super(code: CodeType, ops: list[dis.Instruction]) -> Iterator[Replacement]:
    """Numba has no `super().learn`, so it gets `self.<learn above this method>`."""
    for first, second, third, last in zip(ops, ops[1:], ops[2:], ops[3:], strict=False):
        if (first.opname, first.argval) == ("LOAD_GLOBAL", "super") and last.opname in ATTRIBUTE:
            name = len(code.co_names) + code.co_names.index(last.argval)
            if (second.opname, second.arg) == ("PRECALL", 0):  # Python 3.11
                yield from [(first, "LOAD_FAST", 0), (second, "NOP", 0), (third, "NOP", 0)]
                yield last, last.opname, name
            elif (second.argval, last.opname) == ("__class__", "LOAD_SUPER_ATTR"):
                yield first, "PUSH_NULL" if (first.arg or 0) & 1 else "NOP", 0
                yield second, "NOP", 0
                yield last, "LOAD_ATTR", name << 1 | (last.arg or 0) & 1


def _without_formats(ops: list[dis.Instruction]) -> Iterator[Replacement]:
    """Numba cannot even read f"{x:.2f}". Text is left to Python, so any text will do for it."""
    for op in ops:
        if op.opname == "FORMAT_WITH_SPEC" or (op.opname == "FORMAT_VALUE" and (op.arg or 0) & 4):
            yield op, "BUILD_TUPLE", 2
        elif op.opname in ("FORMAT_VALUE", "CONVERT_VALUE"):
            yield op, op.opname if op.opname == "FORMAT_VALUE" else "NOP", 0


def _take_arguments(func_ir: Any, function: Node, args: Any, names: tuple[str, ...]) -> None:
    """Take the arguments in the order given, and then the row."""
    code, n = function.kind, len(args) - len(names)
    if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise Line(code, code.co_firstlineno).explain("takes *args or **kwargs. Name each one.")
    given = (*func_ir.arg_names[: min(n, code.co_argcount)], *names)
    known = set(func_ir.arg_names[code.co_posonlyargcount :])
    left = {f"default {name}" for name in func_ir.arg_names if name not in given}
    if len(set(given)) < len(args) or set(names) - known or left - function.members.keys():
        raise Unsupported(f"gives {code.co_name} the wrong arguments.")
    for statement in _statements(func_ir, ir.Assign):
        if isinstance(arg := statement.value, ir.Arg):
            if arg.name in given:
                arg.index = given.index(arg.name)
            else:
                statement.value = ir.Global(f"default {arg.name}", function, arg.loc)
    func_ir.arg_names, func_ir.arg_count = (*given, "the row"), len(given) + 1


def _settle_callable(func_ir: Any, function: Node, args: Any) -> None:
    """`if callable(argument)` is known now, and the branch not taken would make no sense."""
    definitions = ir_utils.build_definitions(func_ir.blocks)
    for block in func_ir.blocks.values():
        branch = block.terminator
        if not isinstance(branch, ir.Branch):
            continue
        truth = _definition(branch.cond, definitions)  # Numba wraps each test in bool()
        test: Any = _definition(truth.args[0], definitions) if _is_call(truth) else None
        if not (_is_call(test) and len(test.args) == 1):
            continue
        called, arg = (_definition(x, definitions) for x in (test.func, test.args[0]))
        outside = function.members.get(called.name) if isinstance(called, ir.Global) else None
        if outside and outside.kind == Constant(callable) and isinstance(arg, ir.Arg):
            answer = is_callable(args[arg.index])
            next(x for x in _statements(func_ir, ir.Assign) if x.value is test).value = ir.Const(
                answer, test.loc
            )
            block.body[-1] = ir.Jump(branch.truebr if answer else branch.falsebr, branch.loc)
    _remove_unreachable(func_ir)


def _hand_over_blocks(func_ir: Any, function: Node) -> None:
    """A block that only Python can run makes the call start again in Python, if it is reached."""
    for label, block in func_ir.blocks.items():
        for statement in reversed(block.body):
            if reason := _python_only(statement, function):
                if label == min(func_ir.blocks):
                    raise Line(function.kind, statement.loc.line).explain(reason)
                block.body = [ir.StaticRaise(NeedsPython, (reason,), statement.loc)]
                break
    _remove_unreachable(func_ir)


def _python_only(statement: Any, function: Node) -> str:
    value = getattr(statement, "value", None)
    if isinstance(statement, ir.Raise | ir.StaticRaise):
        return RAISES
    if isinstance(value, ir.Const) and isinstance(value.value, str):
        return TEXT if value.value in function.kind.co_consts else ""  # or it is a keyword's name
    if isinstance(value, ir.Global | ir.FreeVar) and value.value is function:
        kind = function.members.get(value.name, function).kind
        if value.name == "print":
            return "prints. Print after training instead."
        if isinstance(kind, PythonOnly):
            return python_only(value.name, kind)
    return ""


def _remove_unreachable(func_ir: Any) -> None:
    for label in analysis.compute_cfg_from_blocks(func_ir.blocks).dead_nodes():
        del func_ir.blocks[label]


def _doubtful(blocks: Any) -> set[str]:
    """The variables that some path from the start reads before it assigns them."""
    found, before = analysis.compute_use_defs(blocks), None
    needed = found.usemap
    while needed != before:
        before, needed = (
            needed,
            {
                label: needed[label].union(
                    *(needed[x] - found.defmap[label] for x in block.terminator.get_targets())
                )
                for label, block in blocks.items()
            },
        )
    doubtful: set[str] = needed[min(blocks)]
    return doubtful


def _check_assignment(func_ir: Any) -> None:
    """Numba reads a variable that was never assigned as 0. So give each doubtful one a flag."""
    blocks, entry = func_ir.blocks, min(func_ir.blocks)
    scope, top = blocks[entry].scope, blocks[entry].loc
    flags = {name: scope.redefine(f"${name}_is_set", top) for name in sorted(_doubtful(blocks))}
    for block in blocks.values():
        body = []
        for statement in block.body:
            loc, target = statement.loc, statement.target if type(statement) is ir.Assign else None
            for var in statement.list_vars():
                if var is not target and var.name in flags:
                    check = ir.Expr.unary(operator.not_, flags[var.name], loc)
                    body.append(ir.Assign(check, scope.redefine("$unassigned", loc), loc))
            body.append(statement)
            if target is not None and target.name in flags:
                body.append(ir.Assign(ir.Const(True, loc), flags[target.name], loc))
        block.body = body
    blocks[entry].body[:0] = [ir.Assign(ir.Const(False, top), x, top) for x in flags.values()]


def _rewritten(statement: Any, function: Node, definitions: Any) -> Iterator[Any]:
    value, loc = getattr(statement, "value", None), statement.loc

    def named(node: Node) -> Generator[Any, None, Any]:
        var = statement.target.scope.redefine("$known", loc)
        yield ir.Assign(ir.Global("known", node, loc), var, loc)
        return var

    if not isinstance(statement, ir.Assign):
        pass
    elif isinstance(value, ir.Global | ir.FreeVar) and value.value is function:
        statement.value = ir.Expr.getattr((yield from named(function)), value.name, loc)
    elif not isinstance(value, ir.Expr):
        pass
    elif value.op == "binop" and value.fn is operator.matmul:
        dot = yield from named(Node(Constant(np.dot)))
        statement.value = ir.Expr.call(dot, [value.lhs, value.rhs], (), loc)
    elif value.op == "getitem":
        index = _definition(value.index, definitions)
        if isinstance(index, ir.Const) and type(index.value) is int:  # needed for mixed tuples
            statement.value = ir.Expr.static_getitem(value.value, index.value, value.index, loc)
    yield statement


def _is_call(value: Any) -> bool:
    return isinstance(value, ir.Expr) and value.op == "call"


def _statements(func_ir: Any, kind: type) -> list[Any]:
    return [x for block in func_ir.blocks.values() for x in block.find_insts(kind)]


def _definition(var: Any, definitions: Any) -> Any:
    """What a variable is, if it is assigned only once."""
    while isinstance(var, ir.Var) and len(definitions[var.name]) == 1:
        var = definitions[var.name][0]
    return var
