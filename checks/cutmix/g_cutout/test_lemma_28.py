"""Lemma 28: Cutout's comparator W* fits its samples, however they are cut.

`comparators` gives one W* for each extremely rare k*: the weights at T_Cutout, with M added to ρ_s
and ρ_{-s} of every noise in V_{s*,k*}. Q keeps of the weights the part that is made of that feature
and of those samples' noise (Lemma 12). T_Cutout is when Σ_p (ρ_y + βρ_{-y}) over the kept noises
has reached 1 (Lemma 26) for the last extremely rare input that keeps its feature and has its
dominant patch cut. `kept` is how many patches an input keeps, and every choice of them counts.
"""

import numpy as np

from theory import claim
from theory.cutmix.lemmas.persistence import comparators
from theory.cutmix.trace import ALL_NOISE

from .._common import (
    SMALL_ERRORS,
    at_least,
    for_large_d,
    lemmas,
    steps,
)


@claim(
    "cutmix.lemma-28",
    statement=r"""From $T_{\mathrm{Cutout}}$ on, each cut input of $V_{s^*,k^*}$ has
    $\langle y_i\nabla f(X_{i,C}), Q(W^*)\rangle \ge M\beta/2$.""",
    basis="asymptotic",
    where="Lemma 28",
    uses=[*lemmas("9.rate", 12, 22), *SMALL_ERRORS, *steps("few-extreme")],
    control="$W^*$ subtracts $M$",
)
def test_lemma_28(evidence):
    def comparator_is_aligned(run, s):
        M = np.log(2 * run.eta_T_star / s.alpha**2) / s.beta
        W_stars = comparators(run, "extreme", adding=evidence.choose(M, control=-M), to=ALL_NOISE)
        # The least ⟨y ∇f(X), Q(W*)⟩ over the times from T on, and over the inputs of V.
        alignments = [W_star.least_alignment(kept=s.P - s.C) for W_star in W_stars]
        return at_least(alignments, M * s.beta / 2)

    for_large_d(
        evidence, "cutout", comparator_is_aligned, "the bound against the least inner product"
    )
