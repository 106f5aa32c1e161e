"""From a check's evidence to its verdict."""

import math
import sys
import time
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from theory import Inconclusive, step_claims
from theory.results.records import ClaimResult


def throw(error):
    raise error


def coin(p):
    return lambda rng, trials: rng.random(trials) < p


@pytest.mark.parametrize(
    ("verdict", "body"),
    [
        ("holds", lambda e: e.at_most(0.1 + 0.2, 0.3)),
        ("refuted", lambda e: e.at_most(0.3 + 1e-10, 0.3)),
        ("refuted", lambda e: e.at_most(1 + Fraction(1, 10**30), 1)),
        ("holds", lambda e: e.at_most(1e-17, 0.0, scale=1)),
        ("refuted", lambda e: e.at_most([0, 3, 1], 2)),
        ("refuted", lambda e: e.at_most(math.inf, 1e300)),
        ("holds", lambda e: e.at_least(-1, -2)),
        ("refuted", lambda e: e.at_least(-2, -1)),
        ("holds", lambda e: e.close(1.05, 1, within=0.1)),
        ("refuted", lambda e: e.close(0.8, 1, within=0.1)),
        ("refuted", lambda e: e.require(False, "this")),
        ("error", lambda e: e.at_most(math.nan, 1)),
        ("error", lambda e: e.at_most([], 1)),
        ("error", lambda e: e.measure("only", 1)),
        ("holds", lambda e: e.probability_at_most(coin(0.1), 0.1)),
        ("refuted", lambda e: e.probability_at_most(coin(0.2), 0.1)),
        ("refuted", lambda e: e.probability_equals(coin(0.1), 0.2)),
        ("inconclusive", lambda e: e.probability_at_most(coin(1), 1)),
        ("error", lambda e: e.probability_at_most(lambda rng, n: rng.random(n), 0.5)),
        ("error", lambda e: e.probability_at_most(coin(0), math.nan)),
        ("holds", lambda e: e.ladder(lambda d: (d**0.4, d**0.5))),
        ("refuted", lambda e: e.ladder(lambda d: (2, 1))),
        ("refuted", lambda e: e.ladder(lambda d: (d**0.1, 1), growth=0.1)),
        ("refuted", lambda e: e.ladder(lambda d: (d**0.1, 1))),
        ("holds", lambda e: e.ladder(lambda d: (math.log(d) ** 4, d**0.001))),
        ("inconclusive", lambda e: e.ladder(lambda d: (d**0.01, 1e9))),
        ("inconclusive", lambda e: e.ladder(lambda d: throw(Inconclusive("no engine")))),
        ("holds", lambda e: e.ladder(lambda d: (50, 1), fit_constant=True)),
        ("error", lambda e: e.ladder(lambda d: (0, 1), sizes=[10, 100])),
        ("outside", lambda e: (e.premise("n > 5", False), e.at_most(2, 1))),
        ("inconclusive", lambda e: throw(Inconclusive("the solver failed"))),
        ("error", lambda e: np.linalg.inv(np.zeros((2, 2)))),
        ("error", lambda e: sys.exit(0)),
        ("inconclusive", lambda e: pytest.skip("not today")),
        ("inconclusive", lambda e: e.at_most(1, math.inf)),
        ("inconclusive", lambda e: e.probability_at_most(coin(1), 1 - 1e-9)),
        ("holds", lambda e: e.ladder(lambda d: (2 * d**-0.00001, 1))),
        ("refuted", lambda e: e.at_most(10**400 + 1, 10**400)),
    ],
)
def test_verdicts(judge, verdict, body):
    result = judge(lambda evidence: body(evidence))
    assert result.verdict == verdict
    assert bool(result.reason) == (verdict not in ("holds", "refuted"))
    assert ClaimResult.model_validate_json(result.model_dump_json()).verdict == verdict


def test_a_search_shrinks_its_counterexample(judge):
    @given(n=st.integers(0, 10**6))
    def check(evidence, n):
        evidence.at_most(n, 1000, "n")

    found = judge(check).counterexample
    assert (found.case, found.observed, found.allowed) == ({"n": 1001}, 1001, 1000)


def test_a_search_keeps_its_tightest_case_and_follows_the_profile(judge):
    @given(x=st.floats(0, 1))
    def check(evidence, x):
        evidence.at_most(x * (1 - x), 0.25)

    result = judge(check)
    assert 0.99 < result.tightest.ratio <= 1
    assert result.effort["examples"] == 2000
    assert judge(check, profile="quick").effort["examples"] == 600


