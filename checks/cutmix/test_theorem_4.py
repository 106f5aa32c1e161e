"""Theorem 4: Cutout also learns rare features, and guesses on extremely rare data."""

from theory import Erratum, claim

from ._common import LARGE_START, SMALL_FEATURE_NOISE, SMALL_START, lemmas, steps
from ._theorems import TEST_NOISE, Theorem

CONCLUSION = r"""to $T^*$, Cutout fits the training set, cut or whole. Its
test accuracy is 1 on common and rare data and $1/2$ on extremely rare data, up to
$o(1/\mathrm{poly}(d))$."""
USES = [
    *lemmas("9.rate", 22, 24, 26, 30),
    *steps("common-beats-background", "rare-beats-background", "background-beats-extreme"),
    *steps("cutout-phases-ordered", "test-feature-noise"),
    *steps("error-below-alpha", "unlearned-below-alpha"),
]
SHARED = {
    "basis": "asymptotic",
    "where": "Theorem 4",
    "control": "Cutout is claimed to learn extremely rare features too",
}


def every_bullet(evidence, **how):
    cutout = Theorem(evidence, "cutout", **how)
    cutout.is_right_on("common", evidence.choose("rare", control="extreme"))
    cutout.guesses_on("extreme")
    cutout.fits("cut inputs", cut=True)
    cutout.fits("whole inputs")


@claim(
    "cutmix.theorem-4",
    statement=f"From some step {CONCLUSION}",
    main=True,
    uses=[*USES, *TEST_NOISE],
    erratum=Erratum(
        kind="false",
        note=r"""Assumption 8 lets $\sigma_0\sigma_d\sqrt d$ grow, which also breaks Theorem 5. A
        rare feature then stays far smaller than the output of a fresh noise patch, and the accuracy
        on rare data tends to $1/2$, as under ERM. The authors' proofs take the start to be
        small.""",
        theorems_survive=False,
        cause=LARGE_START,
    ),
    **SHARED,
)
def test_theorem_4(evidence):
    every_bullet(evidence)


@claim(
    "cutmix.theorem-4.corrected",
    statement=rf"If also $\sigma_0\sigma_d\sqrt d = o(\alpha)$, then from some step {CONCLUSION}",
    uses=USES,
    corrects="cutmix.theorem-4",
    **SHARED,
)
def test_theorem_4_corrected(evidence):
    every_bullet(evidence, given=[SMALL_START])


@claim(
    "cutmix.theorem-4.time",
    statement=rf"""If also $\sigma_0\sigma_d\sqrt d = o(\alpha)$ and $\alpha\log d = o(1)$, then
    from the proof's $T_{{\mathrm{{Cutout}}}}$ {CONCLUSION}""",
    uses=USES,
    **SHARED | {"where": "Proof of Theorem 4"},
)
def test_time(evidence):
    every_bullet(evidence, given=[SMALL_START, SMALL_FEATURE_NOISE], from_the_proof_s_time=True)
