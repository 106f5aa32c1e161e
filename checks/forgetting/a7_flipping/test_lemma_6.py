"""Lemma 6: the coefficients of (25) are nonnegative, and the flow (41) that its proof follows.

`small_samples` are first splits with n ≤ 24 and d ≤ 10n, which need not meet A.1–A.3. `signed` is
their y x, and `descend_weights` gives w(0), w(1), … by (8). `flow` gives the β of w = w(0) + Σ β_j
y_j x_j under gradient flow, at log-times τ = log(1 + dσ²t).
"""

import numpy as np
from hypothesis import given

from theory import claim
from theory.forgetting.dynamics import descend_weights, flow, log_time
from theory.strategies import magnitudes

from ..small import small_samples

STEPS = 200
# With d ≥ 2n the examples' condition number is below 1e3, and least squares loses its square.
RECOVERY = 1e-9


def start_and_step(evidence, small, sample, share):
    """Weights with margins of order one, and this share of a step that surely descends."""
    signed = sample.signed[0]
    start = evidence.rng("start", small.seed).standard_normal((1, signed.shape[1]))
    start /= np.linalg.norm(signed, axis=1).max()
    smoothness = np.exp(-sample.margins(start)).sum() * (signed**2).sum(axis=1).max()
    return start, share / smoothness


@claim(
    "forgetting.lemma-6",
    statement=r"""From any start, descent keeps $w(t) = w(0) + \sum \beta_j y_j x_j$ with every
        $\beta_j \ge 0$.""",
    where="Lemma 6 and equation (25)",
    uses=["forgetting.equation-41"],
    control="the same for w(0) + Σ β x, without the labels",
    examples=60,
)
@given(small=small_samples(least_d_per_n=2), share=magnitudes(1e-3, 1))
def test_lemma_6(evidence, small, share):
    sample = small.sample(evidence)
    start, eta = start_and_step(evidence, small, sample, share)
    moved = (descend_weights(sample, eta, STEPS, start) - start)[0, 1:]
    basis = evidence.choose(sample.signed[0], control=sample.y[:, None] * sample.signed[0])
    beta = np.linalg.lstsq(basis.T, moved.T)[0].T

    evidence.close(beta @ basis, moved, "(25)", within=RECOVERY * np.abs(moved).max())
    evidence.at_least(beta, -RECOVERY * np.abs(beta).max(), "β")


@claim(
    "forgetting.equation-41",
    statement=r"""For small steps, descent (8) in $R^d$ follows the flow
        $\dot\beta_j = \exp(-y_j x_j \cdot w)$: it stays within the length of its first step.""",
    where="Equations (8) and (41)",
    control="the flow runs at twice the speed",
    examples=40,
)
@given(small=small_samples(), share=magnitudes(1e-3, 0.1))
def test_equation_41(evidence, small, share):
    sample = small.sample(evidence)
    start, eta = start_and_step(evidence, small, sample, share)
    descent = descend_weights(sample, eta, STEPS, start)[0]
    t = evidence.choose(1, control=2) * eta * np.arange(1, STEPS + 1)
    flowed = start + sample.weights(flow(sample, log_time(sample, t), start, precise=True))[0]

    distances = np.linalg.norm(descent[1:] - flowed, axis=1)
    evidence.at_most(distances, np.linalg.norm(descent[1] - descent[0]), "the distance")
