"""Numbers read off forgetting scores."""

import math

import numpy as np
from sklearn.metrics import roc_auc_score

from theory.experiments.data.examples import Flags, Floats
from theory.experiments.scores import Onsets, Scores


def detection(scores: Scores, mislabeled: Flags) -> dict[str, float]:
    """The AUC with which each score tells mislabeled examples from the rest."""
    return {
        "SSFT": auc(mislabeled, -scores.ssft.restricted_mean),
        "FSLT": auc(mislabeled, scores.fslt.restricted_mean),
        "suspicion": auc(mislabeled, scores.suspicion),
    }


def auc(positive: Flags, score: Floats) -> float:
    """The chance that a positive example outscores a negative one. A tie counts half."""
    return float(roc_auc_score(positive, score))


def correlation(first: Onsets, second: Onsets) -> float:
    """Pearson's, between two sets of times for the same examples. NaN if either is constant."""
    times = np.stack([first.restricted_mean, second.restricted_mean])
    return float(np.corrcoef(times)[0, 1]) if np.ptp(times, axis=1).all() else math.nan


def correlation_of_the_first(first: Onsets, second: Onsets, share: float = 0.1) -> float:
    """The correlation among the share of examples whose times are the earliest in `first`."""
    times = first.restricted_mean
    earliest = np.argsort(times, kind="stable")[: max(2, round(share * len(times)))]
    return correlation(first[earliest], second[earliest])
