"""The three findings of Oh and Yun's C.2, on any preset."""

from dataclasses import dataclass
from itertools import pairwise
from operator import methodcaller

import numpy as np

from theory.experiments import analogues, plots

from ._seeds import show, trainings

METHODS = ("ERM", "Cutout", "CutMix")


@dataclass(frozen=True)
class Study:
    preset: str
    seeds: int
    pair: tuple[str, str]
    """The classes that are mixed."""

    def accuracy_rises(self, evidence):
        accuracy = self._by_method(evidence, "accuracy", lambda outcome: outcome.accuracy)
        for worse, better in pairwise(evidence.choose(METHODS, control=METHODS[::-1])):
            gain = accuracy[better] - accuracy[worse]
            evidence.over_seeds(gain, f"{better}'s accuracy minus {worse}'s", above=0, normal=True)

    def cutout_has_the_largest_outputs(self, evidence):
        evidence.plot(plots.histograms(self._outcomes(evidence), 1, self.pair))
        output = self._by_method(evidence, "mean output", lambda each: each.margins[1].mean())
        largest = evidence.choose("Cutout", control="CutMix")
        for other in (method for method in METHODS if method != largest):
            what = f"{largest}'s mean output minus {other}'s"
            evidence.over_seeds(output[largest] - output[other], what, above=0, normal=True)

    def cutmix_has_the_shortest_tails(self, evidence):
        self._by_method(evidence, "mean unmixed output", lambda each: each.margins[1].mean())
        evidence.note(
            """Smaller outputs on all images would shorten the tails too, so the tails alone do not
            show that all patches are learned alike."""
        )
        shortest = evidence.choose("CutMix", control="ERM")
        for ratio in (0.8, 0.6):
            evidence.plot(plots.histograms(self._outcomes(evidence), ratio, self.pair))
            width = self._by_method(evidence, f"width at λ = {ratio}", methodcaller("tail", ratio))
            for other in (method for method in METHODS if method != shortest):
                # Dividing by the sum removes the scale of the outputs, which varies with the seed.
                what = f"{other}'s width minus {shortest}'s, over their sum, at λ = {ratio}"
                excess = (width[other] - width[shortest]) / (width[other] + width[shortest])
                evidence.over_seeds(excess, what, above=0, normal=True)

    def _outcomes(self, evidence):
        runs = trainings(evidence, self.seeds, analogues.augmentation, self.preset)
        return {method: [run[method] for run in runs] for method in METHODS}

    def _by_method(self, evidence, what, quantity):
        outcomes = self._outcomes(evidence)
        values = {name: np.array([*map(quantity, runs)]) for name, runs in outcomes.items()}
        for method in METHODS:
            show(evidence, f"{what}, {method}", values[method])
        return values
