"""How likely each label is to be wrong, and in what way a row is hard."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from theory.experiments.data.examples import Flags, Floats, Integers
from theory.experiments.scores import Scores

RARE = 5
"""A group of at most so many rows is rare."""
_CLEARLY = 4
"""A class is clearly likelier than the label at these odds."""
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


@dataclass(frozen=True)
class Diagnosis:
    suspicion: Floats
    suggested: Integers
    kinds: NDArray[np.str_]


def diagnose(y: Integers, scores: Scores, opinion: Opinion, *, network_weight: float) -> Diagnosis:
    """The network's say in `suspicion` is `network_weight`, and the panel has the rest."""
    doubt = scores.suspicion.clip(1e-4, 1 - 1e-4)
    odds = (doubt / (1 - doubt)) ** network_weight * opinion.odds_against(y) ** (1 - network_weight)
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
