"""Judge a mean over a few independent runs, which are taken to be roughly normal."""

import math
from typing import Literal, NamedTuple

from numpy.typing import ArrayLike
from scipy.special import stdtrit

from theory.errors import ClaimError
from theory.judging.operands import reals
from theory.judging.rates import LEVEL

COVERAGE = 0.99
"""A claim holds if this interval lies on its side of the bound."""


class End(NamedTuple):
    name: Literal["worse", "better"]
    value: float


def interval(values: ArrayLike, coverage: float) -> tuple[float, float]:
    """Student's interval for the mean."""
    sample = reals(values).astype(float)
    if sample.ndim != 1 or len(sample) < 2:
        raise ClaimError(f"A mean needs a list of two or more values, not shape {sample.shape}.")
    error = sample.std(ddof=1) / math.sqrt(len(sample))
    margin = stdtrit(len(sample) - 1, (1 + coverage) / 2) * error
    return float(sample.mean() - margin), float(sample.mean() + margin)


def deciding_end(values: ArrayLike, bound: float, *, above: bool) -> End | None:
    """The end of an interval that settles on which side of the bound the mean is, if any does."""
    sign = 1 if above else -1
    worse, _ = interval(values, COVERAGE)[::sign]
    # A refutation is a graver matter, and has the one-sided level of every other statistical test.
    _, better = interval(values, 1 - 2 * LEVEL)[::sign]
    if sign * (worse - bound) > 0:
        return End("worse", worse)
    return End("better", better) if sign * (better - bound) < 0 else None
