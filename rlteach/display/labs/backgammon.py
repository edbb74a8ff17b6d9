"""Watch a network learn, and play against it."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from rlteach import progress_bars
from rlteach.backgammon.board import written
from rlteach.backgammon.duel import Duel
from rlteach.backgammon.players import as_player
from rlteach.backgammon.progress import Training
from rlteach.backgammon.storage import pretrained
from rlteach.display.labs.controls import Control, widths
from rlteach.display.labs.lab import Lab
from rlteach.display.page import Live
from rlteach.display.pictures.backgammon import BoardPicture, strength_curves
from rlteach.display.pictures.canvas import Canvas, Panel
from rlteach.display.pictures.text import Text
from rlteach.validation import whole

HINTS = 5


def watch(training: Training, games: int = 15_000) -> None:
    """Train for `games` more games under a growing curve. Jupyter's stop button pauses it."""
    if not isinstance(training, Training):
        raise TypeError("watch takes a bg.Training(), or a bg.Training(network=...).")
    network, canvas = training.network, Canvas()
    end, live = network.games + whole("games", games), Live()

    def show(title: str, in_a_hurry: bool = False) -> int:
        curves = strength_curves(training, xlim=(0, 1.02 * end), title=title)
        live.show(canvas.paint([curves]), in_a_hurry=in_a_hurry)
        return len(training.tests)

    shown, done = show("Learning"), 0.0
    describe = lambda: f"{progress_bars.bar(done)}  {network.games:,} games"  # noqa: E731
    try:
        with progress_bars.progress(describe) as tick:
            for done in training.stages(games):  # noqa: B007
                tick()
                if len(training.tests) > shown:
                    shown = show("Learning", in_a_hurry=True)
        show(f"After {network.games:,} games against itself")
    except KeyboardInterrupt:
        show("Stopped. Run the cell again to go on from here")


def play(opponent: Any = None, seed: int | None = None) -> Lab:
    """A game against any player, by default the pretrained one. Only legal moves have buttons."""
    opponent = pretrained() if opponent is None else as_player(opponent)
    duel = Duel(opponent, None if seed is None else whole("The seed", seed, 0))

    def game(move: int, hints: bool) -> list[Panel]:
        dice = None if duel.board.points_won else duel.dice
        title = "You are white, and move from 24 down to 1" if dice else "The game is over"
        reply = [] if duel.steps else duel.reply
        commentary = Text(*_commentary(duel, hints))
        commentary.size = (4.2, BoardPicture.size[1])
        return [BoardPicture(duel.board, dice, duel.steps, reply, title), commentary]

    return Lab(game, {"move": partial(_MoveButtons, duel), "hints": False}, button="")


class _MoveButtons(Control):
    """A row of buttons for each die. Its value counts the presses, so that each one redraws."""

    def __init__(self, duel: Duel) -> None:
        self.duel = duel
        # A side has 15 checkers, so a die can never be played from more points than that.
        self.buttons = [[self._button(row, i) for i in range(15)] for row in range(2)]
        self.names = [widgets.Label(layout={"width": widths(80)}) for _ in self.buttons]
        self.rows = [
            widgets.Box(layout={"flex_flow": "row wrap", "min_height": widths(32)}) for _ in "12"
        ]
        self.undo = widgets.Button(description="take back")
        self.undo.on_click(lambda _: self._do(duel.undo))
        again = widgets.Button(description="new game")
        again.on_click(lambda _: self._do(duel.new_game))
        view = widgets.VBox(
            [*self.rows, widgets.HBox([self.undo, again])], layout={"width": "100%"}
        )
        hidden = (*self.buttons[0], *self.buttons[1])
        super().__init__(widgets.ValueWidget(value=0), [], view, hidden=hidden)
        self._offer()

    def _button(self, row: int, i: int) -> Any:
        def press(button: Any) -> None:
            if button in self.rows[row].children:  # a double click may arrive after it has gone
                self._do(partial(self.duel.step, *self.offered[row][i]))

        button = widgets.Button(layout={"width": widths(76)}, button_style="primary")
        button.on_click(press)
        return button

    def _do(self, action: Any) -> None:
        action()
        self._offer()
        self.widget.value += 1

    def _offer(self) -> None:
        options = self.duel.options()
        dice = [*dict.fromkeys(die for _, die in options), None, None]
        self.offered = [[step for step in options if step[1] == die] for die in dice[:2]]
        for row, steps in enumerate(self.offered):
            self.names[row].value = f"Play a {dice[row]}:" if steps else ""
            for button, step in zip(self.buttons[row], steps, strict=False):
                button.description = written(self.duel.board, [step])
            self.rows[row].children = [self.names[row], *self.buttons[row][: len(steps)]]
        self.undo.disabled = not self.duel.steps


def _commentary(duel: Duel, hints: bool) -> list[str]:
    mine, theirs = duel.board.pips
    lines = [f"Pips to go: you {mine}, black {theirs}.", ""]
    lines += [
        part for item in duel.news[-3:] for part in item.replace(" and ", "\n  and ").split("\n")
    ]
    hints = hints and hasattr(duel.opponent, "rank")
    if hints and duel.last_turn:
        before, dice, after = duel.last_turn
        ranking = duel.opponent.rank(before, dice)
        place = [move for move, _ in ranking].index(written(before, before.plays(dice)[after]))
        lines += ["", f"Your last move ranked {place + 1} of {len(ranking)}."]
        lines += [f"  The first was {ranking[0][0]}."] * bool(place)
    if hints and not duel.board.points_won:
        lines += ["", f"*Its ranking for your {duel.dice[0]}-{duel.dice[1]}:"]
        ranking = duel.opponent.rank(duel.before, duel.dice)[:HINTS]
        lines += [f"  {value:+.3f}   {move}" for move, value in ranking]
    return lines
