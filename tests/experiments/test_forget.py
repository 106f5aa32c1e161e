import csv
import os
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("sklearn")

from matplotlib.figure import Figure
from PIL import Image
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.metrics import roc_auc_score

from theory.experiments.audit.scores_file import as_text

BRIEFLY = ("--seeds", 1, "--epochs", 3)
ROWS = [(i + 0.25, i % 3 - 1.5, "low" if i < 6 else "high") for i in range(12)]
CLEAN = "a,b,label\n" + "".join(f"{a},{b},{label}\n" for a, b, label in ROWS)


def read(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_finds_the_wrong_labels_among_digits(lemmacheck):
    x, truth = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    wrong = rng.permutation(len(x)) < len(x) / 10
    y = (truth + wrong * rng.integers(1, 10, len(x))) % 10
    header = ",".join([*(f"pixel {i}" for i in range(64)), "digit"])
    np.savetxt("digits.csv", np.c_[x, y], "%d", ",", header=header, comments="")

    assert lemmacheck("forget", "digits.csv", "--label", "digit", "--seeds", 1).status == 0
    rows = read("scores.csv")
    assert ",".join(rows[0]) == "row,label,fslt,ssft,forgotten,suspicion,learned,suggested,kind"
    assert [(int(row["row"]), int(row["label"])) for row in rows] == list(enumerate(y, start=1))
    assert roc_auc_score(wrong, [float(row["suspicion"]) for row in rows]) >= 0.97
    forgotten = np.array([float(row["forgotten"]) for row in rows])
    assert forgotten[wrong].mean() > 0.9 > 0.1 > forgotten[~wrong].mean()
    assert [row["ssft"] == "" for row in rows] == (forgotten == 0).tolist()
    assert np.mean([int(row["suggested"]) for row in rows] == truth) > 0.95
    called = np.array([row["kind"] == "mislabeled" for row in rows])
    assert called[wrong].mean() > 0.85
    assert wrong[called].mean() > 0.85
    assert Path("scores.png").read_bytes().startswith(b"\x89PNG")


def test_a_running_number_changes_no_score_and_is_carried_over(lemmacheck):
    x, y = load_breast_cancer(return_X_y=True, as_frame=True)
    table = x.iloc[:100, :4].assign(label=y).sort_values("label")
    table.to_csv("plain.csv", index=False)
    table.assign(patient=range(501, 601)).to_csv("numbered.csv", index=False)
    lemmacheck("forget", "plain.csv", "--out", "one.csv", *BRIEFLY)
    done = lemmacheck("forget", "numbered.csv", "--out", "two.csv", *BRIEFLY)
    assert "'patient' as an identifier: it counts the rows" in done.out
    assert "Used as numbers: 'mean radius', " in done.out
    rows = read("two.csv")
    assert [row.pop("patient") for row in rows] == [str(number) for number in range(501, 601)]
    assert rows == read("one.csv")


def test_a_spreadsheets_file_gives_the_same_scores(lemmacheck):
    lines = ["Survey;;;", ";;;", "Label;b;id;a"]
    lines += [f"{label};{b};{i};{a}".replace(".", ",") for i, (a, b, label) in enumerate(ROWS)]
    Path("clean.csv").write_text(CLEAN)
    Path("sheet.csv").write_bytes("\r\n".join([*lines, ";;;"]).encode("utf-8-sig"))
    lemmacheck("forget", "clean.csv", "--out", "one.csv", *BRIEFLY)
    done = lemmacheck("forget", "sheet.csv", "--out", "two.csv", *BRIEFLY)
    assert [row | {"id": str(i)} for i, row in enumerate(read("one.csv"))] == read("two.csv")
    assert "Left out the column 'id'" in done.out


def test_labels_are_written_as_text_and_a_lone_one_is_pointed_out(lemmacheck):
    lines = [*CLEAN.replace("low", "=1+1").splitlines(), "3,3,@odd"]
    names = ["=A id", *(f"=A{i}" for i in range(13))]
    Path("data.csv").write_text("\n".join(map(",".join, zip(lines, names, strict=True))))
    done = lemmacheck("forget", "data.csv", *BRIEFLY)
    rows = read("scores.csv")
    assert {row["label"] for row in rows} == {"'=1+1", "high", "'@odd"}
    assert (rows[0]["suggested"], rows[0]["'=A id"]) == ("'=1+1", "'=A0")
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
        (["--label", "a"], "12 different values are too many to be classes"),
        (["--model", "no/such/folder"], "has no column that looks like text"),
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
    assert "mine.csv: is not Lemmacheck's" in done.err
    assert Path("mine.csv").read_bytes() == mine
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "mine.csv"]


def test_the_scores_and_picture_of_6a77d16_are_replaced(lemmacheck):
    Path("data.csv").write_text(CLEAN)
    Path("scores.csv").write_text("row,label,fslt,ssft,forgotten,suspicion,learned\r\n")
    Figure(figsize=(7, 5.2)).savefig("scores.png", dpi=150)
    assert lemmacheck("forget", "data.csv", *BRIEFLY).status == 0


def test_another_picture_is_not_replaced(lemmacheck):
    Path("data.csv").write_text(CLEAN)
    Image.new("RGB", (1050, 780)).save("scores.png")
    mine = Path("scores.png").read_bytes()
    done = lemmacheck("forget", "data.csv")
    assert done.status == 2
    assert "scores.png: is not Lemmacheck's" in done.err
    assert Path("scores.png").read_bytes() == mine


@pytest.mark.parametrize("plot", ["scores.png", "scores.svg", "scores.pdf"])
def test_an_empty_file_and_earlier_scores_are_replaced(lemmacheck, plot):
    Path("scores.csv").touch()
    for data, rows in ((CLEAN, 12), (CLEAN + "3,3,low\n", 13)):
        Path("data.csv").write_text(data)
        assert lemmacheck("forget", "data.csv", "--plot", plot, *BRIEFLY).status == 0
        assert len(read("scores.csv")) == rows
