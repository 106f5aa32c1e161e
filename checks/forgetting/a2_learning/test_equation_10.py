"""The hard-margin SVM (10), as a sum over its support vectors (16).

`small_samples` are first splits with n ≤ 24 and d ≤ 10n, which need not meet A.1–A.3. `signed` is
the y x, and `by_cvxpy` gives the α of ŵ = Σ α y x. `coefficients` finds α by the other method.
`kkt_residual` is 0 just when every α_i ≥ 0, every margin is at least 1, and for each i one of the
two is tight.
"""

import numpy as np
from hypothesis import given

from theory import claim
from theory.forgetting.max_margin import KKT_TOLERANCE, by_cvxpy, coefficients, kkt_residual

from ..small import small_samples

# An interior-point answer with residual r can be off by √r where an example barely counts.
AGREEMENT = KKT_TOLERANCE**0.5


@claim(
    "forgetting.equation-10",
    statement=r"""On separable data, the shortest $w$ with all margins at least $1$ is
        $\sum \alpha_i y_i x_i$, where $\alpha_i \ge 0$ and only examples of margin $1$ count.
        cvxpy and nonnegative least squares find the same one.""",
    where="Equations (10) and (16)",
    control="the least-squares fit that puts every margin at 1",
    examples=40,
)
@given(small=small_samples())
def test_equation_10(evidence, small):
    sample = small.separable_sample(evidence)
    gram, signed = sample.gram[0], sample.signed[0]
    interpolant = np.linalg.lstsq(gram, np.ones(small.n))[0]
    alpha = evidence.choose(coefficients(sample)[0], control=interpolant)
    evidence.at_most(kkt_residual(gram, alpha), KKT_TOLERANCE, "the KKT residual")

    w = by_cvxpy(signed) @ signed
    evidence.close(alpha @ signed, w, "the weights", within=AGREEMENT * np.linalg.norm(w))
