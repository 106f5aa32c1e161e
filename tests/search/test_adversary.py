"""Long lists and matrices, from a user's plain strategies."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from theory import seeded
from theory.search.candidates import Candidate
from theory.search.cases import describe
from theory.search.spaces import Rejected, Space
from theory.strategies import magnitudes, reals


@st.composite
def square_and_vector(draw):
    n = draw(st.integers(1, 6))
    return draw(arrays(float, (n, n), elements=reals(-1, 2))), draw(
        st.lists(reals(0, 1), min_size=n, max_size=n)
    )


ALLOWED = [
    (
        st.lists(st.floats(0, 1, exclude_min=True), min_size=2, max_size=40),
        lambda a: 2 <= len(a) <= 40 and 0 < min(a) <= max(a) <= 1,
    ),
    (
        st.lists(st.tuples(st.booleans(), st.integers(-2, 5))),
        lambda a: all(type(b) is bool and -2 <= k <= 5 for b, k in a),
    ),
    (
        st.lists(st.sampled_from([-1, 1]), min_size=1).map(sorted),
        lambda a: {*a} <= {-1, 1} and a == sorted(a),
    ),
    (
        st.lists(magnitudes(1e-3, 9), max_size=9).filter(lambda a: sum(a) > 1),
        lambda a: sum(a) > 1 and max(a) <= 9,
    ),
    (st.lists(st.integers(0, 10**4), unique=True, max_size=9), lambda a: len({*a}) == len(a)),
    (
        st.lists(st.lists(reals(1e-6, 1e6), min_size=3, max_size=3), min_size=1),
        lambda a: np.shape(a)[1] == 3 and np.min(a) >= 1e-6,
    ),
    (
        arrays(np.int8, array_shapes(max_dims=3), elements=st.integers(0, 1)),
        lambda a: a.dtype == np.int8 and a.max() <= 1,
    ),
    (
        square_and_vector(),
        lambda p: p[0].shape == (len(p[1]),) * 2 and -1 <= p[0].min() <= p[0].max() <= 2,
    ),
    (
        st.integers(2, 9).flatmap(
            lambda n: st.lists(st.floats(min_value=5), min_size=n, max_size=n)
        ),
        lambda a: min(a) >= 5,
    ),
]


@pytest.mark.parametrize(("strategy", "is_allowed"), ALLOWED)
def test_every_value_is_one_that_the_strategy_allows(strategy, is_allowed):
    space, rng, made = Space({"a": strategy}, {}), seeded(0), 0
    for turn in range(100):
        candidate = Candidate(rng, rng.random(), turn % 4 > 0, is_warped=turn % 3 == 0)
        for _ in range(3):
            try:
                value = candidate.inputs(space)["a"]
            except Rejected:
                break
            assert is_allowed(value), value
            candidate, made = candidate.moved(keeps_patterns=turn % 2), made + 1
    assert made > 30


def long_lists(bound, most=200):
    @settings(max_examples=300)
    @given(g=st.lists(reals(-1, 1), min_size=1, max_size=most), unread=st.text())
    def check(evidence, g, unread):
        evidence.at_most(np.abs(np.diff(g)).sum(), bound(len(g)))

    return check


def test_a_period_is_found_shortened_and_drawn(judge):
    result = judge(long_lists(lambda T: 150))
    assert result.verdict == "refuted"
    assert "over and over" in result.counterexample.setting
    assert result.counterexample.ratio < 1.03
    assert result.plots[0].series[0].y == result.counterexample.case["g"]


def test_a_claim_that_holds_says_how_far_it_got_and_where_it_would_break(judge):
    result = judge(long_lists(lambda T: 1000))
    assert (result.verdict, result.reached) == ("holds", {"g": [200]})
    assert result.tightest.ratio == pytest.approx(0.398, rel=0.02)
    assert float(result.notes[-1].rpartition(" ")[2].rstrip(".")) == pytest.approx(500, rel=0.2)


def test_0_against_0_is_not_the_tightest_case(judge):
    @settings(max_examples=100)
    @given(x=reals(0, 1))
    def check(evidence, x):
        evidence.at_most(x, 2 * x)

    assert judge(check).tightest.ratio == 0.5


def test_every_entry_of_a_matrix_is_polished(judge):
    target = seeded(0).uniform(-1, 1, (5, 5))

    @settings(max_examples=500)
    @given(A=arrays(float, (5, 5), elements=reals(-1, 1)))
    def check(evidence, A):
        evidence.at_least(np.sum((A - target) ** 2) + 1, 1.001)

    assert judge(check).verdict == "refuted"


def test_rounding_that_it_finds_refutes_nothing(judge):
    @settings(max_examples=200)
    @given(X=arrays(float, (6, 6), elements=reals(-1e3, 1e3)))
    def check(evidence, X):
        evidence.at_least(np.linalg.eigvalsh(X @ X.T), 0)

    assert judge(check).verdict == "holds"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([0.5, *[0, 1] * 20], "(0.5, then 0, 1 over and over; 41 entries)"),
        ([0] * 30 + [7], "(0 30 times, 7)"),
        ([*range(20)], "(0, 1, 2, 3, 4, 5, …, 18, 19; 20 entries)"),
    ],
)
def test_a_long_list_is_told_by_its_pattern(value, text):
    assert describe({"a": value}) == {"a": text}


def test_swings_that_settle_break_a_regret_bound_that_is_nearly_right(judge):
    @given(losses=arrays(float, (200, 2), elements=st.floats(0, 1)))
    def check(evidence, losses):
        weights = np.exp(-np.sqrt(8 * np.log(2) / 200) * (losses.cumsum(axis=0) - losses))
        paid = np.sum(weights * losses / weights.sum(axis=1, keepdims=True))
        evidence.at_most(paid - losses.sum(axis=0).min(), 0.94 * np.sqrt(100 * np.log(2)))

    assert judge(check, examples=200).verdict == "refuted"
