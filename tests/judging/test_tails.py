import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from theory.errors import ClaimError
from theory.judging.tails import meeting
from theory.results.records import Rate


def rates(*shares, trials=10**8):
    """So much of the bounds 1e-2, 1e-3, …"""
    rest = {"what": "", "setting": "", "trials": trials, "low": 0, "high": 1}
    bounds = (10.0 ** -(2 + k) for k in range(len(shares)))
    return [
        Rate(events=round(share * bound * trials), bound=bound, **rest)
        for share, bound in zip(shares, bounds, strict=True)
    ]


def test_a_ratio_that_doubles_is_followed_to_its_bound():
    assert math.log10(meeting(rates(1 / 16, 1 / 8, 1 / 4))) == pytest.approx(-6, abs=0.1)


def test_a_rise_that_sets_in_late_is_seen():
    assert math.log10(meeting(rates(0.5, 0.125, 0.25))) == pytest.approx(-6, abs=0.1)


def test_a_rise_from_hardly_any_event_is_seen():
    assert 1e-5 < meeting(rates(0.001, 0, 0.5, 0, trials=10**5)) < 1e-4


def test_a_bound_tested_again_with_few_events_hides_no_rise():
    seen = rates(1 / 16, 1 / 8)
    assert meeting([*seen, *rates(0, 0, trials=1000)]) == meeting(seen) > 0


@pytest.mark.parametrize(
    "seen",
    [
        rates(1, 1, 1),
        rates(0.87, 0.92, 0.94),
        rates(0.4, 0.2, 0.1),
        rates(0.2, 0.3, trials=50_000),
        rates(0.5, 0),
        [],
    ],
    ids=["level", "creeping up to 1", "falling", "within the noise", "one rate", "none"],
)
def test_no_rise_is_seen(seen):
    assert meeting(seen) == 0


def event_of(chance):
    return lambda rng, trials: rng.random(trials) < chance


@pytest.mark.parametrize(
    ("chance", "least", "verdict"),
    [
        (lambda delta: min(delta, 0.5) / 2 + 1e-4, 1e-12, "refuted"),
        (lambda delta: delta**0.8 / 30, 1e-12, "inconclusive"),
        (lambda delta: delta**0.8 / 30, 1e-5, "holds"),
        (lambda delta: delta, 1e-12, "holds"),
    ],
    ids=["false from 2e-4", "false from 4e-8", "true as far as it is claimed", "exact"],
)
def test_a_search_follows_its_bound_down(judge, chance, least, verdict):
    @given(delta=st.floats(least, 0.5))
    def check(evidence, delta):
        evidence.probability_at_most(event_of(chance(delta)), delta)

    result = judge(check, basis="statistical")
    assert (result.verdict, result.suspect) == (verdict, False)
    assert ("gains on its bound" in result.reason) == (verdict == "inconclusive")


def test_it_is_followed_where_the_other_arguments_are_worst(judge):
    @given(digits=st.integers(1, 9), n=st.integers(1, 8))
    def check(evidence, digits, n):
        delta = 10.0**-digits
        evidence.probability_at_most(event_of(delta**0.7 / 12 if n == 5 else delta / 4), delta)

    assert judge(check, basis="statistical").counterexample.case["n"] == 5


def test_it_stays_within_the_premises(judge):
    @given(delta=st.floats(1e-12, 0.5), n=st.integers(1, 10**6))
    def check(evidence, delta, n):
        assume(n * delta >= 1)
        evidence.probability_at_most(event_of(0.5 / n), delta)

    assert judge(check, basis="statistical").verdict == "holds"


def test_it_keeps_what_ties_two_arguments_together(judge):
    deltas = st.shared(st.floats(1e-9, 0.5))

    @given(delta=deltas, again=deltas, data=st.data())
    def check(evidence, delta, again, data):
        smaller = data.draw(st.floats(delta / 4, delta))
        evidence.probability_at_most(event_of(max(again, smaller) / 2), delta)

    result = judge(check, basis="statistical")
    assert result.verdict == "holds"
    assert min(each.high for each in result.rates) < 1e-4


@given(data=st.data())
def drawn_within(evidence, data):
    evidence.probability_at_most(event_of(5e-5), 10.0 ** -data.draw(st.integers(1, 9)))


@given(pair=st.tuples(st.floats(0, 1), st.floats(1e-9, 0.5)))
def in_a_tuple(evidence, pair):
    evidence.probability_at_most(event_of(5e-5), pair[1])


@given(x=st.floats(0, 1))
def constant(evidence, x):
    evidence.probability_at_most(event_of(5e-5), 1e-5)


@given(x=st.floats(0, 1))
def in_a_loop(evidence, x):
    for delta in (0.1, 1e-3, 1e-5, 1e-9):
        evidence.probability_at_most(event_of(5e-5), delta)


@pytest.mark.parametrize("check", [drawn_within, in_a_tuple, constant, in_a_loop])
def test_a_small_bound_is_tried_however_the_check_sets_it(judge, check):
    assert judge(check, basis="statistical").verdict == "refuted"


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.longdouble, Fraction, np.array])
def test_a_bound_may_be_any_kind_of_number(judge, kind):
    @given(digits=st.sampled_from([1, 2, 20]))
    def check(evidence, digits):
        bound = kind(10.0**-digits)
        evidence.probability_at_most(event_of(0), bound)
        evidence.probability_ratio_at_most(event_of(0.1), event_of(0.5), kind(1.0), plus=bound)
        evidence.mean_at_most(lambda rng, n: rng.random(n), kind(0.9), within=(0, 1))
        evidence.over_seeds([0.1, 0.2, 0.15, 0.12], below=kind(0.9), normal=True)

    assert judge(check, basis="statistical").verdict == "holds"


def test_a_bound_is_one_number(judge):
    result = judge(lambda evidence: evidence.probability_at_most(event_of(0), [0.1, 0.2]))
    assert (result.verdict, "one number" in result.reason) == ("error", True)


def test_a_default_under_given_is_named_as_the_cause(judge):
    @given(n=st.integers())
    def check(evidence, n, delta=0.05): ...

    with pytest.raises(ClaimError, match="defaults"):
        judge(check)


def test_a_failure_that_deep_is_replayed(lemmacheck, write_checks):
    write_checks("""
        @claim("demo.lemma-1", statement="A tail.", basis="statistical")
        @given(digits=st.integers(1, 9))
        def test_it(evidence, digits):
            evidence.probability_at_most(lambda rng, n: rng.random(n) < 5e-5, 10.0**-digits)
    """)
    assert "(digits = 5)" in lemmacheck("verify", "demo").out
    assert "still breaks" in lemmacheck("replay", "demo.lemma-1").out
