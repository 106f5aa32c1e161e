from collections import Counter

import numpy as np
import pytest
from scipy import stats

from theory import seeded
from theory.cutmix.data import draw, draw_layout

LEVEL = 1e-4


def test_each_sample_is_built_as_definition_1_says(small):
    data = draw(small, seeded(0), explicit=True)
    layout, X, v = data.layout, data.X, np.eye(60)[: 2 * small.K].reshape(2, small.K, -1)
    assert X.shape == (12, 5, 60)
    for i, x in enumerate(X):
        expected = np.zeros_like(x)
        expected[layout.p_star[i]] = v[int(layout.y[i] < 0), layout.k[i]]
        expected[layout.p_tilde[i]] = small.alpha * v[int(layout.u[i] < 0), 0]
        np.testing.assert_array_equal(x[:, : 2 * small.K], expected[:, : 2 * small.K])
        np.testing.assert_array_equal(x[layout.p_star[i]], expected[layout.p_star[i]])
    assert len(np.unique(X[..., -1])) == 12 * 4 + 1


def test_noise_has_its_patch_s_strength(c1):
    data = draw(c1.but(d=1e12, P=4), seeded(0))
    norms, samples = np.sum(data.X**2, axis=2), np.arange(c1.n)
    expected = np.full_like(norms, 0.15**2 * 1e12)
    expected[samples, data.layout.p_tilde], expected[samples, data.layout.p_star] = 1e12 / 16, 1
    np.testing.assert_allclose(norms, expected, rtol=1e-4)


def test_independent_draws_follow_the_joint_law(c1):
    layout = draw_layout(c1.but(n=60_000), seeded(0))
    cells = Counter(zip(layout.k, layout.y, layout.u, layout.p_star, layout.p_tilde, strict=True))
    assert len(cells) == 3 * 2 * 2 * 6
    expected = [60_000 * c1.rho[cell[0]] / 24 for cell in cells]
    assert stats.chisquare(list(cells.values()), expected).pvalue > LEVEL


def test_stratified_counts_are_exact(separation):
    layout = draw_layout(separation, seeded(0))
    cells = Counter(zip(layout.k, layout.y, layout.u, strict=True))
    assert [cells[k, y, u] for y in (1, -1) for u in (1, -1) for k in range(3)] == [19, 5, 1] * 4
    assert (layout.p_star != layout.p_tilde).all()


@pytest.mark.parametrize("P", [3, 4, 5, 6])
def test_stratified_positions_are_balanced(c1, P):
    layout = draw_layout(c1.but(P=P, n=2 * P * (P - 1), stratified=True), seeded(0))
    assert len({*zip(layout.u, layout.p_star, layout.p_tilde, strict=True)}) == layout.n


@pytest.mark.parametrize("entry", [(6, 6), (6, 7), (13, 13), (8, 13), (6, 14), (14, 15), (15, 15)])
def test_bartlett_s_factor_has_the_law_of_explicit_vectors(c1, entry):
    setting = c1.but(d=18, n=4)

    def sample(explicit):
        for replicate in range(600):
            data = draw(setting, seeded(explicit, replicate), explicit=explicit)
            vectors = np.vstack([data.atoms, data.W0.T])
            yield vectors[entry[0]] @ vectors[entry[1]]

    assert draw(setting, seeded(0)).atoms.shape[1] < 18
    assert stats.ks_2samp(list(sample(True)), list(sample(False))).pvalue > LEVEL
