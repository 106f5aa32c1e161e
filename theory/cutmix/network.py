"""Definition 2: the smoothed leaky ReLU, and the two-layer network on patches."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from theory.cutmix.paper import Setting
from theory.simulate import Array as Array


@dataclass(frozen=True)
class Activation:
    """φ: slope β below 0, slope 1 above r, and a parabola between."""

    beta: float
    r: float | Array

    @property
    def shape(self) -> tuple[float, float, float]:
        return float(self.beta), float(self.r), 1.0

    def __call__(self, z: Array) -> Array:
        return self.with_slope(z)[0]

    def slope(self, z: Array) -> Array:
        return self.with_slope(z)[1]

    def curvature(self, z: Array) -> Array:
        return ((z > 0) & (z < self.r)) * ((1 - self.beta) / self.r)

    def with_slope(self, z: Array, xp: Any = np) -> tuple[Array, Array]:
        """φ(z) and φ'(z). One formula covers the three pieces."""
        ramp = xp.clip(z, 0.0, self.r)
        gain = ramp / self.r * (1 - self.beta)  # In this order, so that the slope past r is just 1.
        slope = gain + self.beta
        return slope * z - 0.5 * gain * ramp, slope


@dataclass(frozen=True)
class Network:
    """Weights are the columns of W, the positive class's neurons first."""

    phi: Activation
    neurons: int = 1
    scale: float = 1.0

    @classmethod
    def of(cls, setting: Setting) -> "Network":
        scale = 1 / setting.neurons if setting.pooling == "mean" else 1.0
        return cls(Activation(setting.beta, setting.r), setting.neurons, scale)

    @property
    def signs(self) -> Array:
        """The fixed second layer."""
        return np.repeat([self.scale, -self.scale], self.neurons)

    def outputs(self, preactivations: Array) -> Array:
        """z, each patch's share of f_W, from its inner products with the neurons (last axis)."""
        return self.phi(preactivations) @ self.signs

    def __call__(self, W: Array, X: Array) -> Array:
        """f_W for inputs of shape (..., P, dim)."""
        return self.outputs(X @ W).sum(axis=-1)
