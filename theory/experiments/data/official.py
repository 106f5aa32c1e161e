"""CIFAR, MNIST, Fashion-MNIST and EMNIST, from the files that their authors publish."""

import gzip
import io
import math
import os
import pickle
import string
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory.errors import InputError
from theory.experiments.data.examples import Dataset, Examples, standardised

Bytes = NDArray[np.uint8]

FASHION = "fashion-mnist"

_CIFAR_SHAPE = (3, 32, 32)
_CIFAR_10_CLASSES = (
    "airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck",
)  # fmt: skip
_FASHION_CLASSES = (
    "T-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot",
)  # fmt: skip
# Ours: what is worn on the upper body, and the rest. Each has five classes, as in CIFAR-100.
_FASHION_SUPERCLASSES = (0, 1, 0, 0, 0, 1, 0, 1, 1, 1)
# Its files have the names and sizes of MNIST's, so it is known by its first labels.
_FASHION_BEGINS = [9, 0, 0, 3, 0, 2, 7, 2, 5, 5]
_MERGED = string.digits + string.ascii_uppercase + "abdefghnqrt"
_EMNIST_SPLITS = {
    "byclass": string.digits + string.ascii_uppercase + string.ascii_lowercase,
    "bymerge": _MERGED,
    "balanced": _MERGED,
    "digits": string.digits,
    "mnist": string.digits,
    "letters": string.ascii_uppercase,
}
_IDX_UNSIGNED_BYTES = b"\0\0\x08"


@dataclass(frozen=True)
class _Layout:
    train: tuple[str, ...]
    test: str
    classes: tuple[str, ...]
    coarse: int = 0
    """How many superclasses there are, if the files give one before each label."""
    first_label: int = 0
    is_transposed: bool = False


_MNIST = _Layout(("train-images-idx3-ubyte",), "t10k-images-idx3-ubyte", tuple(string.digits))
_LAYOUTS = {
    "cifar-10": _Layout(
        tuple(f"data_batch_{i}" for i in range(1, 6)), "test_batch", _CIFAR_10_CLASSES
    ),
    "cifar-100": _Layout(("train",), "test", tuple(map(str, range(100))), coarse=20),
    "mnist": _MNIST,
    FASHION: replace(_MNIST, classes=_FASHION_CLASSES),
    **{
        f"emnist-{split}": _Layout(
            (f"emnist-{split}-train-images-idx3-ubyte",),
            f"emnist-{split}-test-images-idx3-ubyte",
            tuple(classes),
            first_label=1 if split == "letters" else 0,
            is_transposed=True,
        )
        for split, classes in _EMNIST_SPLITS.items()
    },
}
NAMES = ("cifar-10", "cifar-100", "mnist", FASHION, "emnist")
STAND_INS = {
    "mnist": ("mnist", FASHION),
    FASHION: (FASHION, "mnist"),
    "emnist": tuple(f"emnist-{split}" for split in _EMNIST_SPLITS),
}
"""What serves a preset that asks for a data set, the best first. It keeps its own name."""


def find(folder: Path) -> dict[str, Path]:
    """Which data sets lie in `folder` or up to two levels below it, and where."""
    folders = [folder, *sorted(folder.glob("*/")), *sorted(folder.glob("*/*/"))]
    return {
        _mnist_or_fashion(candidate) if layout is _MNIST else name: candidate
        for candidate in reversed(folders)  # The nearest comes last, and wins.
        for name, layout in _LAYOUTS.items()
        if name != FASHION and _spelling(candidate, layout.train[0])
    }


def name_of(classes: Sequence[str]) -> str | None:
    """The data set that is known by these names of classes."""
    return "cifar-10" if tuple(classes) == _CIFAR_10_CLASSES else None


def read(name: str, folder: Path) -> Dataset:
    """Read the data set `name` from the folder that holds its files."""
    layout = _LAYOUTS[name]
    batches = [_batch(name, folder, stem) for stem in (*layout.train, layout.test)]
    x, labels = (np.concatenate(parts) for parts in zip(*batches[:-1], strict=True))
    test_x, test_labels = batches[-1]
    superclasses = np.zeros(len(layout.classes), dtype=int)
    superclasses[labels[:, -1]] = labels[:, 0]
    ours = _FASHION_SUPERCLASSES if name == FASHION else None
    return Dataset(
        name,
        Examples(standardised(x), labels[:, -1], layout.classes),
        Examples(standardised(test_x, like=x), test_labels[:, -1], layout.classes),
        tuple(superclasses.tolist()) if layout.coarse else ours,
    )


