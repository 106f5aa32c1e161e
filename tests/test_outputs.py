"""Every command replaces only what it wrote itself, and what nobody has edited since."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from theory import outputs
from theory.errors import InputError

CHECKS = """
from theory import Paper

PAPER = Paper("p", title="P", simulation=lambda p, seed: {"error": p.n})
test_steps = step_claims("p.steps")

@claim("p.lemma-1", statement="0 is at most 1.")
def test_1(evidence):
    evidence.at_most(0, 1)
"""
SCENARIO = """
p.parameters = {n = 1}
p.assumptions = {A1 = "n >> 1"}
p.family = {n = "d"}
p.steps = {s = "n >> 1"}
"""
TABLE = "a,label\n" + "".join(f"{i}.5,{'low' if i < 6 else 'high'}\n" for i in range(12))
RELEASED = Path(__file__).parent / "released"

VERIFY = "verify p --workers 0"
COMMANDS = {
    VERIFY: ["reports/results.json", "reports/index.html"],
    f"{VERIFY} --out run --only p.lemma-1": ["run/rerun/results.json", "run/rerun/index.html"],
    f"{VERIFY} --out run --baseline run/results.json": ["run/previous.json"],
    "report run/results.json --out page.html": ["page.html"],
    "report run/results.json --format latex --out paper.tex": ["paper.tex"],
    "report run/results.json --format markdown --out notes.md": ["notes.md"],
    "baseline run/results.json": ["reports/baseline.json"],
    "repair p --jobs 1": ["reports/repaired.toml"],
    "sweep p --vary n=1,2 --seeds 1 --jobs 1": ["reports/sweep.csv", "reports/sweep.png"],
    "sweep --vary n=8 --steps 1 --seeds 1 --jobs 1 --plot a.pdf": ["reports/sweep.csv", "a.pdf"],
    "train --method erm --steps 1 --save w.npz --plot a.svg": ["w.npz", "a.svg"],
    "forget table.csv --seeds 1 --epochs 1": ["scores.csv", "scores.png"],
    "experiment complex-digits --seeds 1 --epochs 1 --steps 1 --width 2 --out e": [
        "e/summary.json",
        "e/figure.png",
    ],
}


@pytest.fixture
def project(lemmacheck, write_checks):
    write_checks(CHECKS, "p/test_p.py").with_name("scenario.toml").write_text(SCENARIO)
    Path("table.csv").write_text(TABLE)

    def run(command):
        if command.startswith(("forget", "experiment")):
            pytest.importorskip("torch")
        if " run" in command and not Path("run/results.json").exists():
            lemmacheck(*VERIFY.split(), "--out", "run")
        return lemmacheck(*command.split())

    return run


def files():
    found = (each for each in Path().rglob("*") if each.is_file() and each.suffix != ".lock")
    return {each: each.read_bytes() for each in found if "__pycache__" not in each.parts}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_foreign_file_at_any_destination_stops_the_command(project, command):
    if " run" in command:
        project(f"{VERIFY} --out run")
    for path in map(Path, COMMANDS[command]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text('{"mine": "three weeks of work"}\n')
        before, finished = files(), project(command)
        assert (finished.status, path.name in finished.err) == (2, True)
        assert files() == before
        path.unlink()


@pytest.mark.parametrize(
    "command",
    [pytest.param(e, marks=[pytest.mark.slow] * ("--seeds" in e)) for e in COMMANDS],
)
def test_its_own_files_are_replaced_until_they_are_edited(project, command):
    assert project(command).status == project(command).status == 0
    for path in (Path(each) for each in COMMANDS[command] if each != "reports/sweep.csv"):
        written = path.read_bytes()
        path.write_bytes(edited := written + b" ")
        finished = project(command)
        assert (finished.status, "was edited" in finished.err) == (2, True)
        assert path.read_bytes() == edited
        path.write_bytes(written)


def test_a_run_of_a_few_claims_spares_the_full_results(project, lemmacheck, reported):
    project(VERIFY)
    full = Path("reports/results.json").read_bytes()
    assert "reports/rerun/index.html" in project(f"{VERIFY} --only p.lemma-1").out
    assert Path("reports/results.json").read_bytes() == full
    assert [*reported("reports/rerun")] == ["p.lemma-1"]


@pytest.mark.parametrize(
    ("format", "text", "read"),
    [("json", '{\n "a": 1\n}\n', json.loads), ("toml", "a = 1\n", tomllib.loads)],
)
def test_a_seal_survives_a_copy_and_gits_line_ends(tmp_path, format, text, read):
    outputs.write(outputs.Output(first := tmp_path / "first", format, text))
    assert read(first.read_text())["a"] == 1
    (copy := tmp_path / "copy").write_bytes(first.read_bytes().replace(b"\n", b"\r\n"))
    outputs.check(copy)
    copy.write_bytes(copy.read_bytes().replace(b" 1", b" 2"))
    with pytest.raises(InputError, match="was edited"):
        outputs.check(copy)


def test_what_776c393_wrote_counts_as_ours(tmp_path):
    shutil.copytree(RELEASED / "776c393/files", tmp_path, dirs_exist_ok=True)
    names = {Path(each).name for paths in COMMANDS.values() for each in paths} - {"sweep.csv"}
    written = [each for each in tmp_path.rglob("*") if each.name in names]
    assert len(written) > 5
    outputs.check(*written)
