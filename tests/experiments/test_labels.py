import numpy as np
import pytest

pytest.importorskip("pandas")

from openpyxl import Workbook

from theory import InputError
from theory.experiments.data import datasets


@pytest.fixture
def load(tmp_path):
    def load(labels):
        rows = (f"{np.sin(row):.4f},{each}\n" for row, each in enumerate(labels))
        (path := tmp_path / "table.csv").write_text("a,label\n" + "".join(rows))
        return datasets.load(str(path))

    return load


@pytest.mark.parametrize(
    ("labels", "classes", "rows"),
    [
        (["AS", "EU", "NA"] * 40, 3, 120),
        (["K", "Ca", "Na"] * 40, 3, 120),
        (["cat", "dog"] * 40 + ["NA"] * 2, 2, 80),
        (["cat", "dog", "?"] * 40, 2, 80),
        ([*range(100)] * 5, 100, 500),
        ([0.5, 1, 1.5, 2] * 30, 4, 120),
    ],
)
def test_which_rows_have_a_class(load, labels, classes, rows):
    examples = load(labels).train
    assert (len(examples.classes), len(examples)) == (classes, rows)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["Asia", "Europe", "NA"] * 40, "40 rows have the label 'NA', which may be a class"),
        (["cat", "dog"] * 9 + ["ｃａｔ"], "looks like the class 'cat'"),
        (["null", "alternative"] * 40, "40 rows have the label 'null'"),
        (["cat", "", "", "dog", "", ""] * 20, "80 of 120 rows have no label. If cells were merged"),
        (np.random.default_rng(0).normal(0, 3, 600).round(1), "look like measurements"),
        (np.random.default_rng(0).normal(0, 30, 600).astype(int), "look like measurements"),
    ],
)
def test_labels_that_may_be_something_else_get_one_message(load, labels, message):
    with pytest.raises(InputError, match=message):
        load(labels)


def test_a_merged_label_stands_in_each_of_its_rows(tmp_path):
    sheet = (book := Workbook()).active
    for row in [[], [None, "a", "label"], *([None, np.sin(row)] for row in range(6))]:
        sheet.append(row)
    for top, name in ((3, "cat"), (6, "dog")):
        sheet[f"C{top}"] = name
        sheet.merge_cells(f"C{top}:C{top + 2}")
    book.save(tmp_path / "merged.xlsx")
    assert datasets.load(str(tmp_path / "merged.xlsx")).train.y.tolist() == [0, 0, 0, 1, 1, 1]
