import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from theory.errors import ClaimError
from theory.judging.rates import Count


def coin(p):
    return lambda rng, trials: rng.random(trials) < p


def counted(outcome, trials):
    (count := Count(lambda *_: outcome)).add(None, trials)
    return count


@pytest.mark.parametrize("events", [0, 1, 37, 200])
def test_the_interval_is_clopper_and_pearsons(events):
    expected = binomtest(events, 200).proportion_ci(1 - 2e-6, method="exact")
    count = Count(None, events, 200)
    assert (count.low(1e-6), count.high(1e-6)) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("p", "bound", "verdict", "trials"),
    [
        (0.1, 0.5, "holds", (2000, 2000)),
        (0, 1e-4, "holds", (69_000, 300_000)),
        (0.5, 0.5, "holds", (30_000, 600_000)),
        (0.51, 0.5, "refuted", (30_000, 600_000)),
        (1e-4, 1e-6, "refuted", (8000, 600_000)),
        (0, 1e-9, "inconclusive", (2_048_000, 2_048_000)),
    ],
)
def test_as_many_trials_are_drawn_as_the_bound_calls_for(judge, p, bound, verdict, trials):
    result = judge(lambda evidence: evidence.probability_at_most(coin(p), bound))
    assert (result.verdict, trials[0] <= result.effort["trials"] <= trials[1]) == (verdict, True)


def test_a_bound_out_of_reach_says_what_was_established(judge):
    result = judge(lambda evidence: evidence.probability_at_most(coin(0), 1e-6, trials=1000))
    assert ("under 0.00043, where 1e-06 is claimed" in result.reason, result.fails) == (True, False)


def test_a_failure_that_took_many_trials_is_shrunk_and_replayed(judge):
    @given(bound=st.floats(0.01, 0.5))
    def check(evidence, bound):
        evidence.probability_at_most(coin(1.2 * bound), bound)

    assert judge(check, basis="statistical").verdict == "refuted"


def test_a_search_says_where_it_was_blind(judge):
    @given(bound=st.sampled_from([0.5, 1e-30]))
    def check(evidence, bound):
        evidence.probability_at_most(coin(bound / 2), bound)

    result = judge(check, basis="statistical")
    assert (result.verdict, "In 1 of 2 cases" in result.notes[0]) == ("holds", True)


def test_the_summary_says_how_rare_an_event_was_looked_for(lemmacheck, write_checks):
    write_checks("""
        @claim("demo.lemma-1", statement="A tail.", basis="statistical")
        @given(bound=st.sampled_from([0.5, 1e-30]))
        def test_it(evidence, bound):
            evidence.probability_at_most(lambda rng, trials: rng.random(trials) < 0, bound)
    """)
    said = "In 1 of 2 cases the bound was out of reach. It says nothing of probabilities below 0.0"
    assert said in lemmacheck("verify", "demo").out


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
    assert counted(outcome, 3).events == events


def test_two_booleans_are_two_trials():
    assert counted((True, True), 2).events == 2


@pytest.mark.parametrize(
    "outcome", [(1.0, 2.0), (np.ones(4), 0), (np.full(3, np.nan), 0), (np.ones(3), np.ones(2))]
)
def test_a_pair_needs_numbers_for_each_trial(outcome):
    with pytest.raises(ClaimError):
        counted(outcome, 3)


def test_a_pair_leads_the_search_to_an_event_that_is_seldom_possible(judge):
    @given(x=st.floats(0, 1), y=st.floats(0, 1))
    def check(evidence, x, y):
        def event(rng, trials):
            return 1 + 1e-3 * rng.random(trials), 1 - 3e-3 + (x - 0.3) ** 2 + (y - 0.6) ** 2

        evidence.probability_at_most(event, 0.1, trials=100)

    assert judge(check, basis="statistical", examples=200).verdict == "refuted"


def test_the_trial_that_is_shown_is_one_in_which_the_event_happened():
    observed = np.array([-9.0, -8, -7, -6, 2, 3, 4])
    assert counted((observed, np.zeros(7)), 7).typical == (3, 0)
    assert counted((observed - 5, np.zeros(7)), 7).typical is None
