"""A lab: a function of some settings, rerun and redrawn whenever one of them changes."""

import inspect
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from rlteach.display import page
from rlteach.display.labs.controls import make_control, small_button
from rlteach.display.labs.memory import Memory
from rlteach.display.labs.report import Report
from rlteach.display.pictures.canvas import Canvas, Picture
from rlteach.display.pictures.defaults import panels_of

WAKE_UP = "To use the controls, choose Run ▸ Run All Cells."


def lab(button: str = "", /, **controls: Any) -> Callable[[Callable[..., Any]], "Lab"]:
    """Turn a function that returns panels into a lab, with a control for each named parameter.

    A control is `(low, high, step)`, a list or dict of choices, True or False, some text,
    `Notches`, `Play`, `Buttons`, `Only`, or any ipywidget. It starts at the parameter's default.
    Slow work can wait for a button: `@rl.lab("Run", ...)`.
    """
    if not isinstance(button, str):
        raise TypeError("Name the controls in brackets, as in @rl.lab(alpha=(0.01, 1, 0.01)).")
    return lambda experiment: Lab(experiment, controls, button)


class Stopped(KeyboardInterrupt):
    """Ends Run All. The lab has already shown where it was, so IPython adds no traceback."""

    def _render_traceback_(self) -> list[str]:
        return ["KeyboardInterrupt"]


class Lab:
    """The controls, and the picture that they last produced. Calling it calls the function."""

    picture: Picture

    def __init__(self, experiment: Callable[..., Any], specs: dict[str, Any], button: str) -> None:
        parameters = inspect.signature(experiment).parameters
        if unknown := specs.keys() - parameters.keys():
            raise ValueError(f"{experiment.__name__}() has no parameter called {min(unknown)!r}.")
        self.experiment, self._canvas, self._resetting = experiment, Canvas(), False
        self.controls = {
            name: make_control(name, spec, parameters[name].default) for name, spec in specs.items()
        }
        self._memory = Memory(experiment.__name__, self.controls)
        self.report = Report(self._memory.restore())
        self.status = self.report.widget
        self.button = small_button(button, self.run, button_style="primary") if button else None
        self._reset_button = small_button("reset", self.reset, tooltip="Use the code's settings")
        views = [*(c.view or c.widget for c in self.controls.values()), self.button]
        row = widgets.Box([*filter(None, views), self._reset_button])
        row.add_class("rlteach-controls").layout.flex_flow = "row wrap"
        self._show_what_applies()
        self.live = page.Live(row, self.status)
        self.live.on_close = self._let_go
        for control in self.controls.values():
            control.widget.observe(self._changed, "value")
        self.run()
        if self.live.screen.stopped:
            raise Stopped

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.experiment(*args, **kwargs)

    def run(self) -> None:
        """Run the experiment at the controls' settings, and show what came of it."""
        is_first, settings = self.live.content is None, self.controls.items()
        note = ", ".join(filter(None, (control.caption for _, control in settings)))
        note = f"A saved picture{f', at {note}' * bool(note)}. {WAKE_UP}"
        with self.report.listening():
            result = self.experiment(**{name: control.value for name, control in settings})
            self.picture = self._canvas.paint(panels_of(result))
        self.live.screen.stopped = isinstance(self.report.error, KeyboardInterrupt)
        if self.report.error is None:
            self.live.show(self.picture, note, in_a_hurry=not is_first)
        elif not is_first:
            self.live.screen.stale = True
        elif page.in_notebook():
            self.live.show(_NoPicture(), f"{self.report.trouble}\n{WAKE_UP}")
        else:
            raise self.report.error

    def reset(self) -> None:
        """Put the controls back where the code starts them."""
        self._resetting = True
        self.report.notices = self._memory.reset()
        self._resetting = False
        self.run()

    def _changed(self, change: object) -> None:
        self._show_what_applies()
        if self._resetting:
            return
        self.report.notices = self._memory.remember()
        if self.button:
            self.live.screen.stale = True
        elif not self.live.screen.stopped:  # or moves that were queued would hang it again
            self.run()

    def _show_what_applies(self) -> None:
        has_moved = any(control.has_moved for control in self.controls.values())
        self._reset_button.layout.visibility = "visible" if has_moved else "hidden"
        for control in self.controls.values():
            control.enable_for(self.controls)

    def _let_go(self) -> None:
        for control in self.controls.values():
            control.widget.unobserve(self._changed, "value")
            page.close_widgets(control.widget, *control.hidden)


class _NoPicture:
    def _repr_html_(self) -> str:
        return ""

    def __repr__(self) -> str:
        return "<No picture>"
