"""Theorem 3: ERM fits the training set, and guesses on (extremely) rare data."""

from theory import Erratum, claim

from ._common import lemmas, steps
from ._theorems import TEST_NOISE, fits, has_test_accuracy

CONCLUSION = r"""from $T_{\mathrm{ERM}}$ to $T^*$ ERM fits the training set. Its test accuracy is 1
on common data and $1/2$ on rare and extremely rare data, up to $o(1/\mathrm{poly}(d))$."""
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


def every_bullet(evidence):
    rare = evidence.choose(1 / 2, control=1)
    fits(evidence, "erm", "the training set")
    has_test_accuracy(evidence, "erm", common=1, rare=rare, extreme=1 / 2)


@claim(
    "cutmix.theorem-3",
    statement=f"At every step {CONCLUSION}",
    main=True,
    uses=[*USES, *TEST_NOISE],
    erratum=Erratum(
        kind="false",
        note=r"""Assumption 8 lets $\sigma_0\sigma_d\sqrt d$ grow, which also breaks Theorem 5.
        The common feature then stops once a share of about $\sigma_d^2 d/n$ of its samples is left
        on the wrong side, and as many test points are. That tends to 0, but can be far more than
        the rare data's share, let alone $o(1/\mathrm{poly}(d))$. The authors' proofs take the start
        to be small.""",
        theorems_survive=False,
    ),
    **SHARED,
)
def test_theorem_3(evidence):
    every_bullet(evidence)


@claim(
    "cutmix.theorem-3.corrected",
    statement=rf"If also $\sigma_0\sigma_d\sqrt d = o(\alpha)$, then at every step {CONCLUSION}",
    uses=USES,
    assuming=["sigma_0 sigma_d sqrt(d) << alpha"],
    corrects="cutmix.theorem-3",
    **SHARED,
)
def test_theorem_3_corrected(evidence):
    evidence.note(
        r"""By $T_{\mathrm{ERM}}$ a rare sample has memorised only $1/P$, and feature noise pulls
        against it with about $\alpha\log d$. So the fit has a late onset if $\alpha$ is large."""
    )
    every_bullet(evidence)
