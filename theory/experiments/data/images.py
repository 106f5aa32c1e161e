"""A folder with a subfolder of images for each class, with or without train/ and test/."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from theory._terminal import progress
from theory.errors import InputError
from theory.experiments.data import official
from theory.experiments.data.examples import Dataset, Examples, Provenance, standardised

LONGEST_SIDE = 64
MOST_IMAGES = 300_000
_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".gif", ".ppm", ".pgm", ".tif", ".tiff", ".webp"}
_TRAIN = ("train", "training")
_TEST = ("test", "testing", "val", "valid", "validation")
_SIZES_SAMPLED = 200


def find(folder: Path, name: str) -> Path | None:
    """Where the data set `name` lies as image files: `folder`, or up to two levels below it."""
    for candidate in (folder, *sorted(folder.glob("*/")), *sorted(folder.glob("*/*/"))):
        classes = _subfolders(_part(candidate, _TRAIN) or candidate)
        if official.name_of([each.name for each in classes]) == name:
            return candidate
    return None


def read(folder: Path) -> Dataset:
    train_folder, test_folder = _part(folder, _TRAIN), _part(folder, _TEST)
    by_class = _by_class(train_folder or folder)
    classes, files = tuple(by_class), [each for some in by_class.values() for each in some]
    if len(classes) < 2:
        inside = f" Did you mean {folder / classes[0]}?" if classes else ""
        raise InputError(
            f"{folder}: needs a subfolder of images for each of two or more classes, or the "
            f"official files of {', '.join(official.NAMES)}.{inside}"
        )
    # Pictures that lie loose in test/, as a competition has them, have no labels.
    held_out = _by_class(test_folder) if train_folder and test_folder else {}
    if strangers := [each for each in held_out if each not in classes]:
        raise InputError(
            f"{test_folder}: has a class {strangers[0]!r}, which {train_folder} lacks."
        )
    test_files = [each for some in held_out.values() for each in some]
    if len(everything := [*files, *test_files]) > MOST_IMAGES:
        raise InputError(f"{folder}: has {len(everything):,} images. The limit is {MOST_IMAGES:,}.")
    x, test_x = np.split(_pixels(everything), [len(files)])

    def examples(pixels: NDArray[Any], some: dict[str, list[Path]]) -> Examples:
        y = np.repeat([*map(classes.index, some)], [*map(len, some.values())])
        return Examples(standardised(pixels, like=x), y, classes)

    others = {*_files(train_folder or folder)} - {*files}
    kind = "JPEG" if files[0].suffix.lower() in (".jpg", ".jpeg") else "image"
    return Dataset(
        f"{known} as {kind} files"
        if (known := official.name_of(classes))
        else folder.resolve().name,
        examples(x, by_class),
        examples(test_x, held_out) if held_out else None,
        provenance=Provenance(
            identifiers={"file": tuple(each.relative_to(folder).as_posix() for each in files)},
            unread=tuple(sorted(each.relative_to(folder).as_posix() for each in others)),
            are_files=True,
        ),
    )


def _is_shown(name: str) -> bool:
    """Systems leave their own files among pictures."""
    return not name.startswith((".", "__")) and name.lower() not in ("thumbs.db", "desktop.ini")


def _subfolders(folder: Path) -> list[Path]:
    return sorted(each for each in folder.glob("*/") if _is_shown(each.name))


def _part(folder: Path, names: Sequence[str]) -> Path | None:
    """A class may be called train, too. Its folder has pictures, and no folders of them."""
    found = {each.name.lower(): each for each in _subfolders(folder)}
    return next((found[e] for e in names if e in found and _subfolders(found[e])), None)


def _files(folder: Path) -> Iterator[Path]:
    for each in sorted(folder.glob("*")):
        if _is_shown(each.name):
            yield from _files(each) if each.is_dir() else [each]


def _by_class(folder: Path) -> dict[str, list[Path]]:
    found = {
        each.name: [file for file in _files(each) if file.suffix.lower() in _SUFFIXES]
        for each in _subfolders(folder)
    }
    return {name: files for name, files in found.items() if files}


def _pixels(files: Sequence[Path]) -> NDArray[np.uint8]:
    """(n, channels, height, width), at the commonest size. Others are scaled and cropped to it."""
    sample = files[:: 1 + len(files) // _SIZES_SAMPLED]
    ((usual, _),) = Counter(_opened(each).size for each in sample).most_common(1)
    width, height = (max(1, round(e * min(1, LONGEST_SIDE / max(usual)))) for e in usual)
    x = np.empty((len(files), height, width, 3), np.uint8)
    with progress("reading images", len(files)) as advance:
        for row, file in enumerate(files):
            x[row] = np.asarray(ImageOps.fit(_opened(file), (width, height)))
            advance(1)
    is_grey = all((each == each[..., :1]).all() for each in x)
    return np.moveaxis(x[..., :1] if is_grey else x, 3, 1)


def _opened(file: Path) -> Image.Image:
    """As a viewer shows it: upright, and on white."""
    try:
        with Image.open(file) as stored:
            image = ImageOps.exif_transpose(stored)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{file}: cannot be read as an image ({error}). Move it away.") from None
    if image.mode == "F":
        raise InputError(f"{file}: has floats for pixels. Save the images in an npz file.")
    if image.mode.startswith("I"):  # Pillow would clip 16 bits at 255.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
