"""A sweep's CSV file, which is also all that is needed to resume it.

Rows are appended as they finish and sorted at the end. Each row ends with the columns that tell
one sweep from another, and then with the format's version, so a row that is cut short shows it.
"""

import csv
import io
import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from theory._files import decode, delimiter_of, locked, read_bytes, write_text
from theory.errors import InputError
from theory.studies.sweep.grid import Cell

FORMAT = 1

# A cell like 1,234 settles nothing. Accuracies, which start with 0, do.
_DECIMAL_COMMA = re.compile(r"-?(0,\d+|\d+,(\d\d?|\d{4,})|\d,\d+[eE].+)")
_STATUSES = ("ok", "invalid", "inconclusive", "diverged", "out-of-range", "too-large")
_MEND = "Choose another --out, or move the file away."


@dataclass(frozen=True)
class Row:
    """What came of a cell. Only the status `ok` has measures."""

    status: str
    measures: Mapping[str, float] = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True)
class Layout:
    axes: Sequence[str]
    measures: Sequence[str] | None
    """None if they are whatever the rows have."""
    identity: Mapping[str, str]
    """Columns that are the same in all rows. A file that has other values is another sweep's."""
    code: str = ""
    """The digest of the user's code, if that is what runs."""

    @property
    def header(self) -> list[str]:
        outcome = ["status", *(self.measures or ()), "note"]
        code = ["code"] if self.code else []
        return [*self.axes, "method", "seed", *outcome, *self.identity, *code, "format"]


class Table:
    """The rows of one file. Get one from `opened`."""

    def __init__(self, path: Path, layout: Layout) -> None:
        self._path, self._layout = path, layout
        self._title, self.rows, self.names_its_code = _read(path, layout)
        self._widen(*self.rows.values())

    def add(self, cell: Cell, row: Row) -> None:
        """Once this returns, the row outlives the process and the machine."""
        if self._widen(row):
            self.tidy()
        try:
            with self._path.open("a", encoding="utf-8", newline="") as file:
                file.write(_as_csv([self._fields(cell, row)]))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(
                f"{self._path}: cannot be written ({error.strerror}). The rows so far are kept."
            ) from None
        self.rows[cell] = row

    def has(self, cell: Cell, row: Row) -> bool:
        """Whether that is what the file has for the cell, to the digits that it keeps."""
        stored, found = (
            (each.status, {name: f"{value:.6g}" for name, value in each.measures.items()})
            for each in (self.rows[cell], row)
        )
        return stored == found

    def tidy(self) -> None:
        """Write the file anew: sorted, and without a torn line."""
        rows = (self._fields(cell, self.rows[cell]) for cell in sorted(self.rows))
        write_text(self._path, self._title + _as_csv([self._layout.header, *rows]))

    def _widen(self, *rows: Row) -> bool:
        """Add a column for each measure that is new, and say whether there was one."""
        known = self._layout.measures or ()
        new = [*dict.fromkeys(name for row in rows for name in row.measures if name not in known)]
        self._layout = replace(self._layout, measures=[*known, *new])
        if twice := [name for name, count in Counter(self._layout.header).items() if count > 1]:
            raise InputError(f"{self._path}: would have two columns called {twice[0]}. Rename one.")
        return bool(new)

    def _fields(self, cell: Cell, row: Row) -> list[str]:
        measures = map(row.measures.get, self._layout.measures or ())
        return [
            *(repr(value).removesuffix(".0") for value in cell.point),
            *(cell.method, str(cell.seed), row.status),
            *("" if value is None else f"{value:.6g}" for value in measures),
            " ".join(row.note.split()),
            *self._layout.identity.values(),
            *filter(None, [self._layout.code]),
            str(FORMAT),
        ]


