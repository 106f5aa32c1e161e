"""What users made with commit 6a77d16 still works.

That commit wrote everything in files/, from paper/ where a paper is needed. A later release passes
these tests with no edit to them, to the files or to the paper. They use the public surface alone.
"""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FILES = HERE / "files"


def document(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def claims(path):
    return {claim["id"]: claim for claim in document(path)["claims"]}


def fields(value, path=""):
    """The dotted name of every key in a JSON document."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from fields(each, f"{path}.{key}")


def numbers(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from numbers(each)
    elif isinstance(value, int | float):
        yield value


@pytest.fixture
def run(python, tmp_path):
    """The command line, in a process of its own, beside the paper."""
    shutil.copytree(HERE / "paper", tmp_path / "paper")
    (tmp_path / "paper/claims.py").rename(tmp_path / "paper/test_claims.py")
    return lambda *arguments: python("-m", "theory", *arguments)


def test_the_paper_gets_the_same_verdicts_and_measurements(run, tmp_path):
    baseline = FILES / "baseline.json"
    finished = run("verify", "paper", "--controls", "--baseline", baseline, "--workers", 0)
    assert finished.status == 0, finished.out + finished.err
    then, now = claims(FILES / "results.json"), claims(tmp_path / "reports/results.json")
    assert now.keys() == then.keys()
    for name, was in then.items():
        assert (now[name]["verdict"], now[name]["control"]) == (was["verdict"], was["control"])
        assert set(fields(was)) <= set(fields(now[name]))
    for name in ("pinned.setting", "pinned.families"):
        was, is_ = (list(numbers(each[name]["measurements"])) for each in (then, now))
        assert is_ == pytest.approx(was)


def test_the_paper_runs_under_pytest(run, python):
    options = ["--lemma-scenario=paper/scenario.toml", "--lemma-profile=quick", "--lemma-seed=1"]
    finished = python("-m", "pytest", "paper", "--lemma-out=out", "--lemma-timeout=99", *options)
    assert (finished.status, "6 passed, 2 skipped, 5 xfailed" in finished.out) == (0, True)


@pytest.mark.parametrize("name", ["lemma-1", "lemma-2", "theorem-2"])
def test_its_stored_counterexamples_replay(run, name):
    finished = run("replay", f"pinned.{name}", "--results", FILES / "results.json")
    assert (finished.status, "still breaks" in finished.out) == (0, True)


@pytest.mark.parametrize("name", ["lemma-31.curve-decreases", "h2.equation-18"])
def test_stored_counterexamples_of_shipped_claims_replay(lemmacheck, name):
    finished = lemmacheck("replay", f"cutmix.{name}", "--results", FILES / "results-shipped.json")
    stored = claims(FILES / "results-shipped.json")[f"cutmix.{name}"]["counterexample"]
    assert "still breaks" in finished.out
    assert finished.out.count(f"{stored['observed']:.6g} against") == 2


@pytest.mark.parametrize("file", ["results.json", "results-shipped.json", "baseline.json"])
def test_results_give_a_report(lemmacheck, file):
    assert lemmacheck("report", FILES / file, "--out", "page.html").status == 0
    page = Path("page.html").read_text(encoding="utf-8")
    assert [name for name in claims(FILES / file) if f'id="{name}"' not in page] == []


def test_results_and_their_baseline_agree(lemmacheck):
    finished = lemmacheck("diff", "--strict", FILES / "baseline.json", FILES / "results.json")
    assert (finished.status, finished.out) == (0, "No verdict changed.\n")


@pytest.mark.parametrize("file", sorted(FILES.glob("scenarios/*")), ids=lambda file: file.stem)
def test_a_scenario_in_each_encoding(lemmacheck, write_checks, file):
    write_checks(
        "claim_1 = claim('demo.it', statement='')(lambda evidence: evidence.at_most(0, 1))"
    )
    assert lemmacheck("verify", "demo", "--scenario", file, "--workers", 0).status == 0
    scenario = document("reports/results.json")["scenario"]
    section = scenario["sections"]["cutmix"]
    assert (scenario["name"], section["parameters"]["d"]) == ("café – 2", "5e3")
    assert (section["assumptions"]["mine"], "A5b" in section["assumptions"]) == ("r² << 1", False)


def test_a_half_finished_sweep_resumes(lemmacheck):
    def rows(path):
        with Path(path).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    shutil.copy(FILES / "sweep-half.csv", "sweep.csv")
    finished = lemmacheck(
        *("sweep", "--scenario", "separation", "--vary", "sigma_b=1e-6,3e-6,1e-4"),
        *("--method", "erm", "--seeds", 2, "--steps", 50, "--jobs", 1, "--out", "sweep.csv"),
    )
    assert "6 cells: 3 run, 3 reused." in finished.out
    for was, now in zip(rows(FILES / "sweep-finished.csv"), rows("sweep.csv"), strict=True):
        for column, text in was.items():
            assert now[column] == text or float(now[column]) == pytest.approx(float(text), rel=1e-4)


def test_a_half_finished_training_resumes_to_the_same_summary(lemmacheck):
    pytest.importorskip("torch")
    pytest.importorskip("sklearn")
    shutil.copytree(FILES / "checkpoints", "out/checkpoints")
    options = ("--seeds", 1, "--epochs", 3, "--width", 2, "--out", "out")
    finished = lemmacheck(
        "experiment", "forgetting-digits", "--data", FILES / "table.csv", *options
    )
    assert finished.status == 0
    (stored,) = (FILES / "checkpoints").iterdir()
    assert Path("out/checkpoints", stored.name).read_bytes() != stored.read_bytes()

    then, now = document(FILES / "summary.json"), document("out/summary.json")
    assert set(fields(then)) <= set(fields(now))
    for quantity in ("wrong labels learned", "AUC of SSFT", "AUC of FSLT"):
        was, is_ = (each["results"]["reference"][quantity]["mean"] for each in (then, now))
        assert is_ == pytest.approx(was)


@pytest.mark.parametrize(
    "line", (FILES / "options.txt").read_text().splitlines(), ids=lambda line: line.split()[0]
)
def test_every_command_keeps_its_options(lemmacheck, line):
    command, *options = line.split()
    assert set(options) <= set(re.findall(r"--[\w-]+", lemmacheck(command, "--help").out))


def test_the_shipped_claims_keep_their_ids(lemmacheck):
    listed = {claim["id"] for claim in json.loads(lemmacheck("list", "--json").out)}
    assert set((FILES / "claim-ids.txt").read_text().split()) <= listed
