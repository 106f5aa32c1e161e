"""How likely each label is to be wrong, and in what way a row is hard."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from theory.experiments.data.examples import Flags, Floats, Integers
from theory.experiments.scores import Scores

RARE = 5
"""A group of at most so many rows is rare."""
_CLEARLY = 4
"""A class is clearly likelier than the label at these odds."""
_NETWORK_SAY = 0.75
"""On CIFAR-10, anything from 0.7 to 0.85 ranks wrong labels about as well."""
_LATE = 0.9
"""A row is learned late if this share of the rows are learned before it."""


class Kind(StrEnum):
    TYPICAL = "typical"
    MISLABELED = "mislabeled"
    RARE = "rare"
    COMPLEX = "complex"


@dataclass(frozen=True)
class Opinion:
    """What the panel makes of the rows."""

    probabilities: Floats
    """(n, classes): of each row's true class, by its features alone."""
    wrong_share: float
    """Estimated, if a wrong label is any other class with equal chance."""
    isolated: Flags
    """(n,): the rows that lie far from all but a few others."""

    def odds_against(self, y: Integers) -> Floats:
        """(n,): that each row's label is wrong."""
        right = self.probabilities[np.arange(len(y)), y].clip(1e-12, 1 - 1e-12)
        prior = self.wrong_share / (1 - self.wrong_share) / (self.probabilities.shape[1] - 1)
        return prior * (1 - right) / right

    def beside(self, network: Scores, y: Integers) -> Self:
        """Joined with what a convolutional network thought of each label, all through training."""
        rows, classes = np.arange(len(y)), np.eye(self.probabilities.shape[1])
        own, theirs = np.log(self.probabilities[rows, y]), network.support.mean(axis=0)
        right = np.exp(_NETWORK_SAY * theirs + (1 - _NETWORK_SAY) * own).clip(max=1)[:, None]
        votes = classes[network.last].mean(axis=0)
        others = (1 - classes[y]) * (_NETWORK_SAY * votes + (1 - _NETWORK_SAY) * self.probabilities)
        others /= others.sum(axis=1, keepdims=True)
        return replace(self, probabilities=right * classes[y] + (1 - right) * others)


@dataclass(frozen=True)
class Diagnosis:
    suspicion: Floats
    suggested: Integers
    kinds: NDArray[np.str_]


def diagnose(y: Integers, scores: Scores, opinion: Opinion) -> Diagnosis:
    odds = opinion.odds_against(y)
    suspicion = odds / (1 + odds)
    fslt, suggested = scores.fslt.restricted_mean, opinion.probabilities.argmax(axis=1)
    given, best = opinion.probabilities[np.arange(len(y)), y], opinion.probabilities.max(axis=1)
    is_forgotten = scores.ssft.share >= 0.5
    looks_wrong = ((suspicion > 0.5) & (best > given)) | (is_forgotten & (best > _CLEARLY * given))
    is_hard = looks_wrong | is_forgotten | (fslt > np.quantile(fslt, _LATE))
    is_rare = opinion.isolated | (np.bincount(y)[y] <= min(RARE, len(y) / 10))
    kinds = np.select(
        [is_hard & is_rare, looks_wrong, is_hard],
        [Kind.RARE, Kind.MISLABELED, Kind.COMPLEX],
        Kind.TYPICAL,
    )
    return Diagnosis(suspicion, suggested, kinds)
