"""The cells of a table as text, from a CSV file or a workbook as people save them."""

import io
import re
import reprlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from theory._files import DELIMITERS, delimiter_of, read_bytes, read_text
from theory.errors import InputError, did_you_mean

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# A wide table's columns are listed from both ends, since that is where labels stand.
_COLUMNS_AT_EACH_END = 10


@dataclass(frozen=True)
class Sheet:
    path: Path
    delimiter: str
    """Empty for a workbook."""
    header: list[str]
    cells: pd.DataFrame
    """The rows below the header that are not empty, by their number there and their line."""

    def column(self, name: str) -> int:
        wanted = _tidy(name).casefold()
        found = [place for place, cell in enumerate(self.header) if cell.casefold() == wanted]
        if not found:
            raise InputError(f"{self.path}: has no column {name!r}.{_found(name, self.header)}")
        if len(found) > 1:
            raise InputError(f"{self.path}: has {len(found)} columns {name!r}. Rename all but one.")
        return found[0]

    def where(self, kept: "pd.Series[bool]") -> Self:
        return replace(self, cells=self.cells[kept])

    def error(self, flagged: "pd.Series[bool]", column: int, problem: str) -> InputError:
        """About the column's first flagged cell."""
        row, line = place = flagged.idxmax()
        name = repr(self.header[column]) if self.header[column] else column + 1
        cell = reprlib.repr(self.cells[column][place])
        return InputError(f"{self.path}: row {row} (line {line}), column {name}: {cell} {problem}")


def read_sheet(path: Path, label: str) -> Sheet:
    """The header is the first full row that names the label column. Rows above it are titles."""
    is_workbook = path.suffix.lower() in WORKBOOKS
    delimiter, raw = ("", _from_workbook(path, label)) if is_workbook else _from_csv(path, label)
    cells = raw.fillna("").map(_tidy)
    cells = cells[cells.ne("").any(axis=1)]
    if cells.empty:
        raise InputError(f"{path}: is empty. It needs a header row, and a row for each example.")
    filled = cells.ne("").sum(axis=1)
    named = filled[_names(cells, label) & (filled > 1)]
    if named.empty:
        # pandas and R leave the header's first cell empty, above their row numbers.
        top = cells.loc[(filled + cells[0].eq("")).head(20).idxmax()]
        raise InputError(
            f"{path}: has no header row with a column {label!r} and features beside it."
            f"{_found(label, list(top))} Name the column of labels with --label."
        )
    header = cells.loc[named.idxmax()]
    rows = cells[(cells.index > header.name) & cells.ne(header).any(axis=1)]  # Exports repeat it.
    if rows.empty:
        raise InputError(f"{path}: has no rows below its header.")
    rows.index = pd.MultiIndex.from_arrays([range(1, len(rows) + 1), rows.index + 1])
    return Sheet(path, delimiter, list(header), rows)


def _from_csv(path: Path, label: str) -> tuple[str, pd.DataFrame]:
    text = read_text(path)
    delimiter = delimiter_of(_around(label, text))
    # pandas would take the table's width from its first line, which may be a title.
    lines = re.sub(r'"[^"]*"', "", text).split("\n")
    try:
        return delimiter, pd.read_csv(
            io.StringIO(text),
            sep=delimiter,
            names=range(1 + max(line.count(delimiter) for line in lines)),
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("C error: ")[2].strip()
        raise InputError(f"{path}: cannot be read ({cause}). Is a quote left open?") from None


def _from_workbook(path: Path, label: str) -> pd.DataFrame:
    """The one sheet that has the label column."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        content = io.BytesIO(read_bytes(path))
        book = pd.read_excel(
            content, sheet_name=None, header=None, dtype=str, na_filter=False, engine="calamine"
        )
    except CalamineError as error:
        raise InputError(f"{path}: cannot be read as a workbook ({error}).") from None
    tables = [name for name, cells in book.items() if _names(cells.map(_tidy), label).any()]
    if len(tables) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(map(repr, tables))} each have a column {label!r}. "
            "Save the one that you mean as a file of its own."
        )
    cells = book[name := [*tables, *book][0]]
    content.seek(0)
    # A cell that is merged down stands in each of its rows.
    sheet = CalamineWorkbook.from_filelike(content).get_sheet_by_name(
        name, load_merged_cells=path.suffix.casefold() != ".ods"
    )
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if top in cells.index and left in cells.columns:
            cells.loc[top:bottom, left] = cells.loc[top, left]
    return cells


def _names(cells: pd.DataFrame, label: str) -> "pd.Series[bool]":
    """Which rows have the label column's name in a cell."""
    return cells.map(str.casefold).eq(_tidy(label).casefold()).any(axis=1)


def _around(label: str, text: str) -> str:
    """The label's name with its delimiters. Titles and decimal commas would mislead a sniffer."""
    name = r"\s+".join(map(re.escape, _tidy(label).split()))
    edge, pad = f"[{DELIMITERS}]", r"[^\w\n,;\t|]*"
    cell = re.compile(f"(?i)(^|{edge}){pad}{name}{pad}({edge}|$)")
    lines = unicodedata.normalize("NFC", text).split("\n", 1000)[:1000]
    found = [match for line in lines if (match := cell.search(line))]
    fullest = max(found, key=lambda match: len(re.findall(edge, match.string)), default=None)
    return fullest[0] if fullest else text[:2000]


def _tidy(cell: str) -> str:
    """Remove the differences that nobody can see in a spreadsheet."""
    visible = unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\u200b", "")
    return " ".join(visible.strip("\x1a").split())


def _found(wanted: str, header: Sequence[str]) -> str:
    """The columns that there are, for a message about one that is not."""
    names = [name for name in header if name]
    if not names:
        return ""
    shown = [reprlib.repr(name) for name in names]
    if (hidden := len(shown) - 2 * _COLUMNS_AT_EACH_END) > 1:
        shown[_COLUMNS_AT_EACH_END:-_COLUMNS_AT_EACH_END] = [f"{hidden} more"]
    return f" Its columns are {', '.join(shown)}.{did_you_mean(wanted, names)}"
