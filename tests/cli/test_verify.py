import errno
import json
import os
import shlex
from pathlib import Path

import pytest

TRUE = """
    @claim("demo.lemma-1", statement="True.", control="a bound of 0")
    def test_true(evidence):
        evidence.at_most(1, evidence.choose(2, control=0))
"""
LIMITED = """
    @claim("demo.lemma-2", statement="n is small.", uses=["demo.lemma-1"])
    def test_limited(evidence):
        evidence.at_most(evidence.parameters.n, 10, "n")
"""


@pytest.fixture
def verify(lemmacheck):
    return lambda *arguments: lemmacheck("verify", *arguments, "--workers", 0)


@pytest.fixture
def demo(write_checks, tmp_path):
    write_checks(TRUE + LIMITED)
    (tmp_path / "demo/scenario.toml").write_text("demo.parameters.n = 5")
    (tmp_path / "large.toml").write_text("demo.parameters.n = 50")


def test_a_folder_brings_its_scenario(verify, demo, reported):
    finished = verify("demo", "--controls")
    assert finished.status == 0
    assert "Controls: 1 caught, 0 missed; 1 claim names none." in finished.out
    assert [claim["verdict"] for claim in reported().values()] == ["holds", "holds"]
    assert "demo.lemma-2" in Path("reports/index.html").read_text()


def test_reproducing_a_claim_leaves_the_full_report(verify, demo, reported):
    assert verify("demo", "--scenario", "large.toml", "--seed", 3).status == 1
    full = reported()
    assert verify(*shlex.split(full["demo.lemma-2"]["reproduce"])[2:]).status == 1
    assert reported() == full
    (again,) = reported("reports/rerun").values()
    assert again["counterexample"] == full["demo.lemma-2"]["counterexample"]
    files = ("reports/results.json", "reports/rerun/results.json")
    assert [json.loads(Path(file).read_text())["partial"] for file in files] == [False, True]


def test_an_erratum_changes_the_status_and_never_the_verdict(verify, write_checks, reported):
    write_checks("""
        @claim("demo.lemma-1", statement="n is small.",
               erratum=Erratum(kind="typo", note="10 for 100.", theorems_survive=True))
        def test_printed(evidence):
            evidence.at_most(evidence.parameters.n, 10)

        @claim("demo.lemma-1.corrected", statement="n is modest.", corrects="demo.lemma-1")
        def test_corrected(evidence):
            evidence.at_most(evidence.parameters.n, 100)

        @claim("demo.theorem-2", statement="True.", uses=["demo.lemma-1"])
        def test_theorem(evidence):
            evidence.at_most(0, 1)
    """)
    Path("s.toml").write_text("demo.parameters.n = 50")
    finished = verify("demo", "--scenario", "s.toml")
    assert (finished.status, reported()["demo.lemma-1"]["verdict"]) == (0, "refuted")
    assert "erratum (typo), repaired" in finished.out
    assert reported()["demo.theorem-2"]["rests_on_refuted"] == ["demo.lemma-1"]
    Path("s.toml").write_text("demo.parameters.n = 5")
    finished = verify("demo", "--scenario", "s.toml")
    assert (finished.status, reported()["demo.lemma-1"]["verdict"]) == (0, "holds")


def test_a_missed_control_fails_the_run(verify, write_checks, reported):
    write_checks(TRUE.replace("control=0", "control=3"))
    assert (verify("demo").status, reported()["demo.lemma-1"]["control"]) == (0, None)
    finished = verify("demo", "--controls")
    assert (finished.status, reported()["demo.lemma-1"]["control"]) == (1, "missed")
    assert "CONTROL MISSED" in finished.out


@pytest.mark.parametrize(
    ("lines", "status", "verdict", "says"),
    [
        ('assumptions.A = "n << √d"', 0, "holds", "Report"),
        ('assumptions.A = "n << d^2"', 1, "refuted", "NOT RECORDED"),
        ('assumptions.A = "n << √d"\nfamily.n = "d"', 1, "holds", "breaks its own assumptions"),
        ('assumptions = { A = "n << 1", B = "n >> 1" }', 0, "inconclusive", "A, B clash"),
    ],
)
def test_steps_follow_the_scenario(verify, write_checks, reported, lines, status, verdict, says):
    write_checks('test_steps = step_claims("demo.steps")')
    Path("s.toml").write_text(f'[demo]\nsteps.few = "n << d"\n{lines}', encoding="utf-8")
    finished = verify("demo", "--scenario", "s.toml", "--controls")
    assert (finished.status, reported()["demo.steps.few"]["verdict"]) == (status, verdict)
    assert says in finished.out


def test_a_regression_fails_the_run_and_leaves_the_baseline(verify, write_checks):
    write_checks("""
        @claim("demo.lemma-1", statement="True.")
        def test_it(evidence):
            evidence.premise("the seed is 0", evidence.seed == 0)
            evidence.at_most(0, 1)
    """)
    verify("demo")
    baseline = Path("reports/results.json").rename("reports/baseline.json")
    before = baseline.read_bytes()
    statuses = [verify("demo", "--seed", seed, "--baseline", baseline).status for seed in (0, 1)]
    assert (statuses, baseline.read_bytes()) == ([0, 1], before)


