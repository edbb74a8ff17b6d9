"""How likely someone's choices are, if they learn by the delta rule and choose by a softmax."""

import math

from rlteach.arrays import Floats, Ints


def log_likelihood(
    choices: Ints, rewards: Floats, first_Q: Floats, alpha: float, temperature: float
) -> float:
    """Σ log P(choice), with each choice judged by the values held just before it.

    >>> import numpy as np
    >>> round(log_likelihood(np.array([0]), np.ones(1), np.zeros(2), 0.5, 1.0), 3)
    -0.693
    """
    Q, total = first_Q.copy(), 0.0
    for a, r in zip(choices, rewards):
        total += log_softmax(Q, a, temperature)
        Q[a] += alpha * (r - Q[a])
    return total


def log_softmax(Q: Floats, a: int, temperature: float) -> float:
    """Kept as a logarithm throughout, since a very unlikely choice would round to 0."""
    highest, weights = max(Q), 0.0
    for value in Q:
        weights += math.exp((value - highest) / temperature)
    return float((Q[a] - highest) / temperature - math.log(weights))
