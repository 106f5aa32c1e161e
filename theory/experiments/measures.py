"""Numbers read off forgetting scores, and the plain baseline to set beside them."""

import math

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold

from theory.experiments.data.examples import Examples, Flags, Floats
from theory.experiments.second_split import Onsets, Scores

_FOLDS = 5
# Ten times scikit-learn's default, at which the solver stops short on digits.
_ITERATIONS = 1000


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


def quadrants(fslt: Onsets, ssft: Onsets) -> dict[str, Flags]:
    """The examples by whether they are learned after the median, and forgotten in most runs."""
    late, forgotten = fslt.restricted_mean > np.median(fslt.restricted_mean), ssft.share > 0.5
    return {
        "learned early, kept": ~late & ~forgotten,
        "learned late, kept": late & ~forgotten,
        "learned early, forgotten": ~late & forgotten,
        "learned late, forgotten": late & forgotten,
    }


def cross_validated_doubt(examples: Examples, rng: np.random.Generator) -> Floats:
    """1 minus the probability that a logistic model gives each label, having never seen it."""
    x, y = examples.x.reshape(len(examples), -1), examples.y
    probabilities = np.zeros((len(y), len(examples.classes)))
    folds = KFold(min(_FOLDS, len(y)), shuffle=True, random_state=int(rng.integers(2**32)))
    for seen, unseen in folds.split(x):
        classes = np.unique(y[seen])
        if len(classes) == 1:
            probabilities[unseen, classes[0]] = 1
            continue
        model = LogisticRegression(max_iter=_ITERATIONS).fit(x[seen], y[seen])
        probabilities[np.ix_(unseen, classes)] = model.predict_proba(x[unseen])
    return 1 - probabilities[np.arange(len(y)), y]
