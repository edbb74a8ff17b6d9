"""What a function's bytecode mentions. Its source file may have changed, so that is never read."""

import dis
from functools import lru_cache
from hashlib import blake2b
from itertools import takewhile
from types import CodeType
from typing import NamedTuple

ATTRIBUTE = {"LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"}


class Mentions(NamedTuple):
    digest: str
    attributes: frozenset[str]
    assigned: frozenset[str]  # the attributes that are assigned to
    outside: frozenset[tuple[str, ...]]  # globals and closure variables, as ("np", "argmax")
    returns: bool  # False if it can only raise


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=12).hexdigest()


@lru_cache(maxsize=4096)
def mentions(code: CodeType) -> Mentions:
    """This covers inner functions too. Moving a function in its file changes nothing."""
    ops = [op for op in dis.get_instructions(code) if op.opname != "EXTENDED_ARG"]
    inner = [mentions(c) for c in code.co_consts if isinstance(c, CodeType)]
    outside = {
        (op.argval, *(x.argval for x in takewhile(lambda x: x.opname in ATTRIBUTE, ops[i + 1 :])))
        for i, op in enumerate(ops)
        if op.opname in ("LOAD_GLOBAL", "LOAD_DEREF")
    } | {(name,) for name in code.co_freevars}
    assigned = frozenset(op.argval for op in ops if op.opname == "STORE_ATTR")
    loaded = frozenset(op.argval for op in ops if op.opname in ATTRIBUTE)
    constants = [mentions(c).digest if isinstance(c, CodeType) else c for c in code.co_consts]
    signature = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags
    names = code.co_varnames, code.co_names, code.co_freevars, code.co_cellvars
    body = code.co_code, code.co_exceptiontable, code.co_linetable, constants
    return Mentions(
        digest(repr((signature, names, body))),
        loaded.union(assigned, *(m.attributes for m in inner)),
        assigned.union(*(m.assigned for m in inner)),
        frozenset(outside).union(*(m.outside for m in inner)),
        any(op.opname.startswith("RETURN_") for op in ops),
    )
