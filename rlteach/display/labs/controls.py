"""Sliders, menus and buttons, from short descriptions."""

import inspect
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from rlteach.worlds.map_text import split_cells

BRUSHES = {"wall": "#", "floor": ".", "+1": "+1", "−1": "-1", "cliff": "C", "start": "S"}
LAKE = {"F": ".", "H": "+0", "G": "+1"}
EMPTY = inspect.Parameter.empty
# A setting has the same name in every lab.
LABELS = {
    "alpha": "step size α",
    "gamma": "discount γ",
    "epsilon": "exploration ε",
    "fading_epsilon": "fading ε",
    "beta": "actor's step β",
    "lam": "trace decay λ",
    "R_plus": "optimism R⁺",
    "N_e": "tries Nₑ",
    "slip": "chance of a slip",
}


@dataclass(eq=False)
class Control:
    """One setting of a lab. `widget.value` drives it, and `view` is what the page shows."""

    widget: Any
    ends: list[Any]  # the widget's extreme values, at which a lab is tested
    view: Any = None
    meaning: Callable[[Any], Any] = field(default=lambda value: value)
    hidden: tuple[Any, ...] = ()  # widgets to close that may not be in the view
    only: Mapping[str, Any] = field(default_factory=dict)  # see `Only`
    on_click: Callable[[Any], None] | None = None  # gets what was clicked in the picture
    keys: Mapping[str, Callable[[], None]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.start, self.is_text = self.widget.value, isinstance(self.widget, widgets.Textarea)
        traits = [getattr(self.widget, name, None) for name in ("options", "step")]
        # Two controls with the same recipe were made by the same code.
        self.recipe = repr([self.start, self.ends, *traits]) if self.ends else None

    @property
    def value(self) -> Any:
        return self.meaning(self.widget.value)

    @property
    def has_moved(self) -> bool:
        """Whether "reset" has anything to do. Buttons have a "start again" of their own."""
        return bool(self.ends and self.start != () and differ(self.widget.value, self.start))

    @property
    def caption(self) -> str:
        """The setting in words, for a picture that is shown without its controls."""
        name, value = getattr(self.widget, "description", ""), self.widget.value
        if self.is_text:
            return f"{name} =\n{value}\n" if self.has_moved else ""
        if not name or getattr(self.widget, "disabled", False):
            return ""
        return f"{name} = {('no', 'yes')[value] if isinstance(value, bool) else _text(value)}"

    def enable_for(self, others: Mapping[str, "Control"]) -> None:
        if unknown := self.only.keys() - others.keys():
            raise ValueError(f"rl.Only names {min(unknown)!r}, but the lab has no such control.")
        if self.only:
            self.widget.disabled = not all(others[name].is_at(x) for name, x in self.only.items())

    def is_at(self, choice: Any) -> bool:
        """Whether it shows or means this choice, or one of a list of them."""
        choices = choice if isinstance(choice, list) else [choice]
        return self.widget.value in choices or self.value in choices


class Only:
    """A control that is greyed out unless others have a given choice, or one of a list of them."""

    def __init__(self, control: Any, /, **choices: Any) -> None:
        self.control, self.choices = control, choices


class Notches:
    """A slider that stops only at the given values."""

    def __init__(self, *values: Any) -> None:
        self.values = values


@dataclass
class Play:
    """A slider over whole numbers, with buttons to play and pause."""

    low: int
    high: int
    seconds: float = 0.25  # between frames


class Buttons:
    """A row of buttons, and one to start again. The lab gets the names pressed so far, in order.

    The arrow keys press those called left, right, up and down. `keys` adds more: {"h": "hit"}.
    """

    def __init__(self, *names: str, keys: Mapping[str, str] | None = None) -> None:
        arrows = {f"Arrow{x.title()}": x for x in ("left", "right", "up", "down") if x in names}
        self.names, self.keys = names, arrows | dict(keys or {})
        if unknown := set(self.keys.values()) - set(names):
            raise ValueError(f"A key presses {min(unknown)!r}, but there is no such button.")


class Click:
    """The lab gets the cell or state that was last clicked in its picture."""


class Clicks:
    """The lab gets all the cells or states clicked so far, in order."""


class Paint:
    """A map as text, which clicks on its picture edit too. `brushes` is from names to symbols."""

    def __init__(self, text: str, brushes: Mapping[str, str] | None = None) -> None:
        self.text, self.brushes = text, brushes or BRUSHES


def differ(one: Any, other: Any) -> bool:
    """The browser hands back 0.1 as 0.09999999999999999, even from a slider that nobody moved."""
    is_slider = isinstance(one, float) and isinstance(other, float)
    return not math.isclose(one, other, abs_tol=1e-12) if is_slider else bool(one != other)


def widths(pixels: int) -> str:
    """A width that grows with the controls' font, as it does for a projector."""
    return f"calc({pixels} / 13 * var(--jp-widgets-font-size, 13px))"


def make_control(name: str, spec: Any, start: Any) -> Control:
    """`start` is the parameter's default value, if it has one."""
    look = {
        "description": LABELS.get(name, name.replace("_", " ")),
        "style": {"description_width": widths(115)},
        "layout": {"width": widths(400)},
    }
    match spec:
        case partial():  # it makes a control of its own, whose widgets the lab will then close
            control: Control = spec()
            return control
        case Only():
            return replace(make_control(name, spec.control, start), only=spec.choices)
        case widgets.ValueWidget():
            spec.borrowed = True
            return Control(spec, [])
        case (low, high, *step) if (
            isinstance(spec, tuple) and not isinstance(low, str) and len(step) < 2
        ):
            return _slider(name, low, high, step[0] if step else None, start, look)
        case Play():
            return _player(_slider(name, spec.low, spec.high, 1, start, look), spec.seconds)
        case Notches():
            notches = {_text(value): value for value in spec.values}
            return _choice(widgets.SelectionSlider, name, notches, start, look)
        case Mapping() | [_, *_]:
            pairs = spec.items() if isinstance(spec, Mapping) else zip(spec, spec, strict=True)
            return _choice(widgets.Dropdown, name, {_text(k): v for k, v in pairs}, start, look)
        case Buttons():
            return _buttons(spec)
        case Click():
            last = widgets.ValueWidget(value=None if start is EMPTY else start)
            return Control(last, [], _hint(), on_click=partial(setattr, last, "value"))
        case Clicks():
            return _clicks(() if start is EMPTY else tuple(start))
        case Paint():
            return _painter(make_control(name, spec.text, start), spec.brushes)
        case bool():
            return Control(
                widgets.Checkbox(spec if start is EMPTY else bool(start), **look), [False, True]
            )
        case str():
            text = inspect.cleandoc(spec)
            box = widgets.Textarea(text, rows=text.count("\n") + 2, **look)
            return Control(box, ["", "S . +1", text])
    raise ValueError(
        f"The lab needs a control for {name!r}: (low, high, step) for a slider, a list for a menu, "
        "True or False for a tick box, or text for a text box."
    )


def _text(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _slider(
    name: str, low: float, high: float, step: float | None, start: Any, look: Any
) -> Control:
    start = low if start is EMPTY else start
    if not (low <= start <= high and low < high and (step is None or step > 0)):
        raise ValueError(
            f"The slider {name!r} needs low < high, a step above 0, and a start between."
        )
    if all(isinstance(x, int) for x in (low, high, step or 1, start)):
        return Control(widgets.IntSlider(start, low, high, step or 1, **look), [low, high])
    step = step or (high - low) / 100
    digits = max(len(f"{x:.6f}".rstrip("0").split(".")[1]) for x in (step, low))
    slider = widgets.FloatSlider(
        start, min=low, max=high, step=step, readout_format=f".{digits}f", **look
    )
    # The browser adds up steps in floating point, and 1.0000000000000002 is not a valid γ.
    return Control(slider, [low, high], meaning=lambda value: round(value, 10))


def _player(slider: Control, seconds: float) -> Control:
    low, high = slider.ends
    play = widgets.Play(slider.widget.value, min=low, max=high, interval=round(1000 * seconds))
    slider.hidden = (widgets.jslink((play, "value"), (slider.widget, "value")),)
    slider.view = widgets.HBox([slider.widget, play])
    return slider


def _choice(kind: Any, name: str, options: dict[str, Any], start: Any, look: Any) -> Control:
    chosen = [text for text, value in options.items() if start is EMPTY or start in (text, value)]
    if not chosen:
        raise ValueError(f"{name!r} starts at {start!r}, which is not among its choices.")
    texts = list(options)
    ends = texts if kind is widgets.Dropdown else [texts[0], texts[-1]]
    return Control(kind(options=texts, value=chosen[0], **look), ends, meaning=options.__getitem__)


def _hint(text: str = "Click the picture, or use the arrow keys and Enter in it.") -> Any:
    return widgets.Label(text)


def _clicks(start: tuple[Any, ...]) -> Control:
    clicked = widgets.ValueWidget(value=start)

    def click(thing: Any) -> None:
        clicked.value = (*clicked.value, thing)

    again = small_button("start again", partial(setattr, clicked, "value", start))
    return Control(clicked, [], widgets.HBox([again, _hint()]), on_click=click)


def _painter(box: Control, brushes: Mapping[str, str]) -> Control:
    brush = widgets.ToggleButtons(options=list(brushes), style={"button_width": widths(62)})

    def paint(cell: tuple[int, int]) -> None:
        box.widget.value = painted(box.widget.value, cell, brushes[brush.value], brushes.values())

    box.view = widgets.HBox([box.widget, widgets.VBox([brush, _hint()])])
    box.on_click = paint
    return box


def painted(text: str, cell: tuple[int, int], symbol: str, known: Collection[str]) -> str:
    """The map with one cell changed. Painting a start moves it."""
    rows, (x, y) = split_cells(text, known, ["."]), cell
    # FrozenLake's letters, and spaces for floor, are read only in a map that has no other symbols.
    is_lake = {old.upper() for row in rows for old in row} <= {"S", *LAKE.keys() - known}
    plain = {" ": ".", "S": "." if symbol == "S" else "S"} | (LAKE if is_lake else {})
    rows = [[plain.get(old.upper(), old) for old in row] for row in rows]
    if y <= len(rows) and x <= len(rows[0]):  # the picture may be of an earlier map
        rows[-y][x - 1] = symbol
    width = max(len(old) for row in rows for old in row)
    return "\n".join(" ".join(old.ljust(width) for old in row).rstrip() for row in rows)


def _buttons(spec: Buttons) -> Control:
    names, pressed = spec.names, widgets.ValueWidget(value=())

    def press(name: str) -> None:
        pressed.value = (*pressed.value, name)

    row = [small_button(name, partial(press, name)) for name in names]
    again = small_button("start again", partial(setattr, pressed, "value", ()))
    keys = {key: partial(press, name) for key, name in spec.keys.items()}
    hint = [_hint("Or click the picture, and use the keys.")] if keys else []
    return Control(pressed, [names * 50, ()], widgets.HBox([*row, again, *hint]), keys=keys)


def small_button(name: str, action: Callable[[], None], **look: Any) -> Any:
    size = {"width": "auto", "min_width": widths(70)}
    button = widgets.Button(description=name, layout=size, **look)
    button.on_click(lambda _: action())
    return button
