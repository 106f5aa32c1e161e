"""What a trained network does on fresh data, at a cost free of d.

A fresh noise patch meets the weights only in a Gaussian vector with one entry per neuron, whose
covariance is σ² times that of the weights' parts outside the features.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from theory.cutmix.network import Array, Network
from theory.cutmix.paper import TIERS, Setting

# Each draw serves both labels and both signs of feature noise. The standard error is under 0.004.
TEST_DRAWS = 20_000

_CLASSES = np.array([1, -1])


@dataclass(frozen=True)
class Model:
    """All that test data can see of the weights. The margins allow leading axes, for time."""

    setting: Setting
    features: Array
    """(2, K, 2 neurons): ⟨w, v_{s,k}⟩ for s = 1, -1."""
    covariance: Array
    """(2 neurons, 2 neurons): W⊥ᵀ W⊥."""

    @classmethod
    def of(cls, setting: Setting, W: Array) -> Model:
        along, across = np.split(W, [2 * setting.K])
        return cls(setting, along.reshape(2, setting.K, -1), across.T @ across)

    def feature_outputs(self) -> dict[str, float | None]:
        """Label times output of a feature patch, averaged in each tier."""
        return self._by_tier(self._margins().mean(axis=0))

    def test_accuracy(
        self, rng: np.random.Generator, draws: int = TEST_DRAWS
    ) -> dict[str, float | None]:
        """By tier, and `overall`. A tier that has no feature has None."""
        setting = self.setting
        # The covariance is almost singular, and Cholesky would fail on it.
        values, vectors = np.linalg.eigh(self.covariance.astype(float))
        factor = (vectors * np.sqrt(np.maximum(values, 0))).T

        def noise(sigma: float) -> Array:
            return sigma * rng.standard_normal((draws, len(factor))) @ factor

        feature_noise = setting.alpha * self.features[:, 0, None, :]
        rest = self._outputs(feature_noise + noise(setting.sigma_d))
        for _ in range(setting.P - 2):
            rest += self._outputs(noise(setting.sigma_b))
        margins = self._margins()[..., None] + _CLASSES[:, None, None] * rest.ravel()
        by_feature = np.mean(margins > 0, axis=(0, 2))
        overall = float(np.average(by_feature, weights=setting.rho))
        return self._by_tier(by_feature) | {"overall": overall}

    def noise(self, sigma: float) -> Array:
        """The size of what a fresh Gaussian patch with this deviation adds to f."""
        return sigma * np.sqrt(np.linalg.diagonal(self.covariance)).sum(axis=-1)

    def shares(self) -> tuple[Array, Array, Array]:
        """The sizes of what a feature (..., K), the feature noise and Gaussian noise add to f."""
        noise = self.noise(self.setting.sigma_d + (self.setting.P - 2) * self.setting.sigma_b)
        return self._margins().mean(axis=-2), np.abs(self._feature_noise()).mean(axis=-1), noise

    def _feature_noise(self) -> Array:
        return self._outputs(self.setting.alpha * self.features[..., 0, :])

    def _outputs(self, inner_products: Array) -> Array:
        return Network.of(self.setting).outputs(inner_products)

    def _margins(self) -> Array:
        return _CLASSES[:, None] * self._outputs(self.features)

    def _by_tier(self, values: Array) -> dict[str, float | None]:
        tiers, rho = np.array(self.setting.tiers), np.array(self.setting.rho)
        return {
            tier: float(np.average(values[tiers == tier], weights=rho[tiers == tier]))
            if tier in tiers
            else None
            for tier in TIERS
        }
