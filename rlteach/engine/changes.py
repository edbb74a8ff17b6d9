"""Record a table by what changed in it. In a large world, one episode changes very little."""

from typing import Any

import numpy as np

from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.base import Agent
from rlteach.engine.hooks import DECLARED_POLICY
from rlteach.engine.log import Log

# With these methods, the estimates of a state depend only on its own row of one table.
TABLES = {(Agent.utility, None): "U", (ActiveAgent.utility, ActiveAgent.action_values): "Q"}


def table_of(agent: Agent) -> str | None:
    """The name of the table from which the agent's estimates are read, if they are."""
    hooks = [getattr(agent, name, None) for name in ("utility", "action_values")]
    key: Any = tuple(getattr(hook, "__func__", hook) for hook in hooks)
    return None if hasattr(agent, DECLARED_POLICY) else TABLES.get(key)


class Changes:
    """The checkpoints of a run that follow one which was recorded in full."""

    def __init__(self, log: Log, run: int, agent: Agent, name: str) -> None:
        table = getattr(agent, name)
        self.log, self.run, self.first = log, run, int(log.reached[run])
        self._table, self._latest = table.copy(), table.copy()
        self._entries: list[tuple[Any, Any]] = []  # for each checkpoint, places and their values
        self._written = 0
        # This stands for the agent as it was, with the same methods and a table of its own.
        self._reader: Any = object.__new__(ActiveAgent if name == "Q" else Agent)
        vars(self._reader).update(vars(agent), **{name: self._table})

    def note(self, table: Any) -> bool:
        """Take the next checkpoint, unless it would be smaller recorded in full."""
        latest, is_next = (
            self._latest,
            self.log.reached[self.run] == self.first + len(self._entries),
        )
        if not (is_next and isinstance(table, np.ndarray) and table.shape == latest.shape):
            return False
        (places,) = (table != latest).ravel().nonzero()
        if 2 * len(places) > len(table):
            return False
        latest.put(places, values := table.take(places))
        self._entries.append((places, values))
        self.log.reached[self.run] += 1
        return True

    def write(self) -> None:
        """Fill in the log. If this is interrupted, it can be called again."""
        log, reader = self.log, self._reader
        for places, values in self._entries[self._written :]:
            utilities, policy = log.rows(self.run, self.first + self._written)
            utilities[:], policy[:] = log.rows(self.run, self.first + self._written - 1)
            self._table.put(places, values)
            for s in set((places // self._table[0].size).tolist()):
                utilities[s], policy[s] = reader.utility(s), False
                log.note_policy(reader, s, policy[s])
            self._written += 1