def test_folders_as_people_lay_them_out(verify, write_checks, reported):
    write_checks(TRUE, "my paper/part one/test_lemma_1.1.py")
    write_checks(
        """
        def small(name):
            @claim(name, statement="True.", uses=["demo.lemma-1"])
            def check(evidence):
                evidence.at_most(0, 1)
            return check
        """,
        "my paper/two/makers_of_claims.py",
    )
    write_checks(
        """
        from makers_of_claims import small
        from .makers_of_claims import small as also_small
        test_2, test_3 = small("demo.lemma-2"), also_small("demo.lemma-3")

        def test_of_something_else(a_fixture_from_conftest):
            assert False
        """,
        "my paper/two/test_made.py",
    )
    write_checks("from .test_made import test_2", "my paper/two/test_again.py")
    finished = verify("my paper", "--only", "demo.lemma-[23]")
    assert (finished.status, "2 passed" in finished.out) == (0, True)
    assert list(reported()) == ["demo.lemma-2", "demo.lemma-3"]


def declared(name, extra=""):
    return f"test_{name[0]} = claim('demo.{name[1:]}', statement=''{extra})(lambda evidence: 0)\n"


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (declared("aone") + declared("bone"), "test_demo.py:5: duplicate claim id demo.one"),
        (declared("aone", ", uses=['demo.ones']"), "unknown claim demo.ones. Did you mean"),
        (declared("aone", ", corrects='demo.x'"), "corrects the unknown claim demo.x"),
        (
            declared("aone", ", uses=['demo.two']") + declared("btwo", ", uses=['demo.one']"),
            "cycle: demo.one → demo.two → demo.one",
        ),
        (declared("aone", ", uses='demo.two'"), "take a list"),
        (declared("aone", ", basis='proof'"), "not one of exact"),
        (declared("aone two"), "is no claim id"),
        (declared("aone").replace("evidence", "x"), "an argument called `evidence`"),
        ("import nothing_of_the_kind", "test_demo.py:4: ModuleNotFoundError"),
        ("def (", "SyntaxError"),
        ("", "No claim was found"),
    ],
)
def test_claims_that_are_declared_wrongly(verify, write_checks, source, says):
    write_checks(source)
    finished = verify("demo")
    assert (finished.status, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert says in finished.err
    assert not Path("reports").exists()


def test_a_check_without_evidence(verify, write_checks):
    write_checks(declared("aone"))
    finished = verify("demo")
    assert (finished.status, "recorded no evidence" in finished.out) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["nowhere"], "nowhere: no such file or folder"),
        (["large.toml"], "goes after --scenario"),
        (["--only", "demo.lema-1"], "Did you mean 'demo.lemma-1'"),
        (["--scenario", "large"], "Did you mean 'large.toml'"),
        (["--baseline", "large.toml"], "is not JSON"),
        (["--out", "large.toml/below"], "is not a folder"),
        (["--timeout", "0"], "positive number of seconds"),
    ],
)
def test_bad_options(verify, demo, arguments, says):
    finished = verify("demo", *arguments)
    assert (finished.status, says in finished.err) == (2, True)
    assert not Path("reports").exists()


def test_two_folders_with_a_scenario_each(verify, demo, write_checks):
    write_checks("", "other/test_other.py").with_name("scenario.toml").touch()
    assert "Choose one with --scenario" in verify("demo", "other").err


def test_a_full_disk_leaves_the_last_report(verify, demo, monkeypatch):
    verify("demo")
    before = {file: file.read_bytes() for file in Path("reports").glob("[!.]*")}
    write = Path.write_bytes

    def fill_up(path, text, **options):
        if not path.name.endswith("results.json"):
            return write(path, text, **options)
        write(path, text[:100], **options)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    finished = verify("demo", "--scenario", "large.toml")
    assert (finished.status, "No space left" in finished.err) == (2, True)
    assert "NOT RECORDED" in finished.out
    files = (file for file in Path("reports").iterdir() if file.suffix != ".lock")
    assert {file: file.read_bytes() for file in files} == before


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        ("dmeo.parameters.n = 7", "[dmeo.parameters] has no effect"),
        ("demo.assumptions.few = 'n << d'", "no claim reads [demo.assumptions]"),
        ("", "changes nothing"),
        ("# demo.parameters.n = 7", "changes nothing"),
    ],
)
def test_an_edit_that_does_nothing_says_so(verify, write_checks, edit, says):
    write_checks(TRUE)
    Path("s.toml").write_text(edit)
    assert says in verify("demo", "--scenario", "s.toml").out
    assert says in Path("reports/index.html").read_text(encoding="utf-8")


def test_an_edit_that_is_read_gets_no_warning(verify, demo):
    assert "warning" not in verify("demo", "--scenario", "large.toml").out


@pytest.mark.slow
def test_a_long_chain_of_uses(verify, write_checks, reported):
    write_checks("""
        for i in range(1100):  # Past Python's limit on recursion.
            @claim(f"demo.lemma-{i}", statement="", uses=[f"demo.lemma-{i - 1}"][:i])
            def test(evidence, i=i):
                evidence.at_least(i, 1)
    """)
    assert verify("demo").status == 1
    assert reported()["demo.lemma-1099"]["rests_on_refuted"] == ["demo.lemma-0"]


def test_with_no_argument_it_checks_what_is_shipped(
    lemmacheck, write_checks, reported, monkeypatch
):
    file = write_checks("@claim('p.one', statement='')\ndef test(evidence): evidence.at_most(1, 2)")
    monkeypatch.setattr("theory.claims.discovery.SHIPPED", file.parent)
    assert lemmacheck("verify").status == 0
    assert {id: each["verdict"] for id, each in reported().items()} == {"p.one": "holds"}
