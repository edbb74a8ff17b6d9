"""Which of an agent's methods a learner has written, and whether they will ever be called."""

from dataclasses import is_dataclass
from difflib import get_close_matches
from types import FunctionType
from typing import Any

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.compiler import is_ours
from rlteach.compiler.bytecode import mentions

DECLARED_POLICY = "action_probabilities"
LEARN_ARGUMENTS = Agent.learn.__code__.co_argcount


def are_ours(agent: object, *names: str) -> bool:
    """True if the agent has each of these methods from the package, or not at all."""
    return all(is_ours(getattr(agent, name)) for name in names if hasattr(agent, name))


def learns(agent: Agent) -> bool:
    return (type(agent).learn, type(agent).review) != (Agent.learn, Agent.review)


def mentioned(agent: object, but_not: tuple[str, ...] = ()) -> set[str]:
    """The attributes that the learner's own methods use."""
    methods = [f for name, f in _methods(type(agent), ours=False) if name not in but_not]
    return set[str]().union(*(mentions(f.__code__).attributes for f in methods))


def require_agent(agent: Any) -> None:
    name = agent.__name__ if isinstance(agent, type) else type(agent).__name__
    if isinstance(agent, type):
        raise TypeError(f"That is the class {name}. Make an agent: {name}(...).")
    if not isinstance(agent, Agent):
        raise TypeError(
            f"An agent's class must be built on rl.Agent or one of its subclasses, as in "
            f"`class Mine(rl.PassiveAgent):`, and {name} is not."
        )
    for part in (agent, vars(agent).get("explore")):
        _require_right_spelling(part)
    written = dict(_methods(type(agent), ours=False))
    if written and not learns(agent):
        unused = written.keys() - mentioned(agent) - dict(_methods(type(agent), ours=True)).keys()
        for method in sorted(unused):
            if written[method].__code__.co_argcount >= LEARN_ARGUMENTS - 2:
                raise TypeError(
                    f"{name} would never learn, because nothing calls its {method}(). Name it "
                    "learn(self, s, a, r, s_next, ended)."
                )


def require_settings_kept(agent: Any) -> None:
    """The package's `__init__` would replace `alpha = 0.5` in a class, and nobody would know."""
    written = _methods(type(agent), ours=False)
    assigned = set[str]().union(*(mentions(f.__code__).assigned for _, f in written))
    defaults = {
        x
        for name, f in _methods(type(agent), ours=True)
        if name == "__init__"
        for x in f.__code__.co_varnames
    }
    for cls in type(agent).__mro__:
        hidden = (vars(cls).keys() & vars(agent).keys() & defaults) - assigned
        if hidden and not _is_in_algorithms(cls) and not is_dataclass(cls):
            name = min(hidden)
            raise TypeError(
                f"{cls.__name__} sets {name} in its class, but the __init__ that it inherits then "
                f"replaces it. Pass it there instead: {cls.__name__}({name}=...)."
            )


def require_usable_tables(agent: Any, before_start: dict[str, Any]) -> None:
    name = type(agent).__name__
    for letter, hook in (("U", "utility"), ("Q", "action_values")):
        table, early = vars(agent).get(letter), before_start.get(letter)
        if early is not None and table is not early and are_ours(agent, "start"):
            raise TypeError(
                f"{name} makes {letter} in __init__, but start() then replaces it. Make it in "
                "start(self, world), after super().start(world)."
            )
        if isinstance(table, np.ndarray) and table.dtype.kind in "biu":
            raise TypeError(
                f"{name}'s {letter} is an array of whole numbers, so every update would be "
                "rounded. Fill it with a float, such as 1.0."
            )
        if (
            isinstance(table, dict)
            and letter == "Q"
            and hasattr(agent, hook)
            and are_ours(agent, hook)
        ):
            raise TypeError(
                f"{name}'s Q is a dict, so it needs a method {hook}(self, s) to read it."
            )


def require_learning(agent: Agent) -> None:
    """An agent that neither chooses nor learns has nothing to show."""
    if agent.fixed_policy() is not None and not learns(agent) and not _is_package_class(agent):
        raise TypeError(
            f"{type(agent).__name__} would never learn. Give it a method learn(self, s, a, r, "
            "s_next, ended) or review(self, trial), spelled just so."
        )


def _is_package_class(agent: object) -> bool:
    return type(agent).__module__.startswith("rlteach.")


def _require_right_spelling(thing: object) -> None:
    """A method that nothing calls, and that is nearly one which the package would call."""
    written = dict(_methods(type(thing), ours=False))
    if not written:
        return
    inherited = dict(_methods(type(thing), ours=True))
    counts = {name: f.__code__.co_argcount for name, f in inherited.items()} | {DECLARED_POLICY: 2}
    for name in sorted(written.keys() - counts.keys() - mentioned(thing)):
        n = written[name].__code__.co_argcount
        open_hooks = [x for x in counts if x not in written and (counts[x] == n or x == "__init__")]
        for meant in get_close_matches(name.lower(), open_hooks, 1, cutoff=0.8):
            raise TypeError(
                f"{type(thing).__name__} has a method {name}(), which nothing calls. If you meant "
                f"{meant}(), spell it just so. If not, give it a name that is less alike."
            )


def _is_in_algorithms(cls: type) -> bool:
    return cls.__module__.startswith("rlteach.algorithms")


def _methods(cls: type, ours: bool) -> list[tuple[str, FunctionType]]:
    return [
        (name, function)
        for parent in reversed(cls.__mro__[:-1])
        for name, value in vars(parent).items()
        if isinstance(function := getattr(value, "fget", value), FunctionType)
        and _is_in_algorithms(parent) == ours
    ]
