"""The search of the admissible region, through the runner."""

import math
from fractions import Fraction

import numpy as np
import pytest

from theory import Family, Inconclusive
from theory.judging.sizes import PAST_FLOATS
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Order
from theory.orders.polytope import corners
from theory.orders.syntax.grammar import parse_relation
from theory.search.region import FULL
from theory.search.terrain import Spot, terrain_of

ASSUMPTIONS = {"few": "n << d^0.6", "some": "n >> 1", "wide": "m >> n", "narrow": "m << d"}
STARTS = [("0.1", "0.2"), ("0.3", "0.9"), ("0.01", "0.5"), ("0.2", "0.21"), ("0.4", "0.7")]


def section(n="0.2", m="0.5", **more):
    return {"assumptions": ASSUMPTIONS | more, "family": {"n": f"d^{n}", "m": f"d^{m}"}}


def claiming(sides):
    return lambda evidence: evidence.for_every_family(lambda family, d: sides(**family.at(d)))


def test_the_corners_are_admissible_and_all_found():
    assumptions = Assumptions({k: parse_relation(text) for k, text in ASSUMPTIONS.items()})
    found = corners(assumptions, 24, FULL.gaps)
    assert not any(map(assumptions.broken_by, found))
    powers = {(float(each["n"].d), float(each["m"].d)) for each in found}
    assert powers == {(0, 0), (0, 1), (0.6, 0.6), (0.6, 1)}


@pytest.mark.parametrize(
    "text",
    [
        *("n^2 << m", "1e300 n^2 <~ m", "n + 1/m <~ sqrt(d) log(d)^50", "log(n m) << min(n, m)"),
        *("n polylog(d) << m", "n <~ poly(m)", "n^1000 ~ m^999"),
    ],
)
def test_a_search_admits_just_what_exact_arithmetic_does(text):
    assumptions = Assumptions({"A": parse_relation(text)})
    powers = [Fraction(k, 2) for k in range(-1, 3)] + [1 + Fraction(k, 10**12) for k in (-1, 1)]
    orders = [Order(power, Fraction(log)) for power in powers for log in (-1, 0, 60)]
    spots = [Spot(n=n, m=m) for n in orders for m in orders]
    exact = [not assumptions.broken_by(each) for each in spots]
    assert [*map(terrain_of(assumptions).admits, spots)] == exact
    assert any(exact)
    assert not all(exact)


@pytest.mark.parametrize(("n", "m"), STARTS)
def test_the_verdict_does_not_depend_on_the_scenarios_family(judge, n, m):
    false = judge(claiming(lambda n, m, d: (n**2 / m, d**0.55)), section=section(n, m))
    true = judge(claiming(lambda n, m, d: (n**2 / m, d**0.6)), section=section(n, m))
    assert (false.verdict, true.verdict, true.families.open) == ("refuted", "holds", 0)
    assert true.families.held == true.families.tried > 1


def test_the_counterexample_is_simple_and_comes_with_what_excludes_it(judge):
    check = claiming(lambda n, m, d: (n, math.sqrt(d)))
    found = judge(check, section=section(m="0.9")).counterexample
    family = Family(found.family)
    assert (found.family["m"], family.orders["n"].d.denominator <= 20) == ("d^0.9", True)
    assert "assuming n << d^(1/2) would exclude it" in found.setting
    assert judge(check, section=section(m="0.9", mend="n << d^(1/2)")).verdict == "holds"


def test_a_failure_on_an_edge_alone(judge):
    check = claiming(lambda n, m, d: (n * math.log(d), 10 * m))
    result = judge(check, section=section())
    orders = Family(result.counterexample.family).orders
    assert (result.verdict, orders["n"].d) == ("refuted", orders["m"].d)


@pytest.mark.parametrize(
    ("sides", "verdict"),
    [
        (lambda n, d: (math.log(d) ** 2, n), "refuted"),
        (lambda n, d: ((n * math.log(d)) ** 2, d), "refuted"),
        (lambda n, d: (math.log(d), n), "holds"),
    ],
)
def test_a_claim_that_is_off_by_a_logarithm(judge, sides, verdict):
    assumptions = {"many": "n >> log(d)", "few": "d >> n^2 log(d)"}
    found = judge(claiming(sides), section={"assumptions": assumptions, "family": {"n": "d^0.2"}})
    assert found.verdict == verdict


def test_a_family_may_outgrow_the_floats(judge):
    steep = {"assumptions": {"A": "eta^2 T << 1"}, "family": {"eta": "d^-1.5", "T": "d^2"}}
    assert judge(claiming(lambda eta, T, d: (eta**2 * T, 1)), section=steep).verdict == "holds"


def test_a_peak_between_the_corners(judge):
    def sides(n, m, d):
        x, y = math.log(n, d), math.log(m, d)
        return d ** (0.04 - max(abs(x - 0.15), abs(y - 0.75))), 1

    assert judge(claiming(sides), section=section()).verdict == "refuted"


def test_a_plateau_before_a_late_onset_refutes_nothing(judge):
    # True, since m/n grows. Near the boundary that is not seen at any size that a float holds.
    check = claiming(lambda n, m, d: (2 * (m / n < 100), 1))
    assert judge(check, section=section()).verdict == "holds"


