"""This paper's descent with orthogonal noise patches.

A sample's patches are in the order of `Trace`: its feature, its dominant patch, its background.
"""

from dataclasses import dataclass

import numpy as np

from theory.cutmix.data import Layout, draw_layout
from theory.cutmix.engines.compiled_losses import loss_for
from theory.cutmix.network import Network
from theory.cutmix.objectives import objective
from theory.cutmix.paper import Method, Setting
from theory.simulate import NUMPY, Apart, Array, Backend, Objective, Orthogonal


def draw_apart(setting: Setting, rng: np.random.Generator) -> tuple[Layout, Apart]:
    layout, (P, n) = draw_layout(setting, rng), (setting.P, setting.n)
    noise = np.outer([0, setting.sigma_d, *[setting.sigma_b] * (P - 2)], np.ones(n))
    sizes = {"K": 2 * setting.K, "neurons": 2 * setting.neurons}
    at, signal = signals(setting, layout)
    return layout, Apart.drawn(
        at, signal, noise, rng, d=setting.d, sigma_0=setting.sigma_0, **sizes
    )


def signals(setting: Setting, layout: Layout) -> tuple[Array, Array]:
    """(P, 1, n) each: which feature a patch holds, and how much of it."""
    at, signal = np.zeros((2, setting.P, 1, setting.n))
    at[0], at[1], signal[0], signal[1] = layout.feature, layout.feature_noise, 1, setting.alpha
    return at.astype(int), signal


def descent_apart(
    setting: Setting, method: Method, layout: Layout, data: Apart, backend: Backend = NUMPY
) -> Orthogonal:
    network = Network.of(setting)
    if backend == NUMPY:
        loss = loss_for(setting, method, layout.y)
    else:
        loss = objective(setting, method, layout.y, backend.xp, backend.device)
    if method == "cutmix":
        slots = np.maximum((layout.atom_at - 2 * setting.K) // setting.n + 1, 0)
        there = slots * setting.n + np.arange(setting.n)
        back = there.argsort(axis=None).reshape(there.shape)
        loss = _InPlace(loss, backend.put(there), backend.put(back), backend)
    return Orthogonal(data, network.signs, network.phi, loss, setting.eta, backend)


def growth_for(setting: Setting, method: Method, most: float) -> float:
    """The share of the time so far that a step may take.

    Under ERM and Cutout the loss's curvature falls like 1/t, times nα²/D for the common feature.
    Under CutMix it stays, so its steps cannot grow.
    """
    stiffness = setting.n * setting.alpha**2 / setting.D
    return 0 if method == "cutmix" else min(most, 1 / (1 + 4 * stiffness))


@dataclass(frozen=True)
class _InPlace:
    """CutMix swaps patches by their positions, so its loss has to see them there."""

    by_position: Objective
    there: Array
    back: Array
    backend: Backend

    def loss(self, z: Array) -> float:
        return self.by_position.loss(self._moved(z, self.there))

    def pull(self, z: Array) -> Array:
        return self._moved(self.by_position.pull(self._moved(z, self.there)), self.back)

    def _moved(self, z: Array, order: Array) -> Array:
        return self.backend.xp.reshape(z, (-1,))[order]