def _mnist_or_fashion(folder: Path) -> str:
    with suppress(InputError):  # That is reported if the data is read.
        first = _idx_labels("mnist", folder, _MNIST.train[0])[: len(_FASHION_BEGINS)]
        return FASHION if first.tolist() == _FASHION_BEGINS else "mnist"
    return "mnist"


def _spelling(folder: Path, stem: str) -> Path | None:
    names = (f"{stem}.bin", stem, f"{stem}.gz", stem.replace("-idx", ".idx"))
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _batch(name: str, folder: Path, stem: str) -> tuple[Bytes, NDArray[np.int64]]:
    """One file's images (n, channels, height, width) and labels (n, kinds of label)."""
    layout = _LAYOUTS[name]
    count = len(layout.classes)
    kinds = (
        {"coarse_labels": layout.coarse, "fine_labels": count}
        if layout.coarse
        else {"labels": count}
    )
    with _reading(name, folder, stem) as (path, raw):
        if stem.endswith("ubyte"):
            images = _idx(raw, dimensions=3)[:, None]
            images = images.swapaxes(2, 3) if layout.is_transposed else images
            labels = _idx_labels(name, folder, stem)[:, None] - layout.first_label
        elif path.suffix == ".bin":
            records = np.frombuffer(raw, np.uint8).reshape(-1, len(kinds) + math.prod(_CIFAR_SHAPE))
            labels, images = np.hsplit(records, [len(kinds)])
            images = images.reshape(-1, *_CIFAR_SHAPE)
        else:
            batch = _InertUnpickler(io.BytesIO(raw), encoding="latin1").load()
            batch = {os.fsdecode(key): value for key, value in batch.items()}
            labels = np.column_stack([batch[kind] for kind in kinds])
            images = batch["data"].pixels.reshape(-1, *_CIFAR_SHAPE)
        if not 0 < len(images) == len(labels):
            raise ValueError(f"{len(images)} images for {len(labels)} labels")
        if ((labels < 0) | (labels >= list(kinds.values()))).any():
            raise ValueError("a label is out of range")
        return images, labels.astype(np.int64)


def _idx_labels(name: str, folder: Path, images: str) -> NDArray[Any]:
    with _reading(name, folder, images.replace("images-idx3", "labels-idx1")) as (_, raw):
        return _idx(raw, dimensions=1).astype(np.int64)


@contextmanager
def _reading(name: str, folder: Path, stem: str) -> Iterator[tuple[Path, bytes]]:
    """Yield a file and its bytes, and blame that file for whatever fails to parse."""
    if not (path := _spelling(folder, stem)):
        raise InputError(f"{folder}: lacks {stem}, a file of {name}. Unpack the whole download.")
    try:
        raw = path.read_bytes()
        yield path, gzip.decompress(raw) if path.suffix == ".gz" else raw
    except (
        *(OSError, EOFError, zlib.error, pickle.UnpicklingError),
        *(AttributeError, LookupError, TypeError, ValueError),  # A pickle of some other shape.
    ) as error:
        raise InputError(
            f"{path}: cannot be read as a file of {name} ({error}). Download it again."
        ) from None


def _idx(raw: bytes, *, dimensions: int) -> Bytes:
    if not raw.startswith(_IDX_UNSIGNED_BYTES + bytes([dimensions])):
        raise ValueError("it lacks the IDX header")
    shape = np.frombuffer(raw, ">u4", count=dimensions, offset=4)
    return np.frombuffer(raw, np.uint8, offset=4 + shape.nbytes).reshape(shape)


def _latin(text: str | bytes, _encoding: str = "latin1") -> bytes:
    """Python 2 pickled bytes as strings."""
    return text.encode("latin1") if isinstance(text, str) else text


class _StandIn:
    """Takes the place of NumPy's array and dtype in a pickle, and only keeps what it is given."""

    def __init__(self, *arguments: object) -> None:
        self.state: Any = None

    def __setstate__(self, state: object) -> None:
        self.state = state

    @property
    def pixels(self) -> Bytes:
        _version, shape, _dtype, fortran, raw = self.state
        return np.frombuffer(_latin(raw), np.uint8).reshape(shape, order="F" if fortran else "C")


class _InertUnpickler(pickle.Unpickler):
    """Imports nothing that a pickle names, not even NumPy."""

    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "numpy" and name in ("_reconstruct", "ndarray", "dtype"):
            return _StandIn
        if (module, name) == ("_codecs", "encode"):  # How Python 3 writes bytes in protocol 2.
            return _latin
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}, which was not run")
