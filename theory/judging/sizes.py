"""Sizes on a ladder. Where a check allows it, they are long doubles past the largest float."""

from typing import Any

import numpy as np

Long: Any = np.longdouble

LONGEST_LOG10 = int(np.log10(np.finfo(np.longdouble).max)) - 1
"""4,931 on Linux, and 307 where a long double is a double, as on Windows."""

_POWERS = (600, 1200, 2400, 3200, 4000)
PAST_FLOATS = tuple(Long(10) ** each for each in _POWERS if each < LONGEST_LOG10)


def log(size: float) -> float:
    return float(np.log(Long(size)))


def log10(size: float) -> float:
    return float(np.log10(Long(size)))


def raised(size: float, power: float) -> float:
    return size**power if power <= 1 else Long(10) ** round(log10(size) * power)
