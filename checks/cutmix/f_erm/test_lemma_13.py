"""Lemma 13: ERM's coefficients stay logarithmic."""

import math

from theory import claim
from theory.cutmix.trace import OWN, RIVAL

from .._common import (
    LEMMA_11,
    SMALL_ERRORS,
    at_most,
    for_large_d,
    lemmas,
    steps,
)


@claim(
    "cutmix.lemma-13",
    statement=r"""Under ERM and up to $T^*$, $\gamma_s(s,k) + \beta\gamma_{-s}(s,k)$ and
    $\rho_{y_i}(i,p) + \beta\rho_{-y_i}(i,p)$ are at most $4\log(\eta T^*)$.""",
    basis="asymptotic",
    where="Lemma 13",
    uses=[*lemmas("10.erm"), *LEMMA_11, *SMALL_ERRORS, *steps("step-size", "noise-step")],
    control="the same is claimed of Cutout",
)
def test_lemma_13(evidence):
    # Both sums are at least 0 by Lemma 10, under which no coefficient falls.
    def gamma_is_bounded(run, s):
        gamma = run.gamma[:, OWN] + s.beta * run.gamma[:, RIVAL]
        return at_most(gamma, 4 * math.log(run.eta_T_star))

    def rho_is_bounded(run, s):
        rho = run.rho[:, OWN] + s.beta * run.rho[:, RIVAL]
        return at_most(rho, 4 * math.log(run.eta_T_star))

    evidence.note(
        r"""The statement prints $\gamma_s(-s,k)$ where its proof has $\gamma_{-s}(s,k)$. The
        classes mirror each other in the limit, so the two are equal there."""
    )
    method = evidence.choose("erm", control="cutout")
    for_large_d(evidence, method, rho_is_bounded, "largest ρ")
    for_large_d(evidence, method, gamma_is_bounded, "largest γ")
