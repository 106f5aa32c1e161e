"""The three losses on NumPy, with their pulls in compiled loops."""

from functools import cache

import numpy as np

from theory.cutmix import pair_means
from theory.cutmix.network import Array
from theory.cutmix.objectives import Mixed, objective, subsets
from theory.cutmix.paper import Method, Setting
from theory.simulate import Objective, compiled, logistic_tail

# With more ways to cut an input, BLAS is quicker.
_MOST_MASKS = 30
# Below this, an output's exponential is a float.
_LARGEST_EXPONENT = 700


def loss_for(setting: Setting, method: Method, y: Array) -> Objective:
    """The method's loss on NumPy, with a quicker pull where there is one."""
    plain, (masks, chances) = objective(setting, method, y), subsets(setting, method)
    if isinstance(plain, Mixed):
        return _Mixed(plain, masks, chances)
    return _Masked(plain, masks, chances, y) if len(masks) <= _MOST_MASKS else plain


class _Masked:
    def __init__(self, plain: Objective, masks: Array, chances: Array, y: Array) -> None:
        self._plain, self._masks, self._y = plain, masks, y.astype(float)
        self._spread = np.ascontiguousarray(masks.T * chances)

    def loss(self, z: Array) -> float:
        return self._plain.loss(z)

    def pull(self, z: Array) -> Array:
        _masked_pull(z, self._masks, self._spread, self._y, pull := np.zeros(z.shape))
        return pull


class _Mixed:
    """The empty subset pulls on nothing and the full one has no partner, so neither needs a sum
    over pairs."""

    def __init__(self, plain: Mixed, masks: Array, chances: Array) -> None:
        self._plain, self._masks = plain, masks[1:]
        self._spread = np.ascontiguousarray(2 * masks[1:].T * chances[1:])

    def loss(self, z: Array) -> float:
        return self._plain.loss(z)

    def pull(self, z: Array) -> Array:
        kept = np.empty((len(self._masks), n := z.shape[1]))
        reach, parts = _sum_subsets(z, self._masks, kept), kept[:-1]
        if side := pair_means.side_for(reach, n):
            _interpolated_means(parts, *_kernel(side))
        elif reach < _LARGEST_EXPONENT:
            _direct_means(np.exp(-parts), parts)
        else:
            parts[:] = self._plain.logistic(parts)
        _spread_predictions(kept, self._spread, pull := self._plain.label_pull.copy())
        return pull


@compiled
def _masked_pull(z: Array, masks: Array, spread: Array, y: Array, pull: Array) -> None:
    kept = np.empty(len(y))
    for subset in range(len(masks)):
        for i in range(len(y)):
            kept[i] = 0.0
        for patch in range(len(z)):
            for i in range(len(y) * (masks[subset, patch] > 0)):
                kept[i] += z[patch, i]
        for i in range(len(y)):
            kept[i] = y[i] * logistic_tail(y[i] * kept[i])
        for patch in range(len(z)):
            share = spread[patch, subset]
            for i in range(len(y) * (share > 0)):
                pull[patch, i] += share * kept[i]


@compiled
def _sum_subsets(z: Array, masks: Array, kept: Array) -> float:
    """Put `masks @ z` into `kept`, and return a bound on all of its rows but the last."""
    n, reach = z.shape[1], np.zeros(z.shape[1])
    for subset in range(len(masks)):
        total = kept[subset]
        for i in range(n):
            total[i] = 0.0
        for patch in range(len(z)):
            for i in range(n * (masks[subset, patch] > 0)):
                total[i] += z[patch, i]
        for i in range(n * (subset < len(masks) - 1)):
            reach[i] = max(abs(total[i]), reach[i])
    largest = 0.0
    for i in range(n):
        largest = max(reach[i], largest)
    return largest


@compiled
def _spread_predictions(predicted: Array, spread: Array, pull: Array) -> None:
    """Take them off the pull. The last row is still an output."""
    n = pull.shape[1]
    for i in range(n):
        predicted[-1, i] = logistic_tail(-predicted[-1, i])
    for patch in range(len(pull)):
        for subset in range(len(predicted)):
            share = spread[patch, subset]
            for i in range(n * (share > 0)):
                pull[patch, i] -= share * predicted[subset, i]


@compiled
def _direct_means(odds: Array, means: Array) -> None:
    """As `PairMeans`, pair by pair. The odds against a sum are the product of its terms'."""
    count, n = odds.shape
    for subset in range(count):
        own, others = odds[subset], odds[count - 1 - subset]
        for i in range(n):
            total = 0.0
            for j in range(n):
                total += 1 / (1 + own[i] * others[j])
            means[subset, i] = total / n


@compiled
def _interpolated_means(x: Array, kernel: Array, scale: float) -> None:
    """As `PairMeans`, in place, with Chebyshev's polynomials themselves as the basis.

    Each pass over the samples takes four steps of a recurrence, which then stays in registers.
    """
    (count, n), degree = x.shape, len(kernel)
    weights = np.zeros((count, degree))
    older, old = np.empty(n), np.empty(n)
    for subset in range(count):
        twice, weight = x[subset], weights[count - 1 - subset]
        for i in range(n):
            twice[i] *= scale
            older[i], old[i] = 0.5 * twice[i], 1.0  # T₋₁ and T₀
        for k in range(0, degree, 4):
            m0 = m1 = m2 = m3 = 0.0
            for i in range(n):
                t0 = old[i]
                t1 = twice[i] * t0 - older[i]
                t2 = twice[i] * t1 - t0
                t3 = twice[i] * t2 - t1
                older[i], old[i] = t3, twice[i] * t3 - t2
                m0, m1, m2, m3 = m0 + t0, m1 + t1, m2 + t2, m3 + t3
            for j in range(degree):  # A subset's moments give its complement's series.
                weight[j] += m0 * kernel[k, j] + m1 * kernel[k + 1, j]
                weight[j] += m2 * kernel[k + 2, j] + m3 * kernel[k + 3, j]

    for subset in range(count):  # Clenshaw's recurrence.
        twice, weight = x[subset], weights[subset]
        for i in range(n):
            older[i] = old[i] = 0.0
        for k in range(degree - 4, -1, -4):
            w0, w1, w2, w3 = weight[k], weight[k + 1], weight[k + 2], weight[k + 3]
            for i in range(n):
                b3 = w3 - older[i] + twice[i] * old[i]
                b2 = w2 - old[i] + twice[i] * b3
                b1 = w1 - b3 + twice[i] * b2
                older[i], old[i] = b1, w0 - b2 + twice[i] * b1
        for i in range(n):
            twice[i] = (old[i] - 0.5 * twice[i] * older[i]) / n


@cache
def _kernel(side: int) -> tuple[Array, float]:
    """With the factor that takes its interval to [−2, 2]."""
    points = np.polynomial.chebyshev.chebpts1(side * side)
    basis = np.polynomial.chebyshev.chebvander(points, side * side - 1)
    kernel = pair_means.interpolant(pair_means.logistic, points, basis, side)
    padded = np.ascontiguousarray(np.pad(kernel, (0, -len(kernel) % 4)))
    return padded, 2 / pair_means.reach_of(side)
