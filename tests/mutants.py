"""Small edits to code: signs, constants, swapped names, dropped terms and clipping."""

import ast
import copy

OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div]
WRAPPERS = ["-X", "abs(X)", "np.maximum(X, 0)", "np.minimum(X, 1)", "np.clip(X, -10, 10)"]
OPPOSITES = {"max": "min", "argmax": "argmin", "mean": "sum", "sum": "mean", "reversed": "list"}


def mutants(source, given=""):
    """Each differs from `source` in one place, outside the lines that were `given`."""
    tree, found = ast.parse(source), set()
    names = {x.arg for x in ast.walk(tree) if isinstance(x, ast.arg)} - {"self", "world"}
    names |= {
        x.id
        for x in ast.walk(tree)
        if isinstance(getattr(x, "ctx", 0), ast.Store) and isinstance(x, ast.Name)
    }
    for number, node in enumerate(ast.walk(tree)):
        line = source.splitlines()[getattr(node, "lineno", 1) - 1]
        if line not in given.splitlines() and not line.startswith("class "):
            for new in _edits(node, names):
                twin = copy.deepcopy(tree)
                found.add(ast.unparse(_Swap(list(ast.walk(twin))[number], new).visit(twin)))
    return sorted(found - {ast.unparse(tree)})


class _Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return ast.copy_location(self.new, node) if node is self.old else self.generic_visit(node)


def _edits(node, names):
    def parsed(text):
        return ast.parse(text, mode="eval").body

    def changed(**fields):
        return type(node)(**vars(node) | fields)

    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (changed(op=op()) for op in OPERATORS)
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right, changed(left=node.right, right=node.left))
    if isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse, changed(body=node.orelse, orelse=node.body))
    if isinstance(node, ast.AugAssign | ast.Assign | ast.Expr):
        yield ast.Pass()
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(x) for x in (0, node.value + 1, node.value * 2, node.value / 2))
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Store):
        return
    if isinstance(node, ast.Name):
        others = names if node.id in names else [OPPOSITES.get(node.id, node.id)]
        yield from map(parsed, others)
    if isinstance(node, ast.Attribute) and node.attr in OPPOSITES:
        yield changed(attr=OPPOSITES[node.attr])
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp):
        wrappers = [] if ast.unparse(node) == "ended" else WRAPPERS  # which is not a number
        yield from map(parsed, ["0.9", "0.5", "1"])  # a setting typed in
        yield from (parsed(x.replace("X", f"({ast.unparse(node)})")) for x in wrappers)
