"""The gram engine's step in compiled loops. It is the default on the CPU."""

from functools import cache

import numpy as np

from theory.cutmix import pair_means
from theory.cutmix.data import Dataset
from theory.cutmix.engines.gram import Gram
from theory.cutmix.network import Array
from theory.cutmix.objectives import Mixed, subsets
from theory.cutmix.paper import Method
from theory.simulate.backends import NUMPY, Backend
from theory.simulate.kernels import add_two_products, compiled

# Past so many atoms the matrix is out of the cache, and BLAS, which uses every core, is quicker.
_MOST_ATOMS = 2000


def descent_for(data: Dataset, method: Method, backend: Backend = NUMPY) -> Gram:
    return Fused(data, method) if backend == NUMPY else Gram(data, method, backend)


class Fused(Gram):
    def __init__(self, data: Dataset, method: Method) -> None:
        super().__init__(data, method)
        self._masks, chances = subsets(data.setting, method)
        self._spread = np.ascontiguousarray(self._masks.T * chances)
        self._y, self._phi = data.layout.y.astype(float), (float(data.setting.beta), data.setting.r)
        self._change, self._rate = np.empty_like(self._inner), self._rates.ravel()
        self._kept = np.empty((len(self._masks), data.setting.n))
        self._is_small = len(self._inner) == 2 and len(self._gram) <= _MOST_ATOMS

    def step(self) -> None:
        change, kept, at = self._change, self._kept, self._atoms.at
        reach = _forward(self._inner, self._signs, *self._phi, at, self._masks, change, kept)
        if isinstance(self._objective, Mixed):
            if side := pair_means.side_for(reach, kept.shape[1]):
                _pair_means(kept, _kernel(side), 1 / pair_means.reach_of(side))
            else:
                kept = self._objective.logistic(kept)
            pull = self._objective.label_pull - 2 * (self._spread @ kept)
        else:
            pull = _masked_pull(kept, self._y, self._spread)
        _backward(pull, at, self._rate, change, self._coefficients)
        if self._is_small:
            add_two_products(self._inner[0], self._inner[1], change[0], change[1], self._gram)
        else:
            NUMPY.add_product(self._inner, change, self._gram)


@compiled
def _forward(
    inner: Array,
    signs: Array,
    beta: float,
    r: float,
    at: Array,
    masks: Array,
    slopes: Array,
    kept: Array,
) -> float:
    """Fill in φ' and the output of each subset of each sample, and return the largest output."""
    outputs = np.zeros(inner.shape[1])
    for neuron in range(len(inner)):
        row, slope, sign = inner[neuron], slopes[neuron], signs[neuron]
        for atom in range(len(row)):
            ramp = min(max(row[atom], 0.0), r)
            gain = ramp / r * (1 - beta)
            slope[atom] = gain + beta
            outputs[atom] += sign * ((gain + beta) * row[atom] - 0.5 * gain * ramp)
    kept[:] = 0
    for patch in range(len(at)):
        z = outputs[at[patch]]
        for subset in range(len(masks)):
            if masks[subset, patch]:
                _add(kept[subset], 1.0, z)
    return np.abs(kept).max()


@compiled
def _masked_pull(kept: Array, y: Array, spread: Array) -> Array:
    pull = np.zeros((len(spread), len(y)))
    for subset in range(len(kept)):
        slope = y / (1.0 + np.exp(y * kept[subset]))
        for patch in range(len(spread)):
            _add(pull[patch], spread[patch, subset], slope)
    return pull


@compiled
def _pair_means(a: Array, kernel: Array, scale: float) -> None:
    """As `PairMeans`, in place, with Chebyshev's polynomials themselves as the basis."""
    (count, n), degree = a.shape, len(kernel)
    moments, x = np.zeros((count, degree)), 2 * scale * a
    older, old = np.empty(n), np.empty(n)
    for subset in range(count):
        twice = x[subset]
        older[:], old[:] = 0.5 * twice, 1.0  # T₋₁ and T₀
        for k in range(degree):
            total = 0.0
            for i in range(n):
                total += old[i]
                older[i] = twice[i] * old[i] - older[i]
            moments[subset, k], older, old = total / n, old, older
    weights = moments @ kernel
    for subset in range(count):  # By Clenshaw's recurrence.
        twice, weight = x[subset], weights[count - 1 - subset]
        older[:], old[:] = 0.0, 0.0
        for k in range(degree - 1, 0, -1):
            for i in range(n):
                older[i] = weight[k] + twice[i] * old[i] - older[i]
            older, old = old, older
        a[subset] = weight[0] + 0.5 * twice * old - older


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


@compiled
def _add(total: Array, factor: float, values: Array) -> None:
    for i in range(len(total)):
        total[i] += factor * values[i]


@cache
def _kernel(side: int) -> Array:
    points = np.polynomial.chebyshev.chebpts1(side * side)
    basis = np.polynomial.chebyshev.chebvander(points, side * side - 1)
    return pair_means.interpolant(pair_means.logistic, points, basis, side)
