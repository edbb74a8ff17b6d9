"""A lab: a function of some settings, rerun and redrawn whenever one of them changes."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display

from rlteach import progress_bars
from rlteach.display.labs.controls import make_control
from rlteach.display.labs.status import WIDGET_VIEW, as_html
from rlteach.display.pictures.canvas import Canvas, Picture
from rlteach.display.pictures.defaults import panels_of
from rlteach.engine.train import DivergenceWarning
from rlteach.validation import is_refusal

# By cell and name, so that each can be closed when its cell is run again.
open_labs: dict[tuple[str, str], "Lab"] = {}


def lab(button: str = "", /, **controls: Any) -> Callable[[Callable[..., Any]], "Lab"]:
    """Turn a function that returns panels into a lab, with a control for each named parameter.

    A control is `(low, high, step)`, a list or dict of choices, True or False, some text,
    `Notches`, `Play`, `Buttons`, or any ipywidget. It starts at the parameter's default.
    Slow work can wait for a button: `@rl.lab("Run", ...)`.

    >>> import rlteach as rl
    >>> @lab(slip=(0, 1, 0.1))
    ... def slippery(slip=0.2):
    ...     return rl.solve(rl.four_by_three(slip=slip))
    Controls: chance of a slip. Run this cell to use them.
    <Grid>
    """
    if not isinstance(button, str):
        raise TypeError("Name the controls in brackets, as in @rl.lab(alpha=(0.01, 1, 0.01)).")
    return lambda experiment: Lab(experiment, controls, button)


@contextmanager
def _collecting_widgets() -> Iterator[list[Any]]:
    """List the widgets made in this block, with the layouts, styles and links that they make."""
    registry = widgets.widgets.widget._instances
    before, made = set(registry), list[Any]()
    yield made
    made.extend(widget for key, widget in registry.items() if key not in before)


class Lab:
    """The controls, and the picture that they last produced. Calling it calls the function.

    >>> import rlteach as rl
    >>> counter = Lab(lambda n: rl.Text(title=f"n = {n}"), {"n": (1, 9)}, button="")
    Controls: n. Run this cell to use them.
    <Text: n = 1>
    >>> counter.controls["n"].widget.value = 5
    >>> counter.picture
    <Text: n = 5>
    """

    def __init__(self, experiment: Callable[..., Any], specs: dict[str, Any], button: str) -> None:
        parameters = inspect.signature(experiment).parameters
        if unknown := specs.keys() - parameters.keys():
            raise ValueError(f"{experiment.__name__}() has no parameter called {min(unknown)!r}.")
        self.experiment = experiment
        with _collecting_widgets() as self._made:
            self.controls = {
                name: make_control(name, spec, parameters[name].default)
                for name, spec in specs.items()
            }
            self.status = widgets.HTML()
            self.button = (
                widgets.Button(description=button, button_style="primary") if button else None
            )
            views = [c.view or c.widget for c in self.controls.values()] + [self.button] * bool(
                button
            )
            self.box = widgets.VBox(
                [widgets.Box(views, layout={"flex_flow": "row wrap"}), self.status]
            )
        self._watched: list[Any] = []
        self._handle: Any = None
        self._canvas = Canvas()
        self._replace_earlier_lab()
        self._show_controls()
        self.picture = self._run()
        # A picture updated in place is an ordinary output, so it is saved with the notebook.
        self._handle = display(self.picture, display_id=True)
        if self.button:
            self.button.on_click(self._refresh)
        else:
            self._watched = [control.widget for control in self.controls.values()]
            for widget in self._watched:
                widget.observe(self._refresh, "value")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.experiment(*args, **kwargs)

    def _run(self) -> Picture:
        reporting = progress_bars.lab_report.set(self._say)
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", DivergenceWarning)
                result = self.experiment(**{name: c.value for name, c in self.controls.items()})
                picture = self._canvas.paint(panels_of(result))
        finally:
            progress_bars.lab_report.reset(reporting)
        self._say("\n".join(dict.fromkeys(str(warning.message) for warning in caught)), alert=True)
        return picture

    def _refresh(self, event: object = None) -> None:
        # The page shows nothing when a widget's callback fails, so every failure is written out.
        try:
            self.picture = self._run()
        except KeyboardInterrupt:
            self._say("Stopped. The picture is from the earlier settings.", alert=True)
        except Exception as error:
            if not is_refusal(error):
                self._say("".join(traceback.format_exception(error, limit=-3)), alert=True)
                raise
            self._say(f"{error} (The picture is from the earlier settings.)", alert=True)
        else:
            if self._handle:
                self._handle.update(self.picture)

    def repaint(self) -> None:
        """Draw the last results again, without rerunning the experiment."""
        if self._handle:
            self.picture = self._canvas.repaint()
            self._handle.update(self.picture)

    def _say(self, text: str, alert: bool = False) -> None:
        self.status.value = as_html(text, alert)

    def _show_controls(self) -> None:
        names = [getattr(c.widget, "description", "") or name for name, c in self.controls.items()]
        text = f"Controls: {', '.join(names)}. Run this cell to use them."
        if get_ipython():
            display(
                {"text/plain": text, WIDGET_VIEW: self.box._repr_mimebundle_()[WIDGET_VIEW]},
                raw=True,
            )
        else:
            print(text)

    def _replace_earlier_lab(self) -> None:
        request = getattr(get_ipython(), "parent_header", {})
        cell = request.get("metadata", {}).get("cellId") or self.experiment.__code__.co_filename
        key = (cell, self.experiment.__qualname__)
        if key in open_labs:
            open_labs[key].close()
        open_labs[key] = self

    def close(self) -> None:
        """Free the widgets, which ipywidgets would otherwise keep as long as the kernel runs."""
        for widget in self._made:
            widget.close()
        while self._watched:
            self._watched.pop().unobserve(self._refresh, "value")
