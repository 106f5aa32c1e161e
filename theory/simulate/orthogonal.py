"""Gradient descent with no overlap between noise patches, so that a step is linear in n.

Everything else is kept: each sample and neuron, the drawn norms and weights, and the true loss. A
patch is a few signal directions plus a noise of its own, so a step moves a neuron's inner products
with the signals and, one by one, with the noises.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from theory.errors import InputError
from theory.simulate import gaussians
from theory.simulate.backends import NUMPY, Array, Backend
from theory.simulate.gram import Activation, Objective
from theory.simulate.kernels import compiled


@dataclass(frozen=True)
class Apart:
    """n samples of P patches, in a basis of the K signals and then of each patch's own noise."""

    at: Array
    """(P, L, n): the signals that each patch holds."""
    signal: Array
    """(P, L, n): how much of each."""
    norms: Array
    """(P, n): ‖ξ‖², or 0 where a patch has no noise."""
    W0: Array
    """(dim, neurons): along the signals, the noises of those patches that have one, and the
    rest."""

    @classmethod
    def drawn(
        cls,
        at: Array,
        signal: Array,
        noise: Array,
        rng: np.random.Generator,
        *,
        K: int,
        d: float,
        neurons: int,
        sigma_0: float,
    ) -> Self:
        """`noise` is (P, n): the deviation of each patch's Gaussian part."""
        if (rest := d - K - (noisy := int(np.count_nonzero(noise)))) < neurons:
            raise InputError(
                f"d = {d:g} has no room for {noisy:,} orthogonal noise patches. Use the engine "
                "gram."
            )
        norms = noise * (noise * rng.chisquare(float(d - K), noise.shape))
        W0 = rng.standard_normal((K + noisy + neurons, neurons))
        gaussians.bartlett(W0[-neurons:].T, float(rest), rng)
        return cls(at, signal, norms, sigma_0 * W0)


class Orthogonal:
    def __init__(
        self,
        data: Apart,
        signs: Array,
        activation: Activation,
        objective: Objective,
        eta: float,
        backend: Backend = NUMPY,
    ) -> None:
        """The neurons are the columns of `data.W0`, and `signs` is the fixed second layer."""
        self._data, self._backend, self._eta = data, backend, eta
        self._activation, self._objective, put = activation, objective, backend.put
        self._is_noisy, neurons = data.norms > 0, len(signs)
        self._K = len(data.W0) - neurons - np.count_nonzero(self._is_noisy)
        on_noise = np.zeros((neurons, *data.norms.shape))
        on_noise[:, self._is_noisy] = data.W0[self._K : -neurons].T * self._lengths
        self._on_signal, self._on_noise = put(data.W0[: self._K].T.copy()), put(on_noise)
        self._signs, self._signal, self._norms = map(put, (signs, data.signal, data.norms))
        self._shape = getattr(activation, "shape", None) if backend == NUMPY else None
        if self._shape:
            self._patches = put(data.at.astype(np.uint32)), self._signal, data.signal.any(axis=2)
            self._z, self._slopes = np.empty(data.norms.shape), np.empty_like(on_noise)
        else:  # The array API cannot scatter, so the sum for each signal is that of a sorted run.
            self._at, self._order = put(data.at.ravel()), put(np.argsort(data.at, axis=None))
            self._ends = put(np.cumsum([0, *np.bincount(data.at.ravel(), minlength=self._K)]))

    def step(self, stride: float = 1) -> None:
        """Of length `stride` times η."""
        rate, xp = stride * self._eta / self._norms.shape[1], self._backend.xp
        if self._shape:
            pull = np.ascontiguousarray(self._objective.pull(self._forward()))
            moved = self._on_signal, self._on_noise, self._signs * rate
            _backward(*moved, *self._patches, self._norms, pull, self._slopes)
            return
        z, slopes = self._forward_with_slopes()
        change = slopes * self._objective.pull(z) * (self._signs * rate)[:, None, None]
        self._on_noise += change * self._norms
        pushes = xp.reshape(change[:, :, None, :] * self._signal, (change.shape[0], -1))
        totals = xp.cumulative_sum(
            xp.take(pushes, self._order, axis=1), axis=1, include_initial=True
        )
        ends = xp.take(totals, self._ends, axis=1)
        self._on_signal += ends[:, 1:] - ends[:, :-1]

    def outputs(self) -> Array:
        """(P, n): each patch's share of the network's output."""
        return self._backend.get(self._forward())

    def loss(self) -> float:
        return self._objective.loss(self._forward())

    def inner_products(self) -> tuple[Array, Array]:
        """(neurons, K) with the signals, and (neurons, P, n) with the noises."""
        return self._backend.get(self._on_signal), self._backend.get(self._on_noise)

    def weights(self) -> Array:
        """In the basis of `W0`."""
        on_signal, on_noise = self.inner_products()
        along = on_noise.reshape(len(on_noise), -1).compress(self._is_noisy.ravel(), 1)
        along /= self._lengths
        return np.vstack([on_signal.T, along.T, self._data.W0[-len(on_signal) :]])

    @cached_property
    def _lengths(self) -> Array:
        return np.sqrt(self._data.norms[self._is_noisy])

    def _forward(self) -> Array:
        if not self._shape:
            return self._forward_with_slopes()[0]
        network = self._on_signal, self._on_noise, self._signs, self._shape
        _forward(*network, *self._patches, self._z, self._slopes)
        return self._z

    def _forward_with_slopes(self) -> tuple[Array, Array]:
        xp = self._backend.xp
        held = xp.reshape(xp.take(self._on_signal, self._at, axis=1), (-1, *self._signal.shape))
        inner = self._on_noise + xp.sum(held * self._signal, axis=2)
        values, slopes = self._activation.with_slope(inner, xp)
        return xp.sum(values * self._signs[:, None, None], axis=0), slopes


