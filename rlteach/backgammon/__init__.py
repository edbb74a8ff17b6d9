"""Backgammon, and a network that learns it by self-play. See docs/backgammon.md."""

from typing import TYPE_CHECKING

from rlteach.backgammon.board import Board
from rlteach.backgammon.duel import Duel
from rlteach.backgammon.look_ahead import LookAhead
from rlteach.backgammon.matches import Match, match
from rlteach.backgammon.players import Player
from rlteach.backgammon.progress import Training
from rlteach.backgammon.pubeval import Pubeval
from rlteach.backgammon.samples import Sample
from rlteach.backgammon.storage import load, pretrained, save
from rlteach.backgammon.td_gammon import Network, SelfPlay, activation
from rlteach.backgammon.training import train
from rlteach.showing import lazy_names

if TYPE_CHECKING:
    from rlteach.display.labs.backgammon import play, watch
    from rlteach.display.pictures.backgammon import BoardPicture, strength_curves

__all__ = [
    "Board",
    "BoardPicture",
    "Duel",
    "LookAhead",
    "Match",
    "Network",
    "Player",
    "Pubeval",
    "Sample",
    "SelfPlay",
    "Training",
    "activation",
    "load",
    "match",
    "play",
    "pretrained",
    "save",
    "strength_curves",
    "train",
    "watch",
]

__getattr__, __dir__ = lazy_names(
    globals(),
    {
        "display.labs.backgammon": ["play", "watch"],
        "display.pictures.backgammon": ["BoardPicture", "strength_curves"],
    },
)
