"""Lemma 16: under ERM, a feature is not learned before its frequency allows.

`run.gamma[t, :, k]` is γ_s(s,k) and γ_{-s}(s,k). `hitting_time` is ηt when each first reaches the
level, so the bound is multiplied by η. Its > is checked as ≥.
"""

from theory import claim
from theory.cutmix.lemmas.phases import hitting_time
from theory.cutmix.paper import TIERS

from .._common import at_least, for_large_d, lemmas


@claim(
    "cutmix.lemma-16",
    statement=r"""Under ERM both $\gamma$ of a feature stay below $\alpha^2$ for more than
    $n\alpha^2/(\eta|V_{s,k}|)$ steps.""",
    basis="asymptotic",
    where="Lemma 16",
    uses=lemmas("9.rate", "10.erm"),
    control="every feature is held to the bound of the rarest",
)
def test_lemma_16(evidence):
    def features_stay_small(run, s):
        k = run.features_in(*TIERS)  # Every (s, k), of any frequency. V is |V_{s,k}|.
        V = evidence.choose(run.V[k], control=run.V[k].min())
        # ηt when each γ first reaches the level, by neuron and feature; ∞ if it never does.
        eta_T = hitting_time(run, run.gamma[:, :, k], level=s.alpha**2)
        return at_least(eta_T, s.n * s.alpha**2 / V)

    for_large_d(
        evidence, "erm", features_stay_small, "the bound against the time taken", error_of="output"
    )
