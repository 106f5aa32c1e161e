"""Corollary 1: noise vectors are nearly orthogonal.

`chance_at_most` requires P(event) ≤ bound for large C, at the settings that meet A.1–A.3 and
k ≤ d/C. `largest_overlap` is the largest |z_i · z_j| with i ≠ j, among n examples.
"""

import math

from theory import claim
from theory.forgetting.concentration import largest_overlap
from theory.forgetting.data import draw, second_split

from .._common import (
    chance_at_most,
)

c = 2


@claim(
    "forgetting.corollary-1",
    statement=r"""For large $C$, with probability $1 - \delta/6$, all pairs $i \ne j$ have
        $|z_i \cdot z_j| < c\sigma^2\sqrt{d \log(n/\delta)}$. We take $c = 2$.""",
    basis="statistical",
    where="Corollary 1",
    uses=["forgetting.lemma-3", "forgetting.assumptions.steps.norms-concentrate"],
    control="the bound without its logarithm, as if there were one pair",
)
def test_corollary_1(evidence):
    def overlapping(setting, rng, runs):
        (B,) = draw(setting, rng, runs, second_split(setting.n))
        logarithm = evidence.choose(math.log(setting.n / setting.delta), control=1)
        return largest_overlap(B), c * setting.sigma**2 * math.sqrt(setting.d * logarithm)

    chance_at_most(
        evidence,
        overlapping,
        lambda setting: setting.delta / 6,
        "a pair overlaps more",
        trials=1000,
    )
