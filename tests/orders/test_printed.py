"""Assumptions as papers print them: logarithms, hidden powers, constants and definitions."""

from fractions import Fraction

import mpmath
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from theory.errors import Inconclusive
from theory.orders.steps import decide
from theory.orders.syntax.latex import relation_as_latex
from theory.results.scenario import Section

CONSTANTS = {"C": "large", "c": "small", "q": 3}


def section(*assumptions, steps=(), family=None, **constants):
    return Section(
        assumptions={f"A{index}": text for index, text in enumerate(assumptions, start=1)},
        steps={text: text for text in steps},
        family=family or {},
        constants=CONSTANTS | constants,
    )


def row(step, *assumptions, **constants):
    return section(*assumptions, steps=[step], **constants).audit({}).steps[step]


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        (r"d \gtrsim m^{2 \vee [4/(q-2)]} n^{4 \vee [(2q-2)/(q-2)]}", "d >~ m^4 n^4"),
        (r"s \lesssim n^{-[1/(q-1)] \vee 1}", "s <~ 1/n"),
        (r"s \lesssim n^{-1 \vee -2} m^{\frac{q}{2}} d^-q", "s <~ m^1.5/(n d^3)"),
        (r"\eta \lesssim \|\boldsymbol{\mu}\|_2^{-2}", "eta <~ mu^-2"),
        ("eta <~ ‖μ‖^-2 ||w||_1", "eta <~ mu^-2 w_norm1"),
        (r"d \gtrsim T^* (T^{\ast})^2 \hat{\sigma}_\xi", "d >~ T_star^3 sigma_hat_xi"),
        (r"\mathrm{SNR} \gtrsim n^{-1/3}.", "SNR >~ n^(-1/3)"),
        ("eta <= O(n/d) * min(1/a, 1/b)", "eta <~ n/(d max(a, b))"),
        ("a <= o(1) b", "a << b"),
        ("d >= C n^2", "d >~ n^2"),
        ("d >~ m^(4/(3-2))", "d >~ m^4"),
        ("n <~ log(d^2 + d)", "n <~ log(d)"),
    ],
)
def test_spellings(printed, plain):
    assert row(plain, printed).status == "implied"
    assert row(printed.replace("C n", "n").replace(">=", ">~"), plain).status == "implied"
    assert relation_as_latex(section().relation(printed))


@pytest.mark.parametrize(
    ("step", "assumptions", "status"),
    [
        ("n^2 << d", ["d >= C n^2"], "not-implied"),
        ("n <= c sqrt(d)", ["d >= C n^2"], "implied"),
        ("n <= c sqrt(d)", ["d >~ n^2"], "not-implied"),
        ("n <= C sqrt(d)", ["d >~ n^2"], "implied"),
        ("p << 1", ["p <= 1/C"], "not-implied"),
        ("m >> 1", ["n, m = Omega(polylog(d))"], "implied"),
        ("m >> d^0.01", ["n, m = Omega(polylog(d))"], "not-implied"),
        ("n << d", ["1 << n <~ sqrt(d)"], "implied"),
        ("n mu^3 >~ s^3 d^1.5", ["SNR = |mu|/(s sqrt(d))", "n SNR^q >~ 1"], "implied"),
        ("log(n) << n", ["n >> 1"], "implied"),
        ("m >~ 1", ["m >~ log(n)"], "implied"),
        ("m >> 1", ["m >~ log(n)"], "not-implied"),
        ("m >~ log(n)", ["m >~ log(n m/delta)", "delta <~ 1", "n >~ 1"], "implied"),
        ("m >~ log(d)", ["m >~ log(n)", "n >~ d^0.1"], "implied"),
        ("m >~ log(d)", ["m >~ log(n)", "n >> 1"], "not-implied"),
        ("log(n) << log(d)", ["1 << n <~ polylog(d)"], "implied"),
        ("log(1 + x) << 1", ["x << 1"], "implied"),
        ("n >> 1", ["n >~ log log d"], "implied"),
        ("n >~ log(log(d))", ["n >> 1"], "undecided"),
        ("log(s) << d", ["s << 1"], "undecided"),
        ("T <~ poly(d)", ["T >~ 1"], "undecided"),
        ("a = Õ(b)", ["a <~ b polylog(d)"], "implied"),
        ("a = Õ(b)", ["a <~ b d^0.01"], "not-implied"),
        ("n^3 <~ d", [r"d = \tilde\Omega(n^2)"], "not-implied"),
    ],
)
def test_decisions(step, assumptions, status):
    assert row(step, *assumptions).status == status


@pytest.mark.parametrize(
    ("step", "assumption", "needs"),
    [
        ("n^2 log(d)^3 <~ d", r"d = \tilde{\Omega}(n^2)", "a factor of at least log(d)^3 to spare"),
        ("n sqrt(log(d)/d) << 1", "d = Ω̃(n^2)", "a factor of more than log(d)^1 to spare"),
        ("a <~ b log(d)^2", "a = Õ(b)", "a hidden power of log(d) that is at most 2"),
        ("m >> log(d)", "m = polylog(d)", "a hidden power of log(d) that is above 1"),
        ("T^2 <~ d", "T = poly(d)", "a hidden power of d that is at most 1/2"),
    ],
)
def test_a_step_names_the_least_hidden_power_that_serves(step, assumption, needs):
    decided = row(step, assumption, "x = Õ(1)")
    assert (decided.status, decided.needs) == ("implied", {"A1": needs})


