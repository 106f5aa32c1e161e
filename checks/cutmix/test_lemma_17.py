"""Lemma 17: ERM fits (extremely) rare data by memorising its dominant noise."""

from theory import claim
from theory.cutmix.lemmas.phases import BACKGROUND, DOMINANT, patch_memorized

from ._common import along_every_family, lemmas, steps
from ._phases import LEMMA_11, SMALL_ERRORS


@claim(
    "cutmix.lemma-17",
    statement=r"""Under ERM the dominant noise of an (extremely) rare sample has
    $\rho_s + \beta\rho_{-s} \ge 1/P$ within $18n/(\eta P\beta\sigma_d^2 d)$ steps.""",
    basis="asymptotic",
    where="Lemma 17",
    uses=[*lemmas(13, 16), *LEMMA_11, *SMALL_ERRORS, *steps("alpha-small", "background-weak")],
    assuming=["n/(beta sigma_d^2 d) << alpha^2/max(rho_R, rho_E)"],
    control="the same is claimed of a background noise",
)
def test_lemma_17(evidence):
    slots = evidence.choose(DOMINANT, control=BACKGROUND)

    def sides(trace):
        s = trace.setting
        return patch_memorized(trace, slots), 18 * s.n / (s.P * s.beta * s.D)

    along_every_family(evidence, "erm", sides, "time to memorise")
