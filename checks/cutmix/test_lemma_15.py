"""Lemma 15: ERM learns common features quickly."""

from functools import partial

from theory import claim

from ._common import along_every_family, lemmas, steps
from ._phases import LEMMA_11, SMALL_ERRORS, features_are_learned


@claim(
    "cutmix.lemma-15",
    statement=r"""Under ERM a common feature has $\gamma_s(s,k) + \beta\gamma_{-s}(s,k) \ge 1$
    within $9n/(\eta\beta|V_{s,k}|)$ steps.""",
    basis="asymptotic",
    where="Lemma 15",
    uses=[*lemmas(13, 14), *LEMMA_11, *SMALL_ERRORS, *steps("alpha-small")],
    assuming=["1/(beta rho_C) << n alpha^2/(sigma_d^2 d)"],
    control="the same is claimed of a rare feature",
)
def test_lemma_15(evidence):
    sides = partial(features_are_learned, [evidence.choose("common", control="rare")], lambda s: 9)
    along_every_family(evidence, "erm", sides, "time to learn")
