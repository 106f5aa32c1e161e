"""`train`, `sweep` and `ablate` for a paper that names its own simulation."""

import csv
import json
import re
from pathlib import Path

import pytest

from theory.claims.discovery import SHIPPED

CHECKS = """
from theory import Paper, Parameters
from .model import error

class Setting(Parameters):
    d: float
    n: int
    q: float

def simulation(p, seed):
    if p.n == 7:
        raise Inconclusive("=seven is unlucky")
    return {"error": error(p.n, p.d, p.q), "offset": seed}

PAPER = Paper("mine", title="Mine", parameters=Setting, simulation=simulation,
              boundaries=lambda p: {"n^2 = d": p.n**2 - p.d})
"""
SCENARIO = """
mine.constants = {q = 2}
mine.parameters = {d = 1e4, n = 10}
mine.family = {n = "d^(1/4)"}
mine.assumptions = {few = "n^q << d"}
"""


@pytest.fixture
def paper(write_checks, request):
    folder = write_checks(CHECKS, f"p{abs(hash(request.node.name))}/test_mine.py").parent
    (folder / "model.py").write_text("def error(n, d, q):\n    return n**q / d\n")
    (folder / "scenario.toml").write_text(SCENARIO)
    return folder


def test_train(lemmacheck, paper):
    finished = lemmacheck("train", "--json", paper, "--at-d", "1e8", "--seed", 3)
    assert json.loads(finished.out) == {"error": 1e-4, "offset": 3}


@pytest.mark.parametrize(
    "command", [("train", "--method", "erm", "--steps", 1), ("sweep", "--vary", "n=4,8")]
)
def test_another_papers_model_is_never_run(lemmacheck, paper, command):
    finished = lemmacheck(*command, "--scenario", paper / "scenario.toml")
    assert (finished.status, f"lemmacheck {command[0]} PATH" in finished.err) == (2, True)


def test_a_paper_takes_only_its_own_options(lemmacheck, paper):
    finished = lemmacheck("train", paper, "--method", "erm")
    assert (finished.status, "No such option: --method" in finished.err) == (2, True)


def test_the_shipped_paper_is_found_under_its_path_too(lemmacheck):
    options = ("--method", "erm", "--steps", 3, "--json")
    paths = [(), (SHIPPED / "cutmix/test_theorem_3.py",)]
    plain, named = (json.loads(lemmacheck("train", *each, *options).out) for each in paths)
    assert plain | {"seconds": 0} == named | {"seconds": 0}


def test_a_simulation_given_by_name_is_refused(lemmacheck, paper):
    file = paper / "test_mine.py"
    file.write_text(file.read_text().replace("=simulation,", '="model.py",'))
    assert "the function itself" in lemmacheck("train", paper).err


def test_a_paper_without_claims_may_have_an_installed_ones_name(lemmacheck, write_checks):
    source = "from theory import Paper\n"
    source += "PAPER = Paper('forgetting', title='Mine', simulation=lambda p, seed: {'x': 1})"
    finished = lemmacheck("train", write_checks(source).parent, "--json")
    assert json.loads(finished.out) == {"x": 1}


def test_a_paper_without_a_simulation(lemmacheck):
    lemmacheck("new", "demo")
    finished = lemmacheck("train", "demo")
    assert (finished.status, "names no simulation" in finished.err) == (2, True)


def test_a_sweep_runs_in_workers_and_resumes(lemmacheck, paper):
    first = lemmacheck(
        "sweep", paper, "--vary", "n=7,10", "--vary", "q=1,2", "--seeds", 1, "--jobs", 2
    )
    again = lemmacheck(
        "sweep", paper, "--vary", "n=7,10,200", "--vary", "q=1,2", "--seeds", 1, "--jobs", 1
    )
    assert "4 run, 0 reused" in first.out
    assert "2 run, 4 reused" in again.out
    rows = list(csv.DictReader(Path("reports/sweep.csv").read_text().splitlines()))
    assert [row["error"] for row in rows] == ["", "", "0.001", "0.01", "0.02", "4"]
    assert rows[0]["note"] == "stopped: =seven is unlucky"
    assert Path("reports/sweep.png").exists()

    (paper / "scenario.toml").write_text(SCENARIO.replace("1e4", "1e5"))
    assert "different sweep" in lemmacheck("sweep", paper, "--vary", "n=7", "--vary", "q=1").err


@pytest.mark.parametrize("is_of_776c393", [False, True])
def test_a_sweep_resumes_only_under_the_same_code(python, paper, tmp_path, is_of_776c393):
    def sweep(values):
        return python("-m", "theory", "sweep", paper, "--vary", values, "--seeds=1", "--jobs=1")

    sweep("n=1,2")
    rows = tmp_path / "reports/sweep.csv"
    if is_of_776c393:
        rows.write_text(
            without_code := re.sub(r",c\w+,(format|1)$", r",\1", rows.read_text(), flags=re.M)
        )
        assert "1 run, 2 reused" in sweep("n=1,2,3").out
        rows.write_text(without_code)
    before = rows.read_text()
    (paper / "model.py").write_text("def error(n, d, q):\n    return 100 * n\n")
    finished = sweep("n=1,2,3")
    assert (finished.status, "never mixed" in finished.err, rows.read_text()) == (2, True, before)


def test_a_sweep_on_a_cluster(lemmacheck, paper):
    distributed = pytest.importorskip("distributed")
    options = {
        "n_workers": 1,
        "dashboard_address": None,
        "host": "127.0.0.1",
        "processes": False,
        "protocol": "tcp://",
    }
    with distributed.LocalCluster(**options) as cluster:
        finished = lemmacheck(
            "sweep", paper, "--vary", "n=2,3", "--scheduler", cluster.scheduler_address
        )
    assert (finished.status, "6 run" in finished.out) == (0, True)


def test_ablate_shows_the_simulation_where_the_assumption_is_broken(lemmacheck, paper):
    study = json.loads(lemmacheck("ablate", paper, "--json", "--jobs", 1).out)["mine"]
    assert study["simulated"]["measures"]["error"] == 0.01
    assert study["assumptions"]["few"]["simulated"][0]["measures"]["error"] > 1
