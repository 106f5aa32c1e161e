"""The rules of a ladder, on ratios whose fate is known."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from theory import Inconclusive, seeded
from theory.judging.trends import Bound
from theory.measuring.generators import Reach
from theory.measuring.ladders import Terms, climb
from theory.measuring.reruns import Reruns
from theory.search.profiles import PROFILES

SHORT = [10**k for k in range(1, 9)]
profiles = st.sampled_from([*PROFILES])


def loglog(n):
    return math.log(math.log(n))


def judged(
    ratio, sizes=None, *, profile="default", fit_constant=False, allowed=lambda d: 1, **error
):
    bound = Bound("O" if fit_constant else "plain", **error)
    terms = Terms(bound, Reruns(), is_free=sizes is None, is_random=Reach.of(ratio).may_draw)
    sizes = sizes or PROFILES[profile].rungs
    labels = {"what": "", "family": "", "axis": "d"}
    return climb(lambda d: (ratio(d), allowed(d)), sizes, terms, **labels).ladder


@given(a=st.floats(0.02, 0.9), b=st.floats(-1, 4), c=st.floats(0.1, 10), profile=profiles)
def test_a_growing_law_is_refuted_and_named(a, b, c, profile):
    ladder = judged(lambda d: c * d**a * math.log(d) ** b, profile=profile)
    assert ladder.outcome == "refuted"
    assert (ladder.power, ladder.log_power) == pytest.approx((a, b), abs=1e-6)


@given(a=st.floats(1e-5, 0.5), b=st.floats(0, 6), profile=profiles, fit_constant=st.booleans())
def test_a_falling_power_holds_whatever_logarithms_hide_it(a, b, profile, fit_constant):
    ladder = judged(lambda d: math.log(d) ** b / d**a, profile=profile, fit_constant=fit_constant)
    assert ladder.outcome == "holds"


def test_an_onset_past_the_top_is_extrapolated():
    ladder = judged(lambda d: 1e10 * d**-0.01)
    assert (ladder.onset, ladder.onset_log10) == (None, pytest.approx(1000))


@given(a=st.floats(0.005, 0.5), b=st.floats(0.0003, 0.005), fit_constant=st.booleans())
def test_a_late_onset_is_never_refuted(a, b, fit_constant):
    ladder = judged(lambda d: d**a * math.exp(-(d**b)), fit_constant=fit_constant)
    assert ladder.outcome != "refuted"


@settings(max_examples=150)
@given(c=st.floats(0.3, 3), p=st.floats(0.2, 0.9), peak=st.floats(300, 3000))
def test_a_rise_on_its_way_to_a_peak_is_never_refuted(c, p, peak):
    def ratio(d):
        return math.exp(min(c * (math.log(d) ** p - p * p * peak ** (p - 1) * math.log(d)), 700))

    assume(ratio(1e300) < 1e300)
    assert judged(ratio, fit_constant=True).outcome != "refuted"


@given(a=st.floats(0.002, 0.5), limit=st.floats(10, 1e4))
def test_growth_that_is_seen_to_level_off_is_bounded(a, limit):
    assert judged(lambda d: 1 / (d**-a + 1 / limit), fit_constant=True).outcome != "refuted"


def test_an_onset_among_the_fresh_rungs_is_reported():
    ladder = judged(lambda d: 50 * (d < 1e220))
    assert (ladder.outcome, ladder.onset) == ("holds", 1e230)


@pytest.mark.parametrize(
    "ratio", [math.sqrt, math.log, lambda T: math.log(T) ** 0.5, lambda T: 3 + math.sqrt(T)]
)
def test_a_short_ladder(ratio):
    asked = set()
    ladder = judged(lambda T: asked.add(T) or ratio(T), SHORT, fit_constant=True)
    assert (ladder.outcome, asked) == ("refuted", {*SHORT})
    assert ladder.ratios[-1] > 1


@given(seed=st.integers(0, 10**6), spread=st.sampled_from([0.02, 0.3]), sizes=st.integers(5, 8))
def test_noise_that_cannot_be_replicated_refutes_nothing(seed, spread, sizes):
    ladder = judged(
        lambda T: seeded(seed, T).lognormal(0, spread), SHORT[:sizes], fit_constant=True
    )
    assert ladder.outcome != "refuted"


def test_a_short_ladder_that_slows_too_little_or_too_much_is_open():
    true = judged(lambda n: math.exp(math.log(n) ** 0.5) / n**0.05, [2**k for k in range(6, 12)])
    false = judged(lambda n: 9 + math.log(math.log(n)) ** 0.5, SHORT, fit_constant=True)
    assert (true.outcome, false.outcome) == ("undecided", "undecided")


@pytest.mark.parametrize(("rate", "outcome"), [(1, "refuted"), (0.5, "holds")])
def test_a_simulated_rate(rate, outcome):
    rng = np.random.default_rng(0)
    error = lambda n: abs(rng.normal(size=n).mean()) * n**rate  # noqa: E731
    assert judged(error, SHORT[:4], fit_constant=True).outcome == outcome


def test_an_engine_that_is_valid_only_at_the_top():
    def ratio(d):
        if d < 1e150:
            raise Inconclusive("not yet")
        return d**0.1

    assert judged(ratio).outcome == "refuted"


def test_noise_gets_replicates_and_an_interval():
    rng = np.random.default_rng(0)
    ladder = judged(lambda d: 0.7 * rng.lognormal(-0.045, 0.3))
    assert (ladder.outcome, ladder.replicates > 1) == ("holds", True)
    assert ladder.low[-1] < 0.7 < ladder.high[-1] <= 1


def test_noise_seeded_by_the_size_is_replicated_nearby():
    ladder = judged(lambda d: d**0.3 * seeded(d).lognormal(0, 0.3))
    assert ladder.outcome == "refuted"


@pytest.mark.parametrize(
    ("observed", "allowed", "outcome"),
    [
        (lambda d: d * ((d + 1) / d - 1), lambda d: 0.5, "refuted"),
        (lambda d: d**0.1 * (math.sqrt(1 + d**-0.1) - 1), lambda d: 0.1, "refuted"),
        (lambda d: (1 - 1 / d) ** d, lambda d: 0.5, "holds"),
        (lambda d: (1 - d**-0.1) ** d**0.2, lambda d: 0.01, "holds"),
        (lambda d: abs((0.1 + d**-2) - 0.1), lambda d: d**-0.5, "holds"),
        (lambda d: 0.4 / d**2, lambda d: 1 - math.cos(1 / d), "holds"),
        (lambda d: math.exp(-d / 4), lambda d: math.exp(-d / 2), "refuted"),
        (lambda d: math.sqrt(d) + math.log(d), math.sqrt, "refuted"),
        (lambda d: d**10, lambda d: 2**d, "holds"),
        (lambda d: 1 / (math.sqrt(d + 1) - math.sqrt(d)), lambda d: 3 * math.sqrt(d), "holds"),
    ],
)
def test_only_the_sizes_that_keep_their_digits_are_judged(observed, allowed, outcome):
    assert judged(observed, allowed=allowed).outcome == outcome


def test_nothing_against_nothing_is_no_measurement():
    assert judged(lambda d: 0.0, allowed=lambda d: 0.0).outcome != "holds"


@pytest.mark.parametrize(
    ("ratio", "fit_constant"),
    [
        (lambda d: d**-0.01 + math.log(d) / 1e4, False),
        (lambda d: d**0.001 / math.log(d) ** 5, True),
        (lambda d: 100 + math.log(math.log(math.log(d))), True),
        (lambda d: math.log(math.log(d)) - 10, False),
        (lambda d: 2 ** math.ceil(math.log2(d)) / (1.9 * d), False),
        (lambda d: 0.5 + d % 2, False),
        (lambda d: 1 + d % 2 * math.log(d), True),
        (lambda d: (1 + math.sin(d)) / 1.5, False),
        (lambda d: math.log(d) * (2 + math.sin(math.log(d))), True),
    ],
)
def test_a_rise_that_goes_on_and_a_failure_at_some_sizes_never_hold(ratio, fit_constant):
    assert judged(ratio, fit_constant=fit_constant).outcome != "holds"


@pytest.mark.parametrize(
    ("ratio", "sizes"),
    [
        (lambda n: math.exp(math.log(n) ** 0.5) / n**0.001, None),
        (lambda n: np.sum(np.arange(1.0, n + 1) ** -1.01), SHORT[:6]),
        (lambda n: np.sum(np.arange(5.0, n + 5) ** -1.002), SHORT[:5]),
        (lambda n: math.log(n) ** 2 / n**0.01 + 9, SHORT),
        (lambda n: 1 + 1e-14 * n, SHORT),
        (lambda n: 1 / (1 + math.log(loglog(n)) / loglog(n)), None),
        (
            lambda n: math.log(math.e + math.log(n) ** -0.15) / (1 + math.log(n) ** -0.15) ** 0.5,
            None,
        ),
    ],
)
def test_a_drifting_exponent_and_a_rise_of_next_to_nothing_never_refute(ratio, sizes):
    assert judged(ratio, sizes, fit_constant=True).outcome != "refuted"


@pytest.mark.parametrize(
    ("ratio", "error", "outcome"),
    [
        (lambda d: 1.5, {"factor": 2}, "undecided"),
        (lambda d: 3, {"factor": 1.2}, "refuted"),
        (lambda d: 0.4, {"factor": 2}, "holds"),
        (lambda d: 0.9, {"factor": 2}, "undecided"),
        (lambda d: 30 * math.log(d) ** -0.1, {"factor": 1.1}, "undecided"),
        (lambda d: math.log(d), {"logs": 2}, "undecided"),
        (lambda d: math.log(d) ** 3, {"logs": 2}, "refuted"),
        (lambda d: d**-0.1, {"logs": 2}, "holds"),
    ],
)
def test_a_declared_error_has_to_be_cleared_either_way(ratio, error, outcome):
    assert judged(ratio, **error).outcome == outcome


def test_a_quantity_that_truly_vanishes_gets_no_warning():
    assert judged(lambda d: max(0, min(2, 30 - math.log10(d)))).outcome == "holds"


def test_a_ladder_that_an_engine_cuts_short_refutes_nothing():
    def ratio(d):
        if d > 1e170:
            raise Inconclusive("too stiff")
        return d**0.1

    assert judged(ratio).outcome == "undecided"


def test_a_check_may_fail_at_sizes_that_it_never_asked_for():
    known = {d: d**0.1 for d in PROFILES["default"].rungs}
    assert judged(known.__getitem__).outcome == "refuted"
