"""Bounds on an expectation. No sample shows what it has missed, so a refutation rests on what the
check declares: a range for the values, or that they are normal."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import scipy
from numpy.typing import ArrayLike

from theory.errors import ClaimError
from theory.judging.comparisons import ROUNDING
from theory.judging.judge import Array, Error, Outcome, judge
from theory.judging.operands import reals
from theory.judging.rates import Batches
from theory.judging.sampling import LEVEL

Sample = Callable[[np.random.Generator, int], ArrayLike]
"""Given a generator and a number of trials, one number for each."""

COVERAGE = 0.99
"""A mean over seeds holds if this interval lies on its side of the bound."""

# A tail is heavy while one value makes up this share of the variance, which has then not converged.
_HEAVY = 0.05
_STAKES = 0.999 * 0.5 ** np.arange(20)
_MOST_VALUES = 4096


@dataclass
class Mean:
    """A `Tally` of E X ≤ bound, where X lies between `low` and `high`."""

    bound: float
    low: float
    high: float
    batches: Batches | None = None
    sample: Callable[..., Array] | None = None
    values: Array = field(default_factory=lambda: np.zeros(0))

    @property
    def trials(self) -> int:
        return len(self.values)

    @property
    def sides(self) -> tuple[float, float]:
        return float(self.values.mean()), self.bound

    @property
    def scale(self) -> float:
        return min(abs(self.bound) or math.inf, float(self.values.std())) + self._rounding * 100

    @property
    def standard_error(self) -> float:
        return (
            float(self.values.std(ddof=1)) / math.sqrt(self.trials) if self.trials > 1 else math.inf
        )

    def draw(self, trials: int) -> None:
        assert self.batches and self.sample  # noqa: PT018
        self.add(*(self.sample(rng, size) for rng, size in self.batches(trials)))

    def add(self, *batches: Array) -> None:
        self.values = np.concatenate([self.values, *batches])
        slack = ROUNDING * np.abs(self.values).max()
        if self.values.min() < self.low - slack or self.values.max() > self.high + slack:
            raise ClaimError("A value lies outside the range that `within` declares.")

    def too_large(self, level: float, *, rigorously: bool = False) -> float:
        if rigorously:
            return self.sides[0] - self._least_mean(level) + self._rounding
        return self._student(level) + self._rounding

    def too_small(self, level: float) -> float:
        """Values that no trial has met have a chance of up to log(1/level)/trials."""
        deviations = self.values - self.values.mean()
        is_heavy = deviations.max() ** 2 >= _HEAVY * np.sum(deviations**2) or not np.ptp(
            self.values
        )
        high = self.high if self.high < math.inf or is_heavy else self.values.max()
        return self._student(level) - math.log(level) / self.trials * (high - self.sides[0])

    def over_seeds(self, *, is_normal: bool) -> Outcome:
        """Few runs, and no more to draw. They hold only if one more, at the top of its range, would
        not overturn their mean."""
        likely = self._student((1 - COVERAGE) / 2)
        utmost = self._student(LEVEL) if is_normal else self.too_large(LEVEL, rigorously=True)
        one_more = (self.high - self.sides[0]) / (self.trials + 1)
        hidden = likely if is_normal or self.high == math.inf else max(likely, one_more)
        error = Error(likely + self._rounding, utmost + self._rounding, hidden)
        return judge(*self.sides, error, 0)

    @property
    def _rounding(self) -> float:
        return ROUNDING * abs(self.bound)

    def _student(self, level: float) -> float:
        return -float(scipy.special.stdtrit(max(self.trials - 1, 1), level)) * self.standard_error

    def _least_mean(self, level: float) -> float:
        """If E X ≤ m, a wealth that each trial multiplies by 1 + stake·(X − m)/(m − low) does not
        grow on average. So its mean over the stakes reaches 1/level with chance at most level, by
        Markov's inequality, however heavy the upper tail is. Return the m at which it just does."""
        if self.low == -math.inf or (mean := self.sides[0] - self.low) <= 0:
            return self.low
        # Each value stands for the next few above it, which can only lower the wealth.
        starts = np.arange(0, self.trials, -(-self.trials // _MOST_VALUES))
        values = np.maximum(np.sort(self.values)[starts] - self.low, 0)
        counts = np.diff([*starts, self.trials])

        def surplus(m: float) -> float:
            wealths = np.log1p(np.outer(_STAKES, values / m - 1)) @ counts
            return float(scipy.special.logsumexp(wealths)) + math.log(level / len(_STAKES))

        return self.low + (
            scipy.optimize.brentq(surplus, mean / 1e12, mean, xtol=1e-300, rtol=1e-9)
            if surplus(mean / 1e12) > 0
            else 0
        )


def checked(values: ArrayLike, count: int | None = None) -> Array:
    array = reals(values).astype(float)
    if count is None and (array.ndim != 1 or len(array) < 2):
        raise ClaimError(f"A mean needs a list of two or more values, not shape {array.shape}.")
    if count is not None and array.shape != (count,):
        raise ClaimError(
            f"A sample needs one number for each of {count} trials, not shape {array.shape}."
        )
    if not np.isfinite(array).all():
        raise ClaimError("A sample has an infinite value. If that is an overflow, rescale it.")
    return array


def interval(values: ArrayLike, coverage: float) -> tuple[float, float]:
    """Student's interval for the mean."""
    sample = checked(values)
    margin = (
        scipy.special.stdtrit(len(sample) - 1, (1 + coverage) / 2)
        * sample.std(ddof=1)
        / len(sample) ** 0.5
    )
    return float(sample.mean() - margin), float(sample.mean() + margin)
