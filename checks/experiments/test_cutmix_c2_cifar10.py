"""Oh and Yun, C.2, on CIFAR-10 itself, at a size that two cores can train.

The paper trains ResNet-18 on 50,000 images for 200 epochs. We train one of an eighth of its width
on 5,000 for 32.
"""

from theory import claim

from ._augmentation import Study
from ._seeds import does_not_carry_over

STUDY = Study("cutmix-cifar10-small", seeds=6, pair=("dog", "cat"))


@does_not_carry_over("ERM is the most accurate at this size")
@claim(
    "cutmix.experiment-c2.cifar-10.accuracy",
    statement="On 5,000 images of CIFAR-10, test accuracy rises from ERM to Cutout to CutMix.",
    basis="statistical",
    where="C.2, which has 95.16%, 96.05% and 96.29% on all 50,000",
    control="It rises in the opposite order.",
)
def test_accuracy_order(evidence):
    STUDY.accuracy_rises(evidence)


@does_not_carry_over("ERM has the largest outputs at this size")
@claim(
    "cutmix.experiment-c2.cifar-10.clean-outputs",
    statement=r"""On 5,000 images of CIFAR-10, an unmixed dog's output for dog minus that for cat is
    larger on average after Cutout than after ERM or CutMix.""",
    basis="statistical",
    where="C.2, Figure 4 (left)",
    control="It is largest after CutMix.",
)
def test_clean_outputs(evidence):
    STUDY.cutout_has_the_largest_outputs(evidence)


@claim(
    "cutmix.experiment-c2.cifar-10.mixed-outputs",
    statement=r"""On those dogs mixed with cats at $\lambda = 0.8$ and $0.6$, that difference of
    outputs has shorter tails after CutMix than after ERM or Cutout: its central 98% is
    narrower.""",
    basis="statistical",
    where="C.2, Figure 4 (centre and right)",
    control="ERM has the shortest tails.",
)
def test_mixed_outputs(evidence):
    STUDY.cutmix_has_the_shortest_tails(evidence)
