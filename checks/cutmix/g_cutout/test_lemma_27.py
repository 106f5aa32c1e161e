"""Lemma 27: Cutout's comparator W* is near.

`comparators` gives one W* for each extremely rare k*: the weights at T_Cutout, with M added to ρ_s
and ρ_{-s} of every noise in V_{s*,k*}. Q keeps of the weights the part that is made of that feature
and of those samples' noise (Lemma 12). T_Cutout is when Σ_p (ρ_y + βρ_{-y}) over the kept noises
has reached 1 (Lemma 26) for the last extremely rare input that keeps its feature and has its
dominant patch cut. `squared_distance` is the left side, and `V` is |V_{s*,k*}|.
"""

import numpy as np

from theory import claim
from theory.cutmix.lemmas.persistence import comparators
from theory.cutmix.trace import ALL_NOISE

from .._common import (
    NO_OVERLAPS,
    at_most,
    for_large_d,
    lemmas,
    steps,
)


@claim(
    "cutmix.lemma-27",
    statement=r"""$\|Q(W^{(T_{\mathrm{Cutout}})}) - Q(W^*)\|^2 \le 24M^2 P|V_{s^*,k^*}|/(\sigma_b^2
    d)$, where $W^*$ adds $M = \log(2\eta T^*/\alpha^2)/\beta$ to every noise of $V_{s^*,k^*}$.""",
    basis="asymptotic",
    where="Lemma 27",
    uses=[*lemmas("9.rate", 12), *steps("near-orthogonal", "few-extreme")],
    control=r"$\sigma_d$ in place of $\sigma_b$, as the proof's last line has it",
)
def test_lemma_27(evidence):
    def comparator_is_near(run, s):
        M = np.log(2 * run.eta_T_star / s.alpha**2) / s.beta
        sigma = evidence.choose(s.sigma_b, control=s.sigma_d)
        W_stars = comparators(run, "extreme", adding=M, to=ALL_NOISE)
        return at_most(
            [W_star.squared_distance() for W_star in W_stars],
            [24 * M**2 * s.P * W_star.V / (sigma**2 * s.d) for W_star in W_stars],
        )

    evidence.note(NO_OVERLAPS)
    for_large_d(evidence, "cutout", comparator_is_near, "squared distance")
