import numpy as np
from scipy import stats

from theory import seeded
from theory.simulate.gaussians import bartlett


def test_inner_products_have_the_law_of_explicit_vectors():
    rng = seeded("bartlett")
    explicit, factor = rng.standard_normal((4000, 3, 5)), rng.standard_normal((4000, 3, 3))
    bartlett(factor, 5, rng)
    for i, j in zip(*np.tril_indices(3), strict=True):
        samples = [(each @ each.mT)[:, i, j] for each in (explicit, factor)]
        assert stats.ks_2samp(*samples).pvalue > 1e-4
