import runpy
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory import InputError
from theory.proofs.prover import settle

ROWS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/inequalities.py"))["ROWS"]


@pytest.mark.parametrize(("true", "false", "given"), ROWS)
def test_the_textbook_inequalities_and_their_false_neighbours(true, false, given):
    given = given.split(";") if given else []
    assert (settle(true, given).outcome, settle(false, given).outcome) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (r"\frac{x}{1 + x} \le \log(1 + x) \le x", [r"x \ge 0"]),
        ("2xy ≤ xy² + 1", []),
        ("√(σ₁² + σ₂²) <= |σ₁| + |sigma_2|", []),
        ("||x| - |y|| <= |x - y|", []),
        ("e^-x >= 1 - x and ln (2) < 0.7", []),
        ("-x**2 <= 0", []),
        (r"\frac12 x + \tfrac x2 + \frac1{\frac{1}2} + \frac 1 3 = x + \dfrac73", []),
        (r"\frac\alpha\beta \beta + \frac123 = \alpha + 3/2", [r"\beta > 0"]),
        (r"\sqrt2x \cdot \sqrt2 = 2 x", []),
        (r"u^2 < u", [r"u \in (0,1)"]),
        (r"u^2 \le 1/4", [r"u \in [-1/2,0]"]),
        (r"\max\{1,2x\} \ge min(1,5)", []),
        ("p q <= 1/4", ["p + q = 1"]),
        ("y <= x", ["y = log(1 + x)"]),
        ("h(x) <= x^2/2", ["h(t) = t^2/2 if |t| <= 1 else |t| - 1/2"]),
        ("(x log(x) if x > 0 else 0) >= x - 1", ["x >= 0"]),
        ("f(x, y) >= f(y, x) - 2 |x - y|", ["f(a, b) = max(a, 2 b) - b"]),
        ("x^2 >= 1", ["x <= -1 or x >= 1"]),
        ("sin(x) <= x", ["x >= 0"]),
        ("exp(x) > 1 + x", ["x > 0"]),
        ("(x + 1)^2 = x^2 + 2 x + 1", []),
    ],
)
def test_what_people_write_is_read(statement, given):
    assert settle(statement, given).outcome == "proved"


@pytest.mark.parametrize(
    ("statement", "given", "reason"),
    [
        ("x/x >= 1", [], "not defined at x = 0"),
        ("sqrt(x)^2 >= x", [], "x is negative"),
        ("exp(log(x)) >= x", [], "x is not positive"),
        ("1/(x - x) >= 0", [], "not defined"),
        ("log(-1) <= 0", [], "not defined"),
        ("1/(x^2 - 2)^2 > 0", [], "may not be defined"),
        ("x <= x - 1", ["x > 1", "x < 0"], "vacuous"),
        ("x <= x - 1", ["exp(x) < 0"], "vacuous"),
    ],
)
def test_what_is_undefined_or_vacuous_is_not_proved(statement, given, reason):
    settled = settle(statement, given)
    assert settled.outcome == "inconclusive"
    assert reason in settled.detail


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        ("(x - 0.123456789)^2 >= 1e-19", []),
        ("exp(x) - 2 x >= 2 - 2 log(2) + 1e-19", []),
        ("x >= 1", ["x = 0 or log(x) > 1"]),
        ("-1/x <= 1", ["x != 0"]),
        ("x^2 > 0", []),
        ("x <= 1e30", []),
    ],
)
def test_a_false_statement_is_refuted(statement, given):
    assert settle(statement, given).outcome == "refuted"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("x +", "ends too soon"),
        ("x + 1", "cannot be read"),
        ("__import__('os') > 0", "Did not expect"),
        ("logg(x) < x", "Did you mean 'log'"),
        ("x(1 - x) < 1", "put a space"),
        ("log x y < x", "in brackets"),
        ("1/2x < x", "ambiguous"),
        ("0,5 < x", "decimals"),
        ("max(0,5, x) > 0", "decimals"),
        ("(0,5) x > 0", "decimals"),
        (r"\frac{1 < x", "still open|Did not expect"),
        ("x << 1", "Compare real numbers"),
        ("9^9^9 > 0", "too large"),
        ("x < " + "1 + " * 200 + "1", "at most 500"),
    ],
)
def test_what_cannot_be_read_says_why(statement, message):
    with pytest.raises(InputError, match=message):
        settle(statement)


def combined(parts):
    def one(name, function):
        return parts.map(lambda a: (name.format(a[0]), lambda x: function(a[1](x))))

    def two(name, function):
        return st.tuples(parts, parts).map(
            lambda p: (name.format(p[0][0], p[1][0]), lambda x: function(p[0][1](x), p[1][1](x)))
        )

    return st.one_of(
        two("({} + {})", lambda a, b: a + b),
        two("({} - {})", lambda a, b: a - b),
        two("({} * {})", lambda a, b: a * b),
        two("max({}, {})", max),
        one("exp({}/4)", lambda a: mpmath.exp(a / 4)),
        one("log(1 + abs({}))", lambda a: mpmath.log(1 + abs(a))),
        one("sqrt(1 + ({})^2)", lambda a: mpmath.sqrt(1 + a**2)),
    )


LEAVES = st.sampled_from([("x", lambda x: x), ("1", lambda x: 1), ("(1/2)", lambda x: 0.5)])
EXPRESSIONS = st.recursive(LEAVES, combined, max_leaves=4)


@settings(max_examples=60)
@given(EXPRESSIONS, EXPRESSIONS, st.integers(-3, 2))
def test_it_agrees_with_high_precision_arithmetic(small, large, low):
    settled = settle(f"{small[0]} <= {large[0]}", [f"{low} <= x <= 3"])
    with mpmath.workdps(120):
        if settled.outcome == "refuted":
            at = Fraction(settled.detail.removeprefix("x = "))
            x = mpmath.mpf(at.numerator) / at.denominator
            assert low <= at <= 3
            assert small[1](x) > large[1](x)
        elif settled.outcome == "proved":
            assert all(small[1](x) <= large[1](x) + 1e-100 for x in mpmath.linspace(low, 3, 121))


def test_a_claim_is_proved_only_if_all_that_it_requires_is(judge):
    def proof(evidence):
        evidence.prove("log(1 + x) >= x - x^2/2", given=["x >= 0"])

    def mixed(evidence):
        proof(evidence)
        evidence.at_most(0.5, 1)

    assert [(each.verdict, each.proved) for each in map(judge, (proof, mixed))] == [
        ("holds", True),
        ("holds", False),
    ]


def test_a_refutation_has_its_point_and_an_open_statement_its_reason(judge):
    false = judge(lambda evidence: evidence.prove("log(1 + x) >= x - x^2/2", given=["x > -1"]))
    assert (false.verdict, false.counterexample.setting[:5]) == ("refuted", "x = -")
    assert false.counterexample.observed < false.counterexample.allowed
    undefined = judge(lambda evidence: evidence.prove("log(1 + x) <= x"))
    assert (undefined.verdict, undefined.proved) == ("inconclusive", False)
