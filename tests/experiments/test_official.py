import pickle
from pathlib import Path

import numpy as np
import pytest

from theory import InputError
from theory.experiments.data import datasets


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("name", ["cifar-10", "cifar-100", "mnist", "fashion-mnist"])
def test_reads_every_official_format(write_official, tmp_path, name, binary):
    x, y = write_official(name, binary=binary)
    data = datasets.load(str(tmp_path / "data"))
    mean, spread = x.mean(axis=(0, 2, 3), keepdims=True), x.std(axis=(0, 2, 3), keepdims=True)
    assert data.name == name
    np.testing.assert_allclose(data.train.x, (x - mean) / spread, rtol=1e-5)  # Single precision.
    np.testing.assert_array_equal(data.train.y, y)
    assert data.test.x.shape[1:] == x.shape[1:]
    coarse = {"cifar-100": tuple(y % 20), "fashion-mnist": (0, 1, 0, 0, 0, 1, 0, 1, 1, 1)}
    assert data.superclasses == coarse.get(name)


@pytest.mark.parametrize(("split", "first", "last"), [("byclass", "0", "z"), ("letters", "A", "Z")])
def test_emnist_is_turned_upright_and_named(write_official, tmp_path, split, first, last):
    x, _ = write_official(f"emnist-{split}", binary=False)
    train = datasets.load(str(tmp_path / "data"), official_name="emnist").train
    np.testing.assert_allclose(train.x, (x.swapaxes(2, 3) - x.mean()) / x.std(), rtol=1e-5)
    assert (train.classes[train.y[0]], train.classes[train.y[-1]]) == (first, last)


def test_fashion_is_told_from_mnist_and_stands_in_for_it_under_its_own_name(
    write_official, tmp_path
):
    def found(name):
        return datasets.load(str(tmp_path / "data"), official_name=name).name

    write_official("fashion-mnist")
    (tmp_path / "data/fashion-mnist").rename(tmp_path / "data/raw")
    assert found("mnist") == "fashion-mnist"
    write_official("mnist")
    assert [found("mnist"), found("fashion-mnist")] == ["mnist", "fashion-mnist"]


def test_installed_data_is_found_with_no_option(write_official, tmp_path, monkeypatch):
    monkeypatch.setenv("LEMMACHECK_DATA", str(tmp_path / "data"))
    write_official("mnist")
    with pytest.raises(InputError, match="dataset-fashion-mnist"):
        datasets.for_preset(["fashion-mnist"], None)
    write_official("fashion-mnist")
    assert datasets.for_preset(["fashion-mnist"], None)[0].train.classes[9] == "boot"


def test_reads_a_pickle_as_python_2_wrote_it(write_official, tmp_path):
    """The published files hold their keys and pixels as Python 2's byte strings."""

    def string(raw):
        return pickle.BINSTRING + len(raw).to_bytes(4, "little") + raw

    write_official("cifar-10", binary=False)
    pixels = bytes(range(256)) * 12
    dtype = b"cnumpy\ndtype\n" + string(b"u1") + b"K\0K\1\x87R"
    array = b"cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\0\x85" + string(b"b")
    array += b"\x87R(K\1K\1M\0\x0c\x86" + dtype + b"\x89" + string(pixels) + b"tb"
    batch = b"\x80\2}(" + string(b"data") + array + string(b"labels") + b"]K\7au."
    (tmp_path / "data/cifar-10/test_batch").write_bytes(batch)
    test = datasets.load(str(tmp_path / "data")).test
    assert test.y.tolist() == [7]
    assert (np.diff(test.x[0, 0].ravel()[:256]) > 0).all()


def test_a_pickle_that_holds_code_is_refused_and_not_run(write_official, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    write_official("cifar-10", binary=False)
    (tmp_path / "data/cifar-10/data_batch_2").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(InputError, match=r"data_batch_2: .* was not run"):
        datasets.load(str(tmp_path / "data"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "binary", "file"),
    [
        ("cifar-10", True, "data_batch_3.bin"),
        ("cifar-100", False, "test"),
        ("mnist", True, "train-labels-idx1-ubyte"),
        ("mnist", False, "t10k-images-idx3-ubyte.gz"),
    ],
)
def test_a_file_cut_short_or_missing_is_named(write_official, tmp_path, name, binary, file):
    write_official(name, binary=binary)
    path = tmp_path / "data" / name / file
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{file}: cannot be read"):
        datasets.load(str(tmp_path / "data"))
    path.unlink()
    with pytest.raises(InputError, match=f"lacks {path.stem}"):
        datasets.load(str(tmp_path / "data"))


def test_a_folder_with_two_data_sets_needs_a_choice(write_official, tmp_path):
    write_official("mnist")
    write_official("cifar-10")
    with pytest.raises(InputError, match="just one of them"):
        datasets.load(str(tmp_path / "data"))
    assert datasets.load(str(tmp_path / "data"), official_name="mnist").name == "mnist"
