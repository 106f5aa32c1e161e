"""Definition 1: a training set, and the initial weights that go with it.

The 2K features and the n(P - 1) noise patches are the *atoms*: every patch of every sample is one
of them. The features come first, the positive class's before the negative's. Then come the
samples' dominant patches, then each sample's first background patch, and so on.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theory.cutmix.network import Array
from theory.cutmix.paper import Setting
from theory.simulate import dimension_for, fill


@dataclass(frozen=True)
class Layout:
    """All that is drawn for each sample, but its Gaussian noise. Indices start at 0."""

    P: int
    K: int
    y: Array
    k: Array
    u: Array
    """The class whose first feature is the sample's feature noise."""
    p_star: Array
    p_tilde: Array

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def size(self) -> int:
        """The number of atoms."""
        return 2 * self.K + self.n * (self.P - 1)

    @cached_property
    def feature(self) -> Array:
        """The atom that is each sample's feature."""
        return self.k + self.K * (self.y < 0)

    @cached_property
    def feature_noise(self) -> Array:
        """The atom of which each sample's dominant patch holds α."""
        return self.K * (self.u < 0)

    @cached_property
    def classes(self) -> Array:
        """The class that each atom belongs to."""
        return np.concatenate([np.repeat([1, -1], self.K), np.tile(self.y, self.P - 1)])

    @cached_property
    def atom_at(self) -> Array:
        """(P, n): the atom in each position of each sample."""
        positions = np.arange(self.P)[:, None]
        earlier = positions - (positions > self.p_star) - (positions > self.p_tilde)
        slot = np.where(positions == self.p_tilde, 0, 1 + earlier)
        noise = 2 * self.K + slot * self.n + np.arange(self.n)
        return np.where(positions == self.p_star, self.feature, noise)


@dataclass(frozen=True)
class Dataset:
    """Vectors are coordinates in an orthonormal basis that starts with the features."""

    setting: Setting
    layout: Layout
    atoms: Array
    """(2K + n(P - 1), dim)"""
    W0: Array
    """(dim, 2 neurons)"""

    @property
    def X(self) -> Array:
        """(n, P, dim)"""
        return self.atoms[self.layout.atom_at.T]

    @property
    def xi(self) -> Array:
        """(n(P - 1), dim - 2K): the Gaussian part of each noise patch."""
        features = 2 * self.layout.K
        return self.atoms[features:, features:]


def draw_layout(setting: Setting, rng: np.random.Generator) -> Layout:
    n, P = setting.n, setting.P
    if setting.stratified:
        sizes = (n - n // 2, n // 2)
        y = np.repeat([1, -1], sizes)
        k = np.concatenate([_apportion(size, setting.rho) for size in sizes])
        # Each 2P(P - 1) samples have each sign with each pair of positions. For an even P
        # that takes a skip after each lap, or the sign would keep step with the position.
        turn = np.arange(n)
        u, gap = 1 - 2 * (turn % 2), turn // (2 * P) % (P - 1)
        p_star = (turn + turn // P * (P % 2 == 0)) % P
    else:
        y, u = 1 - 2 * rng.integers(2, size=(2, n))
        ends = np.cumsum(setting.rho)
        k = ends.searchsorted(ends[-1] * rng.random(n), side="right")
        p_star, gap = rng.integers(P, size=n), rng.integers(P - 1, size=n)
    return Layout(P, setting.K, y, k, u, p_star, (p_star + 1 + gap) % P)


def _apportion(size: int, rho: tuple[float, ...]) -> Array:
    """`size` feature indices in the given proportions, rounded by largest remainder."""
    shares = size * np.asarray(rho)
    counts = np.floor(shares).astype(int)
    counts[np.argsort(counts - shares, kind="stable")[: size - counts.sum()]] += 1
    return np.repeat(np.arange(len(rho)), counts)


def draw(setting: Setting, rng: np.random.Generator, *, explicit: bool = False) -> Dataset:
    """Draw data and initial weights: in R^d if `explicit`, else in a basis of their span.

    The two have the same law of inner products, and only the second is free of d.
    """
    layout = draw_layout(setting, rng)
    n, features, width = setting.n, 2 * setting.K, 2 * setting.neurons
    scales = np.repeat(
        [setting.sigma_d, setting.sigma_b, setting.sigma_0], [n, n * (setting.P - 2), width]
    )
    freedom = setting.d - features
    coordinates = dimension_for(len(scales), freedom, explicit=explicit)
    rows = np.zeros((layout.size + width, features + coordinates))
    rows[:features, :features] = np.eye(features)
    rows[features + np.arange(n), layout.feature_noise] = setting.alpha
    rows[layout.size :, :features] = setting.sigma_0 * rng.standard_normal((width, features))
    fill(rows[features:, features:], freedom, rng)
    rows[features:, features:] *= scales[:, None]
    return Dataset(setting, layout, rows[: layout.size], rows[layout.size :].T.copy())
