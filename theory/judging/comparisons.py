"""Decide whether one number, or array of them, exceeds another by more than rounding."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theory.errors import ClaimError
from theory.judging.judge import Error, Outcome, judge
from theory.judging.operands import Number, as_float

ROUNDING = 1e-12
"""The relative excess that is never held against a bound. It is some thousands of roundings, and
covers those of constants such as 0.1 and π, which no change of the rounding mode shows."""

# Ten rounding errors almost never agree to a tenth of their size.
_CLEAR = 10
_PLAIN = frozenset(map(np.dtype, (float, int)))
# An error of under this share of the sides, or of 1, leaves six digits.
_SLIGHT = 1e-6


@dataclass(frozen=True)
class Worst:
    """The entry at which `small` ≤ `large` is broken or, failing that, is nearest to it."""

    small: Number
    large: Number
    broken: bool
    entries: Any = 0
    """The flat indices of all that are broken."""


class Score(NamedTuple):
    """Orders comparisons by how near they are to failing. `value` is 0 at the bound."""

    rank: int
    value: float


NO_SCORE = Score(-1, 0.0)


def score(small: Number, large: Number) -> Score:
    """By the ratio where that means something, and otherwise by the difference."""
    if 0 < (closeness := ratio(small, large)) < math.inf:
        return Score(1, math.log(closeness))
    return Score(2 if closeness else 0, as_float(small) - as_float(large) if small != large else 0)


def ratio(observed: Number, allowed: Number) -> float:
    """Observed over allowed, kept above 1 exactly when the bound is broken, whatever the signs."""
    if observed >= 0 and allowed > 0:
        return 1.0 if observed == allowed else _quotient(observed, allowed)
    if observed < 0 and allowed < 0:
        return _quotient(allowed, observed)
    return math.inf if observed > allowed else float(observed == allowed)


def _quotient(above: Number, below: Number) -> float:
    if math.inf in (abs(above), abs(below)):
        return float(above == below) if below in (math.inf, -math.inf) else math.inf
    if type(above) is type(below) is float:
        return above / below
    return as_float(Fraction(above) / Fraction(below))


def worst_entry(small: NDArray[Any], large: NDArray[Any], scale: NDArray[Any]) -> Worst:
    """Integers and fractions are compared exactly, and floats up to rounding at `scale`."""
    if (abs(scale) == math.inf).any():
        raise ClaimError("At an infinite `scale`, rounding would explain anything.")
    share, floor = _rounding_of(small, large)
    if (
        share
        and small.size == large.size == scale.size == 1
        and {small.dtype, large.dtype} <= _PLAIN
    ):
        # Most comparisons are of two numbers, for which arrays would cost more than the check.
        one, other = float(small.item()), float(large.item())
        is_broken = one - other > share * max(min(abs(one), abs(other)), abs(scale.item())) + floor
        return Worst(one, other, bool(is_broken), [0] if is_broken else [])
    low, high, scale = (each.ravel() for each in np.broadcast_arrays(small, large, scale))
    if object in (low.dtype, high.dtype, scale.dtype):
        each = [*map(_one_entry, low.tolist(), high.tolist(), scale.tolist(), [share] * low.size)]
        worst = max(each, key=lambda one: (one.broken, ratio(one.small, one.large)))
        return replace(worst, entries=np.flatnonzero([one.broken for one in each]))
    exactly_broken = low > high
    low, high = low.astype(float), high.astype(float)
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        size = np.maximum(np.minimum(np.abs(low), np.abs(high)), np.abs(scale))
        broken = low - high > share * size + floor if share else exactly_broken
        closeness = np.nan_to_num((low - high) / (np.abs(low) + np.abs(high)))
        closeness += 4.0 * broken
        # Against a bound of 0 every entry is as near as another, but for its size.
        index = np.argmax(
            np.where(closeness == closeness.max(), np.nan_to_num(low - high), -np.inf)
        )
    return Worst(float(low[index]), float(high[index]), bool(broken.any()), np.flatnonzero(broken))


def judge_rounding(runs: Sequence[tuple[Number, Number]]) -> Outcome:
    """A violation, from its two sides as first seen and under the other rounding modes."""
    if runs[1:] and len({*runs}) == 1 and math.inf in map(abs, runs[0]):
        return "refuted"
    excesses = [_finite(small) - _finite(large) for small, large in runs]
    least, width = min(excesses), max(excesses) - min(excesses)
    # Beside 0, only a unit of 1 says how much the rounding of a constant may be.
    unseen = ROUNDING if 0 in runs[0] and float in map(type, runs[0]) else 0
    unseen = max(
        [unseen, *(_CLEAR * each for each in map(_last_place, runs[0]) if each < ROUNDING)]
    )
    utmost = max(_CLEAR * width, unseen) if runs[1:] else math.inf
    size = max(Fraction(1), *(abs(_finite(each)) for each in runs[0]))
    return judge(least, 0, Error(width, utmost, width), size * Fraction(_SLIGHT))


def _last_place(value: Number) -> Number:
    """The lowest bit that is set. A difference of nearby numbers is a multiple of their last place,
    and may come out the same in every mode."""
    numerator, denominator = _finite(value).as_integer_ratio()
    return Fraction(numerator & -numerator, denominator) if isinstance(value, float) else 0


def _finite(value: Number) -> Fraction:
    return Fraction(math.copysign(sys.float_info.max, value) if abs(value) == math.inf else value)


def _rounding_of(*sides: NDArray[Any]) -> tuple[float, float]:
    """The relative and the absolute excess that the coarser side may be blamed for."""
    if all(side.dtype.kind in "biu" for side in sides):
        return 0, 0
    short = [np.finfo(side.dtype) for side in sides if side.dtype.kind == "f" and side.itemsize < 8]
    # Like a double, a shorter float is trusted to three quarters of its digits.
    return max(
        ((float(each.eps) ** 0.75, float(each.tiny)) for each in short), default=(ROUNDING, 0)
    )


def _one_entry(small: Number, large: Number, scale: Number, share: float) -> Worst:
    are_exact = isinstance(small, Rational) and isinstance(large, Rational)
    if are_exact or math.inf in (abs(small), abs(large)):
        return Worst(small, large, small > large)
    low, high = Fraction(small), Fraction(large)
    size = max(min(abs(low), abs(high)), abs(Fraction(scale)))
    return Worst(small, large, low - high > Fraction(share) * size)
