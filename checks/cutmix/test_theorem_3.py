"""Theorem 3: ERM fits the training set, and guesses on (extremely) rare data."""

from theory import claim

from ._common import lemmas, steps
from ._theorems import TEST_NOISE, fits, has_test_accuracy, warn_of_a_large_start


@claim(
    "cutmix.theorem-3",
    statement=r"""At every step from $T_{\mathrm{ERM}}$ to $T^*$, ERM fits the training set. Its
    test accuracy is 1 on common data, and $1/2$ on rare and on extremely rare data.""",
    basis="asymptotic",
    where="Theorem 3",
    main=True,
    uses=[
        *lemmas("9.rate", 13, 15, 17, 21),
        *TEST_NOISE,
        *steps("common-beats-dominant", "dominant-beats-rare", "dominant-beats-extreme"),
        *steps(
            "phases-ordered", "test-feature-noise", "error-below-alpha", "unlearned-below-alpha"
        ),
    ],
    control="ERM is claimed to learn rare features too",
)
def test_theorem_3(evidence):
    warn_of_a_large_start(evidence, "erm")
    evidence.note(
        r"""By $T_{\mathrm{ERM}}$ a rare sample has memorised only $1/P$, and feature noise pulls
        against it with about $\alpha\log d$. On a family where that is not yet small at the top
        rung, the fit is undecided."""
    )
    fits(evidence, "erm", "the training set")
    has_test_accuracy(
        evidence, "erm", common=1, rare=evidence.choose(1 / 2, control=1), extreme=1 / 2
    )
