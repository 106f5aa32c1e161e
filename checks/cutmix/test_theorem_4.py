"""Theorem 4: Cutout also learns rare features, and guesses on extremely rare data."""

from theory import claim

from ._common import lemmas, steps
from ._theorems import TEST_NOISE, fits, has_test_accuracy, warn_of_a_large_start


@claim(
    "cutmix.theorem-4",
    statement=r"""At every step from $T_{\mathrm{Cutout}}$ to $T^*$, Cutout fits the training set,
    cut or whole. Its test accuracy is 1 on common and on rare data, and $1/2$ on extremely rare
    data.""",
    basis="asymptotic",
    where="Theorem 4",
    main=True,
    uses=[
        *lemmas("9.rate", 22, 24, 26, 30),
        *TEST_NOISE,
        *steps("common-beats-background", "rare-beats-background", "background-beats-extreme"),
        *steps(
            "cutout-phases-ordered",
            "test-feature-noise",
            "error-below-alpha",
            "unlearned-below-alpha",
        ),
    ],
    control="Cutout is claimed to learn extremely rare features too",
)
def test_theorem_4(evidence):
    warn_of_a_large_start(evidence, "cutout")
    fits(evidence, "cutout", "cut inputs", cut=True)
    fits(evidence, "cutout", "whole inputs")
    has_test_accuracy(
        evidence, "cutout", common=1, rare=1, extreme=evidence.choose(1 / 2, control=1)
    )
