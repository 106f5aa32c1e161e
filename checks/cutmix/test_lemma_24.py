"""Lemma 24: Cutout learns common and rare features."""

from functools import partial

from theory import claim

from ._common import along_every_family, lemmas, steps
from ._phases import LEMMA_11, SMALL_ERRORS, features_are_learned


@claim(
    "cutmix.lemma-24",
    statement=r"""Under Cutout a common or rare feature has $\gamma_s(s,k) + \beta\gamma_{-s}(s,k)
    \ge 1$ within $9nP/(\eta\beta|V_{s,k}|)$ steps.""",
    basis="asymptotic",
    where="Lemma 24",
    uses=[*lemmas(22, 23), *LEMMA_11, *SMALL_ERRORS, *steps("alpha-small")],
    assuming=["1/(beta rho_R) << n alpha^2/(sigma_b^2 d)"],
    control="the same is claimed of an extremely rare feature",
)
def test_lemma_24(evidence):
    evidence.note(
        r"The summary after this lemma has $\sigma_d$ in its premise. We read $\sigma_b$."
    )
    tiers = evidence.choose(["common", "rare"], control=["extreme"])
    sides = partial(features_are_learned, tiers, lambda s: 9 * s.P)
    along_every_family(evidence, "cutout", sides, "time to learn")
