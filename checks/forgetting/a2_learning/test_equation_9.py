"""Equations (9) and (13): the weights are ŵ log t, up to a bounded residual.

`some_settings` is eight settings that meet A.1–A.3. `signed` is the y x, and `by_cvxpy` gives the α
of ŵ = Σ α y x. `flow` gives the β of w = w(0) + Σ β_j y_j x_j under gradient flow, at log-times
τ = log(1 + dσ²t). In a setting, `D` is dσ² and `tau_A` is the log-time at which the first stage
ends.
"""

import math

import numpy as np

from theory import Plot, Series, claim
from theory.forgetting.data import draw, first_split, misalignment, second_split
from theory.forgetting.dynamics import flow
from theory.forgetting.max_margin import by_cvxpy

from .._common import (
    some_settings,
)

TAUS = (1e2, 1e3, 1e4, 1e5, 1e6, 1e7)
MEAN_CLASSIFIER = "ŵ replaced by the multiple of Σ y x that has its length"


def follow(evidence, sample, start):
    """At each of TAUS: ‖ŵ‖ + ‖ρ‖ over its first value, and the angle between w and ŵ."""
    signed = sample.signed[0]
    w_hat, mean = by_cvxpy(signed) @ signed, signed.sum(axis=0)
    length = np.linalg.norm(w_hat)
    w_hat = evidence.choose(w_hat, control=mean * length / np.linalg.norm(mean))

    w = start + flow(sample, TAUS, start, precise=True)[0] @ signed
    log_t = np.subtract(TAUS, math.log(sample.setting.D))
    size = length + np.linalg.norm(w - np.outer(log_t, w_hat), axis=1)
    return size / size[0], misalignment(w, w_hat)


def residuals_are_bounded(evidence, growths):
    largest = dict(zip(TAUS, np.max(growths, axis=0), strict=True))
    evidence.ladder(
        lambda tau: (largest[tau], 1),
        f"the most that ‖ŵ‖ + ‖ρ‖ has grown, in {len(growths)} settings",
        sizes=TAUS,
        axis="τ",
        fit_constant=True,
        error=1.001,  # ρ is w − ŵ log t, so the solvers' errors are multiplied by up to τ = 1e7.
    )


@claim(
    "forgetting.equation-9",
    statement=r"""On the first split $w(t) = \hat w \log t + \rho(t)$, where $\hat w$ is the
        hard-margin SVM and $\rho$ stays bounded.""",
    basis="asymptotic",
    where="Equations (9) and (11)",
    uses=["forgetting.equation-10", "forgetting.equation-41", "forgetting.lemma-5"],
    control=MEAN_CLASSIFIER,
)
def test_equation_9(evidence):
    growths, curves = [], []
    for setting in some_settings(evidence):
        (A,) = draw(setting, evidence.rng("equation-9", str(setting)), 1, first_split(setting.n))
        growth, angles = follow(evidence, A, np.zeros_like(A.signed[:, 0]))
        growths.append(growth)
        curves.append(Series(label=f"n = {setting.n}, d = {setting.d:.2g}", x=TAUS, y=angles))
    residuals_are_bounded(evidence, growths)

    title, axes = "The angle to the SVM falls like 1/τ", {"log_x": True, "log_y": True}
    evidence.plot(Plot(title=title, x_label="τ", y_label="angle", series=curves[:3], **axes))
    evidence.note(r"Time is measured as $\tau = \log(1 + d\sigma^2 t)$.")


@claim(
    "forgetting.equation-13",
    statement=r"""Started from the first stage's weights, the second stage follows
        $w_B(t) = \hat w_B \log t + \rho_B(t)$ with $\rho_B$ bounded.""",
    basis="asymptotic",
    where="Equation (13)",
    uses=["forgetting.equation-9"],
    control=MEAN_CLASSIFIER,
)
def test_equation_13(evidence):
    growths = []
    for setting in some_settings(evidence):
        rng = evidence.rng("equation-13", str(setting))
        A, B = draw(setting, rng, 1, first_split(setting.n), second_split(setting.n))
        growths.append(follow(evidence, B, A.weights(flow(A, [setting.tau_A])[:, 0]))[0])
    residuals_are_bounded(evidence, growths)
