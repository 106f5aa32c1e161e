"""Theorem 5: Hoeffding's inequality.

`gaussian_tail(sd, t)` is the exact P(|N(0, sd²)| ≥ t), and `sign_sum_tail(a, t)` is the exact P(|Σ
a_i θ_i| ≥ t) for fair signs θ_i.
"""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from theory import claim
from theory.forgetting.concentration import gaussian_tail, sign_sum_tail
from theory.strategies import magnitudes

c_0 = 1 / 2
# Below this many standard deviations the bound is above 1.
LEAST_DEVIATIONS = 1.18


@claim(
    "forgetting.theorem-5",
    statement=r"""Independent centred sub-Gaussian $\theta_i$ have
        $P(|\sum a_i\theta_i| \ge t) \le 2\exp(-c_0 t^2/(K^2\|a\|^2))$. We take $c_0 = 1/2$, with
        $K$ the largest standard deviation, for Gaussians and for fair signs.""",
    where="Theorem 5",
    control="all the θ are one draw",
    examples=150,
)
@given(
    terms=st.lists(st.tuples(magnitudes(0.1, 10), magnitudes(0.1, 10)), min_size=1, max_size=10),
    deviations=magnitudes(LEAST_DEVIATIONS, 30),
)
def test_theorem_5(evidence, terms, deviations):
    a, sigma = np.array(terms).T
    t = deviations * sigma.max() * np.linalg.norm(a)
    bound = 2 * math.exp(-c_0 * t**2 / (sigma.max() * np.linalg.norm(a)) ** 2)

    weights = evidence.choose(a * sigma, control=np.array([a @ sigma]))
    evidence.at_most(gaussian_tail(np.linalg.norm(weights), t), bound, "the tail for Gaussians")
    evidence.at_most(sign_sum_tail(weights, t), bound, "the tail for signs")
    evidence.note(r"The paper calls $K$ the variance, and then rightly sets $K = \sigma$.")


@claim(
    "forgetting.theorem-5.chernoff",
    statement=r"""A fair sign has $E e^{s\theta} \le e^{s^2/2}$, as a standard Gaussian has. So
        Chernoff's method gives the theorem with $c_0 = 1/2$.""",
    basis="exact",
    where="Theorem 5, our constant",
    control=r"$e^{s^2/3}$",
)
def test_chernoff(evidence):
    evidence.prove(f"cosh(s) <= exp(s^2/{evidence.choose(2, control=3)})")
