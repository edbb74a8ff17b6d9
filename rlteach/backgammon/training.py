"""Train a network by self-play, in a way that can be stopped and continued."""

import math
import warnings
from collections.abc import Callable

import numpy as np

from rlteach import progress_bars
from rlteach.algorithms.traces import trace_decay
from rlteach.backgammon.td_gammon import Network, SelfPlay, require_network
from rlteach.compiler import compile_call
from rlteach.validation import number, whole

StepSize = float | Callable[[int], float] | None

USUAL_LAM = 0.3  # chosen by `make bench ARGS=trace_decay`
KEEP_EVERY = 100  # games between the copies that a runaway network goes back to
RUNAWAY = 10  # healthy weights stay under 4, even after millions of games


def usual_alpha(games: int, hidden: int = 80, lam: float = USUAL_LAM) -> float:
    """It falls as time goes on. More units, or longer traces, make each step go further."""
    reach = max(1, math.sqrt(hidden / 80)) * max(1, 0.75 / (1.05 - lam))
    return (0.0003 + 0.025 / (1 + games / 2000)) / reach


def train(
    games: int = 15_000,
    seed: int = 0,
    *,
    network: Network | None = None,
    lam: float = USUAL_LAM,
    alpha: StepSize = None,
) -> Network:
    """A network trained by TD(λ) self-play: a new one, or `network`, which is trained further.

    `alpha` is a number or a function of the games played so far. If you interrupt the training, you
    still get the network, with a warning.
    """
    network = Network(seed=seed) if network is None else network
    try:
        play_itself(network, games, seed, lam, alpha)
    except KeyboardInterrupt:
        warnings.warn(f"Training was stopped after {network.games:,} games.", stacklevel=2)
    return network


def play_itself(network: Network, games: int, seed: int, lam: float, alpha: StepSize) -> None:
    require_network(network)
    games, first = whole("games", games, 0), network.games
    dice = np.random.PCG64([whole("The seed", seed, 0), 1])  # the 1 sets it apart from the weights
    start, learner = dice.state, SelfPlay(network, trace_decay(lam), np.random.Generator(dice))
    play = compile_call(SelfPlay.play_game, learner, 0.0)
    describe = lambda: f"Self-play {progress_bars.bar((network.games - first) / games)}"  # noqa: E731
    with progress_bars.progress(describe) as tick:
        for game in range(first, first + games):
            if (game - first) % KEEP_EVERY == 0:
                sound = network.w.copy(), game
            # Each game has dice of its own, so a pause changes nothing.
            dice.state = start
            dice.advance(game << 32)
            before = network.w.copy(), game
            try:
                play(_step_size(alpha, network, lam))
                network.games, network.why_plain = game + 1, play.why_plain
                if not np.abs(network.w).max() < RUNAWAY:
                    before = sound
                    raise ValueError(
                        f"The weights ran away, past ±{RUNAWAY}, so the network is back as it was "
                        f"after {sound[1]:,} games. Use a smaller α or λ."
                    )
            except BaseException:  # a game is learned and counted, or else neither
                network.w[:], network.games = before
                raise
            tick()


def _step_size(alpha: StepSize, network: Network, lam: float) -> float:
    if alpha is None:
        return usual_alpha(network.games, network.hidden, lam)
    return number("The step size α", alpha(network.games) if callable(alpha) else alpha, 0, 1)
