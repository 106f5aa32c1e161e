"""Lemma 3: the tail of the product of two Gaussian vectors.

`product_tail(d, t)` is the exact P(|z_1 · z_2| > t) for σ_1 = σ_2 = 1.
"""

import math

from hypothesis import given, reject

from theory import claim
from theory.forgetting.concentration import product_tail, square_tail
from theory.strategies import magnitudes, sizes

c, c_0 = 1 / 4, (1 - math.log(2)) / 2


@claim(
    "forgetting.lemma-3",
    statement=r"""For independent $z_1 \sim N(0, \sigma_1^2 I_d)$ and
        $z_2 \sim N(0, \sigma_2^2 I_d)$, $P(|z_1 \cdot z_2| > t)$ is at most
        $2\exp(-c t^2/(d\sigma_1^2\sigma_2^2)) + 2\exp(-c_0 d)$. We take $c = 1/4$ and
        $c_0 = (1 - \log 2)/2$.""",
    where="Lemma 3",
    uses=["forgetting.theorem-5", "forgetting.theorem-6"],
    control="z₁ and z₂ are one vector",
    examples=300,
)
@given(d=sizes(5, 1e6), deviations=magnitudes(1.7, 30))
def test_lemma_3(evidence, d, deviations):
    # Both sides depend on t/(σ₁σ₂) alone.
    t = deviations * math.sqrt(d)
    bound = 2 * math.exp(-c * t**2 / d) + 2 * math.exp(-c_0 * d)
    if bound >= 1:
        reject()
    one_vector = square_tail(d, 1, max(t - d, 0))
    evidence.at_most(evidence.choose(product_tail(d, t), control=one_vector), bound, "the tail")
