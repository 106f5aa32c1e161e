"""What looks false is never quiet, and what may be true is never refuted."""

import json
import math
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import ndtr

CHECKS = """
@claim("p.lemma-1", statement="The mean is under 0.", {})
def test_1(evidence):
    evidence.over_seeds([5, 6, 7], "it", below={})
"""
UNION = {"assumptions": {"A": "n >> log(d)", "B": "d >> n^2 log(d)"}, "family": {"n": "d^0.3"}}
KEPT = np.random.default_rng(0)


def test_a_suspect_claim_fails_the_run_and_is_shown_as_one(lemmacheck, write_checks, reported):
    write_checks(CHECKS.format("", 0))
    finished = lemmacheck("verify", "demo", "--workers=0")
    result = reported()["p.lemma-1"]
    assert (finished.status, result["verdict"], result["suspect"]) == (1, "inconclusive", True)
    assert "SUSPECT" in finished.out
    assert "`normal=True`" in result["reason"]
    assert "inconclusive, suspect" in lemmacheck("show", "p.lemma-1").out
    assert "inconclusive, suspect" in lemmacheck("list", "demo").out
    assert 'data-verdict="suspect"' in Path("reports/index.html").read_text()

    calm = json.loads(Path("reports/results.json").read_text())
    calm["claims"][0]["suspect"] = False
    Path("calm.json").write_text(json.dumps(calm))
    assert "inconclusive, suspect" in lemmacheck("diff", "calm.json", "reports/results.json").out


def test_an_erratum_excuses_it(lemmacheck, write_checks, reported):
    write_checks(
        CHECKS.format('erratum=Erratum(kind="false", note="No.", theorems_survive=True)', 0)
    )
    assert lemmacheck("verify", "demo", "--workers=0").status == 0
    assert reported()["p.lemma-1"]["suspect"]


@pytest.mark.parametrize(
    "draw",
    [
        lambda: random.randrange(9),
        lambda: np.random.randint(9),
        lambda: np.random.default_rng(1).integers(9),
        lambda: KEPT.integers(9),
        lambda: stats.randint.rvs(0, 9),
    ],
)
def test_a_draw_from_any_generator_is_no_proof(judge, draw):
    @given(side=st.booleans())
    def check(evidence, side):
        evidence.at_most(int(draw()), 20)

    assert judge(check, basis="exact", examples=20).standing == "holds"


@pytest.mark.parametrize("below", [np.random.randint, random.randrange])
def test_draws_go_on_after_the_inputs_are_exhausted(judge, below):
    @given(side=st.booleans())
    def check(evidence, side):
        evidence.at_most(int(below(100)), 98)

    assert judge(check, basis="exact").counterexample.repeat > 0


@pytest.mark.parametrize(
    ("sides", "options"),
    [
        (lambda n, d: (min(n / math.log(d), 100), 1), {"fit_constant": True}),
        (lambda n, d: (min(1, d * math.exp(-n / 1e4)), 1 / d), {"fit_constant": True}),
        (lambda n, d: (n * n * math.exp(-d / (1000 * n * n)), 1 / d), {}),
        (lambda n, d: (2 * (n < 100 * math.log(d)), 1), {}),
    ],
)
def test_a_family_that_is_barely_in_force_refutes_nothing_true(judge, sides, options):
    def check(evidence):
        evidence.for_every_family(lambda family, d: sides(**family.at(d)), **options)

    assert judge(check, section=UNION).verdict != "refuted"


@pytest.mark.parametrize(("c", "power"), [(8, 1), (100, 3)])
def test_the_union_bound_holds(judge, c, power):
    def check(evidence):
        evidence.for_every_family(lambda f, d: (d * math.exp(-f.at(d)["n"] / c), d**-power))

    assert judge(check, section=UNION).verdict == "holds"


def test_a_violation_that_no_constant_mends_is_never_quiet(judge):
    def check(evidence):
        measure = lambda family, d: (d * math.exp(-math.sqrt(family.at(d)["n"])), 1 / d)  # noqa: E731
        evidence.for_every_family(measure)

    assert judge(check, section=UNION).fails


@pytest.mark.parametrize("power", [1.2, 1.5])
def test_a_fraction_of_a_logarithm_is_found_on_one_face(judge, power):
    def check(evidence):
        measure = lambda family, d: (math.log(d) ** power, family.at(d)["n"])  # noqa: E731
        evidence.for_every_family(measure, search="brief")

    assert judge(check, section=UNION).verdict == "refuted"


@pytest.mark.parametrize("growth", [None, -1, 0.5, 3])
def test_a_predicted_growth_decides_nothing(judge, growth):
    def verdict(ratio):
        return judge(
            lambda evidence: evidence.ladder(lambda d: (ratio(d), 1), growth=growth)
        ).verdict

    assert [verdict(math.sqrt), verdict(lambda d: 1 / d)] == ["refuted", "holds"]
    assert verdict(lambda d: d**0.5 * math.exp(-(d**0.003))) == "inconclusive"


def test_a_violation_that_grows_until_its_sides_underflow_never_holds(judge):
    def sides(family, d):
        n, mu = family.at(d)["n"], family.at(d)["mu"]
        return ndtr(-(mu**2) / math.sqrt(mu**2 + d / n)), math.exp(-(mu**2) / 4)

    assumed = {"A": "1 << n << d", "B": "n mu^4 >> d log(d)", "C": "mu^2 >> log(d)"}
    section = {"assumptions": assumed, "family": {"n": "d^0.5", "mu": "d^0.25"}}
    result = judge(lambda evidence: evidence.for_every_family(sides), section=section)
    assert result.verdict == "inconclusive"
    assert "return their logarithms" in result.reason


def test_a_failure_that_thins_out_as_the_constant_grows_is_only_suspect(
    write_checks, lemmacheck, reported, tmp_path
):
    write_checks("""
        from theory import Paper, Parameters, Span

        class Setting(Parameters):
            C: float
            n: float

        PAPER = Paper("p", title="T", parameters=Setting)

        @claim("p.lemma-1", statement="", basis="statistical")
        def test_it(evidence):
            def check(s):
                evidence.probability_at_most(lambda rng, n: rng.random(n) < 2 / s.C, 0.01)

            evidence.region({"n": Span(10, 100)}).search(check, count=2)
    """)
    (tmp_path / "demo/scenario.toml").write_text("[p.parameters]\nC = 5\nn = 10\n")
    lemmacheck("verify", "demo")
    assert reported()["p.lemma-1"]["suspect"]
    assert "less and less often" in reported()["p.lemma-1"]["reason"]
