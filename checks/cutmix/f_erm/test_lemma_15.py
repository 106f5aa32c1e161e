"""Lemma 15: ERM learns common features quickly.

`run.gamma[t, OWN, k]` is γ_s(s,k), and `RIVAL` gives γ_{-s}(s,k). `run.V[k]` is |V_{s,k}|.
`hitting_time` is ηt when each first reaches the level, so the bound is multiplied by η. No
coefficient falls (Lemma 10), so it stays there.
"""

from theory import claim
from theory.cutmix.lemmas.phases import hitting_time
from theory.cutmix.trace import OWN, RIVAL

from .._common import LEMMA_11, SMALL_ERRORS, at_most, for_large_d, lemmas, steps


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
    def is_learned_in_time(run, s):
        # The premise on ρ_k, in `assuming`, is met by the common features alone.
        k = run.features_in(evidence.choose("common", control="rare"))
        gamma = run.gamma[:, OWN, k] + s.beta * run.gamma[:, RIVAL, k]
        eta_T = hitting_time(run, gamma, level=1)
        return at_most(eta_T, 9 * s.n / (s.beta * run.V[k]))

    for_large_d(evidence, "erm", is_learned_in_time, "time to learn")
