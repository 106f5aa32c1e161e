import numpy as np
import pytest

from theory import InputError
from theory.experiments.data import datasets

X = np.random.default_rng(0).normal(size=(6, 3))
Y = np.array([0, 1, 0, 1, 0, 1])


@pytest.fixture
def load(tmp_path):
    def load(**arrays):
        np.savez(tmp_path / "data.npz", **arrays)
        return datasets.load(str(tmp_path / "data.npz")).train

    return load


def test_column_order_constant_columns_and_spelling_change_nothing(load):
    plain = load(X=X, y=Y)
    other = load(features=np.c_[X[:, ::-1], np.full(6, 7)], labels=np.array(["z", "a"])[Y])
    np.testing.assert_array_equal(other.x, plain.x)
    np.testing.assert_array_equal(other.y, plain.y)
    assert other.classes == ("z", "a")


@pytest.mark.parametrize("outlier", [1e9, 1.7e308])
def test_an_outlier_leaves_the_other_values_apart(load, outlier):
    x = load(X=np.array([[1], [2], [3], [4], [5], [outlier]]), y=Y).x[:, 0]
    assert np.isfinite(x).all()
    assert (np.diff(x) > 0).all()


@pytest.mark.parametrize(("shape", "channels"), [((8, 9), 1), ((8, 9, 3), 3), ((3, 8, 9), 3)])
def test_images_come_channels_first(load, shape, channels):
    x = np.random.default_rng(0).integers(256, size=(6, *shape), dtype=np.uint8)
    assert load(X=x, y=Y).x.shape == (6, channels, 8, 9)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": X, "y": 0 * Y}, "rows 1 to 6, array 'y': there is only one class"),
        ({"X": X[:3], "y": Y[:3]}, "at least 4 rows"),
        ({"X": X, "y": X[:, 0]}, "too many to be classes"),
        ({"X": X, "y": ["cat", "dog", "Cat"] * 2}, "row 3, .*'Cat' looks like the class 'cat'"),
        ({"X": X, "y": Y[:5]}, r"must have shape \(6,\)"),
        ({"X": np.where(X == X[3, 1], np.nan, X), "y": Y}, "row 4, column 2 of 'X'"),
        ({"X": 0 * X, "y": Y}, "every row has the same features"),
        ({"X": X.astype(str), "y": Y}, "must hold numbers"),
        ({"X": X.astype(object), "y": Y}, "Object arrays cannot be loaded"),
        ({"X": X}, "has no array 'label'"),
    ],
)
def test_bad_arrays_get_one_message(load, arrays, message):
    with pytest.raises(InputError, match=message):
        load(**arrays)


def test_halves_share_each_class_evenly(images):
    first, second = images.halves(np.random.default_rng(0))
    assert sorted([*first, *second]) == list(range(40))
    assert np.bincount(images.y[first]).tolist() == [10, 10]
