"""Lemma 23: under Cutout, background noise is not memorised at first.

`run.rho[t, :, p, i]` is ρ_s(i,p) for both s. `hitting_time` is ηt when each first reaches the
level, so the bound is multiplied by η. Its > is checked as ≥.
"""

from theory import claim
from theory.cutmix.lemmas.phases import hitting_time
from theory.cutmix.trace import ALL_NOISE, BACKGROUND

from .._common import at_least, for_large_d, lemmas


@claim(
    "cutmix.lemma-23",
    statement=r"""Under Cutout every background noise's $\rho$ stays below $\alpha^2$ for more than
    $2n\alpha^2/(3\eta\sigma_b^2 d)$ steps.""",
    basis="asymptotic",
    where="Lemma 23",
    uses=lemmas("9.rate", "10.cutout"),
    control="the same is claimed of the dominant noise",
)
def test_lemma_23(evidence):
    def noise_stays_small(run, s):
        rho = run.rho[:, :, evidence.choose(BACKGROUND, control=ALL_NOISE)]
        eta_T = hitting_time(run, rho, level=s.alpha**2)
        return at_least(eta_T, 2 * s.n * s.alpha**2 / (3 * s.sigma_b**2 * s.d))

    for_large_d(
        evidence, "cutout", noise_stays_small, "the bound against the time taken", error_of="output"
    )
