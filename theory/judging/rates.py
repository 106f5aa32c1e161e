"""Exact binomial tests of how often an event happens."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv

from theory.errors import ClaimError
from theory.judging.comparisons import ratio, worst_entry
from theory.judging.operands import reals
from theory.simulate.seeds import seeded

LEVEL = 1e-6
"""The chance that one test refutes a true claim. A thousand tests stay under 1e-3."""

# A first look at this level only decides whether to spend fresh trials on the real test.
_SCREENING_LEVEL = 1e-2
_CONFIRMING_FACTOR = 4

Event = Callable[[np.random.Generator, int], ArrayLike | tuple[ArrayLike, ArrayLike]]
"""Given a generator and a number of trials, whether the event happened in each. Or a pair,
observed and allowed: it happens in the trials in which any entry of the first is the larger."""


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
    sides: tuple[NDArray[Any], ...] = ()
    """Observed and allowed, if the event gave them."""

    @property
    def smoothed(self) -> float:
        """The rate, with up to half an event more. That leaves a search a slope where none has
        happened yet: toward a small bound, and toward trials that come near."""
        if not self.sides:
            return (self.events + 0.5) / self.trials
        worst = worst_entry(self.sides[0], self.sides[1], np.zeros(()))
        return (self.events + (1 + min(ratio(worst.small, worst.large), 1)) / 4) / self.trials


def count_events(event: Event, least: float, most: float, trials: int, key: object) -> Count:
    """Test whether the event's probability lies between `least` and `most`."""

    def look(stage: str, trials: int, level: float) -> Count:
        count = _happenings(event, trials, (key, stage))
        low, high = interval(count.events, trials, level)
        return replace(count, rejected=low > most or high < least)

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
        (low, _), (_, high) = (interval(each.events, trials, level) for each in (first, second))
        return replace(first, rejected=low > most(high)), second

    # Two intervals are to part, which they do far more seldom than either errs.
    first = look("screen", trials, 20 * _SCREENING_LEVEL)
    return look("confirm", trials * 4 * _CONFIRMING_FACTOR, LEVEL) if first[0].rejected else first


def _happenings(event: Event, trials: int, key: tuple[object, object]) -> Count:
    outcome = event(seeded(*key), trials)
    if sides := _sides_in(outcome):
        outcome = np.greater(*sides).any(axis=(*range(1, sides[0].ndim),))
    happened = np.asarray(outcome)
    if happened.shape != (trials,) or happened.dtype != bool:
        raise ClaimError(
            f"An event must return one boolean for each of its {trials} trials, or a pair of "
            f"observed and allowed values, not {happened.dtype} of shape {happened.shape}."
        )
    return Count(int(happened.sum()), trials, rejected=False, sides=sides)


def _sides_in(outcome: object) -> tuple[NDArray[Any], ...]:
    """Two booleans are two trials, and no pair."""
    if isinstance(outcome, tuple) and len(outcome) == 2:
        try:
            sides = np.broadcast_arrays(*map(reals, outcome))
        except ValueError:
            shapes = " and ".join(str(np.shape(each)) for each in outcome)
            raise ClaimError(f"An event's two sides have shapes {shapes}.") from None
        if all(each.dtype != bool for each in sides):
            return tuple(sides)
    return ()