def test_a_hidden_power_cannot_be_chosen_against_another_assumption():
    assert row("n >> log(d)^6", "n >~ polylog(d)", "n <~ log(d)^7").status == "implied"
    assert row("n >> log(d)^7", "n >~ polylog(d)", "n <~ log(d)^7").status == "never"
    both = section("n = polylog(d)", steps=["n >> log(d)^2", "n << log(d)"]).audit({})
    assert "No one choice" in both.warnings[-1]


def test_each_value_of_a_constant_is_decided():
    audit = section("n >> 1", "d >~ n^q", steps=["n^4 <~ d"], q=[4, 3]).audit({})
    statuses = {k: each.steps["n^4 <~ d"].status for k, each in audit.by_constants.items()}
    assert statuses == {"q = 4": "implied", "q = 3": "not-implied"}
    assert audit.steps["n^4 <~ d"].explanation.startswith("for q = 3: fails")


def test_a_defined_symbol_follows_the_family():
    family = section("S = |mu|/sqrt(n)", family={"μ": "3", "n": "d^(1/q)"}).parsed_family()
    assert family.at(64)["S"] == pytest.approx(1.5)
    assert family.scaled({"n": Fraction(4), "S": Fraction(9)}).at(64)["S"] == pytest.approx(0.75)


def test_a_symbol_named_like_a_constant_or_a_logarithm_keeps_its_meaning_and_gets_advice():
    audit = Section(assumptions={"A": "m >~ C log_n"}, steps={"s": "m >~ 1"}).audit({})
    assert audit.steps["s"].status == "not-implied"
    assert 'put C = "large"' in audit.steps["s"].explanation
    assert any("like log(n)" in each for each in audit.warnings)


def test_a_step_of_many_cases():
    sums = [f"{x}_{i} <~ {x}_{j} + {x}_{k}" for x in "NL" for i, j, k in ("123", "213", "312")]
    tops = ["N >~ 1", "max(N_1, N_2, N_3) ~ N", "max(L_1, L_2, L_3) >~ N_1 N_2 N_3"]
    step = "(1 + N_2^2)^(1/4) √(min(L_1, L_2, L_3) N_1 N_2 N_3) <~ (1 + N_1^2)^(1/8) √(L_1 L_2) N"
    assert row(step, *sums, *tops).status == "implied"


@pytest.mark.parametrize(("n", "warns"), [("1e19 sqrt(d)", False), ("d^0.1", True)])
def test_the_least_size_and_the_family_agree_or_say_why(n, warns):
    texts = ("1e19 n <~ d", "n >~ 1") if not warns else ("1e19 n <~ d^0.1", "n >~ 1")
    audit = section(*texts, family={"n": n}).audit({})
    assert (audit.family_onset_log10["d"] < audit.least_log10["d"]) == warns
    assert any("only up to a constant" in each for each in audit.warnings) == warns


_terms = st.sampled_from(
    ["a", "b", "d", "log(d)", "log(a)", "log(a b)", "log(d b)", "log(log(d))", "C", "√a", "(1/b)"]
)
_sides = st.builds(str.format, st.sampled_from(["{}", "{} * {}", "({} + {})"]), _terms, _terms)
_lines = st.tuples(_sides, st.sampled_from(["<<", "<~"]), _sides)


def _log_ratio(line, witness, log_d):
    """With real logarithms, and no help from the code that is tested. A constant symbol is 3."""
    d = mpmath.exp(log_d)
    values = {
        k: 3 * mpmath.exp(log_d * _real(o.d)) * log_d ** _real(o.log) for k, o in witness.items()
    }
    names = values | {"d": d, "log": mpmath.log, "C": 5, "root_a": mpmath.sqrt(values.get("a", 1))}
    small, large = (
        eval(s.replace("√a", "root_a").replace("a b", "a*b").replace("d b", "d*b"), names)
        for s in line[::2]
    )
    return mpmath.log(small / large)


def _real(fraction):
    return mpmath.mpf(fraction.numerator) / fraction.denominator


def _trend(line, witness):
    """How the ratio moves from log d = 1e100 to 1e200, which makes log log d double."""
    with mpmath.workdps(230):
        low, high = (_log_ratio(line, witness, mpmath.mpf(10) ** each) for each in (100, 200))
        return 0 if abs(high - low) < 0.3 else 1 if high > low else -1


@settings(max_examples=100)
@given(st.lists(_lines, min_size=1, max_size=3), _lines)
@pytest.mark.slow
def test_a_witness_meets_the_assumptions_and_breaks_its_step_with_real_logarithms(assumed, step):
    paper = section(*map(" ".join, assumed), steps=[" ".join(step)])
    try:
        witness = decide(
            paper.parsed_assumptions(), *paper.parsed_steps().values(), near={}
        ).witness
    except Inconclusive:
        witness = None
    assume(witness is not None)
    for line in assumed:
        assert _trend(line, witness) <= (-1 if line[1] == "<<" else 0)
    assert _trend(step, witness) >= (0 if step[1] == "<<" else 1)


def test_a_large_constant_does_not_follow_from_a_plain_bound():
    rows = section("p <= 1/C", "p <~ 1").audit({}).assumptions
    assert [each.follows_from for each in rows.values()] == [None, ["A1"]]
