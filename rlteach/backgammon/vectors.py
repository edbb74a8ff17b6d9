"""Arithmetic on the network's arrays, as loops that compile to vector instructions.

Lengths are compared before a loop, which lets the compiler drop the test of every index.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rlteach.arrays import Ints

# Single precision is plenty for a network, and twice as many numbers fit in an instruction.
Singles = NDArray[np.float32]
Sparse = tuple[Ints, Singles]  # which elements of a vector may be other than 0, and their values


def weighted_sum(x: Sparse, W: Singles) -> Singles:
    """x @ W. Taking four rows at a time saves three in four of the writes to z."""
    rows, values = x
    z, spare = np.zeros(W.shape[1], np.float32), len(rows) % 4
    for k in range(spare, len(rows), 4):
        a, b, c, d = values[k], values[k + 1], values[k + 2], values[k + 3]
        A, B, C, D = W[rows[k]], W[rows[k + 1]], W[rows[k + 2]], W[rows[k + 3]]
        for j in range(W.shape[1]):
            z[j] += a * A[j] + b * B[j] + c * C[j] + d * D[j]
    for k in range(spare):
        a, A = values[k], W[rows[k]]
        for j in range(W.shape[1]):
            z[j] += a * A[j]
    return z


def add_outer(W: Singles, x: Sparse, y: Singles) -> None:
    """W += np.outer(x, y)"""
    rows, values = x
    length = common_length(W[0], y)
    for k in range(len(rows)):
        a, A = values[k], W[rows[k]]
        for j in range(length):
            A[j] += a * y[j]


def add_scaled(y: Singles, factor: float, x: Singles) -> None:
    """y += factor * x"""
    ys, xs = y.ravel(), x.ravel()
    for i in range(common_length(ys, xs)):
        ys[i] += np.float32(factor) * xs[i]


def scale(y: Singles, factor: float) -> None:
    """y *= factor"""
    ys = y.ravel()
    for i in range(len(ys)):
        ys[i] *= np.float32(factor)


def each(function: Callable[[float], float], z: Singles) -> Singles:
    """The function of every element."""
    result = np.empty(len(z), np.float32)
    for j in range(len(z)):
        result[j] = function(float(z[j]))
    return result


def common_length(a: Singles, b: Singles) -> int:
    if len(a) != len(b):
        raise ValueError("The network's arrays do not fit each other. Make a new network.")
    return len(a)
