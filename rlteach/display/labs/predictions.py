"""Ask what a lab will show, before it shows it."""

import html

from rlteach.display.page import Screen


class Predict:
    """A question with a few choices. The lab's picture is blurred until the learner has chosen."""

    def __init__(self, question: str, *choices: object) -> None:
        if len(choices) == 1 and isinstance(choices[0], list | tuple):
            choices = tuple(choices[0])
        if len(choices) < 2:
            raise ValueError('Give at least two choices, as in rl.Predict("Faster?", "Yes", "No").')
        texts = [html.escape(str(choice)) for choice in choices]
        buttons = "".join(f'<button value="{text}">{text}</button>' for text in texts)
        self.html = (
            f"<rl-predict><b>{html.escape(question)}</b> {buttons}"
            '<button value="">Show me</button><output tabindex="-1"></output></rl-predict>'
        )


def uncover(everything: bool = True) -> None:
    """Show this notebook's labs without asking. `uncover(False)` asks every question afresh."""
    Screen.is_uncovered = bool(everything)
    for screen in Screen.asking:
        screen.uncovered = Screen.is_uncovered
        if not everything:
            screen.send({"ask_again": True})
