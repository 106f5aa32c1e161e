import numpy as np
import pytest

from theory import Inconclusive
from theory.forgetting import max_margin
from theory.forgetting.data import POSITIVE, draw, first_split, second_split, standard_margin
from theory.forgetting.max_margin import (
    by_cvxpy,
    by_least_distance,
    classifier,
    coefficients,
    kkt_residual,
    separable,
)

# ŵ = (1, 1/2), and the third point has margin 4.
POINTS = np.array([[1.0, 0], [0, 2], [3, 2]])
ALPHA = np.array([1, 1 / 4, 0])
CONTRADICTORY = np.array([[1.0, 2], [-1, -2]])


@pytest.mark.parametrize("solve", [by_cvxpy, by_least_distance])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e15])
def test_both_solvers_find_a_known_answer_at_any_scale(solve, scale):
    assert solve(scale * POINTS) * scale**2 == pytest.approx(ALPHA, abs=1e-8)


@pytest.mark.parametrize(
    "wrong", [0 * ALPHA, ALPHA / 2, 2 * ALPHA, ALPHA + np.array([-0.3, -0.1, 0.1])]
)
def test_the_residual_tells_a_wrong_answer_even_with_the_right_weights(wrong):
    gram = POINTS @ POINTS.T
    assert kkt_residual(gram, ALPHA) == 0
    assert kkt_residual(gram, wrong) > 0.1


def test_no_answer_is_given_for_inseparable_points(setting, rng):
    assert by_least_distance(CONTRADICTORY) is None
    with pytest.raises(Inconclusive, match="no separating"):
        by_cvxpy(CONTRADICTORY)
    with pytest.raises(Inconclusive, match="not separable"):
        coefficients(draw(setting.but(n=60, d=3, k=1, mu=0.01), rng, 1, first_split(60))[0])


def test_separability_follows_covers_count(setting, rng):
    # Half of all labellings of 2d points in general position are separable.
    (A,) = draw(setting.but(d=6, k=1, mu=1e-9), rng, 2000, first_split(12))
    assert separable(A).mean() == pytest.approx(1 / 2, abs=0.045)  # Four standard errors.


def test_a_batch_with_and_without_idle_examples_agrees_with_cvxpy(setting, rng):
    (A,) = draw(setting.but(d=30, mu=0.3), rng, 20, first_split(8))
    alpha = coefficients(A)
    assert 0 < (alpha == 0).any(axis=1).sum() < 20
    assert alpha == pytest.approx(np.array([by_cvxpy(each) for each in A.signed]), abs=1e-5)


@pytest.mark.parametrize("k", [3e4, 3e5, 3e7])
def test_z_is_the_classifier_s_margin_on_a_fresh_example(setting, rng, k):
    large = setting.but(n=20, d=1e8, k=k)
    (B,) = draw(large, rng, 20, second_split(large.n))
    assert standard_margin(B, classifier(B), POSITIVE).mean() == pytest.approx(large.z, rel=0.01)


def test_where_all_examples_are_support_vectors_no_search_is_made(setting, rng, monkeypatch):
    monkeypatch.delattr(max_margin, "by_least_distance")
    (A,) = draw(setting.but(d=1e6), rng, 5, first_split(8))
    assert separable(A).all()
    assert (A.gram @ coefficients(A)[..., None]) == pytest.approx(1)
