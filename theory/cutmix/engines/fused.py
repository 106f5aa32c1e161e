"""The gram engine's step in compiled loops. It is the default on the CPU."""

import numpy as np

from theory.cutmix.data import Dataset
from theory.cutmix.engines.compiled_losses import loss_for
from theory.cutmix.engines.gram import Gram
from theory.cutmix.network import Array
from theory.cutmix.paper import Method
from theory.simulate import NUMPY, Backend, add_products, compiled, in_panels

# Past either of these BLAS is quicker: it uses every core, and one pass serves all the neurons.
_MOST_ATOMS, _MOST_NEURONS = 2000, 24


def descent_for(
    data: Dataset, method: Method, backend: Backend = NUMPY, precision: type = float
) -> Gram:
    return Fused(data, method, precision) if backend == NUMPY else Gram(data, method, backend)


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
