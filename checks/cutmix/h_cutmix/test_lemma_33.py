"""Lemma 33: the CutMix loss is smooth.

`data_in_e_init` draws a small training set on which E_init holds, and `weights` a random W.
`BOUNDED` is the premise that r ≤ 1, α ≤ 1 and σ_d² d ≥ 1, which Assumption 8 gives for large d and
every one of `small_settings` meets. `setting.D` is σ_d² d. `DEFINITION_2` defines φ and φ′, and
`LOSS` defines ℓ(z) = log(1 + exp(−z)), ℓ′ and ℓ″, as `l`, `l'` and `l2`. The `scale` of a
comparison is the size of the numbers whose rounding it allows for.
"""

from dataclasses import replace

import numpy as np
from hypothesis import given

from theory import claim
from theory.cutmix.engines.dense import Dense
from theory.strategies import magnitudes, seeds

from .._common import DEFINITION_2, LOSS, lemmas, steps
from .._strategies import BOUNDED, data_in_e_init, small_settings, weights


@claim(
    "cutmix.lemma-33",
    statement=r"The gradient of the CutMix loss is $L$-Lipschitz, with $L = 9P\sigma_d^2 d/r$.",
    where="Lemma 33",
    uses=[*lemmas("9.norms"), *steps("smoothing-bounded", "dominant-norm", "feature-noise-norm")],
    control=r"the network has a plain leaky ReLU, with no smoothing",
    examples=60,
)
@given(setting=small_settings(), scale=magnitudes(1e-9, 10), apart=magnitudes(1e-3, 1), key=seeds())
def test_lemma_33(evidence, setting, scale, apart, key):
    evidence.premise(BOUNDED, True)
    data = data_in_e_init(evidence, setting, key)
    kinked = replace(data, setting=setting.but(r=1e-300))
    gradient = Dense(evidence.choose(data, control=kinked), "cutmix").gradient
    W, gap = weights(evidence, data, scale, key), weights(evidence, data, scale * apart, key, "gap")
    change = np.linalg.norm(gradient(W + gap) - gradient(W))
    L = 9 * setting.P * setting.sigma_d**2 * setting.d / setting.r
    evidence.at_most(change, L * np.linalg.norm(gap), "the change in the gradient", scale=setting.D)


@claim(
    "cutmix.lemma-33.scalars",
    statement=r"""$|\ell'| \le 1$ and $0 < \ell'' \le 1/4$. $\phi$ is 1-Lipschitz, and $\phi'$ is
    $1/r$-Lipschitz.""",
    basis="exact",
    where="Proof of Lemma 33",
    control=r"$\phi'$ is 1-Lipschitz",
)
def test_scalars(evidence):
    r = evidence.choose("r", control="1")
    evidence.prove("|l'(z)| <= 1 and 0 < l2(z) <= 1/4", given=LOSS)
    evidence.prove("|phi(x) - phi(y)| <= |x - y|", given=DEFINITION_2)
    evidence.prove(f"|phi'(x) - phi'(y)| <= |x - y|/{r}", given=DEFINITION_2)
