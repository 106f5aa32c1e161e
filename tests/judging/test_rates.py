import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from theory.errors import ClaimError
from theory.judging.rates import LEVEL, count_events, interval


@pytest.mark.parametrize("events", [0, 1, 37, 200])
def test_the_interval_is_clopper_and_pearsons(events):
    expected = binomtest(events, 200).proportion_ci(1 - LEVEL, method="exact")
    assert interval(events, 200) == pytest.approx(expected, rel=1e-4)


def test_a_failure_must_recur_on_fresh_and_more_trials():
    looks = []

    def unlucky_once(rng, trials):
        looks.append((trials, rng.random()))
        return np.full(trials, len(looks) == 1)

    assert not count_events(unlucky_once, 0, 0.5, 100, "key").rejected
    (few, first), (many, second) = looks
    assert (few, many) == (100, 400)
    assert first != second


@pytest.mark.parametrize(
    ("outcome", "events"),
    [
        ((np.array([1.0, 2, 3]), 2), 1),
        ((2, np.array([1.0, 2, 3])), 1),
        ((np.array([[0, 5], [0, 0], [2, 5]]), [1, 4]), 2),
        ((True, False, True), 2),
    ],
)
def test_a_pair_happens_where_any_entry_is_over_its_bound(outcome, events):
    assert count_events(lambda *_: outcome, 0, 1, 3, "key").events == events


def test_two_booleans_are_two_trials():
    assert count_events(lambda *_: (True, True), 0, 1, 2, "key").events == 2


@pytest.mark.parametrize(
    "outcome", [(1.0, 2.0), (np.ones(4), 0), (np.full(3, np.nan), 0), (np.ones(3), np.ones(2))]
)
def test_a_pair_needs_numbers_for_each_trial(outcome):
    with pytest.raises(ClaimError):
        count_events(lambda *_: outcome, 0, 1, 3, "key")


def test_a_pair_leads_the_search_to_an_event_that_is_seldom_possible(judge):
    @given(x=st.floats(0, 1), y=st.floats(0, 1))
    def check(evidence, x, y):
        def event(rng, trials):
            return 1 + 1e-3 * rng.random(trials), 1 - 3e-3 + (x - 0.3) ** 2 + (y - 0.6) ** 2

        evidence.probability_at_most(event, 0.1, trials=100)

    assert judge(check, basis="statistical", examples=200).verdict == "refuted"
