"""A verdict is reused only while nothing that it depends on has changed."""

import os
import re

import pytest

from theory.store.shelf import Shelf

FILES = {
    "test_one.py": """
from pathlib import Path
from theory import claim
from outer import helped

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
        out = python("-m", "theory", "verify", "p", "--workers=0", *options).out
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
        ("scenario", "scenario.toml", "0", "1", 5),
        ("constant", "test_one.py", "CONSTANT = 0", "CONSTANT = 10", 1),
        ("late", "late.txt", "0", "1", None),
        ("early", "early.txt", "0", "1", 0),
        ("helper", "inner.py", "0", "10", 0),
    ]:
        edit(folder / file, old, new)
        now, count = verify()
        assert (now, reused in (None, count)) == (refuted := refuted | {name}, True), (name, count)


def test_damage_a_fresh_run_and_what_cannot_be_told(verify, tmp_path):
    verify("--workers=2")
    assert verify() == (set(), 6)
    assert verify("--fresh") == (set(), 0)
    for entry in (tmp_path / ".lemmacheck").glob("*.kept"):
        entry.write_bytes(entry.read_bytes().replace(b'"holds"', b'"error"'))
    edit(tmp_path / "p/test_two.py", "(0, 0)", "(int(__import__('os').popen('cat p/x').read()), 0)")
    (tmp_path / "p/x").write_text("0")
    assert verify() == (set(), 0)
    (tmp_path / "p/x").write_text("1")
    assert verify()[0] == {"apart"}


def test_the_shelf_keeps_what_was_used_last(tmp_path):
    shelf = Shelf(tmp_path / "store", tmp_path)
    for age, key in enumerate("abc"):
        shelf.put(key, bytes(10_000))
        os.utime(shelf.folder / f"{key}.kept", (age, age))
    shelf.get("a")
    shelf.prune(25_000)
    assert [key for key in "abc" if shelf.get(key)] == ["a", "c"]


def test_the_page_is_reused_only_for_the_same_results(verify, tmp_path):
    page = tmp_path / "reports/index.html"
    verify()
    first = page.read_bytes()
    page.unlink()
    assert (verify(), page.read_bytes()) == ((set(), 6), first)
    edit(tmp_path / "p/test_two.py", "It is 0.", "It is nought.")
    verify()
    assert b"It is nought." in page.read_bytes()
