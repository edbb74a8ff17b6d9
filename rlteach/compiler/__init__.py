"""Run ordinary Python functions and objects as machine code, with Python's meaning.

`program.py` finds what a call can reach, `pipeline.py` gives it to Numba, and `calls.py` runs it.
Only the operations that `library.py` and `guards.py` list are compiled. See docs/compiler.md.
"""

from rlteach.compiler.builds import build_soon, is_built, machine_code, was_built_earlier
from rlteach.compiler.calls import Call, Packer, compile_call, packer_for, run_compiled
from rlteach.compiler.errors import Mismatch, NeedsPython
from rlteach.compiler.nodes import is_ours
from rlteach.compiler.program import Program

__all__ = [
    "Call",
    "Mismatch",
    "NeedsPython",
    "Packer",
    "Program",
    "build_soon",
    "compile_call",
    "is_built",
    "is_ours",
    "machine_code",
    "packer_for",
    "run_compiled",
    "was_built_earlier",
]
