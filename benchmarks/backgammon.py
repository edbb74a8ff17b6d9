"""How fast backgammon is learned and played."""

import time
from functools import partial

from benchmarks.report import cpu_seconds, report
from rlteach import backgammon as bg
from rlteach.display.pictures.canvas import Canvas


def seconds_to_overtake(seed: int) -> float:
    """CPU time until a test is won by over two standard errors, with tests and curve included."""
    training, canvas, began, drawn = bg.Training(seed), Canvas(), time.process_time(), 0
    for _ in training.stages(100_000):
        if len(training.tests) > drawn:
            canvas.paint([bg.strength_curves(training, xlim=(0, 15_000))])
            drawn, latest = len(training.tests), training.tests[max(training.tests)]
            if latest.wins - 2 * latest.wins_error > 0.5:
                break
    return time.process_time() - began


def main() -> None:
    speed = 15_000 / cpu_seconds(bg.train, repeats=1)
    report("self-play, default network, from random weights", speed, "games/s", least=1500)
    for hidden in (20, 320):
        work = lambda hidden=hidden: bg.train(5000, network=bg.Network(hidden))  # noqa: E731
        report(f"self-play, {hidden} hidden units", 5000 / cpu_seconds(work, 1), "games/s")
    bg.match(bg.Network(), games=2)
    for seed in range(3):
        report(
            f"until it is clearly past pubeval, seed {seed}",
            seconds_to_overtake(seed),
            "s",
            most=20,
        )
    board, expert = bg.Board(), bg.pretrained()
    for name, call in {
        "board.legal_moves((3, 1))": partial(board.legal_moves, (3, 1)),
        "pretrained().choose": partial(expert.choose, board, (4, 3)),
        "the same, one roll ahead": partial(bg.LookAhead(expert).choose, board, (4, 3)),
    }.items():
        report(name, 1e3 * cpu_seconds(lambda call=call: [call() for _ in range(1000)]), "µs")
