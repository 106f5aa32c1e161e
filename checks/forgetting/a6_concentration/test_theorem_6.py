"""Theorem 6: Bernstein's inequality, in the form for squared Gaussians that the paper uses.

`square_tail(d, σ, t)` is the exact P(|‖z‖² − dσ²| ≥ t).
"""

import math

from hypothesis import given, reject

from theory import claim
from theory.forgetting.concentration import square_tail
from theory.strategies import magnitudes, sizes

c_1 = (1 - math.log(2)) / 2
"""Chernoff's exponent at t = dσ², where the two regimes meet. No larger constant holds."""


@claim(
    "forgetting.theorem-6",
    statement=r"""For $z \sim N(0, \sigma^2 I_d)$, $P(|\|z\|^2 - d\sigma^2| \ge t)$ is at most
        $2\exp(-(c_1/\sigma^2)\min(t^2/(d\sigma^2), t))$. We take $c_1 = (1 - \log 2)/2$.""",
    where="Theorem 6",
    control="all coordinates are one draw",
    examples=150,
)
@given(d=sizes(1, 1e6), sigma=magnitudes(1e-3, 1e3), deviations=magnitudes(2.2, 60))
def test_theorem_6(evidence, d, sigma, deviations):
    t = deviations * math.sqrt(d) * sigma**2
    bound = 2 * math.exp(-c_1 / sigma**2 * min(t**2 / (d * sigma**2), t))
    if bound >= 1:
        reject()
    tail = evidence.choose(square_tail(d, sigma, t), control=square_tail(1, sigma * d**0.5, t))
    evidence.at_most(tail, bound, "the tail")
    evidence.note("Other sub-exponential variables are not tried: the paper uses none.")


@claim(
    "forgetting.theorem-6.chernoff",
    statement=r"""Chernoff's exponent for $\|z\|^2 = (1 + x) d\sigma^2$ is $(x - \log(1 + x))/2$ in
        each coordinate. That is at least $c_1\min(x^2, |x|)$ for $c_1 = (1 - \log 2)/2$.""",
    basis="exact",
    where="Theorem 6, our constant",
    control="$c_1 = 1/6$",
)
def test_chernoff(evidence):
    c_1 = evidence.choose("(1 - log(2))/2", control="1/6")
    evidence.prove(f"(x - log(1 + x))/2 >= ({c_1}) min(x^2, |x|)", given=["x > -1"])
