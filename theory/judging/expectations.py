"""Test a bound on an expectation by betting against it.

If X ≥ floor and E X ≤ bound, a wealth that is multiplied by 1 + stake·(X − bound)/(bound − floor)
in each trial does not grow on average. So it reaches 1/LEVEL with chance at most LEVEL, however
heavy the upper tail is. The stake is chosen on one sample and played on a fresh one.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar

from theory.errors import ClaimError
from theory.judging.comparisons import ROUNDING
from theory.judging.operands import reals
from theory.judging.rates import LEVEL
from theory.judging.trends import Array
from theory.simulate.seeds import seeded

Sample = Callable[[np.random.Generator, int], ArrayLike]
"""Given a generator and a number of trials, one number for each."""

# A first sample that would have multiplied the wealth by e² is worth a fresh one.
_PROMISING = 2.0
_FRESH_FACTORS = (4, 32)
# Where values are negative, the floor is so many times as far below the bound as the least seen.
_DEPTH = 4
_LARGEST_STAKE = 0.9


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float
    """The standard error."""
    trials: int
    rejected: bool


def estimate_mean(sample: Sample, bound: float, trials: int, key: object) -> Estimate:
    """Test whether the sample's expectation is at most `bound`."""
    first = _drawn(sample, trials, (key, "screen"))
    gains = _gains(first, bound, first.min())
    bet = minimize_scalar(
        lambda s: -_log_wealth(gains, s), bounds=(0, _LARGEST_STAKE), options={"xatol": 1e-9}
    )
    if first.mean() <= bound or -bet.fun < _PROMISING:
        return _estimate(first, rejected=False)
    fresh = _drawn(sample, trials * int(np.clip(40 / -bet.fun, *_FRESH_FACTORS)), (key, "confirm"))
    least = min(first.min(), fresh.min())
    shrunk = _room(bound, first.min()) / _room(bound, least)
    wealth = _log_wealth(_gains(fresh, bound, least), min(bet.x / shrunk, _LARGEST_STAKE))
    return _estimate(fresh, rejected=wealth > -math.log(LEVEL))


def _drawn(sample: Sample, trials: int, key: object) -> Array:
    values = reals(sample(seeded(key), trials)).astype(float)
    if values.shape != (trials,):
        raise ClaimError(
            f"A sample needs one number for each of {trials} trials, not shape {values.shape}."
        )
    if not np.isfinite(values).all():
        raise ClaimError("A sample has an infinite value. If that is an overflow, rescale it.")
    return values


def _room(bound: float, least: float) -> float:
    """From the bound down to the floor, which is 0 if no value is negative."""
    room = bound if least >= 0 else _DEPTH * (bound - least)
    return max(room, ROUNDING * abs(bound), 1e-300)


def _gains(values: Array, bound: float, least: float) -> Array:
    with np.errstate(over="ignore"):
        return np.minimum(
            (values - bound - 2 * ROUNDING * abs(bound)) / _room(bound, least), 1e100
        ).clip(-1)


def _log_wealth(gains: Array, stake: float) -> float:
    return float(np.log1p(stake * gains).sum())


def _estimate(values: Array, *, rejected: bool) -> Estimate:
    return Estimate(
        float(values.mean()), float(values.std() / math.sqrt(len(values))), len(values), rejected
    )
