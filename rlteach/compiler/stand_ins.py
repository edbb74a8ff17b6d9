"""Plain versions of the library functions that Numba lacks, or does differently.

They are compiled like any other code. Each raises wherever the original would, and in rare cases
that it does not cover. The call is then made again in Python, so the errors need no message.
"""

import math
from typing import Any

import numpy as np


def larger(a: Any, b: Any) -> Any:
    return b if b > a else a


def smaller(a: Any, b: Any) -> Any:
    return b if b < a else a


def largest_of_three(a: Any, b: Any, c: Any) -> Any:
    return larger(larger(a, b), c)


def smallest_of_three(a: Any, b: Any, c: Any) -> Any:
    return smaller(smaller(a, b), c)


def largest(values: Any) -> Any:
    best = values[0]
    for i in range(1, len(values)):
        best = larger(best, values[i])
    return best


def smallest(values: Any) -> Any:
    best = values[0]
    for i in range(1, len(values)):
        best = smaller(best, values[i])
    return best


def total(values: Any) -> Any:
    so_far = 0
    for value in values:
        so_far += value
    return so_far


def reversed_range(numbers: range) -> Any:
    step = numbers.step
    return range(numbers.start + (len(numbers) - 1) * step, numbers.start - step, -step)


def reversed_array(values: Any) -> Any:
    return values[::-1]


def whole_power(base: int, exponent: int) -> int:
    result = 1
    while exponent > 0:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def clip(x: Any, low: Any, high: Any) -> Any:
    return np.minimum(np.maximum(x, low), high)


def dot(x: Any, y: Any) -> Any:
    if len(x) != len(y):
        raise ValueError
    so_far = x.dtype.type(0) * y.dtype.type(0)
    for i in range(len(x)):
        so_far += x[i] * y[i]
    return so_far


def vector_times_matrix(x: Any, rows: Any) -> Any:
    if len(x) != len(rows):
        raise ValueError
    result = x[0] * rows[0]
    for i in range(1, len(x)):
        for j in range(len(result)):
            result[j] += x[i] * rows[i, j]
    return result


def matrix_times_vector(rows: Any, x: Any) -> Any:
    return vector_times_matrix(x, rows.T)


def matrix_times_matrix(a: Any, b: Any) -> Any:
    return a.dot(b)  # see `elementwise.product`


def copy(values: Any) -> Any:
    return values.copy()


def empty_floats(shape: Any) -> Any:
    return np.empty(shape)


def empty_bools(shape: Any) -> Any:
    return np.empty(shape, np.bool_)


def take(values: Any, places: Any) -> Any:
    """values[places]"""
    taken = np.empty(len(places), values.dtype)
    for i in range(len(places)):
        taken[i] = values[places[i]]
    return taken


def take_rows(rows: Any, places: Any) -> Any:
    taken = np.empty((len(places), rows.shape[1]), rows.dtype)
    for i in range(len(places)):
        row = rows[places[i]]
        for j in range(len(row)):
            taken[i, j] = row[j]
    return taken


def take_where(values: Any, mask: Any) -> Any:
    return take(values, _places(values, mask))


def put(values: Any, places: Any, value: Any) -> None:
    """values[places] = value"""
    for i in places.copy():
        values[i] = value


def put_where(values: Any, mask: Any, value: Any) -> None:
    put(values, _places(values, mask), value)


def _places(values: Any, mask: Any) -> Any:
    if len(mask) != len(values):
        raise IndexError
    return np.flatnonzero(mask)


def overwrite(values: Any, result: Any) -> None:
    """The second half of `values += x`. The sum is made first, since the two may overlap."""
    if values.shape != result.shape:
        raise ValueError
    for i in range(values.size):
        values.flat[i] = result.flat[i]


def copy_into(view: Any, values: Any) -> None:
    """view[:] = values"""
    overwrite(view, values.copy())


def search_sorted(values: Any, x: Any) -> int:
    below = 0
    for i in range(len(values)):
        if not (values[max(i - 1, 0)] <= values[i] and x == x):  # out of order, or NaN
            raise ValueError
        below += values[i] < x
    return below


def integers_below(rng: Any, n: int) -> int:
    """Lemire's method, by which NumPy draws numbers that fit in 32 bits."""
    if not 0 < n < 2**31:
        raise ValueError
    if n == 1:
        return 0
    product: int = rng.next_uint32() * n
    while product & 0xFFFFFFFF < n and product & 0xFFFFFFFF < 2**32 % n:
        product = rng.next_uint32() * n
    return product >> 32


def integers_between(rng: Any, low: int, high: int) -> int:
    return low + integers_below(rng, high - low)


def many_integers(rng: Any, low: int, high: int, n: int) -> Any:
    drawn = np.empty(n, np.int64)
    for i in range(n):
        drawn[i] = integers_between(rng, low, high)
    return drawn


def choice(rng: Any, options: Any) -> Any:
    return options[integers_below(rng, len(options))]


def weighted_index(rng: Any, n: int, p: Any) -> int:
    everything = 0.0
    for chance in p:
        everything += chance
    if len(p) != n or not abs(everything - 1) < 1e-9 or smallest(p) < 0:
        raise ValueError
    u, i, so_far = rng.random(), 0, p[0]
    while so_far / everything <= u:
        i += 1
        so_far += p[i]
    return i


def weighted_choice(rng: Any, options: Any, p: Any) -> Any:
    return options[weighted_index(rng, len(options), p)]


def uniform(rng: Any, low: float = 0.0, high: float = 1.0) -> Any:
    if not 0 <= high - low < math.inf:
        raise ValueError
    return low + (high - low) * rng.random()


def normal(rng: Any, mean: float = 0.0, spread: float = 1.0) -> Any:
    return mean + _scale(spread) * rng.standard_normal()


def exponential(rng: Any, mean: float = 1.0) -> Any:
    return _scale(mean) * rng.standard_exponential()


def beta(rng: Any, a: float, b: float) -> Any:
    if not (a > 0 and b > 0):
        raise ValueError
    return rng.unchecked_beta(float(a), float(b))


def _scale(scale: float) -> float:
    if scale < 0:
        raise ValueError
    return scale
