"""Oh and Yun, C.2: ERM, Cutout and CutMix on real images, and Figure 4.

The paper trains ResNet-18 on CIFAR-10 for 200 epochs. The analogue trains LeNet on half of the
8×8 digits for 30, and mixes eights with threes where the paper mixes dogs with cats.
"""

from operator import methodcaller

import numpy as np

from theory import claim
from theory.experiments import analogues, plots

from ._seeds import look_for, replicates, show

SEEDS = 10


@claim(
    "cutmix.experiment-c2.accuracy",
    statement="""On CIFAR-10 test accuracy rises from ERM to Cutout to CutMix: the paper has 95.16%,
    96.05% and 96.29%. We look for that order with LeNet on digits.""",
    basis="statistical",
    where="C.2",
)
def test_accuracy_order(evidence):
    runs = replicates(evidence, SEEDS, analogues.augmentation)
    accuracy = by_method(runs, lambda outcome: outcome.accuracy)
    for name, values in accuracy.items():
        show(evidence, f"accuracy of {name}", values)
    look_for(
        evidence,
        {
            "Cutout's accuracy minus ERM's": accuracy["Cutout"] - accuracy["ERM"],
            "CutMix's accuracy minus Cutout's": accuracy["CutMix"] - accuracy["Cutout"],
        },
    )


@claim(
    "cutmix.experiment-c2.clean-outputs",
    statement=r"""On unmixed CIFAR-10 images ($\lambda = 1$), Cutout's output for the true class
    over a similar one is larger than ERM's and CutMix's. We look for this with LeNet on digits.""",
    basis="statistical",
    where="C.2, Figure 4 (left)",
)
def test_clean_outputs(evidence):
    runs = replicates(evidence, SEEDS, analogues.augmentation)
    plot_histograms(evidence, runs, ratio=1)
    output = by_method(runs, lambda outcome: outcome.margins[1].mean())
    look_for(
        evidence,
        {
            f"Cutout's mean output minus {other}'s": output["Cutout"] - output[other]
            for other in ("ERM", "CutMix")
        },
    )


@claim(
    "cutmix.experiment-c2.mixed-outputs",
    statement=r"""With LeNet on digits, outputs on images mixed at $\lambda = 0.8$ and $0.6$ have
    shorter tails after CutMix than after ERM or Cutout: their central 98% is narrower.""",
    basis="statistical",
    where="C.2, Figure 4 (centre and right)",
    control="ERM has the shortest tails.",
)
def test_mixed_outputs(evidence):
    runs = replicates(evidence, SEEDS, analogues.augmentation)
    clean = by_method(runs, lambda outcome: outcome.margins[1].mean())
    shrinkage = show(evidence, "CutMix's clean output over ERM's", clean["CutMix"] / clean["ERM"])
    evidence.note(
        f"""On unmixed images CutMix's mean output is {shrinkage} of ERM's. A smaller scale alone
        would shorten the tails, so they do not show that all patches are learned alike."""
    )
    shortest = evidence.choose("CutMix", control="ERM")
    for ratio in (0.8, 0.6):
        plot_histograms(evidence, runs, ratio)
        width = by_method(runs, methodcaller("tail", ratio))
        for other in width:
            if other != shortest:
                # Dividing by the sum removes the scale of the outputs, which varies with the seed.
                what = f"{other}'s width minus {shortest}'s, over their sum, at λ = {ratio}"
                excess = (width[other] - width[shortest]) / (width[other] + width[shortest])
                evidence.over_seeds(excess, what, above=0)


def by_method(runs, quantity):
    return {name: np.array([quantity(run[name]) for run in runs]) for name in analogues.METHODS}


def plot_histograms(evidence, runs, ratio):
    outcomes = {name: [run[name] for run in runs] for name in analogues.METHODS}
    evidence.plot(plots.histograms(outcomes, ratio, ("8", "3")))
