import gzip
import pickle

import numpy as np
import pytest

from theory.experiments.data.examples import Examples


@pytest.fixture
def images():
    """Forty 8×8 images, dark in one class and bright in the other."""
    y = np.arange(40) % 2
    x = np.random.default_rng(0).normal(2 * y[:, None, None, None] - 1, size=(40, 1, 8, 8))
    return Examples(x.astype(np.float32), y, ("dark", "bright"))


@pytest.fixture
def write_official(tmp_path):
    """Write random images in an official format. Returns the training images and labels."""
    rng = np.random.default_rng(0)

    def cifar_file(path, labels, binary):
        x = rng.integers(256, size=(len(next(iter(labels.values()))), 3072), dtype=np.uint8)
        if binary:
            records = np.column_stack([*labels.values(), x]).astype(np.uint8)
            path.with_suffix(".bin").write_bytes(records.tobytes())
        else:
            batch = {"data": x, **{kind: values.tolist() for kind, values in labels.items()}}
            path.write_bytes(pickle.dumps(batch, protocol=2))
        return x.reshape(-1, 3, 32, 32)

    def idx_file(path, array, binary):
        raw = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
        raw += array.astype(np.uint8).tobytes()
        if binary:
            path.write_bytes(raw)
        else:
            path.with_suffix(".gz").write_bytes(gzip.compress(raw))

    def write(name, *, binary=True):
        """Without `binary`, CIFAR is pickled and MNIST is compressed."""
        folder = tmp_path / "data" / name
        folder.mkdir(parents=True)
        y = np.arange(100) if name == "cifar-100" else np.arange(20) % 10
        if name == "cifar-10":
            cifar_file(folder / "test_batch", {"labels": y[:10]}, binary)
            parts = [
                cifar_file(folder / f"data_batch_{number}", {"labels": part}, binary)
                for number, part in enumerate(np.split(y, 5), start=1)
            ]
            return np.concatenate(parts), y
        if name == "cifar-100":
            labels = {"coarse_labels": y % 20, "fine_labels": y}
            cifar_file(folder / "test", labels, binary)
            return cifar_file(folder / "train", labels, binary), y
        prefix, test = (f"{name}-", "test") if name.startswith("emnist") else ("", "t10k")
        if name == "fashion-mnist":
            y = np.r_[9, 0, 0, 3, 0, 2, 7, 2, 5, 5, y, y]
        if name == "emnist-byclass":
            y = np.r_[y, 10, 61]
        if name == "emnist-letters":
            y = np.arange(26) + 1
        for part in (prefix + test, prefix + "train"):
            x = rng.integers(256, size=(len(y), 28, 28))
            idx_file(folder / f"{part}-images-idx3-ubyte", x, binary)
            idx_file(folder / f"{part}-labels-idx1-ubyte", y, binary)
        return x[:, None], y

    return write
