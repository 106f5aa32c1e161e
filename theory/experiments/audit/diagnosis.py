"""How likely each label is to be wrong, and in what way a row is hard."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.neighbors import NearestNeighbors

from theory.experiments.audit.panel import Opinion
from theory.experiments.data.examples import Flags, Floats, Integers
from theory.experiments.second_split import Scores

# A group of at most so many rows is rare. Larger tables are compared with a sample of themselves.
_NEIGHBOURS, _COMPARED_WITH = 5, 5000
_LATE = 0.9
"""A row is learned late if this share of the rows are learned before it."""


class Kind(StrEnum):
    TYPICAL = "typical"
    MISLABELED = "mislabeled"
    RARE = "rare"
    COMPLEX = "complex"


@dataclass(frozen=True)
class Diagnosis:
    suspicion: Floats
    suggested: Integers
    kinds: NDArray[np.str_]


def diagnose(
    y: Integers, scores: Scores, opinion: Opinion, isolated: Flags, *, network_weight: float
) -> Diagnosis:
    """The network's say in `suspicion` is `network_weight`, and the panel has the rest."""
    by_network = logit(scores.suspicion.clip(1e-4, 1 - 1e-4))
    by_panel = opinion.log_odds_against(y)
    suspicion = expit(network_weight * by_network + (1 - network_weight) * by_panel)
    fslt, suggested = scores.fslt.restricted_mean, opinion.probabilities.argmax(axis=1)
    looks_wrong = (suspicion > 0.5) & (suggested != y)
    is_hard = looks_wrong | (scores.ssft.share >= 0.5) | (fslt > np.quantile(fslt, _LATE))
    is_rare = isolated | (np.bincount(y)[y] <= min(_NEIGHBOURS, len(y) / 10))
    kinds = np.select(
        [is_hard & is_rare, looks_wrong, is_hard],
        [Kind.RARE, Kind.MISLABELED, Kind.COMPLEX],
        Kind.TYPICAL,
    )
    return Diagnosis(suspicion, suggested, kinds)


def isolation(x: Floats, *, seed: int) -> Flags:
    """Which rows are outliers, by Tukey's fence, in the distance to their fifth neighbour."""
    sample = x[np.random.default_rng(seed).permutation(len(x))[:_COMPARED_WITH]]
    finder = NearestNeighbors(n_neighbors=min(1 + _NEIGHBOURS, len(x)), algorithm="brute")
    distance = finder.fit(sample).kneighbors(x)[0][:, -1]
    low, high = np.quantile(distance, [0.25, 0.75])
    return distance > high + 1.5 * (high - low)
