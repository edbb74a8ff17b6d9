"""Assert that an answer agrees with the right one, and say what would explain it if it does not."""

import copy
import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

import rlteach as rl
from rlteach.course.exercises.checking import methods

CASES = 120
EXIT = 4  # of the corridor, after the states 0 to 3
Function = Callable[..., Any]


class Result(NamedTuple):
    case: dict[str, Any]
    got: Any
    wanted: Any


class Draw:
    """Seeded inputs for one case. Each is short, so feedback can print it exactly."""

    def __init__(self, case: int) -> None:
        self.rng = np.random.default_rng(case)
        # The first cases suit working by hand. Large ones then expose any clipping.
        self.scale = 1 if case < CASES // 2 else 10 ** (case % 4)

    def value(self, *shape: int) -> Any:
        values = (self.rng.uniform(-2, 2, shape or None) * self.scale * np.ones(shape)).round(2)
        return values if shape else float(values)

    def fraction(self) -> float:
        return self.whole(1, 20) / 20

    def whole(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def step(self) -> dict[str, Any]:
        """A move between two different states of the corridor."""
        s, ended = self.whole(0, 3), self.coin()
        s_next = EXIT if ended else (s + self.whole(1, 3)) % 4
        return {"s": s, "a": self.whole(0, 3), "r": self.value(), "s_next": s_next, "ended": ended}

    def coin(self) -> bool:
        return bool(self.rng.random() < 0.3)


@cache
def corridor(gamma: float) -> "rl.GridWorld":
    return rl.GridWorld("S . . . +1", gamma=gamma)


def agrees(
    function: Any,
    inputs: Callable[[Draw], dict[str, Any]],
    correct: Function,
    mistakes: Mapping[str, Function],
    gave: str = "you returned",
) -> None:
    """Try a function on many cases. `correct` gives a set where several results would do."""
    assert callable(function), "Hand in the function itself, without brackets after its name."

    def run(case: dict[str, Any]) -> Any:
        result = function(*copy.deepcopy(list(case.values())))
        return list(result) if isinstance(result, Iterator) else result

    @cache
    def tried(number: int) -> Result:
        case = inputs(Draw(number))
        return Result(case, run(case), correct(*case.values()))

    for case, got, wanted in map(tried, range(CASES)):
        if not same(got, wanted):
            given = ", ".join(f"{name} = {shown(value, 15)}" for name, value in case.items())
            reason = next(_explanations(tried, run, correct, mistakes), "Work this case by hand.")
            digits = 4 if shown(got) != shown(wanted) else 9
            results = f"{gave} {shown(got, digits)}; the answer is {shown(wanted, digits)}"
            raise AssertionError(f"For {given}, {results}. {reason}")


def _explanations(
    tried: Callable[[int], Result], run: Function, correct: Function, mistakes: Mapping[str, Any]
) -> Iterator[str]:
    """Only those that account for the result of every single case."""

    def always(fits: Callable[[Result], bool]) -> bool:
        return all(map(fits, map(tried, range(CASES))))

    def gives(mistake: Function) -> bool:
        return always(lambda x: same(x.got, mistake(*x.case.values())))

    def when_wrong(fits: Callable[[Any], bool]) -> bool:
        return always(lambda x: fits(x.got) or same(x.got, x.wanted))

    def ignores(name: str, function: Function) -> bool:
        cases = ((tried(i).case, tried(i + 1).case[name]) for i in range(CASES - 1))
        return all(same(function(case | {name: other}), function(case)) for case, other in cases)

    yield from (reason for reason, mistake in mistakes.items() if gives(mistake))
    if when_wrong(lambda got: got is None):
        yield "Is a return missing?"
    if when_wrong(lambda got: got is ...):
        yield "Your function still returns the `...` that it came with."
    if when_wrong(lambda got: isinstance(got, np.ndarray) and got.dtype.kind == "i"):
        yield "That array holds only whole numbers. np.zeros_like keeps the type that it is given."
    if not isinstance(tried(0).wanted, set):
        if gives(lambda *case: np.negative(correct(*case))):
            yield "The sign is backwards."
        if gives(lambda *case: np.abs(correct(*case))):
            yield "The size is right, but the sign is lost, and it says which way to move."
    for name in (name for name, x in tried(0).case.items() if isinstance(x, float | bool)):
        if ignores(name, run) and not ignores(name, lambda case: correct(*case.values())):
            yield f"Your result stays the same whatever {name} is. Is it left out, or typed in?"


def same(got: Any, wanted: Any) -> bool:
    if isinstance(wanted, set):
        return isinstance(got, str | int | np.integer) and got in wanted
    got, wanted = _plain(got), _plain(wanted)
    if isinstance(wanted, list | tuple):
        is_as_long = isinstance(got, list | tuple) and len(got) == len(wanted)
        return is_as_long and all(map(same, got, wanted))
    return isinstance(got, Real) and (
        math.isclose(got, wanted, rel_tol=1e-6, abs_tol=1e-7) or (got != got and wanted != wanted)
    )


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def shown(value: Any, digits: int = 4, depth: int = 3) -> str:
    if isinstance(value := _plain(value), set):
        return " or ".join(map(shown, sorted(value)))
    if isinstance(value, list | tuple):  # which may hold itself
        items = ", ".join(shown(x, digits, depth - 1) for x in value[:20]) if depth else "..."
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, np.random.Generator):
        return "a generator"
    return f"{value:.{digits}g}" if isinstance(value, float) else repr(value)


def a_number(answer: Any) -> float:
    comma = " Write decimals with a point, not a comma." if isinstance(answer, tuple) else ""
    is_number = isinstance(answer, Real) and not isinstance(answer, bool)
    assert is_number, f"The answer is one number, and you gave {answer!r}.{comma}"
    return float(answer)


def equals(answer: Any, correct: float, mistakes: Mapping[float, str], nudge: str) -> None:
    """An answer worked by hand counts if it is right to three decimal places."""
    answer = a_number(answer)
    close = "That is close. Keep three decimal places." if abs(answer - correct) < 6e-3 else nudge
    reason = next((why for value, why in mistakes.items() if abs(answer - value) < 6e-4), close)
    assert abs(answer - correct) < 6e-4, f"You gave {answer:g}. {reason}"


def settings(answer: Any, *names: str) -> None:
    has_keys = isinstance(answer, Mapping) and answer.keys() == set(names)
    assert has_keys, f"Hand in a dict with the keys {', '.join(names)}."
    for name in names:
        assert answer[name] is not ..., f"{name!r} is still to be filled in."


def an_agent(answer: Any, base: type, method: str) -> None:
    is_class = isinstance(answer, type) and issubclass(answer, base)
    assert is_class, f"Hand in the class itself, built on rl.{base.__name__}, without brackets."
    has = ", ".join(methods(answer)) or "no methods of its own"
    assert method in methods(answer), f"Your class needs {method}, spelled just so. It has {has}."


def a_map(answer: Any, **options: Any) -> "rl.GridWorld":
    """A learner's map, under the exercise's settings."""
    assert isinstance(answer, str), (
        "Hand in the map as text, so that the exercise's settings apply."
    )
    world = rl.GridWorld(answer, **options)
    assert len(world.starts) == 1, (
        f"The map needs exactly one S, and yours has {len(world.starts)}."
    )
    return world
