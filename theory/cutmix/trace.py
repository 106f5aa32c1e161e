"""A training run as the lemmas see it: Lemma 10's coefficients over time, from either engine.

Samples come in J groups whose members are alike: single samples for `gram`, types for `limit`.
Noise patches come in S slots, the dominant one first. The axis of length 2 is the neuron's *role*:
`OWN` for the neuron of the sample's or feature's own class, and `RIVAL` for the other.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from theory.cutmix.accuracy import Model
from theory.cutmix.compositions import compositions
from theory.cutmix.network import Array, Network
from theory.cutmix.paper import Method, Setting, Tier

OWN, RIVAL = 0, 1
DOMINANT, BACKGROUND, ALL_NOISE = slice(0, 1), slice(1, None), slice(None)
_ALL = slice(None)


@dataclass(frozen=True)
class Groups:
    feature: Array
    """(J,): an index into the trace's features."""
    u: Array
    """(J,): 0 where the feature noise is of the sample's class, 1 where of the other."""
    count: Array
    """(J,): how many samples each group has."""
    copies: tuple[int, ...]
    """(S,): how many patches each slot has."""
    norms: Array
    """(S, J): ‖ξ‖²."""
    overlap: Array | None
    """(SJ, SJ): the row's ⟨ξ, ·⟩ of the sum of ξ/‖ξ‖² over the column's patches, if any overlap."""

    def covariance(self, on_noise: Array) -> Array:
        """W⊥ᵀ W⊥ for orthogonal noise, if these groups are one class and the other mirrors it."""
        weighted = on_noise * np.sqrt(np.outer(self.copies, self.count) / self.norms)
        by_role = weighted.reshape(len(weighted), 2, -1)
        one_class = by_role @ by_role.mT
        return one_class + one_class[:, ::-1, ::-1]


class Books:
    """What a run has recorded, with time as the first axis. A claim reads few of the entries, so an
    engine may work each out when it is first asked for."""

    gamma: Array
    """(T, 2, F)"""
    rho: Array
    """(T, 2, S, J)"""
    on_features: Array
    """(T, 2, F): ⟨w, v⟩."""
    on_noise: Array
    """(T, 2, S, J): ⟨w, ξ⟩."""
    on_patches: Array
    """(T, 2, S, J): ⟨w, x⟩, which differs in the dominant slot."""
    covariance: Array
    """(T, 2, 2): W⊥ᵀ W⊥, the positive neuron first."""

    def __init__(self, **entries: Array) -> None:
        vars(self).update(entries)


@dataclass
class _AtTimes(Books):
    whole: Books
    times: Array | slice

    def __getattr__(self, name: str) -> Array:
        return getattr(self.whole, name)[self.times]


class Entry:
    """The entry of this name in a trace's books."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, trace: "Trace", _: type) -> Array:
        _lock(values := getattr(trace.books, self._name))
        return values


@dataclass(frozen=True)
class Trace:
    setting: Setting
    method: Method
    tau: Array
    """(T,): ηt, from 0."""
    k: Array
    """(F,): the index in [K] of each feature. `limit` keeps only the positive class's."""
    groups: Groups
    books: Books
    gradient_norm: float
    """‖∇L‖ at the end."""

    gamma, rho, covariance = Entry(), Entry(), Entry()
    on_features, on_noise, on_patches = Entry(), Entry(), Entry()

    def __post_init__(self) -> None:
        groups = self.groups
        _lock(self.tau, self.k, groups.feature, groups.u, groups.count, groups.norms)

    def features_in(self, *tiers: Tier) -> Array:
        """The features of these tiers that some sample has."""
        wanted = np.array([each in tiers for each in self.setting.tiers])[self.k]
        return np.flatnonzero(wanted & (self.V > 0))

    def groups_in(self, *tiers: Tier) -> Array:
        return np.flatnonzero((self.groups.feature[:, None] == self.features_in(*tiers)).any(1))

    @cached_property
    def V(self) -> Array:
        """(F,): |V_{s,k}|."""
        return (np.arange(len(self.k))[:, None] == self.groups.feature) @ self.groups.count

    @property
    def eta_T_star(self) -> float:
        return self.tau[-1]

    def inner_products(self, groups: Array | slice = _ALL) -> Array:
        """(T, 2, 1 + S, J): with each group's feature, and then with its noise patches."""
        features = self.on_features[:, :, None, self.groups.feature[groups]]
        return np.concatenate([features, self.on_patches[..., groups]], axis=2)

    def kept(self, size: int) -> tuple[Array, Array]:
        """What a subset of this size holds of the feature and of each slot, with the chances."""
        _lock(*(ways := compositions((1, *self.groups.copies), size)))
        return ways

    def outputs(self, groups: Array | slice = _ALL) -> Array:
        """(T, 1 + S, J): label times output, of each group's feature and noise patches."""
        by_role = np.moveaxis(self.inner_products(groups), 1, -1)
        return Network.of(self.setting).outputs(by_role.repeat(self.setting.neurons, axis=-1))

    def at(self, times: Array | slice) -> Self:
        """The run at some of its times."""
        return replace(self, tau=self.tau[times], books=_AtTimes(self.books, times))

    def model(self, times: int | slice) -> Model:
        """The network at one of the times, or at several."""
        K, neurons = self.setting.K, self.setting.neurons
        by_role = self._on_features_for_tests()[times].mT
        by_neuron = np.stack([by_role[..., :K, :], by_role[..., -K:, ::-1]], axis=-3)
        covariance = self.covariance[times].repeat(neurons, axis=-1).repeat(neurons, axis=-2)
        return Model(self.setting, by_neuron.repeat(neurons, axis=-1), covariance)

    def _on_features_for_tests(self) -> Array:
        return self.on_features


def _lock(*arrays: Array) -> None:
    """Claims share a trace, so none may write to it."""
    for each in arrays:
        each.flags.writeable = False
