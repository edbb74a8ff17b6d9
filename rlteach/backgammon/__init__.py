"""Backgammon, and a network that learns it by self-play. See docs/backgammon.md."""

from typing import TYPE_CHECKING

from rlteach.backgammon.board import Board as Board
from rlteach.backgammon.duel import Duel as Duel
from rlteach.backgammon.look_ahead import LookAhead as LookAhead
from rlteach.backgammon.matches import Match as Match
from rlteach.backgammon.matches import match as match
from rlteach.backgammon.players import Player as Player
from rlteach.backgammon.progress import Training as Training
from rlteach.backgammon.pubeval import Pubeval as Pubeval
from rlteach.backgammon.samples import Sample as Sample
from rlteach.backgammon.storage import load as load
from rlteach.backgammon.storage import pretrained as pretrained
from rlteach.backgammon.storage import save as save
from rlteach.backgammon.td_gammon import Network as Network
from rlteach.backgammon.td_gammon import SelfPlay as SelfPlay
from rlteach.backgammon.td_gammon import activation as activation
from rlteach.backgammon.training import train as train
from rlteach.showing import lazy_names

if TYPE_CHECKING:
    from rlteach.display.labs.backgammon import play as play
    from rlteach.display.labs.backgammon import watch as watch
    from rlteach.display.pictures.backgammon import BoardPicture as BoardPicture
    from rlteach.display.pictures.backgammon import strength_curves as strength_curves

__getattr__, __dir__ = lazy_names(
    globals(),
    {
        "display.labs.backgammon": ["play", "watch"],
        "display.pictures.backgammon": ["BoardPicture", "strength_curves"],
    },
)
