import numpy as np
import pytest
from scipy.stats import ks_2samp

from theory import Inconclusive, InputError
from theory.forgetting.data import Example, M, R, draw, first_split, recentred, second_split

# Each comparison of two laws raises a false alarm this often.
LEVEL = 1e-4


def test_each_group_has_its_own_coordinates(setting, rng):
    examples = [*first_split(4), Example("complex", 3, +1)]
    (A,) = draw(setting, rng, 1, examples, explicit=True)
    assert A.y.tolist() == [-1, +1, +1, -1, +1]
    assert [np.flatnonzero(mean)[[0, -1]].tolist() for mean in A.means] == [
        [0, 3],
        [8, 11],
        [0, 3],
        [4, 7],
        [12, 15],
    ]
    assert A.means.max(axis=1).tolist() == [0.75] * 4 + [0.75 / setting.lam]


@pytest.mark.parametrize("d", [12, 19, 20, 60])
def test_the_small_basis_has_the_law_of_the_full_one(setting, rng, d):
    def statistics(explicit):
        splits = first_split(8), second_split(8)
        A, B = draw(setting.but(d=d), rng, 2000, *splits, explicit=explicit)
        across = A.signed @ B.signed.mT
        return [
            A.gram[:, M, 2],
            B.gram[:, -1, -1],
            across[:, R, -1],
            np.linalg.eigvalsh(B.gram)[:, 0],
            B.z[:, 0] @ B.group_means[2],
        ]

    for small, full in zip(statistics(False), statistics(True), strict=True):
        assert ks_2samp(small, full).pvalue > LEVEL


def test_overlaps_keep_their_size_at_any_d(setting, rng):
    (B,) = draw(setting.but(d=1e60), rng, 2000, second_split(8))
    assert B.gram[:, 0, -1].std() == pytest.approx(0.25 * 1e30, rel=0.1)
    assert B.gram[:, 0, 0] == pytest.approx(0.25 * 1e60)


def test_recentring_makes_the_means_opposite(setting, rng):
    means = recentred(draw(setting, rng, 1, second_split(2))[0]).means
    assert means[0] == pytest.approx(-means[1])
    assert means[0] @ means[0] == pytest.approx(setting.s * setting.sigma**2 / 2)


def test_what_does_not_fit_is_inconclusive(setting, rng):
    with pytest.raises(Inconclusive, match="memory"):
        draw(setting.but(d=1e12), rng, 1, second_split(8), explicit=True)
    with pytest.raises(Inconclusive, match="11 groups"):
        draw(setting, rng, 1, [Example("rare", 10, +1)])


@pytest.mark.parametrize(
    ("change", "problem"),
    [({"n": 9}, "even"), ({"k": 14}, "d/3"), ({"d": 40.5}, "whole"), ({"lam": 1}, "lam")],
)
def test_an_impossible_setting_is_refused(setting, change, problem):
    with pytest.raises(InputError, match=problem):
        setting.but(**change)


@pytest.mark.parametrize(
    ("within", "past"),
    [
        ({"n": 4}, {"n": 2}),
        ({"d": 3, "k": 1}, {"d": 2, "k": 1}),
        ({"k": 1}, {"k": 0}),
        ({"d": 12}, {"d": 11}),
        ({"lam": 1.01}, {"lam": 1}),
        ({"delta": 1e-9}, {"delta": 0}),
        ({"delta": 0.99}, {"delta": 1}),
        ({"C": 5}, {"C": 4.9}),
        ({"epochs": 1}, {"epochs": 0}),
    ],
)
def test_where_the_settings_end(setting, within, past):
    assert within.items() <= dict(setting.but(**within)).items()
    with pytest.raises(InputError):
        setting.but(**past)


def test_a_setting_that_is_refused_is_told_the_most_that_k_may_be(setting):
    with pytest.raises(InputError, match="d/3 = 11:"):
        setting.but(d=33, k=12)
