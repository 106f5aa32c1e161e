"""Gradient flow over sample types: the differential equation that the limit engine solves.

With orthogonal noise and no initial weights, samples of one type (feature k, and feature noise of
their own class or the other) move alike, and the negative class mirrors the positive. So there are
5K atoms: K features, 2K dominant patches and 2K background patches.

The state has a row for the positive neuron and one for the negative. A row holds the inner products
with the 5K atoms, then with the 2K dominant noises less their feature noise, then the K parts of
the features' that do not come through feature noise (±γ).
"""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from theory import Inconclusive
from theory.cutmix.engines.type_objectives import MaskedTypes, MixedTypes
from theory.cutmix.network import Activation, Array, Network
from theory.cutmix.objectives import size_law
from theory.cutmix.paper import Method, Setting
from theory.simulate import integrate

# A relative tolerance and a cap. The solver sometimes stalls at a kink of φ, so there are several.
# CutMix's pulls vanish by cancellation, and τ times a fast rate would magnify their rounding past
# any tolerance. So no atom moves faster than the cap in log-time: outputs lag by about its
# reciprocal, and end where they would have.
_ATTEMPTS = ((1e-7, 100), (1e-6, 50), (1e-9, 1000), (1e-5, 30))
_MOST_EVALUATIONS = 10_000


class Flow:
    def __init__(self, setting: Setting, method: Method) -> None:
        n, K, alpha, network = setting.n, setting.K, setting.alpha, Network.of(setting)
        self._setting, self._is_mixed = setting, method == "cutmix"
        self.masses = np.repeat(setting.rho, 2) / 4
        """Each type's share of the training set."""
        self.rates = network.scale * np.concatenate(
            [np.divide(setting.rho, 2), np.repeat([setting.D / n, setting.B / n], 2 * K)]
        )
        """How fast a unit of pull moves each atom."""
        self._objective = (
            MixedTypes(size_law(setting), self.masses)
            if self._is_mixed
            else MaskedTypes(setting, method)
        )
        self._signs = np.array([[1.0], [-1.0]])
        self._width = setting.neurons * network.scale
        self._phi = Activation(setting.beta, _ramps(setting))
        atom_of = np.concatenate([np.repeat(np.arange(K), 2), np.arange(K, 5 * K)])
        self._to_types = np.eye(5 * K)[atom_of]
        self._to_atoms = self._to_types.T / self._to_types.sum(axis=0)[:, None]

        # A push on an atom moves that atom, and is booked in its own coefficient.
        booked = np.concatenate([np.arange(5 * K), np.arange(K, 3 * K), np.arange(K)])
        moves = np.kron(np.eye(2), np.diag(self.rates)[booked]).reshape(2, 8 * K, 2, 5 * K)
        # Dominant patches hold α of a first feature, so they move it and it moves them. To a
        # neuron, the other class's feature looks as its own class's does to its rival.
        for u in (0, 1):
            dominant = slice(K + u, 3 * K, 2)
            for neuron in (0, 1):
                moves[neuron, 0, neuron ^ u, dominant] = alpha * network.scale * self.masses[u::2]
        moves[:, K : 3 * K : 2] += alpha * moves[:, :1]
        moves[:, K + 1 : 3 * K : 2] += alpha * moves[::-1, :1]
        self._moves = moves.reshape(16 * K, 10 * K)
        self._atoms = np.arange(16 * K).reshape(2, -1)[:, : 5 * K]

    def solve(self, tau: Array) -> Array:
        """(T, 2, 8K): the state at the times `tau`, which start at 0."""
        for tolerance, cap in _ATTEMPTS:
            with suppress(Inconclusive):
                return self._integrate(tau, tolerance, cap).reshape(len(tau), 2, -1)
        raise Inconclusive("the limit engine's solver failed")

    def gradient_norm(self, state: Array) -> float:
        """‖∇_W L‖, which is the speed of the weights."""
        setting, K = self._setting, self._setting.K
        speeds = self._velocity(state.ravel(), 0.0, np.zeros(5 * K)).reshape(2, -1) ** 2
        features, _, background, dominant, _ = np.split(speeds, np.array([1, 3, 5, 7]) * K, axis=1)
        noise = dominant / setting.D + (setting.P - 2) * background / setting.B
        return math.sqrt(2 * (features.sum() + setting.n * (noise @ self.masses).sum()))

    def _integrate(self, tau: Array, tolerance: float, cap: float) -> Array:
        setting = self._setting
        brakes = self.rates / cap * self._is_mixed
        # The common feature has to keep up with the push that feature noise gives it.
        brakes[0] /= 1 + setting.n * setting.alpha**2 / setting.D
        # The coefficients feed nothing back, and need no say in the size of a step.
        errors = np.full(len(self._moves), np.inf)
        errors[self._atoms] = np.minimum(self._phi.r / 1000, 1e-7)

        start = min(tau[1], errors.min() / self.rates.max())
        states = integrate(
            partial(self._velocity, brakes=brakes),
            partial(self._jacobian, brakes=brakes),
            self._velocity(np.zeros(len(self._moves)), math.log(start), brakes),
            np.log([start, *tau[1:]]),
            rtol=tolerance,
            atol=np.minimum(errors, 1e100),
            effort=_MOST_EVALUATIONS,
        )
        states[0] = 0
        return states

    def _forward(self, state: Array) -> tuple[Array, Array]:
        """The types' outputs, and their derivatives by the inner products."""
        values, slopes = self._phi.with_slope(state[self._atoms])
        z = self._to_types @ (values[0] - values[1]) * self._width
        return z.reshape(3, -1), self._signs * slopes

    def _velocity(self, state: Array, log_tau: float, brakes: Array) -> Array:
        z, slopes = self._forward(state)
        pull = self._to_atoms @ self._objective.pull(z, log_tau).ravel()
        return self._moves @ (slopes * pull / _slowing(brakes, log_tau)).ravel()

    def _jacobian(self, state: Array, log_tau: float, brakes: Array) -> Array:
        z, slopes = self._forward(state)
        pull = self._to_atoms @ self._objective.pull(z, log_tau).ravel()
        bends = self._to_atoms @ self._objective.pull_jacobian(z, log_tau) @ self._to_types
        by_inner = np.outer(slopes, slopes) * np.tile(bends * self._width, (2, 2))
        by_inner += np.diag((self._signs * self._phi.curvature(state[self._atoms]) * pull).ravel())
        jacobian = np.zeros((len(state), len(state)))
        moves = self._moves / np.tile(_slowing(brakes, log_tau), 2)
        jacobian[:, self._atoms.ravel()] = moves @ by_inner
        return jacobian


def _slowing(brakes: Array, log_tau: float) -> Array:
    return np.maximum(1, brakes * math.exp(min(log_tau, 700)))


def _ramps(setting: Setting) -> Array:
    """r for each atom, widened where it is too narrow for the solver to follow a slide along it.

    Widening moves φ by less than the width. That is kept to a hundredth of the least quantity that
    a lemma speaks of: α for a dominant patch, α² for the others.
    """
    alpha = setting.alpha or 1.0
    fine, coarse = min(1e-6, alpha**2 / 100), min(1e-3, alpha / 100)
    return np.maximum(setting.r, np.repeat([fine, coarse, fine], np.array([1, 2, 2]) * setting.K))
