"""Decide whether one number, or array of them, exceeds another by more than rounding."""

from dataclasses import dataclass
from numbers import Rational
from typing import Any

import numpy as np

ROUNDING = 1e-12
"""The relative excess that floats may be blamed for: some thousands of roundings."""
_HUGE = 1e300


@dataclass(frozen=True)
class Worst:
    """The entry at which `small` ≤ `large` is broken or, failing that, is nearest to it."""

    small: float
    large: float
    broken: bool


def are_exact(*sides: object) -> bool:
    return all(isinstance(side, Rational) for side in sides)


def as_floats(*sides: Any) -> list[Any]:
    """Arrays of one shape. An exact side too big for a float is clipped, as it is only shown."""
    clipped = (max(-_HUGE, min(side, _HUGE)) if are_exact(side) else side for side in sides)
    return list(np.broadcast_arrays(*(np.asarray(side, dtype=float) for side in clipped)))


def worst_entry(small: Any, large: Any, scale: Any) -> Worst:
    """Integers and fractions are compared exactly, and floats up to rounding at `scale`."""
    low, high, scale = as_floats(small, large, scale)
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        size = np.maximum(np.minimum(np.abs(low), np.abs(high)), np.abs(scale))
        broken = small > large if are_exact(small, large) else low - high > ROUNDING * size
        closeness = np.nan_to_num((low - high) / (np.abs(low) + np.abs(high)))
    index = np.argmax(closeness + 4.0 * broken)
    return Worst(float(low.flat[index]), float(high.flat[index]), bool(np.any(broken)))
