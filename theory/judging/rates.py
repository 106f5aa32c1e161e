"""Exact binomial tests of how often an event happens."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from theory.errors import ClaimError
from theory.simulate.seeds import seeded

LEVEL = 1e-6
"""The chance that one test refutes a true claim. A thousand tests stay under 1e-3."""

# A first look at this level only decides whether to spend fresh trials on the real test.
_SCREENING_LEVEL = 1e-2
_CONFIRMING_FACTOR = 4

Event = Callable[[np.random.Generator, int], ArrayLike]
"""Given a generator and a number of trials, whether the event happened in each."""


def interval(events: int, trials: int, level: float = LEVEL) -> tuple[float, float]:
    """The Clopper-Pearson interval, which misses the true rate with chance at most `level`."""
    misses = trials - events
    low = betaincinv(events, misses + 1, level / 2) if events else 0.0
    high = betaincinv(events + 1, misses, 1 - level / 2) if misses else 1.0
    return float(low), float(high)


def can_reject(most: float, trials: int) -> bool:
    """Whether `count_events` would reject the bound if the event happened every time."""
    confirming = trials * _CONFIRMING_FACTOR
    screened = interval(trials, trials, _SCREENING_LEVEL)[0] > most
    return screened and interval(confirming, confirming)[0] > most


@dataclass(frozen=True)
class Count:
    events: int
    trials: int
    rejected: bool


def count_events(event: Event, least: float, most: float, trials: int, key: object) -> Count:
    """Test whether the event's probability lies between `least` and `most`."""

    def look(stage: str, trials: int, level: float) -> Count:
        events = _happenings(event, trials, (key, stage))
        low, high = interval(events, trials, level)
        return Count(events, trials, rejected=low > most or high < least)

    first = look("screen", trials, _SCREENING_LEVEL)
    return look("confirm", trials * _CONFIRMING_FACTOR, LEVEL) if first.rejected else first


def count_both(
    event: Event, other: Event, most: Callable[[float], float], trials: int, key: object
) -> tuple[Count, Count]:
    """Test whether the event's probability is at `most` so much, given the other's."""

    def look(stage: str, trials: int, level: float) -> tuple[Count, Count]:
        first, second = (
            _happenings(e, trials, (key, (stage, i))) for i, e in enumerate((event, other))
        )
        rejected = interval(first, trials, level)[0] > most(interval(second, trials, level)[1])
        return Count(first, trials, rejected), Count(second, trials, rejected)

    # Two intervals are to part, which they do far more seldom than either errs.
    first = look("screen", trials, 20 * _SCREENING_LEVEL)
    return look("confirm", trials * 4 * _CONFIRMING_FACTOR, LEVEL) if first[0].rejected else first


def _happenings(event: Event, trials: int, key: tuple[object, object]) -> int:
    happened = np.asarray(event(seeded(*key), trials))
    if happened.shape != (trials,) or happened.dtype != bool:
        raise ClaimError(
            f"An event must return one boolean for each of its {trials} trials, "
            f"not {happened.dtype} of shape {happened.shape}."
        )
    return int(happened.sum())
