import io
import json
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "own-assumptions.toml"


def test_the_papers_example_misses_a4(lemmacheck):
    finished = lemmacheck("assumptions", "--scenario", "paper-example")
    assert finished.status == 0
    assert "A4 missed by 3/100" in finished.out


def test_the_example_file_says_what_its_comments_say(lemmacheck):
    finished = lemmacheck("assumptions", "--scenario", EXAMPLE, "--json")
    (name, audit), *others = json.loads(finished.out).items()
    assert (finished.status, finished.err, name, others) == (0, "", "mypaper", [])
    assert audit["feasible"]
    statuses = [step["status"] for step in audit["steps"].values()]
    assert statuses == ["implied"] * 4 + ["not-implied"] * 2 + ["never"]
    assert audit["steps"]["near-orthogonal"]["certificate"]["assumptions"] == ["dimension"]
    assert audit["steps"]["enough-samples"]["witness"]["n"] == {"d": "0", "log": "2"}


def test_the_table(lemmacheck):
    Path("s.toml").write_text("""
        [p]
        parameters = { d = 100, n = 5 }
        family = { n = "d^0.6" }
        assumptions = { few = "n^2 << d", many = "n >> 1", spare = "n << d" }
        steps = { good = "n <~ d", bad = "n >> log(d)" }
    """)
    finished = lemmacheck("assumptions", "--scenario", "s.toml", "--level", "0.01")
    text = " ".join(finished.out.split())
    for expected in (
        "best slack 1/3",
        "under 0.01: d = 1.0e6, n = 100.",
        "few n^2 << d missed by 1/5 0.25",
        "spare n << d slack 2/5 0.05 few",
        "implied good n <~ d by ",
        "not-implied bad n >> log(d) fails",
    ):
        assert expected in text
    assert "cutmix" not in text


def test_an_infeasible_set_is_an_answer_and_no_error(lemmacheck):
    Path("s.toml").write_text(
        'p.assumptions = { x = "a << 1", y = "a >> 1", z = "a << d" }\np.steps.s = "a << 1"'
    )
    finished = lemmacheck("assumptions", "--scenario", "s.toml")
    assert finished.status == 0
    assert "The smallest clash found: x, y." in finished.out
    assert "Steps: 1 undecided." in finished.out


def test_an_infinite_ratio_stays_strict_json(lemmacheck):
    Path("s.toml").write_text('p.parameters.a = 1e200\np.assumptions.x = "a^2 << 1"')
    audits = json.loads(lemmacheck("assumptions", "--scenario", "s.toml", "--json").out)
    assert audits["p"]["assumptions"]["x"]["ratio"] == "Infinity"


def test_a_terminal_without_greek_letters(lemmacheck, monkeypatch):
    monkeypatch.setattr("sys.stdout", terminal := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert lemmacheck("assumptions", "--scenario", EXAMPLE).status == 0
    terminal.seek(0)
    assert r"n \u03bc" in terminal.read()


def test_a_slip_names_its_file_and_key(lemmacheck):
    Path("s.toml").write_text('p.steps.s = "a < 1"')
    finished = lemmacheck("assumptions", "--scenario", "s.toml")
    assert (finished.status, finished.out) == (2, "")
    assert finished.err.startswith("error: s.toml: [p.steps] s: ")
    assert finished.err.endswith("\n    a < 1\n      ^\n")


@pytest.mark.parametrize("level", ["0", "-1", "2", "nan"])
def test_a_bad_level(lemmacheck, level):
    finished = lemmacheck("assumptions", "--level", level)
    assert (finished.status, "--level" in finished.err) == (2, True)
