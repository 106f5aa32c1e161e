"""What users made with commit 776c393 still works.

That commit wrote everything in 776c393/files/, from 776c393/paper/ where a paper is needed. A later
release passes these tests with no edit to them, to the files or to the paper.
"""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent / "776c393"
REPORTS = HERE / "files/reports"
TABLE = HERE.parent / "files/table.csv"


def claims(path):
    return {each["id"]: each for each in json.loads(Path(path).read_bytes())["claims"]}


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def project(tmp_path):
    """A user's folder as that release left it."""
    shutil.copytree(HERE / "paper", tmp_path / "paper")
    (tmp_path / "paper/claims.py").rename(tmp_path / "paper/test_claims.py")
    shutil.copytree(REPORTS, tmp_path / "reports")
    return tmp_path


def test_the_paper_gets_the_same_verdicts(project, lemmacheck):
    options = ("--controls", "--baseline", "reports/baseline.json", "--workers", 0)
    finished = lemmacheck("verify", "paper", *options)
    assert finished.status == 0, finished.out + finished.err
    then, now = claims(REPORTS / "results.json"), claims("reports/results.json")
    assert now.keys() == then.keys()
    for name, was in then.items():
        assert was.keys() <= now[name].keys()
        for field in ("verdict", "proved", "control"):
            assert now[name][field] == was[field], name


def test_a_claim_is_checked_without_pytest(project, python):
    assert python("paper/test_claims.py").out == "refuted\n"


@pytest.mark.parametrize("name", ["lemma-2", "theorem-1"])
def test_its_stored_counterexamples_replay(project, lemmacheck, name):
    finished = lemmacheck("replay", f"later.{name}")
    assert (finished.status, "still breaks" in finished.out) == (0, True)


@pytest.mark.parametrize("file", ["results.json", "baseline.json"])
def test_results_give_a_report(project, lemmacheck, file):
    assert lemmacheck("report", f"reports/{file}").status == 0
    page = Path("reports/index.html").read_text(encoding="utf-8")
    assert [name for name in claims(REPORTS / file) if f'id="{name}"' not in page] == []


def test_its_repaired_scenario_opens(project, lemmacheck):
    assert lemmacheck("assumptions", "--scenario", "reports/repaired.toml").status == 0


def test_its_sweep_goes_on(project, lemmacheck):
    finished = lemmacheck("sweep", "paper", "--vary", "n=1,2,4", "--seeds", 2, "--jobs", 1)
    assert "6 cells: 2 run, 4 reused." in finished.out
    for was, now in zip(rows(REPORTS / "sweep.csv"), rows("reports/sweep.csv"), strict=False):
        assert was.items() <= now.items()


TRAIN = ("train", "--method", "erm", "--steps", 1, "--scenario", HERE / "files/tiny.toml")
EXPERIMENT = ("experiment", "forgetting-digits", "--data", TABLE, "--seeds", 1, "--epochs", 1)


@pytest.mark.parametrize(
    "command",
    [
        ("baseline",),
        ("report", "--format", "latex", "--out", "reports"),
        ("report", "--format", "markdown", "--out", "reports"),
        ("repair", "paper", "--jobs", 1),
        (*TRAIN, "--engine", "dense", "--save", "reports/train.npz", "--plot", "reports/train.png"),
        (*TRAIN, "--plot", "reports/train.pdf"),
        ("forget", TABLE, "--epochs", 1, "--out", "reports/scores.csv"),
        (*EXPERIMENT, "--width", 2, "--out", "reports/experiment"),
    ],
    ids=lambda command: command[0],
)
def test_a_command_writes_again_where_it_wrote_then(project, lemmacheck, command):
    if command[0] in ("forget", "experiment"):
        pytest.importorskip("torch")
        pytest.importorskip("sklearn")
    finished = lemmacheck(*command)
    assert finished.status == 0, finished.err


@pytest.mark.parametrize(
    "line", (HERE / "files/options.txt").read_text().splitlines(), ids=lambda line: line.split()[0]
)
def test_every_command_keeps_its_options(lemmacheck, line):
    command, *options = line.split()
    assert set(options) <= set(re.findall(r"--[\w-]+", lemmacheck(command, "--help").out))


def test_the_shipped_claims_keep_their_ids(lemmacheck):
    listed = {claim["id"] for claim in json.loads(lemmacheck("list", "--json").out)}
    assert set((HERE / "files/claim-ids.txt").read_text().split()) <= listed
