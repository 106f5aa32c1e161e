"""Tell the columns that only name their rows. In a sorted table they would give the labels away."""

import re

import numpy as np

from theory.experiments.data.values import Column

# id, Row, sample_id, Sample Number and sampleId, but neither "valid" nor "RAPID".
_NAME = re.compile(
    r"(?i:|id|index|row|no\.?|#|unnamed: 0|.*[ _.-](id|number|no\.?|nr\.?))|.*[a-z]I[dD]"
)
# In fewer rows, the values of a measurement may well look like a count.
FEWEST_ROWS = 20
_NEARLY_ALL = 0.9
# So many repeats are to be expected before their absence means anything.
_REPEATS = 10


def is_named_so(name: str, values: Column) -> bool:
    """By its name, if its values are many enough."""
    rows, distinct = len(values), values.nunique()
    are_many = distinct == rows or (rows >= FEWEST_ROWS and distinct > rows / 3)
    return are_many and bool(_NAME.fullmatch(name))


def why_by_values(values: Column) -> str | None:
    """What shows that the column is an identifier whatever its name, if anything does."""
    filled = values.dropna()
    if len(filled) < FEWEST_ROWS:
        return None
    if filled.dtype.kind == "O":
        return "few values recur" if filled.nunique() > len(filled) / 2 else None
    if filled.dtype != float or np.any((filled % 1 != 0) | (filled.abs() > 2**53)):
        return None
    numbers = filled.to_numpy(dtype=np.int64)
    steps, (distinct, counts) = np.diff(numbers), np.unique(numbers, return_counts=True)
    if len(distinct) < FEWEST_ROWS / 2:
        return None
    if max(np.mean(steps == 1), np.mean(steps == -1)) > 1 / 2:
        return "it counts the rows"
    if max(np.mean(steps > 0), np.mean(steps < 0)) > _NEARLY_ALL:
        return "its whole numbers run in order"
    # The birthday problem: no measurement on this range repeats less often than a uniform one.
    possible = np.ptp(distinct) // np.gcd.reduce(np.diff(distinct)) + 1
    expected, seen = len(numbers) * (len(numbers) - 1) / 2 / possible, counts @ (counts - 1) / 2
    if expected >= _REPEATS and seen < expected / _REPEATS:
        return "a measurement would repeat its values"
    return None
