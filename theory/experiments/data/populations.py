"""Data with planted kinds of example, as in Maini et al.'s appendix C."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from theory.errors import InputError
from theory.experiments.data.examples import Dataset, Examples, Flags, Floats, Integers
from theory.experiments.data.official import FASHION, name_of
from theory.experiments.data.reduction import Reduction

_SIMPLE_DIGITS = ("0", "1", "2", "3")
_COMPLEX_OBJECTS = ("airplane", "horse", "dog", "frog")
_COMPLEX_DIGITS = ("4", "5", "6", "7")


@dataclass(frozen=True)
class Population:
    examples: Examples
    kinds: dict[str, Flags]
    """Which examples are of each kind."""


def reduced(data: Dataset, reduction: Reduction, rng: np.random.Generator) -> Dataset:
    """A random part of the data. What is within the limits already is left as it is."""

    def part(examples: Examples, most: int | None, group: int | None) -> Examples:
        classes = examples.classes[: reduction.classes]
        rows = np.flatnonzero(examples.y < len(classes))
        if group:
            members = (rows[examples.y[rows] == label] for label in range(len(classes)))
            rows = np.concatenate([rng.permutation(each)[:group] for each in members])
        if most and len(rows) > most:
            rows = rng.choice(rows, most, replace=False)
        x, side = examples.x[rows], reduction.side
        x = shrunk(x, side) if side and examples.are_images else x
        return Examples(x, examples.y[rows], classes)

    return replace(
        data,
        train=part(data.train, reduction.examples, reduction.group),
        test=data.test and part(data.test, None, None),
    )


def shrunk(images: Floats, side: int) -> Floats:
    if min(images.shape[2:]) <= side:
        return images
    return torch.nn.functional.adaptive_avg_pool2d(torch.as_tensor(images), side).numpy()


def label_noise(examples: Examples, share: float, rng: np.random.Generator) -> Population:
    """Give `share` of the examples a uniformly drawn wrong label."""
    wrong = rng.permutation(len(examples)) < max(1, round(share * len(examples)))
    return Population(mislabel(examples, wrong, rng), {"clean": ~wrong, "mislabeled": wrong})


def mislabel(examples: Examples, chosen: Flags, rng: np.random.Generator) -> Examples:
    classes = len(examples.classes)
    shifts = rng.integers(1, classes, size=len(examples))
    return replace(examples, y=(examples.y + chosen * shifts) % classes)


def long_tail(
    data: Dataset, rng: np.random.Generator, *, sizes: Sequence[int] | None = None
) -> Population:
    """Label by superclass, and thin the classes within each to `sizes`, in random order.

    By default each class has half the examples of the one before. The kinds are the sizes.
    """
    if data.superclasses is None:
        raise InputError(
            f"{data.name}: has no superclasses. Use cifar-100, fashion-mnist or digits."
        )
    superclass, y = np.array(data.superclasses), data.train.y
    if sizes is None:
        largest = int(np.bincount(y)[np.unique(y)].min())
        sizes = [max(1, largest >> rank) for rank in range(np.bincount(superclass).max())]
    kept = [
        rng.choice(np.flatnonzero(y == group), size, replace=False)
        for coarse in np.unique(superclass[y])
        for group, size in zip(
            rng.permutation(np.unique(y[superclass[y] == coarse])), sizes, strict=False
        )
    ]
    rows = np.concatenate(kept)
    group_size = np.concatenate([np.full(len(group), len(group)) for group in kept])
    names = tuple(map(str, range(superclass.max() + 1)))
    return Population(
        Examples(data.train.x[rows], superclass[y[rows]], names),
        {f"groups of {size}": group_size == size for size in sizes if size in group_size},
    )


def mislabeled_groups(data: Dataset, rng: np.random.Generator) -> Population:
    """Two common and three rare groups per superclass, with wrong labels in both sorts (C.2).

    A rare group has two examples. One in half of those groups is mislabeled, and so are as many
    examples of common groups.
    """
    common = int(np.bincount(data.train.y).min())
    tail = long_tail(data, rng, sizes=(common, common, 2, 2, 2))
    rare = tail.kinds["groups of 2"]
    pairs = rng.permutation(np.flatnonzero(rare).reshape(-1, 2))
    spoiled, intact = np.array_split(pairs, 2)

    def flags(rows: Integers) -> Flags:
        return np.isin(np.arange(len(rare)), rows)

    wrong_rare = flags(spoiled[:, 0])
    wrong_common = flags(rng.choice(np.flatnonzero(~rare), len(spoiled), replace=False))
    return Population(
        mislabel(tail.examples, wrong_rare | wrong_common, rng),
        {
            "common": ~rare & ~wrong_common,
            "rare": flags(intact),
            "mislabeled common": wrong_common,
            "mislabeled rare": wrong_rare,
        },
    )


def digits_and_objects(digits: Dataset, objects: Dataset, rng: np.random.Generator) -> Population:
    """The paper's union: four digits and four objects share the labels 0 to 3.

    Of objects other than CIFAR-10's, the first four classes are taken, and no more than digits.
    """
    simple = _classes(digits, _SIMPLE_DIGITS)
    if name_of(objects.train.classes) == "cifar-10":
        other = _classes(objects, _COMPLEX_OBJECTS)
    else:
        other = objects.train[objects.train.y < len(_SIMPLE_DIGITS)]
        other = other[rng.permutation(len(other))[: len(simple)]]
    if not other.are_images:
        raise InputError(f"{objects.name}: is a table, and this experiment needs images.")
    _, channels, *sides = other.x.shape
    resized = torch.nn.functional.interpolate(torch.as_tensor(simple.x), sides, mode="bilinear")
    return _union(replace(simple, x=resized.numpy().repeat(channels, axis=1)), other)


def upright_and_turned(data: Dataset, rng: np.random.Generator) -> Population:
    """An analogue on digits alone: 0 to 3 upright, and 4 to 7 turned and mirrored at random."""
    upright, others = _classes(data, _SIMPLE_DIGITS), _classes(data, _COMPLEX_DIGITS)
    if not others.are_images or others.x.shape[2] != others.x.shape[3]:
        raise InputError(f"{data.name}: only square images can be turned.")
    turned = [
        np.rot90(image[..., :: rng.choice([1, -1])], int(rng.integers(4)), axes=(1, 2))
        for image in others.x
    ]
    return _union(upright, replace(others, x=np.stack(turned)))


def _classes(data: Dataset, names: tuple[str, ...]) -> Examples:
    """The examples of the named classes, labelled 0, 1, … in that order."""
    train = data.train
    if data.name == FASHION:  # Its classes answer to their numbers.
        train = replace(train, classes=tuple(map(str, range(len(train.classes)))))
    if not set(names) <= {train.classes[index] for index in np.unique(train.y)}:
        raise InputError(f"{data.name}: this experiment needs the classes {', '.join(names)}.")
    y = np.array([names.index(name) if name in names else -1 for name in train.classes])[train.y]
    return Examples(train.x[y >= 0], y[y >= 0], names)


def _union(simple: Examples, other: Examples) -> Population:
    is_simple = np.arange(len(simple) + len(other)) < len(simple)
    x, y = np.concatenate([simple.x, other.x]), np.concatenate([simple.y, other.y])
    return Population(Examples(x, y, simple.classes), {"simple": is_simple, "complex": ~is_simple})
