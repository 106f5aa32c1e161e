"""Gradient descent on inner products alone, at a cost free of d.

Every patch of every sample is one of the *atoms*, and every step adds a combination of them to each
neuron. So it is enough to keep the coefficients, and to move the neurons' inner products with the
atoms through their Gram matrix.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from theory.simulate.backends import NUMPY, Array, Backend


class Activation(Protocol):
    """One that also has a `shape` (β, r, q) is compiled by the orthogonal engine. It has the slope
    β below 0 and 1 above r, with a parabola between; or, if q is not 1, it is max(0, z)^q."""

    def with_slope(self, z: Array, xp: Any) -> tuple[Array, Array]: ...


class Objective(Protocol):
    """Of the patches' outputs z, of shape (P, n). The *pull* on an output is −n ∂L/∂z."""

    def loss(self, z: Array) -> float: ...

    def pull(self, z: Array) -> Array: ...


@dataclass(frozen=True)
class Atoms:
    vectors: Array
    """(atoms, dim), in any orthonormal basis."""
    at: Array
    """(P, n): the atom in each position of each sample."""
    shared: int
    """The first so many may be in any number of samples. Each of the others is one patch."""


class Descent:
    def __init__(
        self,
        atoms: Atoms,
        W0: Array,
        signs: Array,
        activation: Activation,
        objective: Objective,
        eta: float,
        backend: Backend = NUMPY,
    ) -> None:
        """The neurons are the columns of `W0`, and `signs` is the fixed second layer."""
        put, at = backend.put, atoms.at.ravel()
        self._atoms, self._W0, self._backend = atoms, W0, backend
        self._activation, self._objective = activation, objective
        self._at = put(at)
        self._own_patches = put(np.argsort(at, kind="stable")[np.sum(at < atoms.shared) :])
        self._shared_patches = put(1.0 * (at == np.arange(atoms.shared)[:, None]))
        self._signs = put(signs)
        self._rates = put(signs[:, None] * (eta / atoms.at.shape[1]))
        self._gram = put(atoms.vectors @ atoms.vectors.T)
        self._inner = put(W0.T @ atoms.vectors.T)
        self._coefficients = backend.xp.zeros_like(self._inner)

    def step(self, stride: float = 1) -> None:
        """Of length `stride` times η."""
        xp = self._backend.xp
        z, slopes = self._forward()
        pull = xp.reshape(self._objective.pull(z), (-1,))
        pull = xp.concat([self._shared_patches @ pull, xp.take(pull, self._own_patches)])
        change = slopes * pull * (self._rates * float(stride))
        self._coefficients += change
        self._backend.add_product(self._inner, change, self._gram)

    def outputs(self) -> Array:
        """(P, n): each patch's share of the network's output."""
        return self._backend.get(self._forward()[0])

    def loss(self) -> float:
        return self._objective.loss(self._forward()[0])

    def coefficients(self) -> Array:
        """(neurons, atoms): W − W⁰ as a combination of the atoms."""
        return self._backend.get(self._coefficients)

    def weights(self) -> Array:
        return self._W0 + (self.coefficients() @ self._atoms.vectors).T

    def _forward(self) -> tuple[Array, Array]:
        xp = self._backend.xp
        values, slopes = self._activation.with_slope(self._inner, xp)
        return xp.reshape(xp.take(self._signs @ values, self._at), self._atoms.at.shape), slopes
