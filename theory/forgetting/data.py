"""The mixture of Section A.1, drawn in R^d or, at any d, in a basis of the examples' span.

Arrays have one leading axis of independent runs. Training sees only inner products, so both
kinds of draw behave alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theory import Inconclusive
from theory.forgetting.paper import Setting
from theory.simulate import bartlett, fits

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Kind = Literal["typical", "complex", "rare", "mislabeled"]

COPIES = 16
"""How many arrays as large as the largest may be alive at once, in this worker and others."""


class Example(NamedTuple):
    """An example before its noise is drawn."""

    kind: Kind
    group: int
    y: int
    """The given label, which for a mislabeled example is not its group's."""


POSITIVE, NEGATIVE = Example("typical", 0, +1), Example("typical", 1, -1)
MISLABELED, RARE = Example("mislabeled", 0, -1), Example("rare", 2, +1)
M, R = 0, 1
"""Where the first split keeps its mislabeled and its rare example."""


def first_split(n: int) -> list[Example]:
    """S_A: one mislabeled example, one rare example, and the two majority groups."""
    return [MISLABELED, RARE, *second_split(n - 2)]


def second_split(n: int, *, positive_share: float = 1 / 2) -> list[Example]:
    """S_B: the two majority groups alone."""
    positives = round(n * positive_share)
    return [POSITIVE] * positives + [NEGATIVE] * (n - positives)


@dataclass(frozen=True)
class Sample:
    """Examples x = mean + z with their given labels, in an orthonormal basis."""

    y: Floats
    """(n,)"""
    means: Floats
    """(n, dim)"""
    z: Floats
    """(runs, n, dim)"""
    group_means: Floats
    """(groups, dim): each μ_g at a typical group's length."""
    setting: Setting

    @cached_property
    def signed(self) -> Floats:
        """(runs, n, dim): y x."""
        x = self.means + self.z
        return np.multiply(x, self.y[:, None], out=x)

    @cached_property
    def gram(self) -> Floats:
        """(runs, n, n): y_i y_j x_i · x_j."""
        return self.signed @ self.signed.mT

    def weights(self, beta: Floats) -> Floats:
        """(runs, …, dim): Σ β_j y_j x_j, for β of shape (runs, …, n)."""
        return _times(beta, self.signed)

    def margins(self, w: Floats) -> Floats:
        """(runs, …, n): y_i w · x_i, for w of shape (runs, …, dim)."""
        return _times(w, self.signed.mT)


def _times(vectors: Floats, matrices: Floats) -> Floats:
    rows = vectors.reshape(len(vectors), -1, vectors.shape[-1])
    return (rows @ matrices).reshape(*vectors.shape[:-1], -1)


def draw(
    setting: Setting,
    rng: np.random.Generator,
    runs: int,
    *splits: Sequence[Example],
    explicit: bool = False,
) -> list[Sample]:
    """One sample for each split, all in the same basis. `explicit` makes that the basis of R^d."""
    examples = [example for split in splits for example in split]
    groups = 1 + max(RARE.group, *(example.group for example in examples))
    if groups * setting.k > setting.d:
        raise Inconclusive(f"{groups} groups of k coordinates do not fit in d = {setting.d:g}")
    dim = int(setting.d if explicit else min(setting.d, groups + len(examples)))
    if not fits(COPIES * runs * len(examples) * dim):
        raise Inconclusive(f"{len(examples)} examples in {dim} dimensions do not fit in memory")

    if explicit:
        group_means = setting.mu * (np.arange(dim) // int(setting.k) == np.arange(groups)[:, None])
    else:
        group_means = setting.mu * np.sqrt(setting.k) * np.eye(groups, dim)
    z = np.empty((runs, len(examples), dim))
    for index in range(len(examples)):
        read = groups + index if dim < setting.d else dim
        z[:, index, :read] = rng.standard_normal((runs, read))
    if dim < setting.d:
        bartlett(z[..., groups:], setting.d - groups, rng)
    z *= setting.sigma

    def sample(split: Sequence[Example], noise: Floats) -> Sample:
        lengths = np.array([1 / setting.lam if each.kind == "complex" else 1 for each in split])
        means = lengths[:, None] * group_means[[each.group for each in split]]
        return Sample(
            np.array([each.y for each in split], float), means, noise, group_means, setting
        )

    ends = np.cumsum([len(split) for split in splits])[:-1]
    return list(map(sample, splits, np.split(z, ends, axis=1)))


def recentred(sample: Sample) -> Sample:
    """Section A.3's shift, which moves the origin to (μ_1 + μ_2)/2."""
    origin = sample.group_means[:2].mean(axis=0)
    means, group_means = sample.means - origin, sample.group_means - origin
    return Sample(sample.y, means, sample.z, group_means, sample.setting)


def standard_margin(sample: Sample, w: Floats, example: Example) -> Floats:
    """(runs,): y w · μ_g / (σ ‖w‖). By (15), a fresh example is wrong with chance Φ(−this)."""
    return (
        example.y
        * (w @ sample.group_means[example.group])
        / (sample.setting.sigma * np.linalg.norm(w, axis=-1))
    )


def misalignment(u: Floats, v: Floats) -> Floats:
    """‖u/‖u‖ − v/‖v‖‖ along the last axis. It is the angle, where that is small."""
    u, v = (each / np.linalg.norm(each, axis=-1, keepdims=True) for each in (u, v))
    return np.linalg.norm(u - v, axis=-1)
