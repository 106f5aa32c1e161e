"""Why an unlearned feature stays so: Lemmas 18-20 (ERM) and 27-29 (Cutout).

The proofs compare the weights with a W* that has memorised the noise of one feature's samples.
"""

from dataclasses import dataclass

import numpy as np

from theory.cutmix.lemmas import phases
from theory.cutmix.network import Array, Network
from theory.cutmix.paper import Tier
from theory.cutmix.trace import Trace


@dataclass(frozen=True)
class Comparator:
    """W*: the weights at T_ERM or T_Cutout, with `boost` added to some ρ of one V_{s*,k*}."""

    trace: Trace
    feature: int
    boost: Array
    """(S, J)"""
    window: slice

    @property
    def V(self) -> float:
        """|V_{s*,k*}|"""
        return self.trace.V[self.feature]

    def squared_distance(self) -> float:
        """‖Q(W^(T)) - Q(W*)‖²."""
        groups = self.trace.groups
        weights = np.outer(groups.copies, groups.count) / groups.norms
        noise = np.sum(weights * self.boost * self._on_noise(self.boost))
        return 2 * (noise + np.sum(self._on_first_features(self.boost) ** 2))

    def least_alignment(self, kept: int) -> float:
        """The least ⟨y ∇f(X), Q(W*)⟩ in the window, over V's inputs with `kept` patches."""
        trace, window = self.trace, self.window
        rho = trace.rho[window.start] * self._members + self.boost
        on_noise = np.array([self._on_noise(each) for each in rho])
        for role, each in enumerate(rho):
            on_noise[role, 0] += trace.setting.alpha * self._on_first_features(each)[trace.groups.u]
        gamma = trace.gamma[window.start][:, None, trace.groups.feature]
        slopes = Network.of(trace.setting).phi.slope(trace.inner_products(self._members)[window])
        by_patch = np.sum(
            slopes * np.concatenate([gamma, on_noise], axis=1)[..., self._members], axis=1
        )
        return (trace.kept(kept)[0] @ by_patch).min()

    def summed_loss(self, kept: int, *, frozen: bool = False) -> float:
        """(η/n) Σ_t Σ_i ℓ over the window and V. If `frozen`, as if training stopped at T."""
        trace, window = self.trace, self.window
        counts, chances = trace.kept(kept)
        losses = chances @ np.logaddexp(0, -(counts @ trace.outputs(self._members)[window]))
        loss = losses @ trace.groups.count[self._members] / trace.setting.n
        tau = trace.tau[window]
        return np.trapezoid(tau * (loss[0] if frozen else loss), np.log(tau))

    @property
    def _members(self) -> Array:
        return self.trace.groups.feature == self.feature

    def _on_noise(self, rho: Array) -> Array:
        overlap = self.trace.groups.overlap
        return rho if overlap is None else (overlap @ rho.ravel()).reshape(rho.shape)

    def _on_first_features(self, rho: Array) -> Array:
        """What these ρ put on the own class's and the other class's first feature."""
        groups = self.trace.groups
        pushes = self.trace.setting.alpha * groups.count * rho[0] / groups.norms[0]
        return np.array([pushes[groups.u == u].sum() for u in (0, 1)])


def comparators(trace: Trace, *tiers: Tier, adding: float, to: slice) -> list[Comparator]:
    """For each feature of these tiers, the W* that adds so much to these noises' ρ."""
    found, window = [], phases.window(trace)
    for feature in trace.features_in(*tiers):
        boost = np.zeros_like(trace.groups.norms)
        boost[to, trace.groups.feature == feature] = adding
        found.append(Comparator(trace, feature, boost, window))
    return found
