"""Theorem 5: CutMix learns every feature."""

from theory import Erratum, claim
from theory.cutmix.lemmas.minimizer import Equations

from ._common import for_large_d, lemmas, steps
from ._theorems import RESOLVED, TEST_NOISE, fits, has_test_accuracy

CONCLUSION = r"""CutMix reaches a point where the gradient's norm is $1/\mathrm{poly}(d)$, the
training set is fitted, and the test accuracy is 1 on common, rare and extremely rare data."""
USES = [
    *lemmas("9.rate", "10.cutmix", "31.minimizer", 32),
    "cutmix.h2.descent",
    *steps("descent", "feature-noise-small", "error-small"),
]
# Below these, what is left is the limit engine's own error, and shows no trend.
GRADIENT_ERROR, OUTPUT_ERROR = 1e-6, 1e-4
FAULTY = ["cutmix.h2.singular-value", "cutmix.h2.equation-18"]
CONTROL = "the test accuracy is claimed of Cutout"


def every_bullet(evidence):
    def stationary(run, s):
        """Any power of d will do. This one is 1e-4 at the top rung, which the solver resolves."""
        return max(run.gradient_norm - GRADIENT_ERROR, 0), s.d ** (-1 / 50)

    def at_the_minimizer(run, s):
        """Unlearned rare features leave a small gradient too, so H.2.5's conclusion is judged."""
        z = Equations(s.P, 1).root()[0]
        return max(abs(run.outputs()[-1] / z - 1).max() - OUTPUT_ERROR, 0), RESOLVED

    for_large_d(evidence, "cutmix", stationary, "gradient norm")
    for_large_d(evidence, "cutmix", at_the_minimizer, "relative distance from z*")
    fits(evidence, "cutmix", "the training set")
    has_test_accuracy(
        evidence, evidence.choose("cutmix", control="cutout"), common=1, rare=1, extreme=1
    )


@claim(
    "cutmix.theorem-5",
    statement=CONCLUSION,
    basis="asymptotic",
    where="Theorem 5",
    main=True,
    uses=[*USES, *FAULTY, *TEST_NOISE, *steps("init-output")],
    control=CONTROL,
    erratum=Erratum(
        kind="false",
        note=r"""Assumption 8 lets $\sigma_0\sigma_d\sqrt d$ grow. Training never touches the
        initial weights outside the span of the data, so a fresh noise patch gives an output of that
        size. It drowns the features' outputs, which are constants, and the accuracy is $1/2$. With
        that size bounded, we found no failure.""",
        theorems_survive=False,
    ),
)
def test_theorem_5(evidence):
    every_bullet(evidence)


@claim(
    "cutmix.theorem-5.corrected",
    statement=rf"If also $\sigma_0\sigma_d\sqrt d = o(1)$, then {CONCLUSION}",
    basis="asymptotic",
    where="Theorem 5",
    uses=[*USES, *(f"{name}.corrected" for name in FAULTY)],
    assuming=["sigma_0 sigma_d sqrt(d) << 1"],
    corrects="cutmix.theorem-5",
    control=CONTROL,
)
def test_theorem_5_corrected(evidence):
    every_bullet(evidence)
