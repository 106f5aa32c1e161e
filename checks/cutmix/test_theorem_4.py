"""Theorem 4: Cutout also learns rare features, and guesses on extremely rare data.

`for_large_d` requires a bound for all large d, on every family that meets Assumption 8 and what is
`given`. `s` is the setting, and T* is d/η. The outer probability is not sampled: `run` is the limit
of training on data in E_init, whose chance is `lemma-9.rate`. Each < is checked as ≤.

Nor can a test error of o(1/poly d) be sampled. On a test point, y f is the output of its `feature`,
plus or minus that of its `feature_noise` with equal chance, plus Gaussian noise whose deviation is
at most `noise`. We hold that tail, `log_error`, under d^-10.

`window` is the times from the proof's T_Cutout on. By then ρ_s + βρ_{-s} sums to 1 over the noise
of each extremely rare input that keeps its feature and has its dominant patch cut.
"""

from functools import partial

import numpy as np

from theory import Erratum, claim
from theory.cutmix.lemmas.outcomes import (
    AT_THE_END,
    closest_fit,
    deviations,
    log_error,
    on_test_data,
)
from theory.cutmix.lemmas.phases import window

from ._common import (
    LARGE_START,
    SMALL_FEATURE_NOISE,
    SMALL_START,
    SMALLER_START,
    at_most,
    for_large_d,
    lemmas,
    steps,
)
from ._demonstrations import RARE_ERROR
from ._theorems import TAIL, show

PROBABILITY = r"probability $1 - o(1/\mathrm{poly}(d))$ over the data and the initial weights"
CONCLUSION = r"""to $T^*$, Cutout has $y_i f(X_{i,\mathcal{C}}) > 0$ and $y_i f(X_i) > 0$ for all
$i$ and every set $\mathcal{C}$ of $C$ patches. Its test accuracy is 1 on common and rare data and
$1/2$ on extremely rare data, so $1 - \sum_{k \in K_E}\rho_k/2$ in all, up to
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


def every_bullet(evidence, given=(), times=lambda run: AT_THE_END):
    """Some T will do, so the bullets are judged at T*, unless the proof's `times` are given."""

    def fits_cut_inputs(run, s):
        # For the worst i, cut and time, y_i f(X_{i,C}) = rest − feature_noise.
        feature_noise, rest = closest_fit(run, times(run), kept=s.P - s.C)
        return at_most(feature_noise, rest)

    def fits_whole_inputs(run, s):
        feature_noise, rest = closest_fit(run, times(run), kept=s.P)
        return at_most(feature_noise, rest)

    def accuracy_is_1(run, s):
        tiers = "common", evidence.choose("rare", control="extreme")
        return 10 * np.log(s.d), -log_error(run, times(run), *tiers)

    def accuracy_is_half(run, s):
        feature, feature_noise, noise = on_test_data(run, times(run), "extreme")
        return at_most(feature + deviations(s.d) * noise, feature_noise)

    show(evidence, "cutout")
    require = partial(for_large_d, evidence, given=given, error_of="output")
    require("cutout", accuracy_is_1, TAIL, error_of="tail")
    require("cutout", accuracy_is_half, "all else against the feature noise")
    require("cutout", fits_cut_inputs, "feature noise against the rest, on cut inputs")
    require("cutout", fits_whole_inputs, "feature noise against the rest, on whole inputs")


@claim(
    "cutmix.theorem-4",
    statement=f"With {PROBABILITY}, from some step {CONCLUSION}",
    main=True,
    uses=[*USES, *steps("init-background", "init-test-noise")],
    erratum=Erratum(
        kind="false",
        note=r"""Assumption 8 lets $\sigma_0\sigma_d\sqrt d$ grow, which also breaks Theorem 5. A
        rare feature then stays far smaller than the output of a fresh noise patch, and the accuracy
        on rare data tends to $1/2$, as under ERM. The authors' proofs take the start to be
        small.""",
        theorems_survive=False,
        cause=LARGE_START,
        demonstration=RARE_ERROR,
    ),
    **SHARED,
)
def test_theorem_4(evidence):
    every_bullet(evidence)


@claim(
    "cutmix.theorem-4.corrected",
    statement=rf"""If also $\sigma_0\sigma_d\sqrt d = o(\alpha)$, then with {PROBABILITY}, from
    some step {CONCLUSION}""",
    uses=USES,
    corrects="cutmix.theorem-4",
    **SHARED,
)
def test_theorem_4_corrected(evidence):
    every_bullet(evidence, given=[SMALL_START])


@claim(
    "cutmix.theorem-4.time",
    statement=rf"""If also $\sigma_0\sigma_d\sqrt d = o(\alpha/\sqrt{{\log d}})$ and $\alpha\log d =
    o(1)$, then with {PROBABILITY}, from
    the proof's $T_{{\mathrm{{Cutout}}}}$ {CONCLUSION}""",
    uses=USES,
    **SHARED | {"where": "Proof of Theorem 4"},
)
def test_time(evidence):
    every_bullet(evidence, given=[SMALLER_START, SMALL_FEATURE_NOISE], times=window)
