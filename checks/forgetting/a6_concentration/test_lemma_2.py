"""Lemma 2: the direction of the weights tends to that of the hard-margin SVM.

`small_samples` are first splits with n ≤ 24 and d ≤ 10n, which need not meet A.1–A.3. `signed` is
the y x, and `by_cvxpy` gives the α of ŵ = Σ α y x. `flow` gives the β of w = w(0) + Σ β_j y_j x_j
under gradient flow, at log-times τ = log(1 + dσ²t). `misalignment` is the distance between two
directions, and `D` is dσ².
"""

import numpy as np
from hypothesis import given

from theory import claim
from theory.forgetting.data import misalignment
from theory.forgetting.dynamics import flow
from theory.forgetting.max_margin import by_cvxpy

from ..small import small_samples

TAUS = np.geomspace(1e2, 1e8, 7)


@claim(
    "forgetting.lemma-2",
    statement=r"""On any separable dataset, $w(t)/\|w(t)\|$ tends to $\hat w/\|\hat w\|$.""",
    where="Lemma 2 and equation (12)",
    uses=["forgetting.equation-10", "forgetting.equation-41"],
    control="the direction tends to that of Σ y x",
    examples=40,
)
@given(small=small_samples())
def test_lemma_2(evidence, small):
    sample = small.separable_sample(evidence)
    signed = sample.signed[0]
    w_hat = by_cvxpy(signed) @ signed
    w = flow(sample, TAUS, precise=True)[0] @ signed
    limit = evidence.choose(w_hat, control=signed.sum(axis=0))

    log_gamma2_t = TAUS - np.log(sample.setting.D * (w_hat @ w_hat))
    evidence.at_most(misalignment(w, limit) ** 2 / 2, np.log(small.n) / log_gamma2_t, "1 − cos")
    evidence.note(
        r"""The lemma names no rate, so it is held to one that we derived for gradient flow from
        zero: $1 - \cos \le \log n / \log(\gamma^2 t)$, where $\gamma = 1/\|\hat w\|$."""
    )
