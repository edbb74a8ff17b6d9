"""Show the package's own source in the page."""

import ast
import inspect
import textwrap
from typing import Any

from IPython.display import Markdown
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# JupyterLab would break a long line of Markdown's code in the middle of a word.
UNBROKEN = "white-space: pre; overflow-x: auto; margin: 0.5em 0"


class Source(Markdown):
    def _repr_html_(self) -> str:
        code = str(self.data).removeprefix("```python\n").removesuffix("```")
        return str(highlight(code, PythonLexer(), HtmlFormatter(prestyles=UNBROKEN)))


def source(*things: Any) -> Source:
    """Show the real source of classes, methods or functions, without their usage examples."""
    parts = [_without_examples(inspect.getsource(thing)) for thing in things]
    owners = [getattr(thing, "__qualname__", "").rpartition(".")[0] for thing in things]
    if len(set(filter(None, owners))) > 1:  # or two methods called `choose` could not be told apart
        parts = [f"# In {o}:\n{part}" if o else part for o, part in zip(owners, parts, strict=True)]
    code = "\n\n\n".join(parts)
    return Source(f"```python\n{code}\n```")


def _without_examples(code: str) -> str:
    code = textwrap.dedent(code).rstrip()
    definition: Any = ast.parse(code).body[0]
    docstring = ast.get_docstring(definition) if hasattr(definition, "name") else None
    if not docstring or ">>>" not in docstring:
        return code
    lines, place = code.splitlines(), definition.body[0]
    summary = textwrap.indent(f'"""{docstring.split(">>>")[0].strip()}"""', "    ")
    return "\n".join([*lines[: place.lineno - 1], summary, *lines[place.end_lineno :]])
