"""Lemma 14: under ERM, noise is not memorised at first.

`run.rho` has ρ_s(i,p) for every s, i and p. `hitting_time` is ηt when each first reaches the level,
so the bound is multiplied by η. Its > is checked as ≥.
"""

from theory import claim
from theory.cutmix.lemmas.phases import hitting_time

from .._common import at_least, for_large_d, lemmas


@claim(
    "cutmix.lemma-14",
    statement=r"""Under ERM every $\rho$ stays below $\alpha^2$ for more than
    $2n\alpha^2/(3\eta\sigma_d^2 d)$ steps.""",
    basis="asymptotic",
    where="Lemma 14",
    uses=lemmas("9.rate", "10.erm"),
    control=r"$\sigma_b$ in place of $\sigma_d$",
)
def test_lemma_14(evidence):
    def noise_stays_small(run, s):
        sigma = evidence.choose(s.sigma_d, control=s.sigma_b)
        eta_T = hitting_time(run, run.rho, level=s.alpha**2)
        return at_least(eta_T, 2 * s.n * s.alpha**2 / (3 * sigma**2 * s.d))

    for_large_d(evidence, "erm", noise_stays_small, "the bound against the time taken")
