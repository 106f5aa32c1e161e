"""Oh and Yun, C.2: ERM, Cutout and CutMix on real images, and Figure 4.

The paper trains ResNet-18 on CIFAR-10 for 200 epochs. We train a narrow ResNet-9 for 60, on 2,000
images of Fashion-MNIST at 14×14 pixels, and mix shirts with T-shirts where it mixes dogs with cats.
"""

from itertools import pairwise
from operator import methodcaller

import numpy as np

from theory import claim
from theory.experiments import analogues, plots

from ._seeds import does_not_carry_over, replicates, show

SEEDS = 10
METHODS = ("ERM", "Cutout", "CutMix")


@does_not_carry_over("ERM is the most accurate, and CutMix the least")
@claim(
    "cutmix.experiment-c2.accuracy",
    statement="On Fashion-MNIST, test accuracy rises from ERM to Cutout to CutMix.",
    basis="statistical",
    where="C.2, which has 95.16%, 96.05% and 96.29% on CIFAR-10",
    control="It rises in the opposite order.",
)
def test_accuracy_order(evidence):
    accuracy = by_method(evidence, "accuracy", lambda outcome: outcome.accuracy)
    for worse, better in pairwise(evidence.choose(METHODS, control=METHODS[::-1])):
        gain = accuracy[better] - accuracy[worse]
        evidence.over_seeds(gain, f"{better}'s accuracy minus {worse}'s", above=0, normal=True)


@claim(
    "cutmix.experiment-c2.clean-outputs",
    statement=r"""On Fashion-MNIST's unmixed shirts ($\lambda = 1$), the output for shirt minus that
    for T-shirt is larger on average after Cutout than after ERM or CutMix.""",
    basis="statistical",
    where="C.2, Figure 4 (left)",
    control="It is largest after CutMix.",
)
def test_clean_outputs(evidence):
    plot_histograms(evidence, ratio=1)
    output = by_method(evidence, "mean output", lambda outcome: outcome.margins[1].mean())
    largest = evidence.choose("Cutout", control="CutMix")
    for other in (method for method in METHODS if method != largest):
        gap = output[largest] - output[other]
        evidence.over_seeds(gap, f"{largest}'s mean output minus {other}'s", above=0, normal=True)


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
    by_method(evidence, "mean unmixed output", lambda outcome: outcome.margins[1].mean())
    evidence.note(
        """Smaller outputs on all images would shorten the tails too, so the tails alone do not show
        that all patches are learned alike."""
    )
    shortest = evidence.choose("CutMix", control="ERM")
    for ratio in (0.8, 0.6):
        plot_histograms(evidence, ratio)
        width = by_method(evidence, f"width at λ = {ratio}", methodcaller("tail", ratio))
        for other in (method for method in METHODS if method != shortest):
            # Dividing by the sum removes the scale of the outputs, which varies with the seed.
            what = f"{other}'s width minus {shortest}'s, over their sum, at λ = {ratio}"
            excess = (width[other] - width[shortest]) / (width[other] + width[shortest])
            evidence.over_seeds(excess, what, above=0, normal=True)


def outcomes(evidence):
    runs = replicates(evidence, SEEDS, analogues.augmentation, "cutmix-fashion")
    return {method: [run[method] for run in runs] for method in METHODS}


def by_method(evidence, what, quantity):
    values = {name: np.array([*map(quantity, runs)]) for name, runs in outcomes(evidence).items()}
    for method in METHODS:
        show(evidence, f"{what}, {method}", values[method])
    return values


def plot_histograms(evidence, ratio):
    evidence.plot(plots.histograms(outcomes(evidence), ratio, ("shirt", "T-shirt")))
