"""What a lab has to say besides its picture: progress, printed text, warnings and errors."""

import html
import io
import sysconfig
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import ipywidgets as widgets
from IPython.utils.capture import capture_output

from rlteach import progress_bars
from rlteach.validation import is_refusal

MOST_PRINTED = 5000  # letters; a print in `learn` may run a million times
LIBRARIES = [
    str(Path(__file__).parents[2]),
    *map(sysconfig.get_path, ["stdlib", "purelib", "platlib"]),
]


class Report:
    def __init__(self, notices: list[str]) -> None:
        self.widget = widgets.HTML().add_class("rlteach-status")
        self.notices, self.trouble = notices, ""
        self.error: BaseException | None = None

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Show what the block says, and any error that ends it, which goes no further.

        Jupyter has no place on the page for the output of a widget's callback.
        """
        printed, self.error = _FirstLines(), None
        token = progress_bars.lab_report.set(lambda line: self._show([], [line, printed.text]))
        with (
            capture_output(stdout=False, stderr=False) as displayed,
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(record=True) as caught,
        ):
            try:
                yield
            except (Exception, KeyboardInterrupt) as error:
                self.error = error
            finally:
                progress_bars.lab_report.reset(token)
        self.trouble = explain(self.error) if self.error else ""
        alerts = [self.trouble, *dict.fromkeys(str(warning.message) for warning in caught)]
        shown = [output.data.get("text/plain", "") for output in displayed.outputs]
        self._show(alerts, [*self.notices, printed.text, *shown])

    def _show(self, alerts: list[str], lines: list[str]) -> None:
        parts = [f'<pre class="rlteach-alert">{html.escape(x)}</pre>' for x in alerts if x]
        self.widget.value = "".join(parts + [f"<pre>{html.escape(x)}</pre>" for x in lines if x])


class _FirstLines(io.TextIOBase):
    text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= MOST_PRINTED:
            self.text += text
            if len(self.text) > MOST_PRINTED:
                self.text = f"{self.text[:MOST_PRINTED]}\n… and more, which is not shown."
        return len(text)


def explain(error: BaseException) -> str:
    """The learner's own line that was running last, and then what went wrong."""
    if is_refusal(error):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if not any(map(Path(f.filename).is_relative_to, LIBRARIES))]
    line = next(reversed([frame for frame in own if frame.line] or frames))
    where = f"In {line.name}, line {line.lineno}:  {line.line}\n"
    if isinstance(error, KeyboardInterrupt):
        return f"{where}Stopped. Move a control to go on."
    what = "".join(traceback.TracebackException.from_exception(error).format_exception_only())
    return f"{where}{what}When you have mended it, move a control to try again."
