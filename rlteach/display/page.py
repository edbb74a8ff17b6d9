"""Put something on the notebook's page that can change later, with a saved copy behind it.

Only a widget is still reached by the kernel after a reload, and only an ordinary output can be read
with no kernel. So there are three outputs: a widget, a note, and the saved copy. The note carries a
style that shows either the widget or the other two.
"""

import html
from collections.abc import Callable
from typing import Any, ClassVar
from weakref import WeakSet

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display

from rlteach.display import elements
from rlteach.display.pictures import theme
from rlteach.display.pictures.canvas import Picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_OUTPUT = ".jp-OutputArea-child"
_NOTE = f"{_OUTPUT}:has(.rlteach-awake) + {_OUTPUT}:has(.rlteach-saved)"
_DEAD = f"{_OUTPUT}:has(> .lm-Panel):has(+ {_OUTPUT} .rlteach-saved):not(:has(.rlteach-awake))"
_ONE_OR_THE_OTHER = f"<style>{_NOTE}, {_NOTE} + {_OUTPUT}, {_DEAD} {{display: none}}</style>"

# By cell: the request that last ran it, and what it then put on the page.
_shown: dict[str, tuple[str, list["Live"]]] = {}


class Screen(anywidget.AnyWidget):
    _esm = elements.read(*elements.SCRIPTS, "pointing.js", "page.js")
    _css = elements.read("elements.css", "page.css") + theme.page_colours()
    asking: ClassVar[WeakSet["Screen"]] = WeakSet()  # those with a question
    is_uncovered: ClassVar[bool] = False  # how the next one starts
    question = traitlets.Unicode().tag(sync=True)  # as HTML
    uncovered = traitlets.Bool().tag(sync=True)
    instructions = traitlets.Unicode().tag(sync=True)  # if it takes clicks or keys
    shortcuts: Any = traitlets.List().tag(sync=True)  # the keys that it takes
    spots: Any = traitlets.List().tag(sync=True)  # what can be clicked
    html = traitlets.Unicode().tag(sync=True)
    showings = traitlets.Int().tag(sync=True)  # a new showing may have the same HTML
    comm_id = traitlets.Unicode().tag(sync=True)
    stale = traitlets.Bool().tag(sync=True)  # the content is not of the controls' settings
    stopped = traitlets.Bool().tag(sync=True)  # by an interrupt, and not touched since
    unsaved = traitlets.Bool().tag(sync=True)  # the saved copy is of earlier content


class Live:
    """A place on the page, under any widgets that are given.

    It shows a `Picture`, or anything with a `_repr_html_`. Outside a notebook it prints instead.
    """

    def __init__(self, *above: Any, **traits: Any) -> None:
        self.content: Any = None
        self.on_close: Callable[[], None] = lambda: None
        self.screen = Screen(uncovered=Screen.is_uncovered, **traits)
        if self.screen.question:
            Screen.asking.add(self.screen)
        self.screen.comm_id = self.screen.model_id
        self.screen.on_msg(self._hear)
        self._box = widgets.VBox([*above, self.screen])
        self._note, self._saved = "", list[Any]()
        if in_notebook():
            self._replace_earlier_outputs()
            view = {"version_major": 2, "version_minor": 0, "model_id": self._box.model_id}
            display({WIDGET_VIEW: view}, raw=True)

    def show(self, content: Any, note: str = "", in_a_hurry: bool = False) -> None:
        """`note` is text to go with the saved copy. In a hurry, that waits until all is still."""
        self.content, self._note = content, note
        with self.screen.hold_sync():
            if isinstance(content, Picture):
                self.screen.html = elements.played(theme.themed(content.svg), content.tracks)
            else:
                self.screen.html = content._repr_html_()
            self.screen.showings += 1
            self.screen.stale, self.screen.unsaved = False, in_a_hurry
        if not in_a_hurry:
            self._save()

    def _save(self) -> None:
        self.screen.unsaved = False
        if not in_notebook():
            print(*filter(None, [self._note, repr(self.content)]), sep="\n")
            return
        note = f'<i style="white-space: pre-wrap">{html.escape(self._note)}</i>' * bool(self._note)
        data, metadata = {"text/plain": repr(self.content)}, dict[str, Any]()
        if isinstance(self.content, Picture):
            data, metadata = self.content.saved()
            # JupyterLab gives an image output no alternative text.
            note += f'<span role="img" aria-label="{html.escape(self.content.description)}"></span>'
        else:
            data["text/html"] = self.screen.html
        first = {"text/html": f'{_ONE_OR_THE_OTHER}<div class="rlteach-saved">{note}</div>'}
        if self._saved:
            self._saved[0].update(first, raw=True)
            self._saved[1].update(data, metadata=metadata, raw=True)
        else:
            self._saved.append(display(first, raw=True, display_id=True))
            self._saved.append(display(data, metadata=metadata, raw=True, display_id=True))

    def _hear(self, screen: Screen, message: dict[str, Any], buffers: object) -> None:
        match message:
            case {"event": "point", "x": x, "y": y} if isinstance(self.content, Picture):
                screen.send({"tip": self.content.tip(x, y)})
            case {"event": "still"} if screen.unsaved:
                self._save()
            case {"event": "touch"}:
                screen.stopped = False

    def _replace_earlier_outputs(self) -> None:
        cell, request = running_cell()
        if _shown.setdefault(cell, (request, []))[0] != request:
            for earlier in _shown.pop(cell)[1]:
                earlier.close()
        _shown.setdefault(cell, (request, []))[1].append(self)

    def close(self) -> None:
        """Free the widgets, which ipywidgets would otherwise keep as long as the kernel runs."""
        self.on_close()
        close_widgets(self._box)


def close_widgets(*made: Any) -> None:
    for widget in made:
        # A widget that was handed to a lab may be handed to it again.
        if isinstance(widget, widgets.Widget) and not getattr(widget, "borrowed", False):
            parts = [getattr(widget, name, None) for name in ("layout", "style")]
            close_widgets(*getattr(widget, "children", ()), *parts)
            widget.close()


def in_notebook() -> bool:
    return hasattr(get_ipython(), "kernel")


def running_cell() -> tuple[str, str]:
    """What identifies the cell, and the id of the request to run it. Both are "" with no kernel."""
    message = get_ipython().get_parent() if in_notebook() else {}  # type: ignore[union-attr]
    content = message.get("content", {})
    # Only an editor names its cells. Otherwise it goes by its code, or the widget that called it.
    cell = (
        message.get("metadata", {}).get("cellId") or content.get("code") or content.get("comm_id")
    )
    return (cell, message["header"]["msg_id"]) if cell else ("", "")
