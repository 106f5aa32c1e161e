"""Lemma 32: a point where h is nearly stationary is near the minimiser.

`data_in_e_init` draws a small training set on which E_init holds. `h.Z_hat` is Lemma 31's minimiser
Ẑ, and `ell_second` is ℓ″. ε is the least that the premise allows, so each < is checked as ≤.
"""

import numpy as np
from hypothesis import assume, given

from theory import claim
from theory.cutmix.lemmas.convexity import ConvexLoss, ell_second
from theory.strategies import magnitudes, reals, seeds

from .._strategies import data_in_e_init, small_settings


@claim(
    "cutmix.lemma-32",
    statement=r"""If $\|\nabla h(Z)\| < \mu\epsilon$ with $\epsilon < \|\hat Z\|_\infty/2$, then
    $\|Z - \hat Z\| < \epsilon$.""",
    where="Lemma 32",
    uses=["cutmix.h2.strong-convexity", "cutmix.lemma-32.step"],
    control=r"$\hat Z$ has the printed sign on the negative features",
    examples=30,
)
@given(setting=small_settings(), share=magnitudes(1e-3, 1), tilt=reals(0, 1), key=seeds())
def test_lemma_32(evidence, setting, share, tilt, key):
    h = ConvexLoss(data_in_e_init(evidence, setting, key))
    n, P, K = setting.n, setting.P, setting.K
    mu = ell_second(2 * P * np.abs(h.Z_hat).max()) / ((4 * K + 2 * n * (P - 1)) * P**2 * n**2)
    largest = np.abs(h.Z_hat).max() / 2
    # Between the flattest direction and a random one, by as much as the premise allows.
    curvatures, directions = np.linalg.eigh(hessian := h.hessian(h.Z_hat))
    way = (1 - tilt) * directions[:, 0] + tilt * evidence.rng(key, "way").normal(
        size=len(curvatures)
    )
    Z = h.Z_hat + share * largest * mu / np.linalg.norm(hessian @ way) * way
    epsilon = np.linalg.norm(h.gradient(Z)) / mu
    assume(epsilon < largest)
    printed = np.where(np.arange(len(Z)) < 2 * setting.K, np.abs(h.Z_hat), h.Z_hat)
    distance = np.linalg.norm(Z - evidence.choose(h.Z_hat, control=printed))
    evidence.at_most(distance, epsilon, "the distance")


@claim(
    "cutmix.lemma-32.step",
    statement=r"""A $\mu$-strongly convex $h$ has $\mu\|Z - \hat Z\|^2 \le
    \langle\nabla h(Z), Z - \hat Z\rangle \le \|\nabla h(Z)\|\,\|Z - \hat Z\|$.""",
    basis="exact",
    where="Proof of Lemma 32",
    control=r"$2\mu$ in place of $\mu$",
)
def test_step(evidence):
    mu = evidence.choose("mu", control="2 mu")
    evidence.prove(
        f"{mu} ||Z - Z_hat||^2 <= <grad h(Z), Z - Z_hat> <= ||grad h(Z)|| ||Z - Z_hat||",
        given=["Z, Z_hat in R^d", "mu > 0", "h is mu-strongly convex", "grad h(Z_hat) = 0"],
    )
