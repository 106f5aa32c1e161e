import json
import re
from pathlib import Path

import pytest

import theory
from theory import strategies
from theory.cli import new
from theory.errors import InputError

DOCS = Path(__file__).parents[2] / "docs"


def verify(lemmacheck, folder, *options):
    finished = lemmacheck("verify", folder, "--workers", 0, *options)
    claims = json.loads(Path("reports/results.json").read_text(encoding="utf-8"))["claims"]
    return finished, {claim["id"]: claim for claim in claims}


def test_a_new_paper_is_green_with_one_claim_of_each_basis(lemmacheck):
    made = lemmacheck("new", "my papers/demo-2")
    assert made.status == 0
    assert "lemmacheck verify 'my papers/demo-2' --controls" in made.out

    finished, claims = verify(lemmacheck, "my papers/demo-2", "--controls")
    assert finished.status == 0
    assert sorted(claim["basis"] for claim in claims.values()) == [
        "asymptotic",
        "exact",
        "exact",
        "search",
        "statistical",
    ]
    assert {(claim["verdict"], claim["control"]) for claim in claims.values()} == {
        ("holds", "caught")
    }
    assert Path("reports/index.html").exists()


@pytest.mark.parametrize(
    ("broken", "true", "false"),
    [
        ("lemma-1", "== Fraction(1, n)", "== Fraction(1, n**2)"),
        ("lemma-2", "np.mean(np.square(x))", "np.mean(np.abs(x))"),
        ("lemma-3", "-n * t**2 / 2", "-n * t / 2"),
        ("theorem-1", "float(n), 1 / 2", "float(n), 2 / 3"),
    ],
)
def test_a_false_statement_turns_it_red_with_a_counterexample(lemmacheck, broken, true, false):
    lemmacheck("new", "demo")
    file = Path("demo/test_claims.py")
    file.write_text(file.read_text(encoding="utf-8").replace(true, false), encoding="utf-8")

    finished, claims = verify(lemmacheck, "demo")
    assert finished.status == 1
    assert [id for id, claim in claims.items() if claim["verdict"] != "holds"] == [f"demo.{broken}"]
    assert claims[f"demo.{broken}"]["verdict"] == "refuted"
    assert claims[f"demo.{broken}"]["counterexample"]["what"] in finished.out


@pytest.mark.parametrize(
    "make",
    [Path.mkdir, lambda path: path.write_text("mine"), lambda path: path.symlink_to("nowhere")],
    ids=["folder", "file", "broken link"],
)
def test_nothing_is_overwritten(lemmacheck, make):
    make(Path("demo"))
    before = {path: path.lstat() for path in Path().rglob("*")}
    finished = lemmacheck("new", "demo")
    assert (finished.status, finished.err) == (
        2,
        "error: demo: already exists. Choose another name.\n",
    )
    assert {path: path.lstat()[:7] for path in Path().rglob("*")} == {
        path: stat[:7] for path, stat in before.items()
    }


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("My Paper", "'my-paper'"),
        ("smith.2024", "'smith-2024'"),
        ("2024smith", "'smith'"),
        ('x"\n', "'x'"),
        ("", "'my-paper'"),
        ("..", "'my-paper'"),
        ("论文", "'my-paper'"),
        ("cutmix", "installed paper"),
        ("extends", "key of scenario files"),
        ("steps", "key of scenario files"),
        ("a" * 300, "cannot be made"),
    ],
)
def test_a_bad_name_is_refused_with_advice(lemmacheck, name, advice):
    finished = lemmacheck("new", name)
    assert finished.status == 2
    assert advice in finished.err
    assert not list(Path().iterdir())


def test_a_file_in_the_way_is_named(lemmacheck):
    Path("papers").write_text("mine")
    finished = lemmacheck("new", "papers/demo")
    assert finished.status == 2
    assert "papers/demo: cannot be made" in finished.err
    assert Path("papers").read_text() == "mine"


def test_a_failed_write_leaves_no_half_made_folder(lemmacheck, monkeypatch):
    def full_disk(path, text):
        raise InputError(f"{path}: cannot be written (No space left on device).")

    monkeypatch.setattr(new, "write_text", full_disk)
    assert lemmacheck("new", "demo").status == 2
    assert not Path("demo").exists()


def test_a_dropped_assumption_refutes_what_rests_on_it(lemmacheck):
    lemmacheck("new", "demo")
    dropped = 'extends = "scenario.toml"\n[demo.assumptions]\nA1 = false\n'
    Path("demo/without-a1.toml").write_text(dropped)
    _, claims = verify(lemmacheck, "demo", "--scenario", "demo/without-a1.toml")
    refuted = {id for id, claim in claims.items() if claim["verdict"] == "refuted"}
    assert refuted == {"demo.steps.union-bound", "demo.theorem-1"}
    assert "still" in lemmacheck("replay", "demo.theorem-1").out


def test_the_api_page_names_all_that_is_public():
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    members = [name for kind in (theory.Evidence, theory.Family) for name in vars(kind)]
    for name in (*theory.__all__, *strategies.__all__, *theory.simulate.__all__, *members):
        assert name.startswith("_") or re.search(rf"`{name}[`(]", page), name
