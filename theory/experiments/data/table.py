"""A labelled table, from a CSV file as scripts and spreadsheets save it."""

import csv
import io
import math
import re
import reprlib
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from theory._files import DELIMITERS, delimiter_of, read_text
from theory.errors import InputError, did_you_mean
from theory.experiments.data.examples import Floats

_MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
_TOTALS = frozenset({"total", "totals", "grand total", "sum"})
# id, Row, sample_id, Sample ID and sampleId, but neither "valid" nor "RAPID".
_IDENTIFIER = re.compile(r"(?i:id|index|row|no\.?|#|unnamed: 0|.*[ _.-]id)|.*[a-z]I[dD]")
# A number by its decimal mark. Thousands may be grouped by the other mark, a space or a prime.
_NUMBERS = {
    mark: re.compile(
        rf"(?P<sign>[+-]?)(?P<whole>[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+|\d*)"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][+-]?\d+)?(?P<percent> ?%)?"
    )
    for mark, other in (".,", ",.")
}
_LOOKALIKES = str.maketrans("−－．，", "--.,")
_MARK_NAMES = {".": "point", ",": "comma"}
# A wide table's columns are listed from both ends, since that is where labels stand.
_COLUMNS_AT_EACH_END = 10


@dataclass(frozen=True)
class Table:
    features: Floats
    """(n, features)"""
    labels: list[str]
    identifiers: list[str]
    """The columns that were left out because they only tell the rows apart."""


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class _Sheet:
    """The header, and the rows below it that are not empty."""

    path: Path
    delimiter: str
    header: list[str]
    rows: list[_Row]

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]

    def error(self, row: int, column: int, problem: str) -> InputError:
        name = repr(self.header[column]) if self.header[column] else column + 1
        return InputError(
            f"{self.path}: row {row + 1} (line {self.rows[row].line}), column {name}: {problem}"
        )


def read_csv(
    path: Path, *, label: str, ignore: Collection[str] = (), decimal: str | None = None
) -> Table:
    """Every column is a feature, apart from `label`, identifiers and those to `ignore`."""
    if decimal is not None and decimal not in _NUMBERS:
        raise InputError(f"--decimal must be '.' or ',', not {decimal!r}.")
    sheet = _sheet(path, label)
    label_column = _column(sheet, label)
    skipped = {label_column, *(_column(sheet, name) for name in ignore)}
    columns = [c for c in range(len(sheet.header)) if c not in skipped and _is_feature(sheet, c)]
    identifiers = [c for c in columns if _is_identifier(sheet, c)]
    columns = [c for c in columns if c not in identifiers]
    if not columns:
        raise InputError(f"{path}: has no column of features beside {label!r}.")
    for column in sorted([label_column, *columns]):
        for row, cell in enumerate(sheet.cells(column)):
            if cell.casefold() in _MISSING:
                problem = f"{cell!r} stands for a missing value" if cell else "the value is missing"
                mend = "Fill it in, or delete the row."
                if column != label_column:
                    mend += f" To leave the column out, add --ignore {sheet.header[column]!r}."
                raise sheet.error(row, column, f"{problem}. {mend}")
    labels = sheet.cells(label_column)
    if labels[-1].casefold() in _TOTALS and labels.count(labels[-1]) == 1:
        raise sheet.error(len(labels) - 1, label_column, "this is a row of totals. Delete it.")
    return Table(_features(sheet, columns, decimal), labels, [sheet.header[c] for c in identifiers])


def _sheet(path: Path, label: str) -> _Sheet:
    """The header is the first full row that names the label column. Rows above it are titles."""
    text = unicodedata.normalize("NFC", read_text(path))
    if not text.strip():
        raise InputError(f"{path}: is empty. It needs a header row, and a row for each example.")
    delimiter = delimiter_of(_around(label, text))
    rows = _rows(text, delimiter)
    named = [row for row in rows if label.casefold() in map(str.casefold, row.cells)]
    if not any(_filled(row) > 1 for row in named):
        # pandas and R leave the header's first cell empty, above their row numbers.
        top = max(rows[:20], key=lambda row: _filled(row) + (not row.cells[0]), default=_Row(0, []))
        raise InputError(
            f"{path}: has no header row with a column {label!r} and features beside it."
            f"{_found(label, top.cells)} Name the column of labels with --label."
        )
    header, *rows = rows[rows.index(max(named, key=_filled)) :]
    rows = [row for row in rows if row.cells != header.cells]  # Joined exports repeat the header.
    if not rows:
        raise InputError(f"{path}: has no rows below its header.")
    width = max(len(row.cells) for row in [header, *rows])
    return _Sheet(path, delimiter, header.cells + [""] * (width - len(header.cells)), rows)


