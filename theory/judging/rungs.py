"""What is known of a ladder at one size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theory.judging.comparisons import ratio
from theory.judging.laws import Curve
from theory.judging.operands import Number, as_float
from theory.judging.sizes import log, log_of

Sides = tuple[Number, Number]

UNSEEN = 1e-10
"""An error that no rounding mode shows: a family's values have twelve digits."""


@dataclass(frozen=True)
class Rung:
    size: float
    draws: tuple[Sides, ...]
    error: float = 0.0
    """How far rounding moves the two sides, as a share of each."""

    @property
    def sides(self) -> Sides:
        return self.draws[0] if len(self.draws) == 1 else tuple(self._floats.mean(0).tolist())

    @property
    def y(self) -> float:
        """The logarithm of observed over allowed."""
        observed, allowed = self.sides
        is_plain = 0 < observed < math.inf and 0 < allowed < math.inf
        closeness = ratio(observed, allowed)
        if is_plain and not 1e-300 < closeness < math.inf:
            return log_of(observed) - log_of(allowed)
        return log_of(closeness)

    @property
    def variance(self) -> float:
        """Of one draw's y."""
        with np.errstate(all="ignore"):
            return float(np.nansum(np.var(self._floats / self._floats.mean(0), 0, ddof=1)))

    @property
    def _floats(self) -> np.ndarray:
        return np.array([[*map(as_float, each)] for each in self.draws])


def curve_of(rungs: Sequence[Rung]) -> Curve:
    x, y = np.array([[log(each.size), each.y] for each in rungs]).T
    if (counts := np.array([len(each.draws) for each in rungs])).max() == 1:
        unseen = UNSEEN * np.maximum(1, np.abs(np.nan_to_num(y, posinf=0, neginf=0)))
        return Curve(x, y, unseen + [each.error for each in rungs])
    variances = np.array([each.variance if each.draws[1:] else 0 for each in rungs])
    # Draws are few, so no rung is taken to be quieter than the usual one.
    pooled = np.maximum(variances, np.median(variances[counts > 1]))
    return Curve(x, y, np.sqrt(pooled / counts) + UNSEEN)
