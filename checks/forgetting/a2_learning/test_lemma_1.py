"""Lemma 1: the first split is fitted in bounded time.

`chance_at_most` requires P(event) ≤ bound for large C, at the settings that meet A.1–A.3 and
k ≤ d/C. `flow` gives the β of w = w(0) + Σ β_j y_j x_j under gradient flow, at log-times
τ = log(1 + dσ²t), and `gram` turns them into margins.
"""

import numpy as np

from theory import claim
from theory.forgetting.data import M, draw, first_split
from theory.forgetting.dynamics import flow

from .._common import (
    chance_at_most,
)


@claim(
    "forgetting.lemma-1",
    statement=r"""With probability $1 - \delta$, from a bounded time on, every example of the first
        split has its given label, with margin at least $1$.""",
    basis="statistical",
    where="Lemma 1 and equation (11)",
    uses=["forgetting.lemma-2", "forgetting.lemma-5"],
    control="every example has its group's label, the mislabeled one included",
)
def test_lemma_1(evidence):
    def unfitted(setting, rng, runs):
        (A,) = draw(setting, rng, runs, first_split(setting.n))
        taus = np.log1p(4 * np.e * setting.n) * np.geomspace(1, 1e6, 13)
        margins = flow(A, taus) @ A.gram
        margins[..., M] *= evidence.choose(1, control=-1)
        return 1, margins

    chance_at_most(evidence, unfitted, lambda s: s.delta, "a margin below 1")
    evidence.note(
        r"""The time is ours: $d\sigma^2 t = 4en$. The loss is below $1/(\gamma^2 t)$, and under A.3
        the squared margin $\gamma^2$ is above $d\sigma^2/(4n)$."""
    )
