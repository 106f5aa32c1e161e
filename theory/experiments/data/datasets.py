"""Load data by its name or path: the digits, a folder, a table or an npz file."""

import os
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory._files import decode
from theory.errors import InputError, did_you_mean
from theory.experiments.data import encoding, images, official
from theory.experiments.data.examples import Dataset, Examples, Floats, Integers, standardised
from theory.experiments.data.labels import FEWEST_ROWS, classes_of

Tokeniser = Callable[[Sequence[str]], Integers]

DIGITS = "digits"
TEXT = "text"
# Where Debian's and Ubuntu's `dataset-fashion-mnist` puts its files.
_SYSTEM_DATA = "/usr/share/datasets"
_COLOUR_CHANNELS = (1, 3, 4)


def load(
    source: str,
    *,
    official_name: str | None = None,
    label: str = "label",
    tokenise: Tokeniser | None = None,
    **options: Any,
) -> Dataset:
    """`official_name` says which data set to take from a folder that holds several.

    With `tokenise`, the features are the tokens of a table's text. `options` go to `read_table`.
    """
    path = Path(source)
    if source != DIGITS and not path.is_dir() and path.suffix.lower() != ".npz":
        return _from_table(path, label, tokenise, options)
    if tokenise:
        raise InputError(f"{source}: holds no text for a pretrained model to read. Give a table.")
    if source == DIGITS:
        return digits()
    return _from_folder(path, official_name) if path.is_dir() else _from_npz(path, label)


def for_preset(names: Sequence[str], source: str | None, **options: Any) -> list[Dataset]:
    """The data sets that a preset names, or the user's own in their place."""
    if list(names) == [DIGITS]:
        return [load(source or DIGITS, **options)]
    wanted = [name for name in names if name != DIGITS]
    if source is None and all(_is_installed(name) for name in wanted):
        source = installed_folder()
    if source is None or (len(wanted) > 1 and not Path(source).is_dir()):
        how = "Name a folder of the official files, or of images by class, with --data."
        if TEXT in names:
            how = "Name a table of texts and labels with --data."
        elif official.FASHION in names:
            how = f"Install Debian's dataset-fashion-mnist. Or: {how}"
        raise InputError(
            f"This preset needs {' and '.join(wanted)}, and Lemmacheck downloads no data. {how}"
        )
    return [
        digits() if name == DIGITS else load(source, official_name=name, **options)
        for name in names
    ]


def installed_folder() -> str:
    """Where data sets are looked for when none is named."""
    return os.environ.get("LEMMACHECK_DATA", _SYSTEM_DATA)


def _is_installed(name: str) -> bool:
    found = official.find(Path(installed_folder()))
    is_official = name in found or any(each.startswith(f"{name}-") for each in found)
    return is_official or images.find(Path(installed_folder()), name) is not None


def digits() -> Dataset:
    """The 1,797 8×8 images of Alpaydin and Kaynak's UCI set that scikit-learn carries."""
    from sklearn.datasets import load_digits

    data = load_digits()
    examples = Examples(standardised(data.images[:, None]), data.target, tuple("0123456789"))
    # Digits have no natural superclasses. Parity gives two of five classes each, like CIFAR-100's.
    return Dataset(DIGITS, examples, superclasses=tuple(digit % 2 for digit in range(10)))


def _from_folder(folder: Path, name: str | None) -> Dataset:
    found = official.find(folder)
    if name is None and len(found) > 1:
        places = ", ".join(f"{name} in {place}" for name, place in sorted(found.items()))
        raise InputError(f"{folder}: holds {places}. Give a folder with just one of them.")
    for candidate in official.STAND_INS.get(name, [name]) if name else found:
        if candidate in found:
            return official.read(candidate, found[candidate])
    place = images.find(folder, name) if name else None
    if found and not place:
        raise InputError(f"{folder}: holds no files of {name}. Unpack its download into it.")
    data = images.read(place or folder)
    if len(data.train) < FEWEST_ROWS:
        raise InputError(f"{folder}: at least {FEWEST_ROWS} images are needed.")
    return data


def _from_table(
    path: Path, label: str, tokenise: Tokeniser | None, options: dict[str, Any]
) -> Dataset:
    from theory.experiments.data.table import read_table

    if path.suffix.lower() in (".gz", ".tgz", ".tar", ".zip"):
        raise InputError(f"{path}: is an archive. Unpack it first.")
    table = read_table(path, label=label, only_text=bool(tokenise), **options)
    y, classes = classes_of(path, table.labels, f"column {label!r}", table.provenance.rows)
    x: NDArray[Any] = tokenise(table.texts()) if tokenise else table.features()
    return Dataset(path.name, Examples(x, y, classes), provenance=table.provenance)


def _from_npz(path: Path, label: str) -> Dataset:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            label = _key(
                path, archive.files, [label, "y", "labels"] if label == "label" else [label]
            )
            others = [key for key in archive.files if key != label]
            features = _key(path, others, others if len(others) == 1 else ["X", "x", "features"])
            x, y = np.asarray(archive[features]), np.asarray(archive[label])
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path}: cannot be read ({error}). Save arrays of numbers or strings with numpy.savez."
        ) from None

    if x.dtype.kind not in "biuf" or not 2 <= x.ndim <= 4 or x.size == 0:
        raise InputError(
            f"{path}: {features!r} is {x.dtype} of shape {x.shape}. "
            "It must hold numbers: one row or one image per example."
        )
    if y.shape not in ((len(x),), (len(x), 1)):
        raise InputError(f"{path}: {label!r} has shape {y.shape}. It must have shape ({len(x)},).")
    labels = [
        (decode(value, path) if isinstance(value, bytes) else str(value)).strip()
        for value in y.ravel().tolist()
    ]
    missing = {
        features: ~np.isfinite(x.reshape(len(x), -1)),
        label: np.isin(labels, ["", "nan"])[:, None],
    }
    for key, cells in missing.items():
        for row, column in np.argwhere(cells):
            raise InputError(
                f"{path}: row {row + 1}, column {column + 1} of {key!r}: the value is missing or "
                "infinite. Fill it in, or delete the row."
            )
    y, classes = classes_of(path, labels, f"array {label!r}", range(1, len(labels) + 1))
    return Dataset(path.name, Examples(_prepared(path, _channels_first(x)), y, classes))


def _key(path: Path, keys: Sequence[str], candidates: Sequence[str]) -> str:
    for key in candidates:
        if key in keys:
            return key
    raise InputError(
        f"{path}: has no array {' or '.join(map(repr, candidates))}."
        f"{did_you_mean(candidates[0], keys)} Save the features as X and the labels as y."
    )


def _channels_first(x: NDArray[Any]) -> NDArray[Any]:
    if x.ndim == 3:
        return x[:, None]
    if x.ndim == 4 and x.shape[3] in _COLOUR_CHANNELS and x.shape[1] > x.shape[3]:
        return np.moveaxis(x, 3, 1)
    return x


def _prepared(path: Path, x: NDArray[Any]) -> Floats:
    if (x == x[0]).all():
        raise InputError(f"{path}: every row has the same features. Add a column that varies.")
    return standardised(x) if x.ndim > 2 else encoding.numbers(x)
