"""A quadrature over the outputs at which the samples of one feature start."""

import math

import numpy as np
from scipy.special import ndtri_exp, roots_hermitenorm

from theory.cutmix.network import Array

# For the bulk.
_POINTS = 2
# A start of more than so many times log τ is taken to be that large.
_SHARPEST = 3
# The samples at the knee move their feature this many times as fast as their own noise.
_KNEE = 4.0


def spread(beta: float) -> float:
    """The standard deviation of φ(g₁) − φ(g₂), for standard normal g."""
    return math.sqrt(1 + beta**2 - (1 - beta) ** 2 / math.pi)


def nodes(log_count: float, log_last_share: float) -> tuple[Array, Array]:
    """Standard normal starts for so many samples, and the logarithm of each one's share of them.

    Beside Gauss and Hermite's points there are the two extreme samples, since the lemmas speak of
    all. A feature of frequency ρ outruns its samples' own noise only while over D/(nρ) of them
    are on the wrong side. So the tail gets a point at that share, whose logarithm is the second
    argument.
    """
    points, weights = roots_hermitenorm(_POINTS)
    knee = max(log_last_share + math.log(_KNEE), -log_count)
    is_in_tail = knee < math.log(weights[0] / weights.sum() / 2)
    tails = [-log_count, -log_count, *([knee] if is_in_tail else [])]
    far = ndtri_exp(np.minimum(tails, math.log(1 / 4))) * [-1, 1, 1][: len(tails)]
    log_shares = np.concatenate([np.log(weights / weights.sum()), tails])
    return np.concatenate([points.clip(far[1], far[0]), far]), log_shares - np.logaddexp.reduce(
        log_shares
    )


def sharpest(log_end: float) -> float:
    """The most units of margin in one deviation of the start. A larger start makes the loss a
    hinge that is too sharp for floats, so margins are then divided by a temperature.

    They go on growing by `log_end` units, which has to be little beside one deviation.
    """
    return _SHARPEST * max(log_end, 100)
