"""Lemma 17: ERM fits (extremely) rare data by memorising its dominant noise."""

from theory import claim
from theory.cutmix.lemmas.phases import hitting_time
from theory.cutmix.trace import BACKGROUND, DOMINANT, OWN, RIVAL

from .._common import LEMMA_11, SMALL_ERRORS, at_most, for_large_d, lemmas, steps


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
    def is_memorized_in_time(run, s):
        # The premise on ρ_k, in `assuming`, is met by the rare and the extremely rare features.
        i, p = run.groups_in("rare", "extreme"), evidence.choose(DOMINANT, control=BACKGROUND)
        rho = run.rho[:, OWN] + s.beta * run.rho[:, RIVAL]
        eta_T = hitting_time(run, rho[:, p, i], level=1 / s.P)
        return at_most(eta_T, 18 * s.n / (s.P * s.beta * s.sigma_d**2 * s.d))

    for_large_d(evidence, "erm", is_memorized_in_time, "time to memorise")
