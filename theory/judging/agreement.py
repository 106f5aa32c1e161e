"""Whether a few exact runs show the trend that a ladder on an approximate engine has found."""

import numpy as np

from theory.judging.judge import Array

# A gap enters a bound at least by its root. A fall at under half of that pace is a level.
_LEAST_FALL = 1 / 4


def agreement(sizes: Array, ratios: Array, *, is_refuted: bool, is_plain: bool) -> tuple[bool, str]:
    """`ratios` has a row for each size and a column for each seed. Only a plain bound has a 1 to
    stay under. Return whether they agree, and what they show."""
    (*_, before, top), worst = ratios, ratios.max(axis=1)  # A claim speaks of nearly every run.
    is_broken = bool(worst[-1] > 1) and is_plain
    is_rising = bool(top.min() > before.max() or np.isinf(worst[-1]))
    is_falling = bool(worst[-1] < worst[-2] * (sizes[-2] / sizes[-1]) ** _LEAST_FALL)
    way = "rises" if is_rising else "falls" if is_falling else "is level"
    shown = f"the ratio {way}" + f", and ends {'above' if is_broken else 'under'} 1" * is_plain
    if is_refuted:
        return is_rising or (is_broken and not is_falling), shown
    return (is_falling or not is_broken) if is_plain else not is_rising, shown