def test_a_check_that_crashes_on_a_searched_family_is_no_error(judge):
    check = claiming(lambda n, m, d: (math.log(d**0.4 - n), d))
    assert judge(check, section=section()).verdict == "holds"


def test_a_family_that_ends_broken_is_no_green(judge):
    def sides(n, m, d):
        if n > d**0.25 and d > 1e170:
            raise Inconclusive("too stiff")
        return n, d**0.25

    def check(evidence):
        measure = lambda family, d: sides(**family.at(d))  # noqa: E731
        evidence.for_every_family(measure, variants=[{"n": "d^0.3"}], search=False)

    result = judge(check, section=section())
    assert (result.verdict, dict(result.families)) == (
        "inconclusive",
        {"tried": 2, "held": 1, "open": 1},
    )


def test_a_searched_counterexample_replays_and_is_shown(lemmacheck, write_checks, tmp_path):
    write_checks("""
        @claim("demo.theorem-1", statement="", basis="asymptotic")
        def test(evidence):
            evidence.for_every_family(lambda f, d: (f.at(d)["n"] ** 2, d**1.9))
    """)
    (tmp_path / "demo/scenario.toml").write_text(
        "demo.assumptions.A = 'n << d'\ndemo.family.n = 'd^0.5'"
    )
    assert lemmacheck("verify", "demo", "--workers", 0).status == 1
    assert "still breaks" in lemmacheck("replay", "demo.theorem-1").out
    assert "0 open" in lemmacheck("show", "demo.theorem-1").out
    assert "0 open" in lemmacheck("list", "demo").out


@pytest.mark.parametrize(("fit_constant", "verdict"), [(False, "refuted"), (True, "holds")])
def test_a_big_o_fixes_no_constant(judge, fit_constant, verdict):
    def check(evidence):
        measure = lambda family, d: (family.at(d)["n"], 30 * d**0.5)  # noqa: E731
        evidence.for_every_family(measure, fit_constant=fit_constant)

    bounded = {"assumptions": {"A": "n <~ sqrt(d)"}, "family": {"n": "d^0.2"}}
    assert judge(check, section=bounded).verdict == verdict


def test_a_constant_in_an_exponent(judge):
    logarithmic = {"assumptions": {"A": "k ~ log(d)"}, "family": {"k": "2 log(d)"}}
    result = judge(claiming(lambda k, d: (d * math.exp(-k / 1.9), 1)), section=logarithmic)
    assert result.verdict == "refuted"


@pytest.mark.parametrize(("most", "verdict"), [(1000, "refuted"), (20, "holds")])
def test_a_parameter_that_no_assumption_names_is_free_within_its_range(
    lemmacheck, write_checks, reported, most, verdict
):
    write_checks(f"""
        from pydantic import Field
        from theory import Paper, Parameters

        class Setting(Parameters):
            P: int = Field(ge=3, le={most})

        PAPER = Paper("demo", title="Demo", parameters=Setting)

        @claim("demo.lemma-1", statement="", basis="asymptotic")
        def test(evidence):
            evidence.for_every_family(lambda family, d: (family.at(d)["P"], 25))
    """).with_name("scenario.toml").write_text(
        "[demo]\nparameters.P = 6\nassumptions.A = 'n << d'\nfamily = { n = 'd^0.5', P = '6' }"
    )
    lemmacheck("verify", "demo", "--workers", 0)
    assert reported()["demo.lemma-1"]["verdict"] == verdict


@pytest.mark.parametrize(("n", "m"), STARTS[:2])
def test_what_is_given_narrows_the_region_and_moves_the_family(judge, n, m):
    def check(given):
        measure = lambda family, d: (family.at(d)["n"], d**0.25)  # noqa: E731
        return lambda evidence: evidence.for_every_family(measure, given=[given])

    verdicts = [
        judge(check(given), section=section(n, m)).verdict
        for given in ("n << d^0.2", "n << d^0.4", "n >> d")
    ]
    assert verdicts == ["holds", "refuted", "outside"]


@pytest.mark.skipif(not PAST_FLOATS, reason="a long double is a double here")
@pytest.mark.parametrize(("past_floats", "verdict"), [(False, "inconclusive"), (True, "holds")])
def test_an_onset_past_the_floats_is_reached(judge, past_floats, verdict):
    def check(evidence):
        def measure(family, d):
            return 2 + np.sin(np.log(d)) if np.log10(d) < 900 else 1 / d, 1

        evidence.for_every_family(measure, search=False, past_floats=past_floats)

    result = judge(check, section=section())
    assert result.verdict == verdict
    assert result.ladders[0].onset_log10 == (1200 if past_floats else None)


def test_a_corner_that_no_engine_reaches_is_counted_as_open(judge):
    def sides(n, m, d):
        if n > d**0.5:
            raise Inconclusive("too many samples")
        return n, d

    result = judge(claiming(sides), section=section())
    assert (result.verdict, result.families.open) == ("holds", 1)
    assert result.effort["families out of reach"] > 1
