"""For each engine, a basis in which it draws a training set and the initial weights."""

from typing import Any

import numpy as np

from theory.errors import Inconclusive
from theory.simulate import gaussians, memory
from theory.simulate.backends import Array
from theory.simulate.gram import Atoms, Descent
from theory.simulate.orthogonal import Apart, Orthogonal
from theory.simulate.patches import Patches


class Span:
    """Of the distinct patches and the initial weights."""

    def __init__(
        self, data: Patches, d: int, neurons: int, sigma_0: float, rng: np.random.Generator
    ) -> None:
        K, is_noisy = data.signal.shape[2], data.noise > 0
        clean, which = np.unique(data.signal[~is_noisy], axis=0, return_inverse=True)
        at = np.empty(is_noisy.shape, int)
        at[~is_noisy], at[is_noisy] = which.ravel(), len(clean) + np.arange(is_noisy.sum())
        along = [clean, data.signal[is_noisy], sigma_0 * rng.standard_normal((neurons, K))]
        scales = np.append(data.noise[is_noisy], np.full(neurons, sigma_0))
        across = np.zeros((len(clean) + len(scales), gaussians.dimension_for(len(scales), d - K)))
        gaussians.fill(across[len(clean) :], float(d - K), rng)
        across[len(clean) :] *= scales[:, None]
        rows = np.hstack([np.vstack(along), across])
        self._atoms, self._W0 = Atoms(rows[:-neurons], at.T, len(clean)), rows[-neurons:].T
        self._K, self._norms = K, np.sum(across**2, axis=1)[at]

    @staticmethod
    def floats(patches: float, neurons: int, d: float, records: int) -> float:
        coordinates = min(patches + neurons, d)
        return float(patches) * (patches + 2 * coordinates) + 5.0 * records * neurons * (
            patches + coordinates
        )

    def descent(self, *arguments: Any) -> Descent:
        return Descent(self._atoms, self._W0, *arguments)

    def state_of(self, descent: Any) -> tuple[Array, Array]:
        """(neurons, dim): the weights. (neurons, n, P): their coefficients ρ."""
        return descent.weights().T, descent.coefficients()[:, self._atoms.at.T] * self._norms

    def samples(self) -> Array:
        return self._atoms.vectors[self._atoms.at.T]

    def on_noise(self, W: Array) -> Array:
        return np.tensordot(W[..., self._K :], self.samples()[..., self._K :], (-1, -1))


class Axes:
    """Each patch's noise is an axis of its own."""

    def __init__(
        self, data: Patches, d: int, neurons: int, sigma_0: float, rng: np.random.Generator
    ) -> None:
        signal, K = data.signal.transpose(1, 2, 0), data.signal.shape[2]
        at = np.argsort(signal == 0, axis=1, kind="stable")[
            :, : np.count_nonzero(signal, axis=1).max(initial=1)
        ]
        held, self._signal = np.take_along_axis(signal, at, axis=1), data.signal
        self._data = Apart.drawn(
            at, held, data.noise.T, rng, K=K, d=d, neurons=neurons, sigma_0=sigma_0
        )
        self._lengths, is_noisy = np.sqrt(self._data.norms.T), self._data.norms > 0
        self._axes = (K - 1 + np.cumsum(is_noisy).reshape(is_noisy.shape)).T

    @staticmethod
    def floats(patches: float, neurons: int, _: float, records: int) -> float:
        return float(patches) * (8 + records * (2 + 5 * neurons))

    def descent(self, *arguments: Any) -> Orthogonal:
        return Orthogonal(self._data, *arguments)

    def state_of(self, descent: Any) -> tuple[Array, Array]:
        W = descent.weights().T
        return W, self.on_noise(W - self._data.W0.T)

    def samples(self) -> Array:
        if not memory.fits(self._lengths.size * float(dim := len(self._data.W0))):
            raise Inconclusive("the samples' coordinates do not fit in memory. Use `on_noise`")
        X = np.zeros((*self._lengths.shape, dim))
        np.put_along_axis(X, self._axes[..., None], self._lengths[..., None], axis=2)
        X[..., : self._signal.shape[2]] = self._signal
        return X

    def on_noise(self, W: Array) -> Array:
        return W[..., self._axes] * self._lengths


Basis = Span | Axes
BASES: dict[str, type[Basis]] = {"gram": Span, "orthogonal": Axes}
