"""Theorem 3: ERM fits the training set, and guesses on (extremely) rare data."""

from theory import Erratum, claim

from ._common import LARGE_START, SMALL_FEATURE_NOISE, SMALL_START, lemmas, steps
from ._theorems import TEST_NOISE, Theorem

CONCLUSION = r"""to $T^*$, ERM fits the training set. Its test accuracy is 1 on common data and
$1/2$ on rare and extremely rare data, up to $o(1/\mathrm{poly}(d))$."""
USES = [
    *lemmas("9.rate", 13, 15, 17, 21),
    *steps("common-beats-dominant", "dominant-beats-rare", "dominant-beats-extreme"),
    *steps("phases-ordered", "test-feature-noise", "error-below-alpha", "unlearned-below-alpha"),
]
SHARED = {
    "basis": "asymptotic",
    "where": "Theorem 3",
    "control": "ERM is claimed to learn rare features too",
}


def every_bullet(evidence, **how):
    erm = Theorem(evidence, "erm", **how)
    erm.guesses_on("rare", "extreme")
    erm.is_right_on(*evidence.choose(["common"], control=["common", "rare"]))
    erm.fits("the training set")


@claim(
    "cutmix.theorem-3",
    statement=f"From some step {CONCLUSION}",
    main=True,
    uses=[*USES, *TEST_NOISE],
    erratum=Erratum(
        kind="false",
        note=r"""Assumption 8 lets $\sigma_0\sigma_d\sqrt d$ grow, which also breaks Theorem 5.
        Gaussian noise then drowns the feature noise, and a rare feature tips the accuracy from
        $1/2$ by a power of $d$. The common feature stops once a share of about $\sigma_d^2 d/n$ of
        its samples is left on the wrong side, and as many test points are. Neither error is
        $o(1/\mathrm{poly}(d))$. The authors' proofs take the start to be small.""",
        theorems_survive=False,
        cause=LARGE_START,
    ),
    **SHARED,
)
def test_theorem_3(evidence):
    every_bullet(evidence)


@claim(
    "cutmix.theorem-3.corrected",
    statement=rf"If also $\sigma_0\sigma_d\sqrt d = o(\alpha)$, then from some step {CONCLUSION}",
    uses=USES,
    corrects="cutmix.theorem-3",
    **SHARED,
)
def test_theorem_3_corrected(evidence):
    every_bullet(evidence, given=[SMALL_START])


@claim(
    "cutmix.theorem-3.time",
    statement=rf"""If also $\sigma_0\sigma_d\sqrt d = o(\alpha)$ and $\alpha\log d = o(1)$, then
    from the proof's $T_{{\mathrm{{ERM}}}}$ {CONCLUSION}""",
    uses=USES,
    **SHARED | {"where": "Proof of Theorem 3"},
)
def test_time(evidence):
    every_bullet(evidence, given=[SMALL_START, SMALL_FEATURE_NOISE], from_the_proof_s_time=True)
