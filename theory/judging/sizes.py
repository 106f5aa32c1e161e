"""Sizes on a ladder. Where a check allows it, they are long doubles past the largest float."""

import math
from typing import Any

import numpy as np

from theory.judging.operands import Number

Long: Any = np.longdouble

LONGEST_LOG10 = int(np.log10(np.finfo(np.longdouble).max)) - 1
"""4,931 on Linux, and 307 where a long double is a double, as on Windows."""

_POWERS = (600, 1200, 2400, 3200, 4000)
PAST_FLOATS = tuple(Long(10) ** each for each in _POWERS if each < LONGEST_LOG10)


def log(size: float) -> float:
    return float(np.log(Long(size)))


def log10(size: float) -> float:
    return float(np.log10(Long(size)))


def log_of(value: Number) -> float:
    """Of a side, which may be 0 or a fraction that no float holds."""
    if isinstance(value, float) or not value:
        return math.log(value) if value else -math.inf
    return math.log(value.numerator) - math.log(value.denominator)


def raised(size: float, power: float) -> float:
    """A float if one holds it."""
    digits = log10(size) * power
    return float(Long(size) ** power) if digits < 308 else Long(10) ** min(round(digits), 4900)
