"""Show the package's own source in the page."""

import ast
import inspect
import textwrap
from dataclasses import dataclass
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# JupyterLab would break a long line of Markdown's code in the middle of a word.
UNBROKEN = "white-space: pre; overflow-x: auto; margin: 0.5em 0"


@dataclass(repr=False)
class Source:
    code: str

    @property
    def data(self) -> str:
        """As Markdown."""
        return f"```python\n{self.code}\n```"

    def _repr_html_(self) -> str:
        return str(highlight(self.code, PythonLexer(), HtmlFormatter(prestyles=UNBROKEN)))

    def _repr_markdown_(self) -> str:
        return self.data

    def __repr__(self) -> str:
        return self.code


def source(*things: Any) -> Source:
    """Show the real source of classes, methods or functions, without their usage examples."""
    parts = [_without_examples(inspect.getsource(thing)) for thing in things]
    owners = [getattr(thing, "__qualname__", "").rpartition(".")[0] for thing in things]
    if len(set(filter(None, owners))) > 1:  # or two methods called `choose` could not be told apart
        parts = [f"# In {o}:\n{part}" if o else part for o, part in zip(owners, parts, strict=True)]
    return Source("\n\n\n".join(parts))


def _without_examples(code: str) -> str:
    code = textwrap.dedent(code).rstrip()
    definition: Any = ast.parse(code).body[0]
    docstring = ast.get_docstring(definition) if hasattr(definition, "name") else None
    if not docstring or ">>>" not in docstring:
        return code
    lines, place = code.splitlines(), definition.body[0]
    summary = textwrap.indent(f'"""{docstring.split(">>>")[0].strip()}"""', "    ")
    return "\n".join([*lines[: place.lineno - 1], summary, *lines[place.end_lineno :]])
