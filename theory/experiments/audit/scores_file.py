"""The CSV file of scores, and its picture."""

import csv
import io
import math
import re
import struct
from contextlib import suppress
from pathlib import Path

from theory._files import read_bytes, read_text
from theory.errors import InputError
from theory.experiments.audit.diagnosis import Diagnosis
from theory.experiments.data.examples import Dataset
from theory.experiments.scores import Scores

CREATOR = "lemmacheck forget"
"""In the metadata of the picture."""

# The table's identifiers stand between these. So a column that a user has added shows.
_FIRST = ["row", "label", "fslt", "ssft", "forgotten", "suspicion", "learned"]
_LAST = ["suggested", "kind"]
# Pictures of 6a77d16 name no creator. They are known by their size, in PNG, SVG or PDF.
_OLD_SIZES = (b"IHDR" + struct.pack(">II", 1050, 780), b"0 0 504 374.4")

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


def check_replaceable(scores: Path, picture: Path) -> None:
    """Refuse to write over anything but an earlier run's files, or empty ones."""
    header = _header(scores)
    is_ours = header == _FIRST or (header[: len(_FIRST)], header[-len(_LAST) :]) == (_FIRST, _LAST)
    if _has_content(scores) and not is_ours:
        raise InputError(
            f"{scores}: exists and is no scores file. Choose another --out, or delete it."
        )
    if _has_content(picture):
        content = read_bytes(picture)
        is_old = header == _FIRST and any(size in content for size in _OLD_SIZES)
        if not (is_old or CREATOR.encode() in content):
            raise InputError(
                f"{picture}: exists and is no picture of ours. Choose another --plot, or delete it."
            )


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _header(path: Path) -> list[str]:
    with suppress(InputError):  # What cannot be read as text is not ours.
        return read_text(path).partition("\n")[0].split(",")
    return []


def as_text(label: str) -> str:
    """Put an apostrophe wherever a spreadsheet would see a formula begin. Numbers stay numbers."""
    return label if _NUMBER.fullmatch(label) else _FORMULA.sub("'", label)
