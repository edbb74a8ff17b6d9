"""Compiled arithmetic on matrices gives NumPy's result, or NumPy's error."""

import itertools

import numpy as np
import pytest

from rlteach.compiler import compile_call
from tests.both_ways import why_plain

RNG = np.random.default_rng(0)


def agree(function, *arrays):
    """The first array takes the result. Returns whether it was worked out in compiled code."""
    got, wanted = arrays[0].copy(), arrays[0].copy()
    call = compile_call(function, got, *arrays[1:])
    try:
        with np.errstate(all="ignore"):
            function(wanted, *arrays[1:])
    except (ValueError, IndexError) as error:
        with pytest.raises(type(error)), np.errstate(all="ignore"):
            call()
        return False
    call()
    assert np.allclose(got, wanted, rtol=1e-12, equal_nan=True)
    return not call.why_plain


def arithmetic(out, a, b):
    out[:] = np.maximum(a / b, a - b) * (a > 0) + np.sqrt(2 * a)
    out += b


def test_shapes_broadcast_and_awkward_numbers_pass_through():
    numbers, shapes = [0, 1, -2.5, np.inf, np.nan], [(3, 9), (1, 9), (3, 1), (2, 9), (3, 0)]
    for left, right in itertools.product(shapes, shapes):
        a, b = RNG.choice(numbers, left), RNG.choice(numbers, right)
        with np.errstate(all="ignore"):
            is_compiled = agree(arithmetic, np.zeros((3, 9)), a, b)
        assert is_compiled or left != (3, 9) or right not in shapes[:3]


def products(out, a, b):
    out[:] = a @ b + (b.T @ a.T).T.copy() + a[:, ::-1] @ b[::-1]


@pytest.mark.parametrize("shape", [(3, 5, 75), (43, 2, 1), (1, 1, 32), (2, 0, 3), (0, 2, 2)])
def test_products_of_any_size_and_layout(shape):
    i, k, j = shape
    out, a = np.ones((i, j)), RNG.normal(size=(i, k))
    assert agree(products, out, a, RNG.normal(size=(k, j)))
    assert not agree(products, out, a, RNG.normal(size=(k + 1, j)))


def rows(out, a, places):
    out[:] = a[places]
    out[1:] = out[:-1]  # the two overlap


def test_rows_are_picked_and_copied():
    for width, places in itertools.product([0, 2], [[2, -1, 0], [0, 3, 0], [-4, 0, 0]]):
        arrays = np.zeros((3, width)), RNG.normal(size=(3, width)), np.array(places)
        assert agree(rows, *arrays) == (places[0] == 2)


def test_a_batch_of_integers_is_numpys():
    assert not why_plain("self.k[:] = self.rng.integers(-3, 1000, 4)")


def test_whole_numbers_stay_whole_in_a_product():
    whole = np.full((2, 2), 2**30 + 1)
    agree(products, np.zeros((2, 2), dtype=np.int64), whole, whole)
