"""Equations (17) to (21): the law of the rare mean's product with the second split's SVM.

`some_settings` meet A.1–A.3. `coefficients` is the α of ŵ = Σ α y x, and `means[R]` is μ_r.
"""

import math
from functools import partial

import numpy as np
from scipy.special import ndtr

from theory import claim
from theory.forgetting.data import R, draw, first_split, second_split
from theory.forgetting.max_margin import coefficients

from ._common import some_settings


@claim(
    "forgetting.equation-17",
    statement=r"""$\mu_r \cdot \hat w = \sum \alpha_i y_i\,\mu_r \cdot z_i$, which is centred with a
        variance of $k\mu^2\sigma^2\sum\alpha_i^2$. We require a Gaussian's chance of passing one
        such deviation, with a tenth to spare.""",
    basis="statistical",
    where="Equations (17) to (21)",
    uses=["forgetting.equation-10"],
    control="the variance lacks its factor $k\\mu^2/\\sigma^2$",
)
def test_equation_17(evidence):
    def passes_one_deviation(s, rng, runs):
        A, B = draw(s, rng, runs, first_split(s.n), second_split(s.n))
        alpha, mu_r = coefficients(B), A.means[R]
        product = (B.weights(alpha[:, None])[:, 0]) @ mu_r
        evidence.close(
            product,
            (alpha * B.y * (B.z @ mu_r)).sum(axis=1),
            "(18)",
            within=1e-9 * np.abs(product).max(),
        )
        scale = evidence.choose(math.sqrt(s.k) * s.mu, control=s.sigma) * s.sigma
        return np.abs(product), scale * np.linalg.norm(alpha, axis=1)

    for setting in some_settings(evidence)[:4]:
        event, what = partial(passes_one_deviation, setting), f"it passes one deviation ({setting})"
        evidence.probability_at_most(event, 2 * ndtr(-1) + 0.1, what, trials=100)
    evidence.note(
        r"The paper takes the $\alpha_i$ to be independent of the noise, as they nearly are."
    )
