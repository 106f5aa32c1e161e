"""Gradient flow on S_A and then on S_B, with the quantities that Theorem 4's proof names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theory.forgetting.data import Example, Floats, Sample, draw, first_split, second_split
from theory.forgetting.dynamics import flow
from theory.forgetting.paper import Setting


@dataclass(frozen=True)
class FineTuning:
    """The second stage at some log-times. Unless it says otherwise, an array is (runs, times)."""

    A: Sample
    B: Sample
    w_A: Floats
    """(runs, dim)"""
    beta: Floats
    """(runs, times, n): the coefficients of (25)."""

    @property
    def w(self) -> Floats:
        """(runs, times, dim)"""
        return self.w_A[:, None] + self.B.weights(self.beta)

    def a(self, i: int) -> Floats:
        """The margin of the first split's example i."""
        return (self.w @ self.A.signed[:, i, :, None])[..., 0]

    @property
    def B_1(self) -> Floats:
        return self.beta[..., self.B.y > 0].sum(axis=-1)

    @property
    def B_v(self) -> Floats:
        return (self.beta**2).sum(axis=-1)

    @property
    def Delta(self) -> Floats:
        """Δ_t, the first group's share of the coefficients."""
        return self.B_1 / self.beta.sum(axis=-1)

    def xi_1(self, i: int) -> Floats:
        """What products of a mean and a noise add to example i's margin."""
        overlaps = self.B.z @ self.A.means[i] + self.A.z[:, i] @ self.B.means.T
        return self._added(i, overlaps)

    def xi_2(self, i: int) -> Floats:
        """What products of two noises add to example i's margin."""
        return self._added(i, (self.B.z @ self.A.z[:, i, :, None])[..., 0])

    def _added(self, i: int, overlaps: Floats) -> Floats:
        return self.A.y[i] * (self.beta * (self.B.y * overlaps)[:, None]).sum(axis=-1)


def fine_tune(
    setting: Setting,
    rng: np.random.Generator,
    runs: int,
    taus: Sequence[float] | Floats,
    *,
    first: Sequence[Example] | None = None,
) -> FineTuning:
    """Draw both splits, train on the first for `tau_A`, and follow the second stage to `taus`."""
    A, B = draw(setting, rng, runs, first or first_split(setting.n), second_split(setting.n))
    w_A = A.weights(flow(A, [setting.tau_A])[:, 0])
    return FineTuning(A, B, w_A, flow(B, taus, w_A))
