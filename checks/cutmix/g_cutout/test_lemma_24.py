"""Lemma 24: Cutout learns common and rare features.

`run.gamma[t, OWN, k]` is γ_s(s,k), and `RIVAL` gives γ_{-s}(s,k). `run.V[k]` is |V_{s,k}|.
`hitting_time` is ηt when each first reaches the level, so the bound is multiplied by η. No
coefficient falls (Lemma 10), so it stays there.
"""

from theory import claim
from theory.cutmix.lemmas.phases import hitting_time
from theory.cutmix.trace import OWN, RIVAL

from .._common import LEMMA_11, SMALL_ERRORS, at_most, for_large_d, lemmas, steps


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
    def is_learned_in_time(run, s):
        # The premise on ρ_k, in `assuming`, is met by the common and the rare features.
        k = run.features_in(*evidence.choose(["common", "rare"], control=["extreme"]))
        gamma = run.gamma[:, OWN, k] + s.beta * run.gamma[:, RIVAL, k]
        eta_T = hitting_time(run, gamma, level=1)
        return at_most(eta_T, 9 * s.n * s.P / (s.beta * run.V[k]))

    evidence.note(
        r"The summary after this lemma has $\sigma_d$ in its premise. We read $\sigma_b$."
    )
    for_large_d(evidence, "cutout", is_learned_in_time, "time to learn")