def test_a_failure_that_does_not_replay_refutes_nothing(judge):
    @given(items=st.builds(Tagged, st.integers()).map(Tagged.spoiled))
    def check(evidence, items):
        evidence.at_most(items.hidden, 0)

    assert judge(check, examples=50).verdict == "inconclusive"


@dataclass
class Tagged:
    number: int
    hidden: int = field(default=0, init=False)  # What a stored case cannot restore.

    def spoiled(self):
        self.hidden = 1
        return self


def test_a_search_without_inputs_is_inconclusive(judge):
    @given(n=st.integers())
    def check(evidence, n):
        assume(False)

    assert judge(check, examples=100).verdict == "inconclusive"


@pytest.mark.parametrize(("decided", "verdict"), [(9, "holds"), (3, "inconclusive")])
def test_most_inputs_must_be_decided(judge, decided, verdict):
    @given(n=st.integers(0, 9))
    def check(evidence, n):
        if n >= decided:
            raise Inconclusive("the solver failed")
        evidence.at_most(n, 10)

    assert judge(check).verdict == verdict


@pytest.mark.parametrize(("bound", "control"), [(0, "caught"), (1.5, "missed"), ("?", "missed")])
def test_controls(judge, bound, control):
    def check(evidence):
        evidence.at_most(1, evidence.choose(2, control=bound))

    result = judge(check, control="a smaller bound")
    assert (result.verdict, result.control, result.fails) == ("holds", control, control == "missed")
    assert ("--controls" in result.reproduce) == result.fails
    assert result.tightest.allowed == 2


def test_a_hung_check_ends_even_if_it_swallows_the_alarm(judge):
    def check(evidence):
        try:
            time.sleep(60)
        except BaseException:
            time.sleep(60)

    result = judge(check, timeout=0.05)
    assert (result.verdict, result.reason) == ("error", "timed out after 0.05 s")


def test_a_crash_says_where(judge):
    reason = judge(lambda evidence: 1 / 0).reason
    assert reason.startswith("ZeroDivisionError: division by zero\ntest_runner.py:")
    assert "\nrunner.py" not in reason


def test_the_seed_fixes_every_draw(judge):
    def check(evidence):
        evidence.probability_at_most(coin(0.3), 0.5)
        evidence.measure("draw", evidence.rng("key").random())

    first, again, other = (judge(check, seed=seed) for seed in (1, 1, 2))
    assert (first.rates, first.measurements) == (again.rates, again.measurements)
    assert first.rates != other.rates
    assert first.measurements != other.measurements


@dataclass(frozen=True)
class Point:
    x: int


def test_a_counterexample_may_hold_a_dataclass(judge):
    @given(point=st.builds(Point, st.integers(0, 9)))
    def check(evidence, point):
        evidence.at_most(point.x, 4)

    assert judge(check).counterexample.setting == "point = (x = 5)"


SECTION = {
    "family": {"n": "d^0.2"},
    "assumptions": {"A": "n << d"},
    "steps": {"few": "n << √d"},
}


def few_samples(evidence):
    evidence.for_every_family(lambda f, d: (f.at(d)["n"], 1e-7 * d**0.5), search=False)


def test_a_claim_is_tried_on_the_witness_of_a_step_that_it_uses(judge):
    alone = judge(few_samples, section=SECTION)
    assert (alone.verdict, alone.onset) == ("holds", 1e40)
    steps = {"beside": [step_claims("p.steps")], "uses": ["p.steps.few"]}
    assert judge(few_samples, section=SECTION, **steps).counterexample.family == {"n": "d^(3/5)"}
    repaired = SECTION | {"assumptions": {"A": "n << d^0.4"}}
    assert judge(few_samples, section=repaired, **steps).verdict == "holds"
    assert judge(few_samples, section=SECTION, assuming=["n << √d"], **steps).verdict == "holds"


def test_a_family_that_breaks_an_assumption_is_outside_and_still_measured(judge):
    result = judge(few_samples, section=SECTION | {"family": {"n": "d"}})
    assert (result.verdict, result.fails) == ("outside", False)
    assert result.reason == "the scenario breaks A; there the conclusion fails"
    assert result.ladders[0].outcome == "refuted"


def test_the_thorough_profile_adds_drawn_families(judge):
    tried = judge(few_samples, section=SECTION, profile="thorough").ladders
    assert len({ladder.formulas["n"] for ladder in tried}) == len(tried) > 3
