"""The gram engine's step in compiled loops. It is the default on the CPU."""

from functools import cache

import numpy as np
from scipy.special import expit

from theory.cutmix import pair_means
from theory.cutmix.data import Dataset
from theory.cutmix.engines.gram import Gram
from theory.cutmix.network import Array
from theory.cutmix.objectives import Mixed, objective, subsets
from theory.cutmix.paper import Method, Setting
from theory.simulate import (
    NUMPY,
    Backend,
    Objective,
    add_products,
    compiled,
    in_panels,
    logistic_tail,
)

# Past either of these BLAS is quicker: it uses every core, and one pass serves all the neurons.
_MOST_ATOMS, _MOST_NEURONS = 2000, 24
# So it is for Cutout, past so many ways to cut an input.
_MOST_MASKS = 30
# Below this, an output's exponential is a float.
_LARGEST_EXPONENT = 700


def descent_for(
    data: Dataset, method: Method, backend: Backend = NUMPY, precision: type = float
) -> Gram:
    return Fused(data, method, precision) if backend == NUMPY else Gram(data, method, backend)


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
        kept = self._masks @ z
        parts, whole = kept[:-1], kept[-1]
        expit(whole, out=whole)
        if side := pair_means.side_for(reach := np.abs(parts).max(), len(whole)):
            parts *= 2 / pair_means.reach_of(side)
            _moments(parts, moments := np.empty((len(parts), len(kernel := _kernel(side)))))
            _series(parts, moments @ kernel)
        elif reach < _LARGEST_EXPONENT:
            _direct_means(np.exp(-parts), parts)
        else:
            parts[:] = self._plain.logistic(parts)
        return self._plain.label_pull - self._spread @ kept


class Fused(Gram):
    def __init__(self, data: Dataset, method: Method, precision: type = float) -> None:
        """`precision` is that of a step's product with the Gram matrix, which takes most of its
        time. What the steps add up to is always kept in doubles."""
        super().__init__(data, method)
        self._loss = loss_for(data.setting, method, data.layout.y)
        self._phi = float(data.setting.beta), data.setting.r
        self._change, self._rate = np.empty_like(self._inner), self._rates.ravel()
        is_small = len(self._inner) <= _MOST_NEURONS and len(self._gram) <= _MOST_ATOMS
        self._panels = in_panels(self._gram.astype(precision)) if is_small else None

    def step(self, stride: float = 1) -> None:
        change, at = self._change, self._atoms.at
        pull = self._loss.pull(_forward(self._inner, self._signs, *self._phi, change)[at])
        _backward(pull, at, self._rate * stride, change, self._coefficients)
        if self._panels is None:
            NUMPY.add_product(self._inner, change, self._gram)
        else:
            add_products(self._inner, change, self._panels)


@compiled
def _forward(inner: Array, signs: Array, beta: float, r: float, slopes: Array) -> Array:
    """Fill in φ', and return each atom's output."""
    outputs = np.zeros(inner.shape[1])
    for neuron in range(len(inner)):
        row, slope, sign = inner[neuron], slopes[neuron], signs[neuron]
        for atom in range(len(row)):
            ramp = min(max(row[atom], 0.0), r)
            gain = ramp / r * (1 - beta)
            slope[atom] = gain + beta
            outputs[atom] += sign * ((gain + beta) * row[atom] - 0.5 * gain * ramp)
    return outputs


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
def _moments(x: Array, moments: Array) -> None:
    """As in `PairMeans`, with Chebyshev's polynomials themselves as the basis, at the points x/2.

    Each pass over the samples takes four steps of the recurrence, which then stays in registers.
    """
    (count, n), degree = x.shape, moments.shape[1]
    older, old = np.empty(n), np.empty(n)
    for subset in range(count):
        twice, moment = x[subset], moments[subset]
        for i in range(n):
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
            moment[k], moment[k + 1], moment[k + 2], moment[k + 3] = m0, m1, m2, m3


@compiled
def _series(x: Array, weights: Array) -> None:
    """Replace each x by the mean that its partners' weights give, by Clenshaw's recurrence."""
    (count, n), degree = x.shape, weights.shape[1]
    older, old = np.empty(n), np.empty(n)
    for subset in range(count):
        twice, weight = x[subset], weights[count - 1 - subset]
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


@compiled
def _backward(pull: Array, at: Array, rates: Array, slopes: Array, coefficients: Array) -> None:
    """Turn the slopes into the step's change of the coefficients, and make it."""
    on_atoms = np.zeros(slopes.shape[1])
    for patch in range(at.shape[0]):
        for sample in range(at.shape[1]):
            on_atoms[at[patch, sample]] += pull[patch, sample]
    for neuron in range(len(slopes)):
        change, total, rate = slopes[neuron], coefficients[neuron], rates[neuron]
        for atom in range(len(change)):
            change[atom] *= on_atoms[atom] * rate
            total[atom] += change[atom]


@cache
def _kernel(side: int) -> Array:
    points = np.polynomial.chebyshev.chebpts1(side * side)
    basis = np.polynomial.chebyshev.chebvander(points, side * side - 1)
    kernel = pair_means.interpolant(pair_means.logistic, points, basis, side)
    return np.ascontiguousarray(np.pad(kernel, (0, -len(kernel) % 4)))
