"""Make the pretrained network: `python -m rlteach.backgammon.pretrain FILE`.

It takes an hour or two on one core. Run it again with the same file to continue after a stop.
"""

import argparse
from pathlib import Path

from rlteach.backgammon.storage import load, save
from rlteach.backgammon.td_gammon import Network
from rlteach.backgammon.training import play_itself

SEED, HIDDEN, GAMES, LAM = 0, 384, 3_000_000, 0.3
SAVE_EVERY = 50_000


def alpha(games: int) -> float:
    """It falls slowly for most of the run, and then in a straight line to 0."""
    return min(float(0.006 * (1 - games / 4_500_000) ** 1.5), 0.01 * (1 - games / GAMES))


def main(path: Path) -> None:
    network = load(path) if path.exists() else Network(HIDDEN, SEED, hand_made=True)
    if (network.hidden, network.hand_made) != (HIDDEN, True):
        raise SystemExit(f"{path} holds some other network. Name a new file.")
    while network.games < GAMES:
        play_itself(network, min(SAVE_EVERY, GAMES - network.games), SEED, LAM, alpha)
        save(network, path)
        print(network, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    main(parser.parse_args().file)
