"""The CSV file of scores."""

import csv
import io
import math
import re

from theory.experiments.audit.diagnosis import Diagnosis
from theory.experiments.data.examples import Dataset
from theory.experiments.scores import Scores

# The table's identifiers stand between these. So a column that a user has added shows.
_FIRST = ["row", "label", "fslt", "ssft", "forgotten", "suspicion", "learned"]
_LAST = ["suggested", "kind"]

_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
# A spreadsheet may also start a cell after a semicolon, a tab or a line break, quoted or not.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")


def scores_csv(data: Dataset, scores: Scores, diagnosis: Diagnosis) -> str:
    """One row per example, in order. A time is empty if its event never happened."""
    fslt, ssft, identifiers = scores.fslt, scores.ssft, data.provenance.identifiers
    numbers = (fslt.mean, ssft.mean, ssft.share, diagnosis.suspicion, fslt.share)
    names = [as_text(name) for name in data.train.classes]
    columns = (
        data.rows,
        [names[y] for y in data.train.y],
        *(["" if math.isnan(value) else f"{value:.6g}" for value in each] for each in numbers),
        *(map(as_text, cells) for cells in identifiers.values()),
        [names[y] for y in diagnosis.suggested],
        diagnosis.kinds,
    )
    carried = (f"input {n}" if n.casefold() in _FIRST + _LAST else as_text(n) for n in identifiers)
    text = io.StringIO()
    csv.writer(text).writerows([[*_FIRST, *carried, *_LAST], *zip(*columns, strict=True)])
    return text.getvalue()


def as_text(label: str) -> str:
    """Put an apostrophe wherever a spreadsheet would see a formula begin. Numbers stay numbers."""
    return label if _NUMBER.fullmatch(label) else _FORMULA.sub("'", label)
