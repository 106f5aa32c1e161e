import math

import mpmath
import numpy as np
import pytest

from theory import Inconclusive
from theory.forgetting.concentration import (
    product_tail,
    rare_margin_tail,
    sign_sum_tail,
    square_tail,
)
from theory.forgetting.data import RARE, draw, second_split, standard_margin
from theory.forgetting.max_margin import classifier


@pytest.mark.parametrize("t", [0.01, 1, 10, 300])
def test_the_product_of_gaussians_has_its_closed_forms(t):
    assert product_tail(2, t) == pytest.approx(math.exp(-t), rel=1e-9, abs=0)
    assert product_tail(4, t) == pytest.approx((1 + t / 2) * math.exp(-t), rel=1e-9, abs=0)


def test_the_product_of_long_gaussians_is_gaussian():
    assert product_tail(1e6, 3e3) == pytest.approx(math.erfc(3 / math.sqrt(2)), rel=1e-4)


@pytest.mark.parametrize(("d", "deviations"), [(1, 3), (50, 4), (1e4, 20), (1e6, 7)])
def test_the_chi_square_tail_agrees_with_mpmath(d, deviations):
    gap = deviations * math.sqrt(d)
    with mpmath.workdps(120):
        upper = [mpmath.gammainc(d / 2, max(d + g, 0) / 2, regularized=True) for g in (-gap, gap)]
        expected = float(1 - upper[0] + upper[1])
    assert square_tail(d, 3, 9 * gap) == pytest.approx(expected, rel=1e-4, abs=0)


def test_past_scipys_range_the_tail_is_zero_or_unknown():
    assert square_tail(1e12, 1, 5e11) == 0
    with pytest.raises(Inconclusive):
        square_tail(1e12, 1, 5e6)


def test_signs_are_counted():
    assert sign_sum_tail(np.array([1, 1, 2]), 2) == 6 / 8


def test_turning_the_weights_gives_the_rate_that_trials_give(setting, rng):
    # So few dimensions, and so strong a signal, that a Gaussian approximation would be far off.
    (B,) = draw(setting.but(d=12), rng, 10_000, second_split(4))
    w = classifier(B)
    rate = np.mean(standard_margin(B, w, RARE) > 1)
    assert rare_margin_tail(B, w, 1) == pytest.approx(rate, abs=4 * math.sqrt(rate / 10_000))
