import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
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
        evidence.over_seeds(50 + sign * lead + NOISE, "x", normal=True, **{side: 50})

    assert judge(check).verdict == verdict


@pytest.mark.parametrize(
    ("values", "declared", "standing"),
    [
        (NOISE - 100, {}, "inconclusive, suspect"),
        (NOISE - 100, {"within": (-200, 100)}, "inconclusive, suspect"),
        ([*NOISE - 100] * 3, {"within": (-math.inf, 1)}, "refuted"),
        (NOISE - 3, {"normal": True}, "inconclusive"),
        (NOISE + 10, {"within": (-10, 20)}, "holds"),
        (NOISE + 10, {"within": (-1000, 20)}, "inconclusive"),
    ],
)
def test_seeds_refute_only_on_what_is_declared(judge, values, declared, standing):
    result = judge(lambda evidence: evidence.over_seeds(values, above=0, **declared))
    assert result.standing == standing


def fair_game(rng, n):
    return np.where(rng.geometric(0.5, n) <= 24, 1.0, 1.0 - 2**24)


@pytest.mark.parametrize(
    ("sample", "bound", "within", "verdicts"),
    [
        (fair_game, 0, None, {"inconclusive"}),
        (fair_game, 0, (1 - 2**24, 1), {"inconclusive"}),
        (lambda rng, n: -fair_game(rng, n), -0.5, None, {"inconclusive"}),
        (lambda rng, n: 2.0 ** rng.geometric(0.5, n), 50, (2, math.inf), {"inconclusive"}),
        (lambda rng, n: rng.pareto(1.5, n), 2, (0, math.inf), {"inconclusive"}),
        (lambda rng, n: rng.pareto(1.5, n), 1.5, (0, math.inf), {"refuted"}),
        (
            lambda rng, n: -rng.lognormal(0, 2, n),
            -math.exp(2),
            (-math.inf, 0),
            {"holds", "inconclusive"},
        ),
        (lambda rng, n: 1.0 * (rng.random(n) < 0.999), 0.999, (0, 1), {"holds"}),
        (lambda rng, n: rng.random(n), 0.6, (0.5, 1), {"error"}),
    ],
)
def test_tails_neither_refute_a_true_mean_nor_hide_a_false_one(
    judge, sample, bound, within, verdicts
):
    def check(evidence):
        evidence.mean_at_most(sample, bound, within=within, trials=20_000)

    assert {judge(check, seed=seed).verdict for seed in range(3)} <= verdicts


def test_a_search_spends_no_trials_on_0_against_0(judge):
    @given(gap=st.sampled_from([0.0, 1.0]))
    def check(evidence, gap):
        evidence.mean_at_most(lambda rng, n: gap * rng.random(n), gap, within=(0, 1))

    result = judge(check, basis="statistical")
    assert (result.verdict, result.effort["trials"] < 10_000) == ("holds", True)


def test_a_doubt_does_not_hide_a_refutation(judge):
    def check(evidence):
        evidence.over_seeds(NOISE, "near", above=0)
        evidence.over_seeds(NOISE - 20, "wrong", above=0, normal=True)

    assert judge(check).counterexample.what.startswith("wrong")


@pytest.mark.parametrize(
    ("values", "bounds"), [([1], {"above": 0}), (NOISE, {}), (NOISE, {"above": -9, "below": 9})]
)
def test_it_needs_two_values_and_one_bound(judge, values, bounds):
    assert judge(lambda evidence: evidence.over_seeds(values, **bounds)).verdict == "error"
