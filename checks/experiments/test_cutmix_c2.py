"""Oh and Yun, C.2: ERM, Cutout and CutMix on real images, and Figure 4.

The paper trains ResNet-18 on CIFAR-10 for 200 epochs. We train a narrow ResNet-9 for 60, on 2,000
images of Fashion-MNIST at 14×14 pixels, and mix shirts with T-shirts where it mixes dogs with cats.
"""

from theory import claim

from ._augmentation import Study
from ._seeds import does_not_carry_over

STUDY = Study("cutmix-fashion", seeds=10, pair=("shirt", "T-shirt"))


@does_not_carry_over("ERM is the most accurate, and CutMix the least")
@claim(
    "cutmix.experiment-c2.accuracy",
    statement="On Fashion-MNIST, test accuracy rises from ERM to Cutout to CutMix.",
    basis="statistical",
    where="C.2, which has 95.16%, 96.05% and 96.29% on CIFAR-10",
    control="It rises in the opposite order.",
)
def test_accuracy_order(evidence):
    STUDY.accuracy_rises(evidence)


@claim(
    "cutmix.experiment-c2.clean-outputs",
    statement=r"""On Fashion-MNIST's unmixed shirts ($\lambda = 1$), the output for shirt minus that
    for T-shirt is larger on average after Cutout than after ERM or CutMix.""",
    basis="statistical",
    where="C.2, Figure 4 (left)",
    control="It is largest after CutMix.",
)
def test_clean_outputs(evidence):
    STUDY.cutout_has_the_largest_outputs(evidence)


@claim(
    "cutmix.experiment-c2.mixed-outputs",
    statement=r"""On Fashion-MNIST's shirts mixed with T-shirts at $\lambda = 0.8$ and $0.6$, that
    difference of outputs has shorter tails after CutMix than after ERM or Cutout: its central 98%
    is narrower.""",
    basis="statistical",
    where="C.2, Figure 4 (centre and right)",
    control="ERM has the shortest tails.",
)
def test_mixed_outputs(evidence):
    STUDY.cutmix_has_the_shortest_tails(evidence)
