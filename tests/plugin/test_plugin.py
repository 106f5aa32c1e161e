"""Claims under pytest itself, in processes of their own."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from theory import outputs

SHIPPED = Path(__file__).parents[2] / "checks"

EVERY_KIND = """
    from theory import seeded

    def simulate(seed):
        return seeded(seed, "simulation").random(3)

    @claim("demo.search", statement="True.", control="a quarter of the bound")
    @given(x=st.floats(0, 1), n=st.integers())
    def test_search(evidence, x, n):
        evidence.measure("last", [x, n])
        evidence.at_most(x * (1 - x), evidence.choose(0.25, control=0.0625))

    @claim("demo.spoiler", statement="True.", basis="exact")
    def test_spoiler(evidence):
        evidence.shared(simulate, evidence.seed)[:] = 0
        evidence.measure("not JSON", [float("nan"), float("inf")])
        evidence.require(True, "truth")

    @claim("demo.statistical", statement="True.", basis="statistical")
    def test_statistical(evidence):
        evidence.measure("shared", evidence.shared(simulate, evidence.seed))
        evidence.probability_at_most(lambda rng, n: rng.random(n) < 0.1, 0.2)

    @claim("demo.refuted", statement="False.")
    @given(n=st.integers())
    def test_refuted(evidence, n):
        evidence.at_most(n, 1000)

    @claim("demo.erratum", statement="False.", basis="asymptotic",
           erratum=Erratum(kind="false", note="", theorems_survive=True))
    def test_erratum(evidence):
        evidence.ladder(lambda d: (1, 0))

    @claim("demo.inconclusive", statement="Unknown.")
    def test_inconclusive(evidence):
        raise Inconclusive("no engine is valid")

    @claim("demo.outside", statement="Elsewhere.")
    def test_outside(evidence):
        evidence.premise("n > 5", False)
        evidence.at_most(2, 1)

    @claim("demo.error", statement="Broken.")
    def test_error(evidence):
        raise ArithmeticError("the solver blew up")
"""
OUTCOMES = {
    "demo.search": ("holds", "pass"),
    "demo.spoiler": ("holds", "pass"),
    "demo.statistical": ("holds", "pass"),
    "demo.refuted": ("refuted", "failure"),
    "demo.erratum": ("refuted", "pytest.xfail"),
    "demo.inconclusive": ("inconclusive", "pytest.skip"),
    "demo.outside": ("outside", "pytest.skip"),
    "demo.error": ("error", "failure"),
}


@pytest.fixture
def run_pytest(python):
    return lambda *arguments: python("-m", "pytest", "-q", *arguments)


@pytest.fixture
def last_report(tmp_path):
    """A report that the test must leave as it is."""
    outputs.write(outputs.Output(file := tmp_path / "reports/results.json", "json", "{\n}"))
    written = file.read_text()
    yield
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], written)


def outcomes(junit):
    cases = ElementTree.parse(junit).iter("testcase")
    return {
        case.find("properties/property[@name='claim']").get("value"): next(
            (each.get("type", each.tag) for each in case if each.tag != "properties"), "pass"
        )
        for case in cases
    }


@pytest.mark.slow
def test_verdicts_do_not_depend_on_workers_or_selection(
    run_pytest, write_checks, reported, tmp_path
):
    write_checks(EVERY_KIND)

    def run(out, *options):
        finished = run_pytest("demo", f"--lemma-out={out}", "--lemma-controls", *options)
        claims = {name: claim | {"seconds": 0} for name, claim in reported(out).items()}
        return finished.status, claims

    status, alone = run("alone", "-n0")
    assert run("two", "-n2", "--junitxml=junit.xml") == (status, alone)
    seen = outcomes(tmp_path / "junit.xml")
    assert {name: (claim["verdict"], seen[name]) for name, claim in alone.items()} == OUTCOMES
    assert (status, alone["demo.search"]["control"]) == (1, "caught")
    some = {name: alone[name] for name in ("demo.search", "demo.statistical")}
    assert run("some", "-k", "not spoiler", "--lemma-only=demo.s*") == (0, some)
    assert json.loads((tmp_path / "some/results.json").read_text())["partial"]


def test_an_unrelated_project_sees_no_change(fresh_python, tmp_path):
    (tmp_path / "test_other.py").write_text("""if True:
        import sys

        def test_it(pytestconfig):
            assert pytestconfig.pluginmanager.has_plugin("lemmacheck")
            assert not pytestconfig.pluginmanager.has_plugin("lemmacheck-checker")
            assert not {"theory", "numpy", "pydantic", "z3"} & sys.modules.keys()
    """)
    finished = fresh_python("-m", "pytest", "-q")
    assert (finished.status, finished.err, len(finished.out.splitlines())) == (0, "", 2)
    assert not (tmp_path / "reports").exists()


def test_a_run_with_no_claims_leaves_the_last_report(
    run_pytest, tmp_path, write_checks, last_report
):
    (tmp_path / "pytest.ini").write_text("[pytest]\nlemmacheck = true")
    write_checks("def test_plain(): pass")
    write_checks(
        EVERY_KIND + "\n    import pytest; pytestmark = pytest.mark.skip", "demo/test_off.py"
    )
    finished = run_pytest()
    assert (finished.status, "1 passed, 8 skipped" in finished.out) == (0, True)


def test_stopping_at_the_first_failure_leaves_the_last_report(
    run_pytest, write_checks, last_report
):
    write_checks(EVERY_KIND)
    finished = run_pytest("-x", "--lemma-only=*error", "--lemma-only=*refuted")
    assert (finished.status, "cut short" in finished.out) == (1, True)


def test_a_bad_graph_gets_one_message_from_the_workers(run_pytest, write_checks, last_report):
    write_checks(EVERY_KIND.replace("demo.outside", "demo.error"))
    finished = run_pytest("-n1", "--lemma-seed=0")
    assert (finished.status, finished.err.count("\n")) == (2, 1)
    assert "duplicate claim id demo.error" in finished.err


BAD_SCENARIOS = {
    "sigma = 1": "sigma: unknown key",
    "rho_C = 0.5": "sum to 0.7",
    "sigma_b = 0.25": "must be below sigma_d",
    "d = 6": "to hold the 6 features",
}


@pytest.mark.parametrize(("line", "says"), BAD_SCENARIOS.items())
def test_a_bad_scenario(lemmacheck, capfd, last_report, line, says):
    Path("s.toml").write_text(f"[cutmix.parameters]\n{line}")
    verify = lemmacheck("verify", "--scenario", "s.toml")
    status = pytest.main([str(SHIPPED), "-n2", "--lemma-scenario=s.toml", "--lemma-out=reports"])
    for code, out, err in ((verify.status, verify.out, verify.err), (status, *capfd.readouterr())):
        assert (code, out, err.count("\n")) == (2, "", 1)
        assert "s.toml: [cutmix.parameters] " in err
        assert says in err
