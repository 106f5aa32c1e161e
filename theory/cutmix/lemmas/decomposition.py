"""Lemmas 10 and 12: the weights as a sum over features and noise patches.

The recursions here use no engine. They take their g from augmented inputs that are really built.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from theory.cutmix.data import Dataset
from theory.cutmix.engines.dense import Dense
from theory.cutmix.literal import augmented_outputs, ell_prime
from theory.cutmix.network import Array, Network
from theory.cutmix.objectives import subsets
from theory.cutmix.paper import Method

_S = np.array([[1], [-1]])


@dataclass(frozen=True)
class Coefficients:
    """The first axis is the neuron, s = 1 and then -1."""

    gamma: Array
    """(2, 2K): γ_s(s', k), in the order of the atoms."""
    rho: Array
    """(2, n(P - 1)): ρ_s(i, p), likewise."""

    def flat(self) -> Array:
        return np.concatenate([self.gamma, self.rho], axis=1)


def displacement(data: Dataset, coefficients: Coefficients, feature: int | None = None) -> Array:
    """W - W⁰ by Lemma 10; or Lemma 12's Q(W), the part that belongs to one feature's samples."""
    K, layout = data.setting.K, data.layout
    owners = np.concatenate([np.arange(2 * K), np.tile(layout.feature, layout.P - 1)])
    kept = coefficients.flat() * (True if feature is None else owners == feature)
    return ((_S * kept) @ _directions(data)).T


def coefficients_of(data: Dataset, W: Array) -> tuple[Coefficients, int]:
    """The least coefficients that give W, and the dimension of the space of all that do."""
    directions = _directions(data)
    norms = np.linalg.norm(directions, axis=1)
    solution, _, rank, _ = np.linalg.lstsq(directions.T / norms, W - data.W0)
    gamma, rho = np.split(_S * solution.T / norms, [2 * data.setting.K], axis=1)
    return Coefficients(gamma, rho), len(directions) - int(rank)


def recursion(data: Dataset, method: Method, *, as_printed: bool = False) -> Iterator[Coefficients]:
    """The coefficients after each step, by (5) and (6), by (11) and (12), or by Section H.1."""
    setting, layout, phi = data.setting, data.layout, Network.of(data.setting).phi
    K, classes = setting.K, layout.classes
    gamma, rho = np.zeros((2, 2 * K)), np.zeros((2, layout.size - 2 * K))
    while True:
        W = data.W0 + displacement(data, Coefficients(gamma, rho))
        g = summed_g(data, method, W)
        slopes = phi.slope(data.atoms @ W).T
        if method == "cutout" and as_printed:  # (11) has v_{s,k} for v_{s',k}.
            slopes[:, : 2 * K] = np.tile([slopes[0, :K], slopes[1, K : 2 * K]], 2)
        gamma_step, rho_step = np.split(setting.eta / setting.n * g * slopes, [2 * K], axis=1)
        if method == "cutmix":
            gamma_step *= 1 if as_printed else classes[: 2 * K]
            rho_step *= _S * classes[2 * K :] if as_printed else classes[2 * K :]
        gamma, rho = gamma + gamma_step, rho + rho_step * np.sum(data.xi**2, axis=1)
        yield Coefficients(gamma, rho)


def summed_g(data: Dataset, method: Method, W: Array) -> Array:
    """For each feature and noise patch, E[g] over the inputs that hold it, summed over samples."""
    layout = data.layout
    return np.bincount(layout.atom_at.ravel(), _g(data, method, W).ravel(), layout.size)


def dense_weights(data: Dataset, method: Method) -> Iterator[Array]:
    """W after each step of the dense engine."""
    engine = Dense(data, method)
    while True:
        engine.step()
        yield engine.weights()


def _directions(data: Dataset) -> Array:
    """s' v_{s',k}, and then y_i (ξ + α u)/‖ξ‖², where only a dominant patch has the α u."""
    norms = np.concatenate([np.ones(2 * data.setting.K), np.sum(data.xi**2, axis=1)])
    return data.atoms * (data.layout.classes / norms)[:, None]


def _g(data: Dataset, method: Method, W: Array) -> Array:
    """(P, n): the expectation of g, over the augmented inputs that hold each patch."""
    masks, chances = subsets(data.setting, method)
    y, f = data.layout.y, augmented_outputs(data, method, W)
    if method != "cutmix":
        return (masks.T * chances) @ -ell_prime(y * f)
    share, y_i = masks.mean(axis=1)[:, None, None], y[:, None]
    g = -share * y_i * ell_prime(y_i * f) - (1 - share) * y * ell_prime(y * f)
    return (masks.T * chances) @ g.mean(axis=2) + ((1 - masks).T * chances) @ g.mean(axis=1)
