import numpy as np
import pytest

pytest.importorskip("torch")

from theory.experiments.data import populations
from theory.experiments.data.examples import Dataset, Examples

# Each image is filled with its class, so that a test can tell where an example came from.
Y = np.repeat(np.arange(10), 32)
X = np.broadcast_to(Y[:, None, None, None], (320, 1, 2, 2)).astype(np.float32)
DATA = Dataset("test", Examples(X, Y, tuple("0123456789")), superclasses=(0, 1) * 5)


def origin(population):
    return population.examples.x[:, 0, 0, 0].astype(int)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_label_noise_changes_just_the_flagged_labels(rng):
    noisy = populations.label_noise(DATA.train, 0.1, rng)
    assert noisy.kinds["mislabeled"].sum() == 32
    np.testing.assert_array_equal(noisy.examples.y != Y, noisy.kinds["mislabeled"])


def test_a_long_tail_halves_the_groups_of_each_superclass(rng):
    tail = populations.long_tail(DATA, rng)
    sizes = np.bincount(origin(tail))
    assert sorted(sizes[0::2]) == sorted(sizes[1::2]) == [2, 4, 8, 16, 32]
    np.testing.assert_array_equal(tail.examples.y, origin(tail) % 2)
    np.testing.assert_array_equal(tail.kinds["groups of 4"], sizes[origin(tail)] == 4)


def test_wrong_labels_fall_in_rare_and_common_groups(rng):
    planted = populations.mislabeled_groups(DATA, rng)
    wrong = planted.examples.y != origin(planted) % 2
    rare = np.bincount(origin(planted))[origin(planted)] == 2
    np.testing.assert_array_equal(planted.kinds["mislabeled rare"], wrong & rare)
    np.testing.assert_array_equal(planted.kinds["mislabeled common"], wrong & ~rare)
    assert (wrong & rare).sum() == (wrong & ~rare).sum() == 3
    assert not set(origin(planted)[planted.kinds["rare"]]) & set(origin(planted)[wrong])


def test_simple_and_complex_examples_share_four_labels(rng):
    union = populations.upright_and_turned(DATA, rng)
    np.testing.assert_array_equal(union.examples.y, origin(union) % 4)
    np.testing.assert_array_equal(union.kinds["complex"], origin(union) >= 4)
