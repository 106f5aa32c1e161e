"""A verdict is reused only while nothing that it depends on has changed."""

import os
import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from theory.store.shelf import Shelf

FILES = {
    "test_one.py": """
from pathlib import Path
from theory import Paper, claim
from outer import helped

PAPER = Paper("p", title="P", inputs=["*.txt", "runs/*/loss"])
CONSTANT = 0
EARLY = int(Path(__file__).with_name("early.txt").read_text())

def late():
    return int(Path(__file__).with_name("late.txt").read_text())

def state(name, value):
    claim(f"p.{name}", statement="It is 0.")(lambda evidence: evidence.at_most(value(evidence), 0))

state("helper", lambda evidence: helped())
state("constant", lambda evidence: CONSTANT)
state("early", lambda evidence: EARLY)
state("late", lambda evidence: evidence.shared(late))
state("scenario", lambda evidence: evidence.parameters.x)
state("runs", lambda evidence: sum(int(f.read_text()) for f in Path("p/runs").glob("*/loss")))
""",
    "test_two.py": """
from theory import claim

@claim("p.apart", statement="It is 0.")
def test_apart(evidence):
    evidence.at_most(0, 0)
""",
    "outer.py": "from inner import VALUE\ndef helped():\n    return VALUE\n",
    "inner.py": "VALUE = 0\n",
    "early.txt": "0",
    "late.txt": "0",
    "scenario.toml": "[p.parameters]\nx = 0\n",
}


@pytest.fixture
def verify(python, reported, tmp_path):
    """Gives the refuted claims, and how many were reused."""
    (tmp_path / "p").mkdir()
    for name, text in FILES.items():
        (tmp_path / "p" / name).write_text(text)

    def run(*options):
        out = run.said = python("-m", "theory", "verify", "p", "--workers=0", *options).out
        assert "Report" in out
        refuted = {id[2:] for id, each in reported().items() if each["verdict"] == "refuted"}
        return refuted, int(found[1]) if (
            found := re.search(r"(\d+) of \d+ claims reused", out)
        ) else 0

    return run


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_each_kind_of_edit_changes_its_verdict(verify, tmp_path):
    folder, refuted = tmp_path / "p", set()
    assert verify() == (set(), 0)
    for name, file, old, new, reused in [
        ("scenario", "scenario.toml", "0", "1", 6),
        ("constant", "test_one.py", "CONSTANT = 0", "CONSTANT = 10", 1),
        ("late", "late.txt", "0", "1", 0),
        ("early", "early.txt", "0", "1", 0),
        ("helper", "inner.py", "0", "10", 0),
    ]:
        edit(folder / file, old, new)
        now, count = verify()
        assert (now, count) == (refuted := refuted | {name}, reused), name


EDITS = {
    "inner.py": "VALUE = {}\n",
    "test_two.py": FILES["test_two.py"].replace("(0, 0)", "({}, 0)"),
    "scenario.toml": "[p.parameters]\nx = {}\n",
    **dict.fromkeys(["early.txt", "late.txt", "runs/a/loss", "runs/b/loss"], "{}"),
}


@pytest.mark.parametrize("count", [2, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_after_any_edits_a_rerun_equals_a_fresh_run(verify, reported, tmp_path, count):
    def outcome(*options):
        verify(*options)
        return {id: each | {"seconds": 0} for id, each in reported().items()}

    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=[*HealthCheck])
    @given(st.dictionaries(st.sampled_from([*EDITS]), st.integers(0, 3), min_size=1))
    def edited(values):
        for name, value in values.items():
            (path := tmp_path / "p" / name).parent.mkdir(parents=True, exist_ok=True)
            if name.startswith("runs") and path.exists() and value % 2:
                path.unlink()
            else:
                path.write_text(EDITS[name].format(value + 1))
        assert outcome() == outcome("--fresh")

    verify()
    edited()


def test_a_match_that_comes_goes_or_is_pointed_elsewhere(verify, tmp_path):
    for name, loss in {"good": "0", "bad": "1"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "loss").write_text(loss)
    (latest := tmp_path / "p/runs/latest").parent.mkdir()
    for target, refuted in [("good", set()), ("bad", {"runs"}), ("gone", set())]:
        latest.unlink(missing_ok=True)
        latest.symlink_to(tmp_path / target)
        assert verify() == (refuted, 0)


@pytest.mark.slow
def test_damage_and_a_fresh_run(verify, store):
    verify("--workers=2")
    assert verify() == (set(), 7)
    assert verify("--fresh") == (set(), 0)
    for entry in store.glob("*.kept"):
        entry.write_bytes(entry.read_bytes().replace(b'"holds"', b'"error"'))
    assert verify() == (set(), 0)


def test_a_paper_that_declares_nothing_always_runs_and_is_told_how_not_to(verify, tmp_path):
    edit(tmp_path / "p/test_one.py", ', inputs=["*.txt", "runs/*/loss"]', "")
    verify()
    assert "inputs=" not in verify.said
    (tmp_path / "p/conftest.py").write_text("import theory.plugin.reporter as r; r._A_WAIT = 0.3")
    edit(tmp_path / "p/outer.py", "    return", "    __import__('time').sleep(0.4)\n    return")
    assert verify() == (set(), 0)
    assert "inputs=" in verify.said


def test_code_that_no_key_covers_is_never_kept(verify, tmp_path):
    (script := tmp_path / "script.py").write_text("VALUE = 0\n")
    loaded = "__import__('importlib').import_module('scr' + 'ipt').VALUE"
    edit(tmp_path / "p/test_two.py", "(0, 0)", f"({loaded}, 0)")
    assert verify()[0] == set()
    script.write_text("VALUE = 10\n")
    assert verify()[0] == {"apart"}


def test_the_shelf_keeps_what_was_used_last(tmp_path):
    shelf = Shelf(tmp_path)
    for age, key in enumerate("abc"):
        shelf.put(key, bytes(10_000))
        os.utime(shelf.folder / f"{key}.kept", (age, age))
    shelf.get("a")
    shelf.prune(25_000)
    assert [key for key in "abc" if shelf.get(key)] == ["a", "c"]


@pytest.mark.slow
def test_the_page_is_reused_only_for_the_same_results(verify, tmp_path):
    page = tmp_path / "reports/index.html"
    verify()
    first = page.read_bytes()
    page.unlink()
    assert (verify(), page.read_bytes()) == ((set(), 7), first)
    edit(tmp_path / "p/test_two.py", "It is 0.", "It is nought.")
    verify()
    assert b"It is nought." in page.read_bytes()
