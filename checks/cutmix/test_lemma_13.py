"""Lemma 13: ERM's coefficients stay logarithmic."""

from theory import claim

from ._common import along_every_family, lemmas, steps
from ._phases import LEMMA_11, SMALL_ERRORS, largest_gamma, largest_rho


@claim(
    "cutmix.lemma-13",
    statement=r"""Under ERM and up to $T^*$, $\gamma_s(s,k) + \beta\gamma_{-s}(s,k)$ and
    $\rho_{y_i}(i,p) + \beta\rho_{-y_i}(i,p)$ are at most $4\log(\eta T^*)$.""",
    basis="asymptotic",
    where="Lemma 13",
    uses=[*lemmas("10.erm"), *LEMMA_11, *SMALL_ERRORS, *steps("step-size", "noise-step")],
    control="the same is claimed of Cutout",
)
def test_lemma_13(evidence):
    evidence.note(
        r"""The statement prints $\gamma_s(-s,k)$ where its proof has $\gamma_{-s}(s,k)$. The
        classes mirror each other in the limit, so the two are equal there."""
    )
    method, growth = evidence.choose(("erm", None), control=("cutout", "n alpha^2/(sigma_d^2 d)"))
    along_every_family(evidence, method, largest_rho, "largest ρ")
    along_every_family(evidence, method, largest_gamma, "largest γ", growth=growth)
