"""Columns as features. Neither their order nor the spelling of their values changes a score."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory.experiments.data.examples import Floats, standardised

_MOST_CATEGORIES = 40
_TOPICS = 64


def numbers(x: NDArray[Any]) -> Floats:
    """(n, columns): those that vary, standardised. A missing value becomes its column's median."""
    columns = (each for each in x.T.astype(float) if np.nanmin(each) < np.nanmax(each))
    return standardised(in_fixed_order(map(_tamed, columns), len(x)))


def categories(codes: NDArray[Any]) -> Floats:
    """A flag for each category. The rarest get none, and no flag is blown up to variance 1."""
    counts = np.bincount(codes)
    common = np.argsort(-counts, kind="stable")[: min(np.sum(counts > 1), _MOST_CATEGORIES)]
    flags = codes[:, None] == common[: 1 if len(counts) == 2 else None]
    return (2 * (flags - flags.mean(axis=0))).astype(np.float32)


def words(texts: Iterable[str]) -> Floats:
    """(n, topics): the leading directions of the texts' TF-IDF, over pieces of words."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.utils.extmath import randomized_svd

    counter = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True)
    directions, sizes, _ = randomized_svd(counter.fit_transform(texts), _TOPICS, random_state=0)
    topics = (directions - directions.mean(axis=0)) * sizes
    return (topics / (topics.std() or 1)).astype(np.float32)


def in_fixed_order(columns: Iterable[Floats], rows: int) -> Floats:
    ordered = sorted(columns, key=lambda each: each.tobytes())
    return np.stack(ordered, axis=1) if ordered else np.zeros((rows, 0), dtype=np.float32)


def _tamed(column: Floats) -> Floats:
    """Draw in the tails. Otherwise one outlier would squeeze all the other values together."""
    column = column / np.nanmax(np.abs(column))  # Differences of raw values could overflow.
    known = column[~np.isnan(column)]
    low, median, high = np.quantile(known, [0.25, 0.5, 0.75])
    spread = max(high - low or known.std(), np.finfo(float).tiny)
    return np.nan_to_num(np.arcsinh((column - median) / spread), nan=0)
