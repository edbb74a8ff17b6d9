"""Watch a network learn, and play against it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from rlteach import progress_bars
from rlteach.backgammon.board import written
from rlteach.backgammon.duel import Duel
from rlteach.backgammon.players import as_player
from rlteach.backgammon.progress import Training
from rlteach.backgammon.rules import OFF
from rlteach.backgammon.storage import pretrained
from rlteach.display.labs.controls import Control, small_button
from rlteach.display.labs.lab import Lab
from rlteach.display.labs.predictions import Predict
from rlteach.display.page import Live
from rlteach.display.pictures.backgammon import BoardPicture, strength_curves
from rlteach.display.pictures.canvas import Canvas, Panel
from rlteach.display.pictures.text import Text
from rlteach.validation import whole

HINTS = 5
HELP = """<div style="line-height: 1.4">You are white, and move from 24 down to 1, and then
<b>off</b>. <b>Pips</b> are the steps that a side still needs, so fewer is better. <b>13/8</b> is a
move from 13 to 8, and <b>*</b> is a <b>hit</b>: a lone checker is sent to the <b>bar</b>, and must
come back in before its side moves any other. A <b>gammon</b> is a win before the loser has any
off. Keys on the board: arrows and Enter, and c, p, r and t for the buttons.</div>"""


def watch(training: Training, games: int = 15_000, ask: Predict | None = None) -> None:
    """Train for `games` more games under a growing curve. Jupyter's stop button pauses it."""
    if not isinstance(training, Training):
        raise TypeError("watch takes a bg.Training(), or a bg.Training(network=...).")
    network, canvas = training.network, Canvas()
    end = network.games + whole("games", games)
    training.run(0)  # its progress bar must not come between the picture and the saved copy
    live = Live(question=ask.html if ask else "")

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
    """A game against any player, by default the pretrained one. Click a checker, then a target."""
    opponent = pretrained() if opponent is None else as_player(opponent)
    duel = Duel(opponent, None if seed is None else whole("The seed", seed, 0))
    hand = _Hand(duel)

    def game(move: int, hints: bool) -> list[Panel]:
        dice = duel.dice if duel.next_action else None
        reply = [] if duel.steps else duel.reply
        board = BoardPicture(duel.board, dice, duel.steps, reply, _prompt(duel, hand.chosen))
        board.dice_left, board.marks = [] if duel.waiting else [*duel.dice_left], hand.marks()
        commentary = Text(*_commentary(duel, hints))
        commentary.size = (4.2, BoardPicture.size[1])
        return [board, commentary]

    return Lab(game, {"move": partial(lambda: hand), "hints": False}, button="")


class _Hand(Control):
    """The person's clicks and buttons. Its value counts them, so that each one redraws."""

    def __init__(self, duel: Duel) -> None:
        self.duel, self.is_asking = duel, False
        self.chosen: int | None = None
        # No way of going on is ever followed by itself, so a double click cannot skip a turn.
        actions = {x: partial(self._go_on, x) for x in ("confirm", "pass", "roll")}
        others = {"take back": duel.undo, "new game": self._ask, "yes, give up": self._give_up}
        self.buttons = {
            name: small_button(name, partial(self._do, action))
            for name, action in (actions | others | {"no, play on": lambda: None}).items()
        }
        row = widgets.Box([*self.buttons.values()], layout={"flex_flow": "row wrap"})
        view = widgets.VBox([row, widgets.HTML(HELP)], layout={"width": "100%"})
        keys = {name[0]: self.buttons[name].click for name in (*actions, "take back")}
        super().__init__(widgets.ValueWidget(value=0), [], view, keys=keys)
        self.on_click = self._click
        self._offer()

    def targets(self) -> dict[int, int]:
        """Where the chosen checker can go, and with which die. The smaller is used to bear off."""
        steps = sorted(self.duel.options(), reverse=True)
        return {max(point - die, OFF): die for point, die in steps if point == self.chosen}

    def marks(self) -> dict[str, list[int]]:
        if self.chosen is None:
            return {"movable": sorted({point for point, _ in self.duel.options()})}
        return {"chosen": [self.chosen], "target": [*self.targets()]}

    def _click(self, point: int) -> None:
        if self.chosen is not None and (die := self.targets().get(point)):
            self._do(partial(self.duel.step, self.chosen, die))
        else:
            can_move = point != self.chosen and point in dict(self.duel.options())
            self._do(lambda: None, point if can_move else None)

    def _go_on(self, action: str) -> None:
        if action == self.duel.next_action:
            self.duel.go_on()

    def _ask(self) -> bool:
        if self.duel.next_action:
            return True
        self.duel.new_game()
        return False

    def _give_up(self) -> None:
        if self.is_asking:
            self.duel.new_game()

    def _do(self, action: Callable[[], bool | None], chosen: int | None = None) -> None:
        """An action returns True to ask whether to give up the game."""
        self.is_asking, self.chosen = bool(action()), chosen
        self._offer()
        self.widget.value += 1

    def _offer(self) -> None:
        for name in ("confirm", "pass", "roll"):
            is_next = name == self.duel.next_action
            self.buttons[name].disabled = not is_next
            self.buttons[name].button_style = "primary" * is_next
        self.buttons["take back"].disabled = not self.duel.steps
        for name in ("yes, give up", "no, play on"):
            self.buttons[name].layout.visibility = "visible" if self.is_asking else "hidden"


def _prompt(duel: Duel, chosen: int | None) -> str:
    black = (
        "hit you" if "*" in "".join(duel.news[-1:]) else "moved" if duel.reply else "has no move"
    )
    return {
        "move": "Click a ringed checker" if chosen is None else "Click a green target",
        "confirm": "Confirm your turn, or take it back",
        "pass": "You have no move with this roll. Press pass",
        "roll": f"Black {black}. Press roll",
        "": "The game is over",
    }[duel.next_action]


def _commentary(duel: Duel, hints: bool) -> list[str]:
    mine, theirs = duel.board.pips
    lines = [f"Pips to go: you {mine}, black {theirs}.", ""]
    lines += duel.news[-4 if hints else -10 :]
    lines += [f"*You, so far: {written(duel.before, duel.steps)}"] * bool(duel.steps)
    hints = hints and hasattr(duel.opponent, "rank")
    if hints and duel.last_turn:
        before, dice, after = duel.last_turn
        ranking = duel.opponent.rank(before, dice)
        place = [move for move, _ in ranking].index(written(before, before.plays(dice)[after]))
        lines += ["", f"Your last move ranked {place + 1} of {len(ranking)}."]
        lines += [f"  The first was {ranking[0][0]}."] * bool(place)
    if hints and duel.next_action in ("move", "confirm"):
        lines += ["", f"*Its ranking for your {duel.dice[0]}-{duel.dice[1]}:"]
        ranking = duel.opponent.rank(duel.before, duel.dice)[:HINTS]
        lines += [f"  {value:+.3f}   {move}" for move, value in ranking]
    return lines
