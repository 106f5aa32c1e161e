"""Theorem 5: CutMix learns every feature."""

from theory import Erratum, claim
from theory.cutmix.lemmas.minimizer import Equations
from theory.cutmix.paper import TIERS

from ._common import LARGE_START, lemmas, steps
from ._theorems import TEST_NOISE, Theorem

CONCLUSION = r"""CutMix reaches a point where the gradient's norm is $1/\mathrm{poly}(d)$, the
training set is fitted, and the test accuracy is 1 on common, rare and extremely rare data."""
USES = [
    *lemmas("9.rate", "10.cutmix", "31.minimizer", 32),
    "cutmix.h2.descent",
    *steps("descent", "feature-noise-small", "error-small"),
]
# Below this, what is left is the engine's own error.
GRADIENT_ERROR = 1e-6
FAULTY = ["cutmix.h2.singular-value", "cutmix.h2.equation-18"]
CONTROL = "the test accuracy is claimed of Cutout"


def every_bullet(evidence, given=()):
    def stationary(run, s):
        """Any power of d will do."""
        return run.gradient_norm, s.d ** (-1 / 50) + GRADIENT_ERROR

    def at_the_minimizer(run, s):
        """Unlearned rare features leave a small gradient too, so H.2.5's conclusion is judged."""
        z = evidence.shared(Equations(s.P, 1).root)[0]
        return abs(run.outputs()[-1] / z - 1).max(), 0.01

    Theorem(evidence, evidence.choose("cutmix", control="cutout"), given).is_right_on(*TIERS)
    cutmix = Theorem(evidence, "cutmix", given)
    cutmix.require(stationary, "gradient norm")
    cutmix.require(at_the_minimizer, "relative distance from z*")
    cutmix.fits("the training set")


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
        size. It drowns the features' outputs, which end as constants, and the accuracy is $1/2$. We
        follow only the end. An earlier $T$ should not help, since on the way a rare feature moves
        far more slowly than its samples' noise.""",
        theorems_survive=False,
        cause=LARGE_START,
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
    corrects="cutmix.theorem-5",
    control=CONTROL,
)
def test_theorem_5_corrected(evidence):
    every_bullet(evidence, given=["sigma_0 sigma_d sqrt(d) << 1"])
