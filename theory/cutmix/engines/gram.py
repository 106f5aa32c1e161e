"""The same descent on inner products alone, at a cost free of d.

Every step adds a combination of the atoms to each neuron (Lemma 10). So it is enough to keep the
coefficients, and to move the neurons' inner products with the atoms through their Gram matrix.
"""

import numpy as np

from theory.cutmix.data import Dataset
from theory.cutmix.engines.backends import NUMPY, Backend
from theory.cutmix.network import Array, Network
from theory.cutmix.objectives import objective
from theory.cutmix.paper import Method


class Gram:
    def __init__(self, data: Dataset, method: Method, backend: Backend = NUMPY) -> None:
        setting, layout, put = data.setting, data.layout, backend.put
        network, features = Network.of(setting), 2 * setting.K
        self.data, self._backend, self._phi = data, backend, network.phi
        self._objective = objective(setting, method, layout.y, backend.xp, backend.device)
        self._shape = layout.atom_at.shape
        self._atom_at = put(atom_at := layout.atom_at.ravel())
        # A noise atom is one patch. A feature is a patch of many samples, and sums their pulls.
        self._noise_patches = put(np.argsort(atom_at, kind="stable")[setting.n :])
        self._feature_patches = put(1.0 * (atom_at == np.arange(features)[:, None]))
        self._signs = put(network.signs)
        self._rates = put(network.signs[:, None] * (setting.eta / setting.n))
        self._gram = put(data.atoms @ data.atoms.T)
        self._inner = put(data.W0.T @ data.atoms.T)
        self._coefficients = backend.xp.zeros_like(self._inner)

    def step(self) -> None:
        xp = self._backend.xp
        z, slopes = self._forward()
        pull = xp.reshape(self._objective.pull(z), (-1,))
        pull = xp.concat([self._feature_patches @ pull, xp.take(pull, self._noise_patches)])
        change = slopes * pull * self._rates
        self._coefficients += change
        self._backend.add_product(self._inner, change, self._gram)

    def loss(self) -> float:
        return self._objective.loss(self._forward()[0])

    def coefficients(self) -> Array:
        """(2 neurons, atoms): W - W⁰ as a combination of the atoms."""
        return self._backend.get(self._coefficients)

    def weights(self) -> Array:
        return self.data.W0 + (self.coefficients() @ self.data.atoms).T

    def _forward(self) -> tuple[Array, Array]:
        xp = self._backend.xp
        values, slopes = self._phi.with_slope(self._inner, xp)
        return xp.reshape(xp.take(self._signs @ values, self._atom_at), self._shape), slopes
