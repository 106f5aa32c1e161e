"""What the cells of a sheet stand for: numbers, truth values, dates or words."""

import math
import re
import warnings
from collections.abc import Collection, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from theory.errors import InputError
from theory.experiments.data.labels import NO_LABEL
from theory.experiments.data.sheet import Sheet

Column: TypeAlias = "pd.Series"
"""Of floats, booleans, dates or strings, with gaps where values are missing."""

_MISSING = NO_LABEL | {"-", "--", "–", "—", ".", "none", "nat", "n.a.", "missing", "unknown", "#nv"}
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("false", "no", "falsch", "faux", "falso"), False),
}
# A number by its decimal mark. Thousands may be grouped by the other mark, a space or a prime.
_NUMBERS = {
    mark: re.compile(
        rf"(?P<sign>[+-]?)(?P<whole>[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+|\d*)"
        rf"(?:[{mark}](?P<fraction>\d*))?(?:[eE](?P<exponent>[+-]?\d{{1,4}}))?(?P<percent> ?%)?"
    )
    for mark, other in (".,", ",.")
}
_USUAL = re.compile(r"-?\d{1,20}(\.(\d{1,2}|\d{4,}))?")  # Three decimals may be thousands.
# Lookalikes of the signs, an accountant's brackets for a minus, and currencies.
_PLAIN = str.maketrans("−－(．，", "---.,", ")$€£¥")
_UNIT = re.compile(r"(?<=\d) ?([°A-Za-zµμΩ][^\d ]*)$")
_MARK_NAMES = {".": "point", ",": "comma"}
# pandas guesses no format whose year has two digits.
_SHORT_YEARS = ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y", "%d/%m/%y %H:%M", "%m/%d/%y %H:%M")
# Words among this share of numbers, with more than so many values, are slips and no categories.
_MOSTLY, _FEW_VALUES = 0.9, 10


def read_values(sheet: Sheet, columns: Sequence[int], decimal: str | None) -> dict[int, Column]:
    if decimal is not None and decimal not in _NUMBERS:
        raise InputError(f"--decimal must be '.' or ',', not {decimal!r}.")
    cells = {column: sheet.cells[column] for column in columns}
    cells = {column: each[~each.str.casefold().isin(_MISSING)] for column, each in cells.items()}
    numbers = _numbers(sheet, cells, decimal)
    return {
        column: (numbers[column] if column in numbers else _other(sheet, column, each)).reindex(
            sheet.cells.index
        )
        for column, each in cells.items()
    }


def _numbers(sheet: Sheet, cells: dict[int, Column], decimal: str | None) -> dict[int, Column]:
    """Read the columns of numbers with each decimal mark, and keep the reading that makes sense."""
    readings: dict[str, dict[int, Column]] = {mark: {} for mark in _NUMBERS}
    for column, each in cells.items():
        distinct = set(each.tolist())
        unit = _unit(each.unique())
        point, comma = (
            each.map({c: _number(c.removesuffix(unit), mark) for c in distinct}).astype(float)
            for mark in _NUMBERS
        )
        is_number = point.notna() | comma.notna()
        if is_number.all():
            readings["."][column], readings[","][column] = point, comma
        elif is_number.mean() >= _MOSTLY and each[is_number].nunique() > _FEW_VALUES:
            mend = f"Correct it, empty it, or add --ignore {sheet.header[column]!r}."
            raise sheet.error(~is_number, column, f"is no finite number, unlike the rest. {mend}")

    misfits = {mark: sum(each.isna().sum() for each in readings[mark].values()) for mark in ".,"}
    mark = decimal or min(misfits, key=misfits.__getitem__)
    # Where commas part the cells, and in a workbook, the mark is a point.
    is_open = not (decimal or any(misfits.values())) and sheet.delimiter not in (",", "")
    for column, values in readings[mark].items():
        if values.isna().any():
            problem = f"is no number with a decimal {_MARK_NAMES[mark]}. Use one mark throughout."
            raise sheet.error(values.isna(), column, problem)
        if is_open and (differs := values != (other := readings[","][column])).any():
            either = f"{values[differs].iloc[0]:g} or {other[differs].iloc[0]:g}"
            problem = f"may be {either}. Choose with --decimal '.' or --decimal ','."
            raise sheet.error(differs, column, problem)
    return readings[mark]


def _unit(cells: Collection[str]) -> str:
    """The word, such as mm or °C, that ends every cell, if there is one."""
    unit = _UNIT.search(next(iter(cells), ""))
    return unit[1] if unit and all(cell.endswith(unit[1]) for cell in cells) else ""


def _number(cell: str, mark: str) -> float:
    """The value of a cell, or NaN if it is no finite number with this decimal mark."""
    if _USUAL.fullmatch(cell):  # Most cells are, and a wide table has many.
        return float(cell) if mark == "." or "." not in cell else math.nan
    plain = cell.translate(_PLAIN).strip()
    # Ledgers write the minus last.
    match = _NUMBERS[mark].fullmatch(f"-{plain[:-1]}" if plain.endswith("-") else plain)
    if not match or not (match["whole"] or match["fraction"]):
        return math.nan
    sign, whole, fraction, exponent, percent = match.groups(default="")
    digits = whole if whole.isdigit() else re.sub(r"\D", "", whole)
    value = float(f"{sign}{digits}.{fraction}e{int(exponent or 0) - 2 * bool(percent)}")
    return value if math.isfinite(value) else math.nan


def _other(sheet: Sheet, column: int, cells: Column) -> Column:
    truths = cells.str.casefold().map(_TRUTHS)
    if truths.notna().all():
        return truths.astype("boolean")
    dates, *others = _dates(cells) or [cells]
    for other in others:
        if (differs := dates != other).any():
            either = f"{dates[differs].iloc[0]:%d %B} or {other[differs].iloc[0]:%d %B}"
            mend = f"Write dates as 2024-12-31, or add --ignore {sheet.header[column]!r}."
            raise sheet.error(differs, column, f"may be {either}. {mend}")
    return dates


def _dates(cells: Column) -> list[Column]:
    """Each way in which all the cells can be read as dates."""
    if not cells.str.fullmatch(r"(?=(.*?\d){3}).{6,40}").all():
        return []
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        guessed = {
            guess_datetime_format(cell, dayfirst=dayfirst) or ""
            for cell in cells.unique()[:20]
            for dayfirst in (False, True)
        }
    # Nobody writes the year, then the day, then the month.
    formats = sorted(each for each in guessed if re.match(r"(?!%Y.?%d).*%[mbB]", each))
    readings = (
        pd.to_datetime(cells, format=each, errors="coerce", utc=True)
        for each in ("ISO8601", *formats, *_SHORT_YEARS)
    )
    return [each for each in readings if np.all(each.notna())]