def _around(label: str, text: str) -> str:
    """The label's name with its delimiters. Titles and decimal commas would mislead a sniffer."""
    name, edge, pad = (
        r"\s+".join(map(re.escape, label.split())),
        f"[{DELIMITERS}]",
        r"[^\w\n,;\t|]*",
    )
    cell = re.compile(f"(?i)(^|{edge}){pad}{name}{pad}({edge}|$)")
    found = [match for line in text.split("\n") if (match := cell.search(line))]
    fullest = max(found, key=lambda match: len(re.findall(edge, match.string)), default=None)
    return fullest[0] if fullest else text[:2000]


def _rows(text: str, delimiter: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, [_tidy(cell) for cell in cells]) for cells in reader]
    except csv.Error:  # One endless field: this is not the delimiter, or not a table.
        return []
    return [row for row in rows if _filled(row)]


def _tidy(cell: str) -> str:
    """Remove the differences that nobody can see in a spreadsheet."""
    visible = cell.replace("\ufeff", "").replace("\u200b", "")
    return " ".join(visible.strip("\x1a").split())


def _filled(row: _Row) -> int:
    return sum(map(bool, row.cells))


def _column(sheet: _Sheet, name: str) -> int:
    found = [c for c, cell in enumerate(sheet.header) if cell.casefold() == name.casefold()]
    if not found:
        raise InputError(f"{sheet.path}: has no column {name!r}.{_found(name, sheet.header)}")
    if len(found) > 1:
        raise InputError(f"{sheet.path}: has {len(found)} columns {name!r}. Rename all but one.")
    return found[0]


def _found(wanted: str, header: Sequence[str]) -> str:
    """The columns that there are, for a message about one that is not."""
    names = [name for name in header if name]
    if not names:
        return ""
    shown = [reprlib.repr(name) for name in names]
    if (hidden := len(shown) - 2 * _COLUMNS_AT_EACH_END) > 1:
        shown[_COLUMNS_AT_EACH_END:-_COLUMNS_AT_EACH_END] = [f"{hidden} more"]
    return f" Its columns are {', '.join(shown)}.{did_you_mean(wanted, names)}"


def _is_feature(sheet: _Sheet, column: int) -> bool:
    """A column without a name may be empty, or be the row numbers that pandas and R write."""
    cells = sheet.cells(column)
    if sheet.header[column]:
        return True
    if not any(cells) or (column == 0 and len({*filter(str.isdigit, cells)}) == len(cells)):
        return False
    row = next(row for row, cell in enumerate(cells) if cell)
    raise sheet.error(
        row,
        column,
        f"{cells[row]!r} has no name in the header. Name the column, "
        f"or put quotes around cells that contain {sheet.delimiter!r}.",
    )


def _is_identifier(sheet: _Sheet, column: int) -> bool:
    """In a table that is sorted by class, an identifier would give the labels away."""
    cells = sheet.cells(column)
    return bool(_IDENTIFIER.fullmatch(sheet.header[column])) and len(set(cells)) == len(cells)


def _features(sheet: _Sheet, columns: Sequence[int], decimal: str | None) -> Floats:
    """Read the whole table with each decimal mark, and keep the reading that makes sense."""
    cells = list(zip(*map(sheet.cells, columns), strict=True))
    distinct = {cell for row in cells for cell in row}
    readings = {}
    for mark in decimal or _NUMBERS:
        values = {cell: _number(cell, mark) for cell in distinct}
        readings[mark] = np.array([[values[cell] for cell in row] for row in cells])
    best, *others = sorted(readings, key=lambda mark: np.isnan(readings[mark]).sum())

    for row, place in np.argwhere(np.isnan(readings[best])):
        cell, column = cells[row][place], columns[place]
        if any(math.isfinite(_number(cell, mark)) for mark in _NUMBERS):
            problem = f"is no number with a decimal {_MARK_NAMES[best]}. Use one mark throughout."
        else:
            problem = (
                "is not a finite number. Correct it, or leave the column out with "
                f"--ignore {sheet.header[column]!r}."
            )
        raise sheet.error(row, column, f"{cell!r} {problem}")
    # A file delimited by commas has decimal points. Any other could have either mark.
    if others and sheet.delimiter != "," and not np.isnan(readings[others[0]]).any():
        for row, place in np.argwhere(readings["."] != readings[","]):
            raise sheet.error(
                row,
                columns[place],
                f"{cells[row][place]!r} may be {readings['.'][row, place]:g} or "
                f"{readings[','][row, place]:g}. Choose with --decimal '.' or --decimal ','.",
            )
    return readings[best]


def _number(cell: str, mark: str) -> float:
    """The value of a cell, or NaN if it is no finite number with this decimal mark."""
    match = _NUMBERS[mark].fullmatch(cell.translate(_LOOKALIKES))
    if not match or not (match["whole"] or match["fraction"]):
        return math.nan
    part = match.groupdict(default="")
    whole = re.sub(r"\D", "", part["whole"])
    value = float(f"{part['sign']}{whole}.{part['fraction']}{part['exponent']}")
    return value / (100 if part["percent"] else 1) if math.isfinite(value) else math.nan
