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
