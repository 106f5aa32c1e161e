"""Lemma 12: the coefficients are unique, and Q splits the weights by feature.

W is the weights after one step. `coefficients_of` solves Lemma 10's decomposition for γ and ρ, and
`freedom` is the dimension of its solutions. `displacement` sums the decomposition's terms for one
feature v_{s,k} and the noise of V_{s,k}, which is Q^(s,k)(W). Of E_init only linear independence is
needed, so the data are drawn freely.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from theory import claim
from theory.cutmix.lemmas import decomposition, smoothness
from theory.strategies import seeds

from .._common import lemmas
from .._strategies import explicit_settings, independent_data

# The coefficients come from a least-squares solve, whose condition number stays under 1e4.
SOLVE_ERROR = 1e-9


@claim(
    "cutmix.lemma-12",
    statement=r"""Weights in the span of the data have one set of coefficients $\gamma$, $\rho$. The
    parts $Q^{(s,k)}(W)$ sum to $W - W^{(0)}$, and each moves by its own samples' gradient.""",
    where="Lemma 12",
    uses=lemmas("9.independence", "10.erm", "10.cutout"),
    control="there are more patches than dimensions",
    examples=30,
)
@given(setting=explicit_settings(), method=st.sampled_from(["erm", "cutout"]), key=seeds())
def test_lemma_12(evidence, setting, method, key):
    setting = evidence.choose(setting, control=setting.but(d=setting.n + 2 * setting.K))
    data = independent_data(evidence, setting, key)
    W = next(decomposition.dense_weights(data, method))
    coefficients, freedom = decomposition.coefficients_of(data, W)
    evidence.require(freedom == 0, "other coefficients give the same weights")

    within = SOLVE_ERROR * np.abs(W).max()
    Q = [decomposition.displacement(data, coefficients, k) for k in range(2 * setting.K)]
    evidence.close(sum(Q), W - data.W0, "the sum of the Q", within=within)
    for feature in np.unique(data.layout.feature):
        _, gradient, _ = smoothness.summed_over(data, method, feature, data.W0)
        evidence.close(Q[feature], -setting.eta / setting.n * gradient, "Q", within=within)
