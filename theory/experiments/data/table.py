"""A labelled table: how each column is used, and the features that they make."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from theory.errors import InputError
from theory.experiments.data import encoding, identifiers
from theory.experiments.data.examples import Floats, Provenance, Role, Use
from theory.experiments.data.labels import lacking
from theory.experiments.data.sheet import Sheet, read_sheet
from theory.experiments.data.values import Column, read_values

_TOTALS = frozenset({"total", "totals", "grand total", "sum"})
# Cells with fewer words than this, on average, are names or categories.
_WORDS_OF_A_TEXT = 3
# Spreadsheets count days from here, and show that count where a date has lost its format.
_DAY_ZERO = pd.Timestamp("1899-12-30", tz="UTC").as_unit("s")


@dataclass(frozen=True)
class Table:
    labels: list[str]
    columns: Mapping[Role, list[Column]]
    provenance: Provenance

    def features(self) -> Floats:
        measured = [
            _as_numbers(each)
            for role in (Role.NUMBERS, Role.TRUTHS, Role.DATES)
            for each in self.columns[role]
        ]
        codes = [_codes(each) for each in self.columns[Role.CATEGORIES]]
        codes += [np.isnan(each).astype(int) for each in measured if np.isnan(each).any()]
        others = [*map(encoding.categories, codes)]
        others += [encoding.words(each.fillna("")) for each in self.columns[Role.TEXT]]
        rows = len(self.labels)
        return np.hstack(
            [
                encoding.numbers(np.reshape(measured, (-1, rows)).T),
                encoding.in_fixed_order((each for block in others for each in block.T), rows),
            ]
        )

    def texts(self) -> list[str]:
        """Each row's cells of text, joined."""
        return [
            " ".join(row)
            for row in zip(*(c.fillna("") for c in self.columns[Role.TEXT]), strict=True)
        ]


def read_table(
    path: Path,
    *,
    label: str,
    ignore: Collection[str] = (),
    use: Collection[str] = (),
    text: Collection[str] = (),
    decimal: str | None = None,
    only_text: bool = False,
) -> Table:
    """`use` names features that look like none, and `text` columns that are to be read as text."""
    whole = read_sheet(path, label)
    label_column = whole.column(label)
    skipped, forced, texts = ({*map(whole.column, names)} for names in (ignore, use, text))
    sheet, unlabelled = _labelled(whole, label_column)
    columns = [c for c in sheet.cells if c != label_column and _is_a_column(sheet, c)]
    values = read_values(sheet, [c for c in columns if c not in skipped | texts], decimal)
    values |= {column: sheet.cells[column] for column in texts}
    labels = sheet.cells[label_column]

    uses = {c: Use(sheet.header[c], Role.UNUSED, "as you asked") for c in columns}
    for column, each in values.items():
        name = sheet.header[column]
        usual = Use(name, Role.TEXT) if column in texts else _by_type(name, each)
        is_open = column not in forced | texts and usual.role.is_feature
        uses[column] = (is_open and _giveaway(usual, each, labels)) or usual
    if not any(each.role.is_feature for each in uses.values()):
        # There is nothing to go by but what looked like a giveaway.
        uses |= {
            column: _by_type(sheet.header[column], each)
            for column, each in values.items()
            if not identifiers.is_named_so(sheet.header[column], each)
        }
    if only_text:
        uses = _only_text(path, uses, texts)
    if not any(each.role.is_feature for each in uses.values()):
        raise InputError(f"{path}: has no column of features that varies, beside {label!r}.")
    provenance = Provenance(
        rows=tuple(sheet.cells.index.get_level_values(0)),
        unlabelled=unlabelled,
        uses=tuple(uses.values()),
        identifiers={
            each.name or "index": tuple(sheet.cells[column])
            for column, each in uses.items()
            if each.role is Role.IDENTIFIER
        },
    )
    by_role = {role: [values[c] for c in values if uses[c].role is role] for role in Role}
    return Table(list(labels), by_role, provenance)


def _labelled(sheet: Sheet, column: int) -> tuple[Sheet, tuple[int, ...]]:
    """Without the rows that have no label, such as a note below the table; and their numbers."""
    labels = sheet.cells[column].str.casefold()
    place = f"column {sheet.header[column]!r}"
    is_bare = pd.Series(lacking(sheet.path, [*sheet.cells[column]], place), labels.index)
    if is_bare.all():
        raise sheet.error(is_bare, column, "is no label, and no other row has one.")
    if labels.iloc[-1] in _TOTALS and (is_total := labels == labels.iloc[-1]).sum() == 1:
        raise sheet.error(is_total, column, "starts a row of totals. Delete it.")
    return sheet.where(~is_bare), tuple(labels[is_bare].index.get_level_values(0))


def _is_a_column(sheet: Sheet, column: int) -> bool:
    """One without a name may be empty, or hold the names of the rows that pandas and R write."""
    cells = sheet.cells[column]
    if sheet.header[column] or (column == 0 and cells.is_unique):
        return True
    if cells.eq("").all():
        return False
    quoting = f", or put quotes around cells that contain {sheet.delimiter!r}" * bool(
        sheet.delimiter
    )
    raise sheet.error(cells.ne(""), column, f"has no name in the header. Name the column{quoting}.")


def _by_type(name: str, values: Column) -> Use:
    filled, missing = values.dropna(), int(values.isna().sum())
    if len(set(_codes(values))) == 1:
        return Use(name, Role.UNUSED, "for never varying")
    if filled.dtype.kind != "O":
        role = {"f": Role.NUMBERS, "b": Role.TRUTHS, "M": Role.DATES}[filled.dtype.kind]
    else:
        is_wordy = filled.str.count(" ").mean() + 1 >= _WORDS_OF_A_TEXT
        role = Role.TEXT if is_wordy and filled.nunique() > len(filled) / 2 else Role.CATEGORIES
    return Use(name, role, f"{missing} missing" if missing else "")


def _giveaway(usual: Use, values: Column, labels: Column) -> Use | None:
    """Another use, if the column would tell a model each row's label, right or wrong."""
    if identifiers.is_named_so(usual.name, values):
        return Use(usual.name, Role.IDENTIFIER)
    if usual.role is not Role.TEXT and (why := identifiers.why_by_values(values)):
        return Use(usual.name, Role.IDENTIFIER, why)
    if len(values) >= identifiers.FEWEST_ROWS and np.array_equal(_codes(values), _codes(labels)):
        return Use(usual.name, Role.UNUSED, "for repeating the label")
    return None


def _only_text(path: Path, uses: dict[int, Use], named: Collection[int]) -> dict[int, Use]:
    texts = named or [column for column, each in uses.items() if each.role is Role.TEXT]
    if not texts:
        raise InputError(f"{path}: has no column that looks like text. Name one with --text.")
    return {
        column: Use(each.name, Role.UNUSED, "since the model reads text alone")
        if each.role.is_feature and column not in texts
        else each
        for column, each in uses.items()
    }


def _codes(values: Column) -> np.ndarray:
    """A number for each value in order of appearance, however it is typed. Missing is a value."""
    if values.dtype.kind == "O":
        values = values.str.normalize("NFKC").str.casefold().str.rstrip(".")
    return pd.factorize(values, use_na_sentinel=False)[0]


def _as_numbers(values: Column) -> Floats:
    if values.dtype.kind == "M":
        values = (values - _DAY_ZERO) / pd.Timedelta(days=1)
    return values.to_numpy(dtype=float, na_value=np.nan)
