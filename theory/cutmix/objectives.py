"""The exact full-batch losses of ERM, Cutout and CutMix, as functions of the patch outputs.

`z` has shape (P, n). The *pull* on an output is -n ∂L/∂z. No augmented input is ever built.
"""

import math
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np

from theory.cutmix.network import Array
from theory.cutmix.pair_means import PairMeans, logistic, softplus
from theory.cutmix.paper import Method, Setting
from theory.simulate import Objective


def kept_patches(setting: Setting, method: Method) -> int:
    """How many patches ERM or Cutout leaves in an input."""
    return setting.P - setting.C * (method == "cutout")


def size_law(setting: Setting) -> Array:
    """The chance that CutMix's subset S has 0, 1, ..., P patches."""
    P = setting.P
    if setting.subsets == "uniform":
        return np.array([math.comb(P, size) / 2**P for size in range(P + 1)])
    return np.full(P + 1, 1 / (P + 1))


def count_subsets(setting: Setting, method: Method) -> int:
    P = setting.P
    return 2**P if method == "cutmix" else math.comb(P, kept_patches(setting, method))


def subsets(setting: Setting, method: Method) -> tuple[Array, Array]:
    """(Q, P) indicators of the patches that a sample keeps, and the chance of each row.

    For CutMix, reversing the rows takes each subset to its complement.
    """
    P = setting.P
    if method == "cutmix":
        masks = np.array(list(product([0.0, 1.0], repeat=P)))
        per_subset = size_law(setting) / [math.comb(P, size) for size in range(P + 1)]
        return masks, per_subset[masks.sum(axis=1).astype(int)]
    cuts = combinations(range(P), P - kept_patches(setting, method))
    masks = np.array([[float(p not in cut) for p in range(P)] for cut in cuts])
    return masks, np.full(len(masks), 1 / len(masks))


class Masked:
    """Cutout, and ERM as the case that cuts nothing."""

    def __init__(self, masks: Array, chances: Array, y: Array, xp: Any, device: Any) -> None:
        put = partial(xp.asarray, dtype=xp.float64, device=device)
        self._xp, self._y, self._masks, self._spread = (
            xp,
            put(y),
            put(masks),
            put(masks.T * chances),
        )

    def loss(self, z: Array) -> float:
        return float(self._xp.mean(softplus(-self._y * (self._masks @ z), self._xp)))

    def pull(self, z: Array) -> Array:
        with np.errstate(over="ignore"):  # An infinite exponential gives the right pull, 0.
            return self._spread @ (self._y / (1.0 + self._xp.exp(self._y * (self._masks @ z))))


class Mixed:
    """CutMix. With a soft label t in [0, 1], an output f costs softplus(f) - t f."""

    def __init__(
        self, masks: Array, chances: Array, y: Array, xp: Any, device: Any, *, direct: bool
    ) -> None:
        put = partial(xp.asarray, dtype=xp.float64, device=device)
        share, t = masks.mean(axis=1, keepdims=True), (y + 1) / 2
        # Twice, since a sample is as often the one pasted into as the one cut from.
        spread = 2 * masks.T * chances
        self._xp, self._masks, self._chances, self._spread = xp, *map(put, (masks, chances, spread))
        self.label_pull = put(spread @ (share * t + (1 - share) * t.mean()))
        self.logistic = PairMeans(logistic, xp, device, direct=direct)
        self._softplus = PairMeans(softplus, xp, device, direct=direct)

    def loss(self, z: Array) -> float:
        costs = self._chances @ self._softplus(self._masks @ z)
        return float(self._xp.mean(costs - self._xp.sum(self.label_pull * z, axis=0)))

    def pull(self, z: Array) -> Array:
        return self.label_pull - self._spread @ self.logistic(self._masks @ z)


def objective(
    setting: Setting,
    method: Method,
    y: Array,
    xp: Any = np,
    device: Any = None,
    *,
    direct: bool = False,
) -> Objective:
    """The method's loss on these labels. `direct` sums over all of CutMix's pairs one by one."""
    masks, chances = subsets(setting, method)
    if method == "cutmix":
        return Mixed(masks, chances, y, xp, device, direct=direct)
    return Masked(masks, chances, y, xp, device)
