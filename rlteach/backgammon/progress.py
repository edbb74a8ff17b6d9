"""A network's training, with a test against pubeval every so often."""

import copy
from collections.abc import Iterator

from rlteach.backgammon.matches import Match, match
from rlteach.backgammon.td_gammon import Network, require_network
from rlteach.backgammon.training import USUAL_LAM, StepSize, play_itself
from rlteach.showing import Pictured
from rlteach.validation import whole

STRIDE = 100  # games between reports


class Training(Pictured):
    """Keeps a network, with its `tests` and `snapshots`, both keyed by the games played.

    Pubeval only tests: nothing is learned from those games.

    >>> training = Training(test_games=10)
    >>> list(training.run(250).run(150).tests)
    [0, 100, 200, 250, 400]
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        network: Network | None = None,
        lam: float = USUAL_LAM,
        alpha: StepSize = None,
        test_games: int = 1000,
    ) -> None:
        if isinstance(seed, Network):
            raise TypeError("Name the network: bg.Training(network=...).")
        self.network = Network(seed=seed) if network is None else network
        require_network(self.network)
        self.seed, self.lam, self.alpha = whole("The seed", seed, 0), lam, alpha
        self.test_games = whole("test_games", test_games, 2)
        self.tests: dict[int, Match] = {}
        self.snapshots: dict[int, Network] = {}
        self._due = 0.0

    def run(self, games: int) -> "Training":
        """Train for `games` more games. An interrupt loses nothing: call this again to go on."""
        for _ in self.stages(games):
            pass
        return self

    def stages(self, games: int) -> Iterator[float]:
        """Train, pausing often to yield the fraction done."""
        games, network = whole("games", games, 0), self.network
        end = network.games + games
        while True:
            if network.games >= self._due or network.games == end:
                self._test()
            yield 1 - (end - network.games) / max(1, games)
            if network.games == end:
                return
            stride = min(STRIDE - network.games % STRIDE, end - network.games)
            play_itself(network, stride, self.seed, self.lam, self.alpha)

    def _test(self) -> None:
        games = self.network.games
        if games not in self.tests:
            self.snapshots[games] = copy.deepcopy(self.network)
            # Fresh dice each time, or one lucky set of them would lift the whole curve.
            self.tests[games] = match(self.network, None, self.test_games, self.seed << 40 | games)
        self._due = 1.4 * games + 1  # learning slows down, so the tests can too

    def __repr__(self) -> str:
        return f"<Training of {self.network!r}>"
