"""Lemma 18: ERM's comparator W* is near.

`comparators` gives one W* for each rare or extremely rare k*: the weights at T_ERM, with M added to
ρ_s and ρ_{-s} of each dominant noise in V_{s*,k*}. Q keeps of the weights the part that is made of
that feature and of those samples' noise (Lemma 12). T_ERM is when the last (extremely) rare sample
meets Lemma 17. `squared_distance` is the left side, and `V` is |V_{s*,k*}|.
"""

import numpy as np

from theory import claim
from theory.cutmix.lemmas.persistence import comparators
from theory.cutmix.trace import ALL_NOISE, DOMINANT

from .._common import (
    NO_OVERLAPS,
    at_most,
    for_large_d,
    lemmas,
    steps,
)


@claim(
    "cutmix.lemma-18",
    statement=r"""$\|Q(W^{(T_{\mathrm{ERM}})}) - Q(W^*)\|^2 \le 24M^2|V_{s^*,k^*}|/(\sigma_d^2 d)$,
    where $W^*$ adds $M = \log(2\eta T^*/\alpha^2)/\beta$ to the dominant noises of
    $V_{s^*,k^*}$.""",
    basis="asymptotic",
    where="Lemma 18",
    uses=[*lemmas("9.rate", 12), *steps("near-orthogonal", "few-rare", "few-extreme")],
    control="$W^*$ adds $M$ to the background noises too",
)
def test_lemma_18(evidence):
    def comparator_is_near(run, s):
        M = np.log(2 * run.eta_T_star / s.alpha**2) / s.beta
        noises = evidence.choose(DOMINANT, control=ALL_NOISE)
        W_stars = comparators(run, "rare", "extreme", adding=M, to=noises)
        return at_most(
            [W_star.squared_distance() for W_star in W_stars],
            [24 * M**2 * W_star.V / (s.sigma_d**2 * s.d) for W_star in W_stars],
        )

    evidence.note(NO_OVERLAPS)
    for_large_d(evidence, "erm", comparator_is_near, "squared distance")