@compiled
def _forward(
    on_signal: Array,
    on_noise: Array,
    signs: Array,
    shape: tuple[float, float, float],
    at: Array,
    signal: Array,
    holds: Array,
    z: Array,
    slopes: Array,
) -> None:
    """Fill in each patch's output, and each neuron's slope there."""
    beta, r, power = shape
    (P, n), bend = z.shape, (1 - beta) / r
    for p in range(P):
        out = z[p]
        for i in range(n):
            out[i] = 0.0
        for m in range(len(signs)):
            slope, sign, along = slopes[m, p], signs[m], on_signal[m]
            for i in range(n):
                slope[i] = on_noise[m, p, i]
            for slot in range(holds.shape[1]):
                for i in range(n * holds[p, slot]):
                    slope[i] += signal[p, slot, i] * along[at[p, slot, i]]
            for i in range(n * (power == 1)):
                inner, ramp = slope[i], min(max(slope[i], 0.0), r)
                out[i] += sign * (beta * inner + bend * ramp * (inner - ramp / 2))
                slope[i] = beta + bend * ramp
            for i in range(n * (power != 1)):
                lower = max(slope[i], 0.0) ** (power - 1)
                out[i] += sign * lower * slope[i]
                slope[i] = power * lower


@compiled
def _backward(
    on_signal: Array,
    on_noise: Array,
    rates: Array,
    at: Array,
    signal: Array,
    holds: Array,
    norms: Array,
    pull: Array,
    slopes: Array,
) -> None:
    P, n = norms.shape
    # Four running sums for each signal, so that an addition need not wait for the one before.
    pushes = np.zeros((len(rates), on_signal.shape[1], 4))
    for p in range(P):
        for m in range(len(rates)):
            change, rate, total = slopes[m, p], rates[m], pushes[m]
            for i in range(n):
                change[i] *= rate * pull[p, i]
                on_noise[m, p, i] += change[i] * norms[p, i]
            for slot in range(holds.shape[1]):
                for i in range(n * holds[p, slot]):
                    total[at[p, slot, i], i & 3] += change[i] * signal[p, slot, i]
    for m in range(len(rates)):
        for k in range(on_signal.shape[1]):
            for lane in range(4):
                on_signal[m, k] += pushes[m, k, lane]
