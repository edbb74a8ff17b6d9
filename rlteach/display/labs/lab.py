"""A lab: a function of some settings, rerun and redrawn whenever one of them changes."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets as widgets

from rlteach.display import page
from rlteach.display.labs.controls import differ, make_control, small_button
from rlteach.display.labs.memory import Memory
from rlteach.display.labs.predictions import Predict
from rlteach.display.labs.report import Report
from rlteach.display.pictures.canvas import Canvas, Picture
from rlteach.display.pictures.defaults import panels_of

WAKE_UP = "To use the controls, choose Run ▸ Run All Cells."


def lab(*extras: str | Predict, **controls: Any) -> Callable[[Callable[..., Any]], "Lab"]:
    """Turn a function that returns panels into a lab, with a control for each named parameter.

    A control is `(low, high, step)`, a list or dict of choices, True or False, some text,
    `Notches`, `Play`, `Buttons`, `Click`, `Clicks`, `Paint`, `Only`, or any ipywidget. It starts at
    the parameter's default. Before the controls may come a `Predict`, and the name of a button
    for slow work to wait for: `@rl.lab("Run", ...)`.
    """
    if not all(isinstance(extra, str | Predict) for extra in extras):
        raise TypeError("Name the controls in brackets, as in @rl.lab(alpha=(0.01, 1, 0.01)).")
    button = next((x for x in extras if isinstance(x, str)), "")
    question = next((x.html for x in extras if isinstance(x, Predict)), "")
    return lambda experiment: Lab(experiment, controls, button, question)


class Stopped(KeyboardInterrupt):
    """Ends Run All. The lab has already shown where it was, so IPython adds no traceback."""

    def _render_traceback_(self) -> list[str]:
        return ["KeyboardInterrupt"]


class Lab:
    """The controls, and the picture that they last produced. Calling it calls the function."""

    picture: Picture

    def __init__(
        self, experiment: Callable[..., Any], specs: dict[str, Any], button: str, question: str = ""
    ) -> None:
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
        self._clickers = [c.on_click for c in self.controls.values() if c.on_click]
        self._keys = {key: press for c in self.controls.values() for key, press in c.keys.items()}
        hints = ["The arrow keys choose, and Enter clicks."] * bool(self._clickers)
        hints += [f"Keys: {', '.join(self._keys)}."] * bool(self._keys)
        self.live = page.Live(
            row,
            self.status,
            question=question,
            shortcuts=[*self._keys],
            instructions=" ".join(hints),
        )
        self.live.screen.on_msg(self._hear)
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
            self.live.screen.spots = self.picture.spots() if self._clickers else []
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

    def click(self, thing: Any) -> None:
        """Do what a click on a cell or a state does."""
        for on_click in self._clickers:
            with suppress(ValueError):  # typed text that cannot be read is explained already
                on_click(thing)

    def _hear(self, screen: object, message: dict[str, Any], buffers: object) -> None:
        match message:
            case {"event": "click", "x": x, "y": y} if isinstance(self.live.content, Picture):
                if (thing := self.picture.thing_at(x, y)) is not None:
                    self.click(thing)
            case {"event": "key", "key": key} if key in self._keys:
                self._keys[key]()

    def _changed(self, change: Any) -> None:
        self._show_what_applies()
        if self._resetting or (
            isinstance(change.new, float) and not differ(change.old, change.new)
        ):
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
