"""When each example was learned and forgotten.

FSLT is the first epoch of the first stage from which an example's label is always predicted.
SSFT is the first epoch of the second stage from which it never is again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from theory.experiments.data.examples import Flags, Floats, Integers


@dataclass(frozen=True)
class Onsets:
    """When something became true for good, per run and example."""

    epoch: Integers
    """(runs, n). Where it never did: one past the recipe's last epoch, so that it ranks last."""
    happened: Flags
    """(runs, n)"""

    @classmethod
    def of(cls, history: Flags, epochs: int) -> Self:
        """Read one run's (epochs run + 1, n) history, which may have stopped before `epochs`."""
        streak = np.logical_and.accumulate(history[::-1]).sum(axis=0)
        return cls(np.where(streak, len(history) - streak, epochs + 1)[None], (streak > 0)[None])

    def __getitem__(self, examples: Integers | Flags) -> Self:
        return type(self)(self.epoch[:, examples], self.happened[:, examples])

    @property
    def share(self) -> Floats:
        """(n,): the share of runs in which it happened."""
        return self.happened.mean(axis=0)

    @property
    def mean(self) -> Floats:
        """(n,): the mean epoch over the runs in which it happened, or NaN if there is none."""
        return np.ma.masked_array(self.epoch, ~self.happened).mean(axis=0).filled(np.nan)

    @property
    def restricted_mean(self) -> Floats:
        """(n,): the mean epoch over all runs. Use this to rank and correlate examples."""
        return self.epoch.mean(axis=0)


@dataclass(frozen=True)
class Scores:
    fslt: Onsets
    ssft: Onsets
    confidence: Floats
    """(runs, n): the probability of the given label, averaged over the second stage."""
    support: Floats
    """(runs, n): its logarithm, averaged over each stage and then over the two."""
    last: Integers
    """(runs, n): the class that is predicted in the end."""

    def __getitem__(self, examples: Integers | Flags) -> Self:
        arrays: Any = (each[:, examples] for each in (self.confidence, self.support, self.last))
        return type(self)(self.fslt[examples], self.ssft[examples], *arrays)

    @property
    def suspicion(self) -> Floats:
        """(n,): 1 minus the area under the forgetting curve. Unlike SSFT, it has few ties."""
        return 1 - self.confidence.mean(axis=0)


def quadrants(fslt: Onsets, ssft: Onsets) -> dict[str, Flags]:
    """The examples by whether they are learned after the median, and forgotten in most runs."""
    late, forgotten = fslt.restricted_mean > np.median(fslt.restricted_mean), ssft.share > 0.5
    return {
        "learned early, kept": ~late & ~forgotten,
        "learned late, kept": late & ~forgotten,
        "learned early, forgotten": ~late & forgotten,
        "learned late, forgotten": late & forgotten,
    }


def pooled(runs: Sequence[Scores]) -> Scores:
    """Several runs on the same examples, as one set of scores."""
    return joined(runs, axis=0)


def cumulative(runs: Sequence[Onsets], epochs: int) -> Floats:
    """(epochs + 1,): the share of all the runs' examples whose onset has come by each epoch."""
    onsets = np.concatenate([run.epoch.ravel() for run in runs])
    return np.mean(onsets <= np.arange(epochs + 1)[:, None], axis=1)


def joined(parts: Sequence[Scores], *, axis: int) -> Scores:
    def join(onsets: list[Onsets]) -> Onsets:
        return Onsets(
            np.concatenate([part.epoch for part in onsets], axis),
            np.concatenate([part.happened for part in onsets], axis),
        )

    return Scores(
        join([part.fslt for part in parts]),
        join([part.ssft for part in parts]),
        np.concatenate([part.confidence for part in parts], axis),
        np.concatenate([part.support for part in parts], axis),
        np.concatenate([part.last for part in parts], axis),
    )
