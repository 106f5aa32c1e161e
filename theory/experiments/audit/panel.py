"""A panel of models that judge each row without having seen its label."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.neighbors import NearestNeighbors

from theory.experiments.audit.diagnosis import RARE, Opinion
from theory.experiments.data.examples import Flags, Floats, Integers

_FOLDS, _TREES = 5, 100
# These keep the time linear in the rows.
_LANDMARKS, _ROWS_PER_TREE, _COMPARED_WITH = 600, 10_000, 5000
# Added to every probability, so that no one model's certainty decides.
_FLOOR = 0.01
_WRONG_SHARES = (0.01, 0.4)


def opinion(x: Floats, y: Integers, *, seed: int) -> Opinion:
    """`x` is (n, features), and `y` has each of the classes 0, 1, … at least once."""
    rng = np.random.default_rng(seed)
    forest = {
        "n_estimators": _TREES,
        "bootstrap": True,
        "oob_score": True,
        "max_samples": min(len(y), _ROWS_PER_TREE),
        "random_state": int(rng.integers(2**32)),
    }
    tried = int(max(np.sqrt(x.shape[1]), min(x.shape[1] / 3, 20)))
    extra = ExtraTreesClassifier(min_samples_leaf=2, max_features=tried, **forest).fit(x, y)
    random = RandomForestClassifier(min_samples_leaf=3, **forest).fit(x, y)
    members = [
        logistic(x, y, rng),
        extra.oob_decision_function_,
        random.oob_decision_function_,
        _kernel(x, y, extra.feature_importances_, rng),
    ]
    return Opinion(*_weighed(np.log(np.array(members) + _FLOOR), y), _isolated(x, rng))


def logistic(x: Floats, y: Integers, rng: np.random.Generator) -> Floats:
    """(n, classes): a logistic model's probabilities, cross-validated."""
    shuffled = rng.permutation(len(y))
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    probabilities = np.zeros((len(y), y.max() + 1))
    for fold in range(min(_FOLDS, len(y))):
        unseen = by_class[fold::_FOLDS]
        seen = np.setdiff1d(by_class, unseen)
        if len(classes := np.unique(y[seen])) == 1:
            probabilities[unseen, classes[0]] = 1
            continue
        model = LogisticRegression(C=0.3, max_iter=1000, tol=1e-3).fit(x[seen], y[seen])
        probabilities[np.ix_(unseen, classes)] = model.predict_proba(x[unseen])
    return probabilities


def _kernel(x: Floats, y: Integers, importance: Floats, rng: np.random.Generator) -> Floats:
    """Kernel ridge regression, left out one at a time. A feature counts as the trees used it."""
    weighted = x.astype(float) * np.sqrt(importance) / np.where(importance > 0, x.std(axis=0), 1)
    features = Nystroem(
        gamma=0.7, n_components=min(len(y), _LANDMARKS), random_state=int(rng.integers(2**32))
    ).fit_transform(weighted)
    targets = np.eye(y.max() + 1)[y]
    ridge = RidgeCV(
        np.geomspace(0.01, 100, 9), scoring="neg_mean_squared_error", store_cv_results=True
    ).fit(features, targets)
    return softmax(5 * ridge.cv_results_[..., list(ridge.alphas).index(ridge.alpha_)], axis=1)


def _weighed(logs: Floats, y: Integers) -> tuple[Floats, float]:
    """The probabilities and the share of wrong labels under the weights that best explain `y`."""
    members, rows, classes = logs.shape
    given = np.eye(classes)[y]

    def combined(fit: Floats) -> Floats:
        return softmax(np.tensordot(fit[1 : 1 + members], logs, 1) + fit[1 + members :], axis=1)

    def loss(fit: Floats) -> tuple[float, Floats]:
        probabilities, slip = combined(fit), fit[0] / (classes - 1)
        right = probabilities[np.arange(rows), y]
        likelihood = (1 - fit[0]) * right + slip * (1 - right)
        by_logit = ((1 - fit[0] - slip) * right / likelihood)[:, None] * (probabilities - given)
        by_share = np.sum((right - (1 - right) / (classes - 1)) / likelihood)
        gradient = np.r_[by_share, np.tensordot(logs, by_logit, 2), by_logit.sum(axis=0)]
        away = fit - start
        return penalty @ away**2 - np.log(likelihood).sum(), gradient + 2 * penalty * away

    # The share, a weight for each member, and a bias for each class. The members learned from wrong
    # labels, so weights that add up to 1 would take the noise for uncertainty about the classes.
    penalty = np.r_[0, np.ones(members), np.full(classes, 2)]
    start = np.r_[0.1, np.full(members, 2 / members), np.zeros(classes)]
    bounds = [_WRONG_SHARES, *[(0, None)] * members, *[(None, None)] * classes]
    fit = minimize(loss, start, jac=True, bounds=bounds).x
    return combined(fit), float(fit[0])


def _isolated(x: Floats, rng: np.random.Generator) -> Flags:
    """Which rows are outliers, by Tukey's fence, in the distance to their fifth neighbour."""
    sample = x[rng.permutation(len(x))[:_COMPARED_WITH]]
    finder = NearestNeighbors(n_neighbors=min(1 + RARE, len(x)), algorithm="brute")
    distance = finder.fit(sample).kneighbors(x)[0][:, -1]
    low, high = np.quantile(distance, [0.25, 0.75])
    return distance > high + 1.5 * (high - low)
