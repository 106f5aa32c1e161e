"""Lemma 19: ERM's comparator W* fits its samples.

`comparators` gives one W* for each rare or extremely rare k*: the weights at T_ERM, with M added to
ρ_s and ρ_{-s} of each dominant noise in V_{s*,k*}. Q keeps of the weights the part that is made of
that feature and of those samples' noise (Lemma 12). T_ERM is when the last (extremely) rare sample
meets Lemma 17. `kept` is how many patches an input has.
"""

import numpy as np

from theory import claim
from theory.cutmix.lemmas.persistence import comparators
from theory.cutmix.trace import DOMINANT

from .._common import (
    SMALL_ERRORS,
    at_least,
    for_large_d,
    lemmas,
    steps,
)


@claim(
    "cutmix.lemma-19",
    statement=r"""From $T_{\mathrm{ERM}}$ on, each sample of $V_{s^*,k^*}$ has
    $\langle y_i\nabla f(X_i), Q(W^*)\rangle \ge M\beta/2$.""",
    basis="asymptotic",
    where="Lemma 19",
    uses=[*lemmas("9.rate", 12, 13), *SMALL_ERRORS, *steps("few-rare", "few-extreme")],
    control="$W^*$ subtracts $M$",
)
def test_lemma_19(evidence):
    def comparator_is_aligned(run, s):
        M = np.log(2 * run.eta_T_star / s.alpha**2) / s.beta
        W_stars = comparators(
            run, "rare", "extreme", adding=evidence.choose(M, control=-M), to=DOMINANT
        )
        # The least ⟨y ∇f(X), Q(W*)⟩ over the times from T on, and over the inputs of V.
        alignments = [W_star.least_alignment(kept=s.P) for W_star in W_stars]
        return at_least(alignments, M * s.beta / 2)

    for_large_d(evidence, "erm", comparator_is_aligned, "the bound against the least inner product")
