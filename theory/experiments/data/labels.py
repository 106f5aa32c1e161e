"""Which cells of a column are labels, and which classes they make."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np

from theory.errors import InputError
from theory.experiments.data.examples import Integers

NO_LABEL = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"})
# Each half needs two examples for batch normalisation to have a variance.
FEWEST_ROWS = 4
# A word for "missing" that stands in more of the rows than this is as common as a class.
_STRAY_SHARE = 0.05
# Grades and ratings have no more values than this.
_FEW_NUMBERS = 20
_NUMBER = re.compile(r"[-−+]?\d*(?:[.,](\d+))?(?:[eE][-+]?\d+)?")


def lacking(path: Path, labels: Sequence[str], place: str) -> list[bool]:
    """Which rows have no label. NA beside AS and EU is a continent."""
    counts = Counter(labels)
    plain = [each for each in counts if each.casefold() not in NO_LABEL]
    missing = set()
    for name in [each for each in counts if each not in plain]:
        if plain and all(len(each) <= 2 and each.isalpha() for each in (name, *plain)):
            continue
        if plain and name.isalpha() and counts[name] > max(1, _STRAY_SHARE * len(labels)):
            raise InputError(
                f"{path}: {place}: {counts[name]} rows have the label {name!r}, which may be a "
                "class or mean that there is none. Rename the class, or delete those rows."
            )
        missing.add(name)
    if plain and labels[0] and 2 * counts[""] > len(labels):
        raise InputError(
            f"{path}: {place}: {counts['']} of {len(labels)} rows have no label. If cells were "
            "merged, fill each label down. Otherwise delete those rows."
        )
    return [each in missing for each in labels]


def classes_of(
    path: Path, labels: Sequence[str], place: str, rows: Sequence[int]
) -> tuple[Integers, tuple[str, ...]]:
    """Number the classes in order of appearance, so that their spelling changes no score."""
    # Spreadsheets write the class 1 as 1.0 or 1,00 if its cell is formatted that way.
    counts = Counter(labels)
    spellings: dict[str, str] = {}
    for name in counts:
        plain = re.sub(r"^(-?\d+)[.,]0+$", r"\1", normalize("NFKC", name))
        first = spellings.setdefault(plain.casefold(), name)
        # Letters of either case, as in EMNIST, are different classes on purpose.
        if first != name and max(len(first), len(name)) > 1:
            raise InputError(
                f"{path}: row {rows[labels.index(name)]}, {place}: {name!r} looks like the class "
                f"{first!r} of row {rows[labels.index(first)]}. Spell them alike, or rename one."
            )
    where = f"{path}: rows {rows[0]} to {rows[-1]}, {place}"
    if len(counts) == 1:
        raise InputError(f"{where}: there is only one class, {labels[0]!r}. Two are needed.")
    if len(labels) < FEWEST_ROWS:
        raise InputError(f"{where}: at least {FEWEST_ROWS} rows are needed.")
    if 2 * len(counts) > len(labels):
        raise InputError(
            f"{where}: its {len(counts)} different values are too many to be classes. "
            "Name the column of labels with --label."
        )
    if _are_measured(counts):
        raise InputError(
            f"{where}: its {len(counts)} different numbers look like measurements, not classes. "
            "Group them, or name the column of labels with --label. If they are classes, put a "
            "letter before each."
        )
    index = {name: number for number, name in enumerate(counts)}
    return np.array([index[name] for name in labels], dtype=np.int64), tuple(counts)


def _are_measured(counts: Counter[str]) -> bool:
    """Numbered classes are whole numbers, and few of them occur only once."""
    numbers = [*filter(None, map(_NUMBER.fullmatch, counts))]
    if len(numbers) < len(counts) or len(counts) <= _FEW_NUMBERS:
        return False
    has_fractions = any(int(each[1] or 0) for each in numbers)
    return has_fractions or 10 * [*counts.values()].count(1) > len(counts)
