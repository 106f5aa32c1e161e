import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from theory import seeded
from theory.cutmix.pair_means import PairMeans, logistic, softplus


@pytest.mark.parametrize(
    ("f", "exact"), [(logistic, expit), (softplus, lambda x: np.logaddexp(0, x))]
)
@given(reach=st.sampled_from([0, 1e-9, 0.01, 0.3, 1, 4, 10, 40, 95, 1e4]), seed=st.integers(0, 99))
def test_the_low_rank_sum_is_the_direct_one(f, exact, reach, seed):
    a = reach * seeded(seed).uniform(-1, 1, (2, 260))
    expected = exact(a[:, :, None] + a[::-1, None, :]).mean(axis=2)
    np.testing.assert_allclose(PairMeans(f)(a), expected, rtol=0, atol=1e-12 * max(1, reach))


def test_a_narrow_range_never_visits_all_pairs():
    sizes = []

    def counted(x, xp):
        sizes.append(x.size)
        return logistic(x)

    PairMeans(counted)(seeded(0).uniform(-4, 4, (8, 2000)))
    assert 0 < sum(sizes) < 2000 * 8
