"""The reasons why a call is left to Python."""

import linecache
from pathlib import Path
from types import CodeType, TracebackType
from typing import NamedTuple


class NeedsPython(Exception):
    """The code cannot be compiled, or has reached a point at which only Python can go on."""


class Mismatch(NeedsPython):
    """The arguments are not of the kinds that the program was compiled for."""


class Line(NamedTuple):
    code: CodeType
    number: int

    def explain(self, reason: str) -> NeedsPython:
        file = self.code.co_filename
        text = linecache.getline(file, self.number).strip()
        # A notebook's cells are kept in files with numbers for names.
        named = "" if Path(file).stem.isdigit() or file[0] == "<" else f" of {Path(file).name}"
        where = f"{self.code.co_qualname.rpartition('<locals>.')[2]}, line {self.number}{named}"
        return NeedsPython(f"in {where}, {f'`{text}`' if text else 'the code'} {reason}")

    def traceback(self) -> TracebackType | None:
        """Compiled code has no frames, so this makes one that stands at the line."""
        stub = compile("\n" * (self.number - 1) + "raise StopIteration", "", "exec")
        code = stub.replace(co_filename=self.code.co_filename, co_name=self.code.co_name)
        try:
            exec(code, {})
        except StopIteration as stop:
            frame = stop.__traceback__.tb_next.tb_frame  # type: ignore[union-attr]
        return TracebackType(None, frame, -1, self.number)
