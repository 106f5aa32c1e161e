"""Maini et al., B.1 and B.2, on CIFAR-10 itself, at a size that two cores can train.

The paper trains ResNet-9 on 50,000 images for up to 100 epochs a stage. We train one of an eighth
of its width on 6,000 for up to 25. In both, 10% of the labels are wrong.
"""

from theory import claim

from ._noise import SHUFFLED, late_and_kept_are_true, ssft_detects
from ._seeds import does_not_carry_over

PRESET, SEEDS = "forgetting-cifar10-small", 6


@does_not_carry_over("the AUC is under 0.9 at this size")
@claim(
    "forgetting.experiment-c3.cifar-10.detection",
    statement="""On 6,000 images of CIFAR-10 with 10% of the labels wrong, an early SSFT tells the
    wrong labels from the rest with an AUC above 0.9.""",
    basis="statistical",
    where="C.1 (Figure 8), C.3",
    control=SHUFFLED,
)
def test_detection(evidence):
    ssft_detects(evidence, PRESET, SEEDS)


@claim(
    "forgetting.experiment-b2.cifar-10.quadrants",
    statement="""On 6,000 images of CIFAR-10 with 10% of the labels wrong, the examples that are
    learned late and kept are true to their class: under 5% of them have a wrong label. Most wrong
    labels are learned late and forgotten.""",
    basis="statistical",
    where="B.2, Figure 6",
    control=SHUFFLED,
)
def test_quadrants(evidence):
    late_and_kept_are_true(evidence, PRESET, SEEDS)
