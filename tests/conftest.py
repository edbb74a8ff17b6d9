import pytest

import rlteach as rl
from rlteach.compiler import compile_call


@pytest.fixture(scope="session")
def world():
    return rl.four_by_three()


@pytest.fixture(scope="session")
def policy(world):
    return rl.solve(world).policy


@pytest.fixture(scope="session")
def trials(world):
    """Russell and Norvig's three example trials."""
    return [
        rl.Trial(world, [(1, 1), (1, 2), (1, 3), (1, 2), (1, 3), (2, 3), (3, 3), (4, 3)]),
        rl.Trial(world, [(1, 1), (1, 2), (1, 3), (2, 3), (3, 3), (3, 2), (3, 3), (4, 3)]),
        rl.Trial(world, [(1, 1), (2, 1), (3, 1), (3, 2), (4, 2)]),
    ]


@pytest.fixture
def all_compiled(monkeypatch):
    """The names of the functions that were called compiled. One that falls back fails the test."""
    names, call = set(), compile_call.__call__

    def checked(self, *last):
        result = call(self, *last)
        assert self.why_plain == ""
        names.add(self.function.__name__)
        return result

    monkeypatch.setattr(compile_call, "__call__", checked)
    return names
