import csv
import os
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("sklearn")

from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score

from theory.experiments.forget import as_text

BRIEFLY = ("--seeds", 1, "--epochs", 3)
ROWS = [(i + 0.25, i % 3 - 1.5, "low" if i < 6 else "high") for i in range(12)]
CLEAN = "a,b,label\n" + "".join(f"{a},{b},{label}\n" for a, b, label in ROWS)


def read(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_finds_the_wrong_labels_among_digits(lemmacheck):
    x, y = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    wrong = rng.permutation(len(y)) < len(y) / 10
    y = (y + wrong * rng.integers(1, 10, len(y))) % 10
    header = ",".join([*(f"pixel {i}" for i in range(64)), "digit"])
    np.savetxt("digits.csv", np.c_[x, y], "%d", ",", header=header, comments="")

    assert lemmacheck("forget", "digits.csv", "--label", "digit", "--seeds", 1).status == 0
    rows = read("scores.csv")
    assert list(rows[0]) == ["row", "label", "fslt", "ssft", "forgotten", "suspicion", "learned"]
    assert [(int(row["row"]), int(row["label"])) for row in rows] == list(enumerate(y, start=1))
    assert roc_auc_score(wrong, [float(row["suspicion"]) for row in rows]) >= 0.97
    forgotten = np.array([float(row["forgotten"]) for row in rows])
    assert forgotten[wrong].mean() > 0.9 > 0.1 > forgotten[~wrong].mean()
    assert [row["ssft"] == "" for row in rows] == (forgotten == 0).tolist()
    assert Path("scores.png").read_bytes().startswith(b"\x89PNG")


def test_a_spreadsheets_file_gives_the_same_scores(lemmacheck):
    lines = ["Survey;;;", ";;;", "Label;b;id;a"]
    lines += [f"{label};{b};{i};{a}".replace(".", ",") for i, (a, b, label) in enumerate(ROWS)]
    Path("clean.csv").write_text(CLEAN)
    Path("sheet.csv").write_bytes("\r\n".join([*lines, ";;;"]).encode("utf-8-sig"))
    lemmacheck("forget", "clean.csv", "--out", "one.csv", *BRIEFLY)
    done = lemmacheck("forget", "sheet.csv", "--out", "two.csv", *BRIEFLY)
    assert read("one.csv") == read("two.csv")
    assert "Left out the column 'id'" in done.out


def test_labels_are_written_as_text_and_a_lone_one_is_pointed_out(lemmacheck):
    Path("data.csv").write_text(CLEAN.replace("low", "=1+1") + "3,3,@odd\n")
    done = lemmacheck("forget", "data.csv", *BRIEFLY)
    assert {row["label"] for row in read("scores.csv")} == {"'=1+1", "high", "'@odd"}
    assert "whatever their features: 13" in done.out


@pytest.mark.parametrize(
    ("label", "written"),
    [
        ("+A1", "'+A1"),
        ("-1+2", "'-1+2"),
        (" =A1", "' =A1"),
        ("a;=A1", "a;'=A1"),
        ('a;"=A1"', 'a;\'"=A1"'),
        ("-1", "-1"),
        ("a-b", "a-b"),
    ],
)
def test_no_label_can_start_a_formula(label, written):
    assert as_text(label) == written


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "data.csv"], "--out would overwrite the data"),
        (["--out", "link.csv"], "--out would overwrite the data"),
        (["--out", "scores.png"], "--plot would overwrite --out"),
        (["--out", "."], "is a folder"),
        (["--out", "data.csv/scores.csv"], "cannot be written"),
        (["--plot", "plot.doc"], "End it in .png"),
        (["--label", "a"], "row 1 (line 2), column 'label': 'low' is not a finite number"),
        (["--ignore", "c"], "has no column 'c'"),
        (["--model", "lenet"], "need images"),
        (["--rate", "0"], "rate must be a positive number"),
        (["--device", "abacus"], "cannot use the device"),
        (["--device", "meta"], "cannot use the device"),
    ],
)
def test_bad_options_get_one_message_and_lose_nothing(lemmacheck, options, message):
    Path("data.csv").write_text(CLEAN)
    os.link("data.csv", "link.csv")
    done = lemmacheck("forget", "data.csv", *options)
    assert done.status == 2
    assert message in done.err
    assert Path("data.csv").read_text() == CLEAN
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "link.csv"]


@pytest.mark.parametrize(
    "mine",
    [CLEAN.encode(), b"row,label,fslt,ssft,forgotten,suspicion,learned,remark\n", b"\x81\x8d"],
    ids=["a table", "scores with remarks", "no text"],
)
def test_another_file_is_not_replaced(lemmacheck, mine):
    Path("data.csv").write_text(CLEAN)
    Path("mine.csv").write_bytes(mine)
    done = lemmacheck("forget", "data.csv", "--out", "mine.csv", "--checkpoints", "epochs")
    assert done.status == 2
    assert "mine.csv: exists and is no scores file" in done.err
    assert Path("mine.csv").read_bytes() == mine
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "mine.csv"]


def test_an_empty_file_and_earlier_scores_are_replaced(lemmacheck):
    Path("scores.csv").touch()
    for data, rows in ((CLEAN, 12), (CLEAN + "3,3,low\n", 13)):
        Path("data.csv").write_text(data)
        assert lemmacheck("forget", "data.csv", *BRIEFLY).status == 0
        assert len(read("scores.csv")) == rows
