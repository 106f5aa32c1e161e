"""Maini et al., B.2, C.1 and C.3: SSFT finds wrong labels, however the network is trained.

The paper trains ResNet-9 on CIFAR-10 with 10% of the labels wrong. We train a narrow one on 1,000
images of Fashion-MNIST at 14×14 pixels, with the same share wrong. Every AUC is of a single run.
"""

import numpy as np

from theory import Plot, claim
from theory.experiments.measures import correlation, correlation_of_the_first

from ._noise import (
    CHANCE_AUC,
    SHUFFLED,
    STRONG_AUC,
    STRONG_CORRELATION,
    late_and_kept_are_true,
    ssft_detects,
    trained,
)
from ._seeds import does_not_carry_over, show, with_intervals

STABILITY = "stability-fashion"
NETWORKS, SCHEDULES = ("resnet-9", "lenet"), ("triangular", "cosine", "linear")
LARGE_RATE, TINY_RATE = 0.1, 0.0001


@claim(
    "forgetting.experiment-c3.detection",
    statement="""On Fashion-MNIST with 10% of the labels wrong, an early SSFT tells the wrong labels
    from the rest with an AUC above 0.9.""",
    basis="statistical",
    where="C.1 (Figure 8), C.3",
    control=SHUFFLED,
)
def test_detection(evidence):
    ssft_detects(evidence, STABILITY)


@claim(
    "forgetting.experiment-b2.quadrants",
    statement="""On Fashion-MNIST with 10% of the labels wrong, the examples that are learned late
    and kept are true to their class: under 5% of them have a wrong label. Most wrong labels are
    learned late and forgotten.""",
    basis="statistical",
    where="B.2, Figure 6",
    control=SHUFFLED,
)
def test_quadrants(evidence):
    late_and_kept_are_true(evidence, STABILITY)


@claim(
    "forgetting.experiment-c1.seeds",
    statement="""On Fashion-MNIST with 10% of the labels wrong, the SSFTs of two seeds have a
    correlation above 0.5, and a higher one than their FSLTs have.""",
    basis="statistical",
    where="C.1, stability across seeds, which has 0.83 and 0.56 on CIFAR-10",
    control=SHUFFLED,
)
def test_seeds(evidence):
    (one,), (other,) = (trained(evidence, STABILITY, "reference", repeat=each) for each in (0, 1))
    ssft = np.array([*map(correlation, one.ssft, other.ssft)])
    fslt = np.array([*map(correlation, one.fslt, other.fslt)])
    show(evidence, "correlation of FSLT", fslt)
    evidence.over_seeds(ssft, "correlation of SSFT", above=STRONG_CORRELATION, normal=True)
    evidence.over_seeds(ssft - fslt, "correlation of SSFT minus FSLT's", above=0, normal=True)


@does_not_carry_over("the tenth that is forgotten first correlates less than the whole")
@claim(
    "forgetting.experiment-c1.architectures",
    statement="""On Fashion-MNIST with 10% of the labels wrong, the SSFTs of ResNet-9 and ResNet-18
    have a correlation above 0.5, and a higher one among the tenth that ResNet-9 forgets first.""",
    basis="statistical",
    where="C.1, stability across architectures, which has 0.62 and 0.87 with ResNet-50 on CIFAR-10",
    control=SHUFFLED,
)
def test_architectures(evidence):
    names = ("reference", "resnet-18")
    (small,), (large,) = (trained(evidence, STABILITY, name, seeds=12) for name in names)
    overall = np.array([*map(correlation, small.ssft, large.ssft)])
    first = np.array([*map(correlation_of_the_first, small.ssft, large.ssft)])
    show(evidence, "correlation among the first tenth", first)
    evidence.over_seeds(overall, "correlation of SSFT", above=STRONG_CORRELATION, normal=True)
    evidence.over_seeds(
        first - overall, "the first tenth's correlation minus that", above=0, normal=True
    )


@does_not_carry_over("Adam does not spoil FSLT")
@claim(
    "forgetting.experiment-c1.optimizers",
    statement="""On Fashion-MNIST with 10% of the labels wrong, FSLT finds wrong labels under SGD
    (an AUC above 0.6) and fails under Adam (below 0.6), where SSFT's AUC is still above 0.9.""",
    basis="statistical",
    where="C.1, Figure 7",
    control=SHUFFLED,
)
def test_optimizers(evidence):
    (sgd,), (adam,) = (trained(evidence, STABILITY, name) for name in ("reference", "adam"))
    evidence.over_seeds(sgd.fslt_auc, "AUC of FSLT with SGD", above=CHANCE_AUC, normal=True)
    evidence.over_seeds(adam.ssft_auc, "AUC of SSFT with Adam", above=STRONG_AUC, normal=True)
    evidence.over_seeds(adam.fslt_auc, "AUC of FSLT with Adam", below=CHANCE_AUC, normal=True)


@claim(
    "forgetting.experiment-c1.schedules",
    statement="""On Fashion-MNIST with 10% of the labels wrong and a peak rate of 0.1 in the second
    stage, SSFT has an AUC above 0.9 for ResNet-9 and LeNet, with a triangular, a cosine or a rising
    linear schedule.""",
    basis="statistical",
    where="C.1, Figure 8",
    control=SHUFFLED,
)
def test_schedules(evidence):
    for cell, auc in grid(evidence)[LARGE_RATE].items():
        evidence.over_seeds(auc, f"AUC: {cell}, {LARGE_RATE}", above=STRONG_AUC, normal=True)


@claim(
    "forgetting.experiment-c1.rates",
    statement="""On Fashion-MNIST with 10% of the labels wrong, for both networks and all three
    schedules, a peak rate of 0.0001 in the second stage leaves SSFT with an AUC below 0.6, and a
    rate of 0.1 gives a higher one.""",
    basis="statistical",
    where="C.1, Figure 8",
    control="The two rates change places.",
)
def test_rates(evidence):
    aucs, rates = grid(evidence, shuffle=False), (TINY_RATE, LARGE_RATE)
    evidence.plot(
        Plot(
            title="Finding wrong labels",
            x_label="peak rate of the second stage",
            y_label="AUC of SSFT",
            series=[
                with_intervals(cell, rates, [aucs[rate][cell] for rate in rates])
                for cell in aucs[TINY_RATE]
            ],
            log_x=True,
        )
    )
    tiny, large = (aucs[rate] for rate in evidence.choose(rates, control=rates[::-1]))
    for cell in tiny:
        evidence.over_seeds(
            large[cell] - tiny[cell], f"AUC's gain with the rate: {cell}", above=0, normal=True
        )
        evidence.over_seeds(tiny[cell], f"AUC: {cell}, {TINY_RATE}", below=CHANCE_AUC, normal=True)


def grid(evidence, **options):
    """Each run's AUC, by the rate and then by the network and schedule."""
    aucs = {LARGE_RATE: {}, TINY_RATE: {}}
    for network in NETWORKS:
        cells = [(f"{network}, {schedule}", rate) for schedule in SCHEDULES for rate in aucs]
        names = [f"{cell}, {rate:g}" for cell, rate in cells]
        runs = trained(evidence, "grid-fashion", *names, **options)
        for (cell, rate), each in zip(cells, runs, strict=True):
            aucs[rate][cell] = each.ssft_auc
            show(evidence, f"AUC: {cell}, {rate}", each.ssft_auc)
    return aucs
