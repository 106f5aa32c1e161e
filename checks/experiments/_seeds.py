"""Independent trainings, and how the mean of a quantity over them is shown."""

from collections.abc import Mapping

import numpy as np

from theory import Inconclusive, Series
from theory.experiments.summary import ANALOGUE
from theory.judging.means import COVERAGE, interval


def replicates(evidence, count, simulate, *arguments):
    """Shared runs of `simulate(*arguments, seed)`.

    `count` is what the claim's control needs to be refuted, so no profile takes fewer.
    """
    count = max(count, evidence.scaled(count))
    evidence.note(f"{ANALOGUE} Intervals are Student's, at {COVERAGE:.0%}, over {count} seeds.")
    seeds = evidence.rng(simulate.__name__, *arguments).integers(2**63, size=count).tolist()
    # In the same order, workers that need the same runs would only wait for each other.
    order = np.random.default_rng().permutation(seeds).tolist()
    runs = {seed: evidence.shared(simulate, *arguments, seed) for seed in order}
    return [runs[seed] for seed in seeds]


def show(evidence, what, values):
    """Record a mean with its interval, and return them as text."""
    low, high = interval(values, COVERAGE)
    evidence.measure(what, {"mean": np.mean(values), "low": low, "high": high})
    return f"{np.mean(values):.3f} [{low:.3f}, {high:.3f}]"


def look_for(evidence, gaps: Mapping):
    """Look on digits for differences that a paper found positive on CIFAR.

    A reversal tells us that the analogue is a poor one, and nothing about the paper.
    """
    shown = {what: show(evidence, what, values) for what, values in gaps.items()}
    if negative := [what for what in gaps if interval(gaps[what], COVERAGE)[1] < 0]:
        seen = "; ".join(f"{what} is {shown[what]}" for what in negative)
        raise Inconclusive(f"digits shows the opposite, which says nothing of CIFAR: {seen}")
    for what, values in gaps.items():
        evidence.over_seeds(values, what, above=0)


def with_intervals(label, x, samples):
    """A curve through the mean of each sample."""
    low, high = zip(*(interval(values, COVERAGE) for values in samples), strict=True)
    y = [np.mean(values) for values in samples]
    return Series(label=label, x=x, y=y, low=low, high=high)
