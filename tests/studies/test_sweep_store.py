import csv

import pytest

from theory import InputError
from theory.studies.sweep.grid import Cell
from theory.studies.sweep.store import Layout, Row, opened

LAYOUT = Layout(["x", "y"], ["score"], {"steps": "10"})
ROWS = {
    Cell((0.1, 1e12), "a", 0): Row("ok", {"score": 0.25}),
    Cell((0.2, 1e12), "a", 0): Row("invalid", note='σ₀, being "large", is no good'),
}


@pytest.fixture
def path(tmp_path):
    with opened(tmp_path / "rows.csv", LAYOUT) as table:
        for cell, row in reversed(ROWS.items()):
            table.add(cell, row)
    return tmp_path / "rows.csv"


def rows_of(path, layout=LAYOUT):
    with opened(path, layout) as table:
        return table.rows


def test_the_format(path):
    assert path.read_text(encoding="utf-8").splitlines() == [
        "x,y,method,seed,status,score,note,steps,format",
        "0.1,1000000000000,a,0,ok,0.25,,10,1",
        '0.2,1000000000000,a,0,invalid,,"σ₀, being ""large"", is no good",10,1',
    ]


def test_a_file_torn_at_any_byte_keeps_its_whole_rows_and_no_others(path):
    whole = path.read_bytes()
    header, first, second = (i for i, byte in enumerate(whole) if byte == ord("\n"))
    for size in range(header, len(whole)):
        path.write_bytes(whole[:size])
        assert rows_of(path) == dict([*ROWS.items()][: (size >= first) + (size >= second)])
        assert whole.startswith(path.read_bytes())
        assert path.read_bytes().endswith(b"\n")


def test_a_spreadsheet_may_have_saved_it(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert rows_of(path) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("title", ["", "My sweep\r\n\r\n", "sep=;\r\n"])
@pytest.mark.parametrize(("delimiter", "mark"), [(";", ","), (";", "."), ("\t", ","), ("\t", ".")])
def test_a_spreadsheet_may_have_its_own_ways(path, delimiter, mark, title, encoding):
    rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))
    rows[1][1] = "1.00E+12"
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(title)
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerows([*([cell.replace(".", mark) for cell in row] for row in rows), [""] * 9])
    assert rows_of(path) == ROWS


def test_columns_may_be_moved_and_words_retyped(path):
    rows = list(csv.reader(path.read_text(encoding="utf-8").replace(",ok,", ",OK,").splitlines()))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(row[7:] + row[:7] for row in rows)
    assert rows_of(path) == ROWS


def test_the_axes_may_change_places(path):
    swapped = rows_of(path, Layout(["y", "x"], ["score"], {"steps": "10"}))
    assert swapped == {cell._replace(point=cell.point[::-1]): row for cell, row in ROWS.items()}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"x,y,method", b"name,age,town", "is not a sweep"),
        (b"x,y,method", b"\xff\x00\xfe", "is not a sweep"),
        (b"x,y,", b"x,z,", "different sweep, over x and z"),
        (b",10,1\n", b",20,1\n", "its steps column has '20'"),
        (b",10,1\n", b",10,2\n", "newer format"),
        (b"format", b"format,remark", "columns added or removed: 'remark'"),
        (b"0.1,", b"NaN,", r"rows.csv:2: is damaged"),
        (b"ok,0.25", b"ok", r"rows.csv:2: is damaged"),
        (b"0.25", b"high", r"rows.csv:2: is damaged"),
    ],
)
def test_another_file_is_left_alone(path, old, new, message):
    path.write_bytes(before := path.read_bytes().replace(old, new))
    with pytest.raises(InputError, match=message):
        rows_of(path)
    assert path.read_bytes() == before


def test_one_sweep_at_a_time(path):
    with opened(path, LAYOUT), pytest.raises(InputError, match="another sweep is writing"):
        rows_of(path)
    assert rows_of(path) == ROWS
