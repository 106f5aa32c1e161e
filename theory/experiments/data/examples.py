"""Labelled examples in memory, whatever file they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Examples:
    x: Floats
    """Standardised: (n, features) or (n, channels, height, width). Or text: (n, tokens)."""
    y: Integers
    """(n,) indices into `classes`."""
    classes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: Integers | Flags | slice) -> Self:
        return replace(self, x=self.x[rows], y=self.y[rows])

    @property
    def are_images(self) -> bool:
        return self.x.ndim == 4

    def halves(self, rng: np.random.Generator) -> tuple[Integers, Integers]:
        """The rows of two random halves, with each class shared evenly between them."""
        shuffled = rng.permutation(len(self))
        by_class = shuffled[np.argsort(self.y[shuffled], kind="stable")]
        return by_class[0::2], by_class[1::2]


class Role(StrEnum):
    NUMBERS = "numbers"
    TRUTHS = "true or false"
    DATES = "dates"
    CATEGORIES = "categories"
    TEXT = "text"
    IDENTIFIER = "identifier"
    UNUSED = "unused"

    @property
    def is_feature(self) -> bool:
        return self not in (Role.IDENTIFIER, Role.UNUSED)


class Use(NamedTuple):
    """What became of a table's column."""

    name: str
    role: Role
    remark: str = ""


@dataclass(frozen=True)
class Provenance:
    """How examples were taken from a table, or from a folder of images."""

    rows: tuple[int, ...] = ()
    """Each one's place below the header."""
    unlabelled: tuple[int, ...] = ()
    uses: tuple[Use, ...] = ()
    identifiers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The cells of each column that only tells the rows apart."""
    are_files: bool = False
    """If so, the identifier `file` names them."""
    unread: tuple[str, ...] = ()
    """Files that are no images, or in no class's folder."""


@dataclass(frozen=True)
class Dataset:
    name: str
    train: Examples
    test: Examples | None = None
    superclasses: tuple[int, ...] | None = None
    """The coarser class that each class belongs to, where the data has such a thing."""
    provenance: Provenance = field(default_factory=Provenance)

    @property
    def rows(self) -> Sequence[int]:
        """The place of each training example in its file, from 1."""
        return self.provenance.rows or range(1, len(self.train) + 1)

    @property
    def names(self) -> Sequence[str]:
        """Each training example's file, or else its row."""
        if self.provenance.are_files:
            return self.provenance.identifiers["file"]
        return [*map(str, self.rows)]


def standardised(x: NDArray[Any], *, like: NDArray[Any] | None = None) -> Floats:
    """Give each column of a table, or channel of images, mean 0 and variance 1 on `like`."""
    like = x if like is None else like
    result = np.zeros(x.shape, dtype=np.float32)
    for column in range(x.shape[1]):
        # Double precision keeps small differences between large values, such as timestamps.
        reference = like[:, column].astype(np.float64)
        if reference.min() < reference.max():
            unit = np.abs(reference).max()  # Squares of raw values could overflow.
            reference /= unit
            result[:, column] = (x[:, column] / unit - reference.mean()) / reference.std()
    return result
