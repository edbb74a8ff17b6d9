"""Read what a code cell checks and defines, without running it."""

import ast
import re
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from rlteach.course.exercises.checking import spelling
from rlteach.course.files import has_tag

CHECK = re.compile(r"""\bcheck\(\s*(?:exercise\s*=\s*)?["'](.+?)["']""")


def parse(cell: Any) -> ast.Module:
    """Its statements. There are none if it is not code, or not valid."""
    try:
        code = TransformerManager().transform_cell(cell.source)
        return ast.parse(code if cell.cell_type == "code" else "")
    except (SyntaxError, ValueError):
        return ast.parse("")


def checked(cell: Any) -> list[str]:
    """The exercises that it hands to `rl.check`, even if it has a syntax error."""
    is_answer = cell.cell_type == "code" and not has_tag(
        cell, "lab"
    )  # a lab only asks if it passes
    return list(map(spelling, CHECK.findall(cell.source))) if is_answer else []


def calls(tree: ast.AST, function: str) -> dict[str, ast.Call]:
    """The calls of `rl.check` or of `rl.exercise`, by the name that each gives."""
    found = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == function:
            match arguments(node):
                case [ast.Constant(str(name)), *_]:
                    found[spelling(name)] = node
    return found


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]
