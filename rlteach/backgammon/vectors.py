"""Arithmetic on the network's arrays, in place. Each loop compiles to vector instructions."""

import math

import numpy as np
from numpy.typing import NDArray

# Single precision is plenty for a network, and twice as many numbers fit in an instruction.
Singles = NDArray[np.float32]
ZERO, ONE, TWO = np.float32(0), np.float32(1), np.float32(2)
CACHE_LINE = 64  # bytes


def zeros(*shape: int) -> Singles:
    """An array that starts on a cache line, so that no vector instruction straddles two."""
    size = math.prod(shape)
    room = np.zeros(size + CACHE_LINE, dtype=np.float32)
    skip = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[skip : skip + size].reshape(shape)


def common_size(a: Singles, b: Singles) -> int:
    if a.size != b.size:
        raise ValueError("The network's arrays do not fit each other. Make a new network.")
    return a.size


def add_scaled(y: Singles, factor: float, x: Singles) -> None:
    """y += factor * x"""
    for i in range(common_size(y, x)):
        y.ravel()[i] += np.float32(factor) * x.ravel()[i]


def scale(y: Singles, factor: float) -> None:
    """y *= factor"""
    for i in range(y.size):
        y.ravel()[i] *= np.float32(factor)
