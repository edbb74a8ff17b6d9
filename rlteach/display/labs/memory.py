"""Keep a lab's settings when its cell is run again, and typed text when the kernel restarts."""

import hashlib
import json
from pathlib import Path

from rlteach.display.labs.controls import Control
from rlteach.display.page import running_cell

TYPED = Path(".rlteach/typed").absolute()  # beside the notebook
FORMAT = 1

# By cell and lab: the request that last ran the cell, and the controls that it made.
_latest: dict[str, tuple[str, dict[str, Control]]] = {}


class Memory:
    """Its methods return whatever the learner must be told."""

    def __init__(self, lab: str, controls: dict[str, Control]) -> None:
        self.controls, self.earlier, self.files = controls, {}, {}
        self._in_use: set[str] = set()
        cell, request = running_cell()
        if cell:
            key = f"{cell} {lab}"
            while _latest.get(key, ("",))[0] == request:  # one cell may make several such labs
                key += "+"
            self.earlier, _latest[key] = _latest.get(key, ("", {}))[1], (request, controls)
            for name in (name for name, control in controls.items() if control.is_text):
                digest = hashlib.sha256(f"{key} {name}".encode()).hexdigest()
                self.files[name] = TYPED / f"{digest[:16]}.json"

    def restore(self) -> list[str]:
        """A control that the code now describes differently starts afresh."""
        notices = []
        for name, control in self.controls.items():
            old = self.earlier.pop(name, None)
            if old and control.recipe is not None and old.recipe == control.recipe:
                control.widget.value = old.widget.value
            elif name in self.files and self.files[name].exists():
                notices += _restore_text(control, self.files[name])
        self._in_use = {name for name in self.files if self.controls[name].has_moved}
        return notices

    def remember(self) -> list[str]:
        for name, file in self.files.items():
            control = self.controls[name]
            kept = {"format": FORMAT, "given": control.start, "typed": control.widget.value}
            try:
                if control.has_moved:
                    TYPED.mkdir(parents=True, exist_ok=True)
                    file.with_suffix(".new").write_text(json.dumps(kept))
                    file.with_suffix(".new").replace(file)
                    self._in_use.add(name)
                elif name in self._in_use:  # and not text that the code has since replaced
                    file.unlink(missing_ok=True)
            except OSError as error:
                return [f"What you type will not outlast a restart: {error}"]
        return []

    def reset(self) -> list[str]:
        moved = [control for control in self.controls.values() if control.has_moved]
        notices = [_had_typed(control.widget.value) for control in moved if control.is_text]
        for control in moved:
            control.widget.value = control.start
        return notices + self.remember()


def _restore_text(control: Control, file: Path) -> list[str]:
    try:
        kept = json.loads(file.read_text())
        if kept["format"] != FORMAT:
            raise ValueError("it is from a newer rlteach")
        if kept["given"] != control.start:
            return [_had_typed(kept["typed"])] * (kept["typed"].split() != control.start.split())
        control.widget.value = kept["typed"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        return [f"What you typed before cannot be read from {file}: {error}"]
    return []


def _had_typed(text: str) -> str:
    return f"The box has the code's text. Before that, you had typed:\n{text}"
