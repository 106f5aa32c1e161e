"""Whether a probability gains on its bound as the two fall, past where trials can follow."""

import math
from collections.abc import Sequence
from itertools import dropwhile

import numpy as np

from theory.results.records import Rate

FEW = 5
"""With fewer events a rate may be luck, and its logarithm is far from normal."""

# A rise must be so many standard errors clear of level, and so large in all: the ratio of a tight
# bound creeps up to 1.
_CLEAR, _LEAST = 2.5, 0.15


def meeting(rates: Sequence[Rate]) -> float:
    """The bound that the rate may catch up with, if their ratio is seen to rise. Otherwise 0.

    A rise may set in late, so the rates of the largest bounds are left out in turn.
    """
    rising = telling(rates)
    return max((_meeting(rising[:end]) for end in range(2, len(rising) + 1)), default=0)


def telling(rates: Sequence[Rate]) -> list[Rate]:
    """By rising bound, from the first whose event was seen. That it was rare above there counts."""
    # Of several tests of one bound the last is kept, so those that saw the event go last.
    ordered = sorted(rates, key=lambda each: (each.bound, each.events >= FEW))
    by_bound = {each.bound: each for each in ordered}
    return [*dropwhile(lambda each: each.events < FEW, by_bound.values())]


def _meeting(rates: Sequence[Rate]) -> float:
    """The ratio is taken to be a power of the bound, as it is of two exponential tails."""
    events, trials, bounds = np.array([(e.events, e.trials, e.bound) for e in rates]).T
    events = events.clip(min=1)  # For its logarithm.
    depths, ratios = np.log(bounds[0] / bounds), np.log(events / trials / bounds)
    (rise, last), covariance = np.polyfit(depths, ratios, 1, w=np.sqrt(events), cov="unscaled")
    error = math.sqrt(covariance[0, 0])
    if rise <= max(_CLEAR * error, _LEAST / -depths[-1]):
        return 0
    return bounds[0] * math.exp(min(last, 0) / (rise + error))
