"""Lines of text beside a lab, or under a cell while it works."""

import html

import ipywidgets as widgets
from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def as_html(text: str, alert: bool = False) -> str:
    colour = "var(--jp-error-color1, #b3261e)" if alert else "inherit"
    style = f"white-space: pre-wrap; line-height: 1.4; color: {colour}"
    return f'<div style="{style}">{html.escape(text)}</div>' if text else ""


class PassingLine:
    """A line that leaves nothing in the saved notebook."""

    def __init__(self) -> None:
        self.widget = widgets.HTML()
        view = {WIDGET_VIEW: self.widget._repr_mimebundle_()[WIDGET_VIEW]}
        self.handle = display(view, raw=True, display_id=True)

    def write(self, text: str) -> None:
        self.widget.value = as_html(text)
        if not text:
            self.handle.update({}, raw=True)
            self.widget.close()