@contextmanager
def opened(
    path: Path, layout: Layout, vet: Callable[[Table], None] = lambda _: None
) -> Iterator[Table]:
    """Start the file or take it up again, and keep other sweeps out of it meanwhile.

    `vet` may refuse its rows before anything is written.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is no file. Give --out a name that ends in .csv.")
    path = path.resolve() if path.is_symlink() else path
    taken = f"{path}: another sweep is writing to it. Let that one end."
    with locked(path.with_name(f".{path.name}.lock"), if_taken=taken):
        table = Table(path, layout)
        vet(table)
        table.tidy()
        yield table
        table.tidy()


def _as_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _read(path: Path, layout: Layout) -> tuple[str, dict[Cell, Row], bool]:
    """What stands above the header, the rows, and whether they say which code made them."""
    # A whole row ends in ASCII. Anything else there is a character that was torn in two.
    text = decode(read_bytes(path).rstrip(bytes(range(128, 256))), path) if path.exists() else ""
    if not text.strip():
        return "", {}, True
    texts = text.split("\n")
    # A spreadsheet may have put a title above the header.
    top = next((i for i, line in enumerate(texts) if _is_header(line)), None)
    if top is None:
        raise InputError(f"{path}: is not a sweep of Lemmacheck, and is left as it is. {_MEND}")
    delimiter = delimiter_of(texts[top])
    spellings = {name.casefold(): name for name in layout.header}
    header, *lines = (_split(line, delimiter) for line in texts[top:])
    header = [
        name if name in layout.header else spellings.get(name.casefold(), name) for name in header
    ]
    if header[-1] == "format" and lines and not _is_whole(lines[-1], header):
        lines.pop()  # No line break ends it, so it was being written when the sweep was killed.
    elif header[-1] != "format":
        lines = [fields and fields + [""] * (len(header) - len(fields)) for fields in lines]
    versions = (dict(zip(header, fields, strict=False)).get("format", "") for fields in lines)
    if any(each.isdecimal() and int(each) > FORMAT for each in versions):
        raise InputError(f"{path}: has a newer format than {FORMAT}. Upgrade Lemmacheck.")
    if "code" not in header:
        layout = replace(layout, code="")
    if layout.measures is None:
        layout = replace(layout, measures=[name for name in header if name not in layout.header])
    _check_columns(path, header, layout)
    has_commas = any(_DECIMAL_COMMA.fullmatch(cell) for fields in lines for cell in fields)
    mark = "," if has_commas else "."
    rows: dict[Cell, Row] = {}
    for number, fields in enumerate(lines, start=top + 2):
        try:
            if fields and fields != header:
                rows.update([_parse(path, layout, dict(zip(header, fields, strict=True)), mark)])
        except ValueError:
            raise InputError(
                f"{path}:{number}: is damaged, or has a number that is not written plainly. "
                "Mend that line, or delete it and its cell is run again."
            ) from None
    title = "".join(f"{line}\n" for line in texts[:top] if _split(line, delimiter))
    return title, rows, bool(layout.code)


def _is_header(line: str) -> bool:
    return {"method", "seed", "status", "format"} <= {*re.findall(r"\w+", line.casefold())}


def _is_whole(fields: Sequence[str], header: Sequence[str]) -> bool:
    return len(fields) >= len(header) and fields[-1][:1].isdecimal()


def _check_columns(path: Path, header: list[str], layout: Layout) -> None:
    if sorted(header) == sorted(layout.header):
        return
    axes = list(takewhile("method".__ne__, header))
    if not {*layout.axes} <= {*header}:
        raise InputError(f"{path}: holds a different sweep, over {' and '.join(axes)}. {_MEND}")
    odd = (Counter(header) - Counter(layout.header)) + (Counter(layout.header) - Counter(header))
    raise InputError(
        f"{path}: holds a different sweep, or one with columns added or removed: "
        f"{', '.join(map(repr, odd))}. {_MEND}"
    )


def _split(line: str, delimiter: str) -> list[str]:
    """The cells up to the last that is filled."""
    try:
        cells = [*map(str.strip, *csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        return [line]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _number(text: str, mark: str) -> float:
    """Raises `ValueError` for the other mark, which would group thousands."""
    if mark == "," and "." in text:
        raise ValueError(text)
    return float(text.replace(mark, ".").replace("−", "-"))


def _parse(path: Path, layout: Layout, fields: Mapping[str, str], mark: str) -> tuple[Cell, Row]:
    number = partial(_number, mark=mark)
    point, seed = tuple(number(fields[axis]) for axis in layout.axes), number(fields["seed"])
    measures = {name: number(fields[name]) for name in layout.measures or () if fields[name]}
    if layout.code and fields["code"] != layout.code:
        raise InputError(
            f"{path}: the paper's code or inputs have changed since these rows were made, and old "
            f"rows are never mixed with new ones. {_MEND}"
        )
    for name, value in layout.identity.items():
        is_number = value[0].isdecimal()
        if (number(fields[name]) != float(value)) if is_number else (fields[name] != value):
            raise InputError(
                f"{path}: holds a different sweep: its {name} column has {fields[name]!r}, and "
                f"this one's would have {value!r}. {_MEND}"
            )
    method, status = fields["method"].casefold(), fields["status"].casefold()
    if status not in _STATUSES or not all(map(math.isfinite, (*point, seed))):
        raise ValueError(point)
    return Cell(point, method, int(seed)), Row(status, measures, " ".join(fields["note"].split()))
