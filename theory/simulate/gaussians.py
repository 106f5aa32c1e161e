"""Gaussian vectors of any dimension, at a cost that depends on their number alone."""

import numpy as np
from numpy.typing import NDArray


def bartlett(normals: NDArray[np.float64], dimension: float, rng: np.random.Generator) -> None:
    """Turn (…, m, m) standard normals into m standard Gaussian vectors of R^dimension, in place.

    They are written in a basis of their span, where each vector adds one new direction to those of
    the earlier ones. Their inner products have the right law. Only the lower triangle is read.
    """
    index = np.arange(normals.shape[-1])
    for row in index:
        normals[..., row, row:] = 0
    normals[..., index, index] = np.sqrt(rng.chisquare(dimension - index, normals.shape[:-1]))


def dimension_for(count: int, dimension: float, *, explicit: bool = False) -> int:
    """How many coordinates `fill` needs for so many vectors."""
    return int(dimension) if explicit or dimension < count else count


def fill(rows: NDArray[np.float64], dimension: float, rng: np.random.Generator) -> None:
    """Make the rows standard Gaussian vectors of R^dimension: themselves if they have as many
    coordinates as that, and otherwise in a basis of their span."""
    is_explicit = rows.shape[1] == dimension
    for index, row in enumerate(rows):
        rng.standard_normal(out=row if is_explicit else row[:index])
    if not is_explicit:
        bartlett(rows, dimension, rng)
