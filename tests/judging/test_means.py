import numpy as np
import pytest
from scipy import stats

from theory.judging.means import interval

# Eight values with mean 0 and a standard error of 1. Student's quantiles are 3.5 and 14.2.
NOISE = np.sqrt(7) * np.array([-1, 1] * 4)


def test_the_interval_is_students():
    values = [1, 4, 2, 8]
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.9)
    assert interval(values, 0.9) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [(4, "holds"), (3, "inconclusive"), (-14, "inconclusive"), (-15, "refuted")],
)
@pytest.mark.parametrize(("side", "sign"), [("above", 1), ("below", -1)])
def test_a_verdict_needs_the_interval_on_one_side(judge, side, sign, lead, verdict):
    def check(evidence):
        evidence.over_seeds(50 + sign * lead + NOISE, "x", **{side: 50})

    assert judge(check).verdict == verdict


@pytest.mark.parametrize(("lead", "doubt"), [(-3, "too near 0"), (-4, "too few runs to refute")])
def test_a_doubt_says_whether_more_runs_would_refute(judge, lead, doubt):
    assert doubt in judge(lambda evidence: evidence.over_seeds(lead + NOISE, "x", above=0)).reason


def test_a_doubt_does_not_hide_a_refutation(judge):
    def check(evidence):
        evidence.over_seeds(NOISE, "near", above=0)
        evidence.over_seeds(NOISE - 20, "wrong", above=0)

    assert judge(check).counterexample.what.startswith("wrong")


@pytest.mark.parametrize(
    ("values", "bounds"), [([1], {"above": 0}), (NOISE, {}), (NOISE, {"above": -9, "below": 9})]
)
def test_it_needs_two_values_and_one_bound(judge, values, bounds):
    assert judge(lambda evidence: evidence.over_seeds(values, **bounds)).verdict == "error"
