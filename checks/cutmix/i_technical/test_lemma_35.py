"""Lemma 35: the gradient of a feature's samples is bounded by their loss.

`data_in_e_init` draws a small training set on which E_init holds, and `weights` a random W.
`BOUNDED` is the premise that r ≤ 1, α ≤ 1 and σ_d² d ≥ 1, which Assumption 8 gives for large d and
every one of `small_settings` meets. `summed_over` gives the loss summed over one V_{s,k}, that
sum's gradient, and |V_{s,k}|. `LOSS` defines ℓ(z) = log(1 + exp(−z)) and ℓ′.
"""

import numpy as np
from hypothesis import given

from theory import claim
from theory.cutmix.lemmas.smoothness import summed_over
from theory.strategies import magnitudes, seeds

from .._common import LOSS, lemmas, steps
from .._strategies import BOUNDED, data_in_e_init, small_settings, weights


@claim(
    "cutmix.lemma-35",
    statement=r"""$\|\nabla\sum_{i \in V_{s,k}}\ell(y_i f(X_i))\|^2 \le 8P^2\sigma_d^2 d\,|V_{s,k}|
    \sum_{i \in V_{s,k}}\ell(y_i f(X_i))$ for every $W$.""",
    where="Lemma 35",
    uses=[*lemmas("9.norms", "35.loss"), *steps("dominant-norm", "feature-noise-norm")],
    control=r"$\sigma_b$ in place of $\sigma_d$",
    examples=60,
)
@given(setting=small_settings(), scale=magnitudes(1e-3, 30), key=seeds())
def test_lemma_35(evidence, setting, scale, key):
    evidence.premise(BOUNDED, True)
    data = data_in_e_init(evidence, setting, key)
    W, P, d = weights(evidence, data, scale, key), setting.P, setting.d
    sigma = evidence.choose(setting.sigma_d, control=setting.sigma_b)
    for feature in range(2 * setting.K):
        loss, gradient, V = summed_over(data, "erm", feature, W)
        evidence.at_most(
            np.sum(gradient**2), 8 * P**2 * sigma**2 * d * V * loss, "the squared gradient"
        )


@claim(
    "cutmix.lemma-35.loss",
    statement=r"$\ell'(z)^2 \le -\ell'(z) \le \ell(z)$ for all real $z$.",
    basis="exact",
    where="Proofs of Lemmas 35 and 36",
    control=r"$-\ell' \le \ell/2$",
)
def test_loss(evidence):
    evidence.prove(f"l'(z)^2 <= -l'(z) <= l(z)/{evidence.choose(1, control=2)}", given=LOSS)
