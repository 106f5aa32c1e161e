"""Judge the mean of a quantity over independent trainings, by Student's interval."""

from collections.abc import Mapping

import numpy as np

from theory import Inconclusive, Series
from theory.experiments.measures import mean_interval
from theory.experiments.summary import ANALOGUE
from theory.harness.statistics import LEVEL

# A claim holds if this interval lies on its side of the bound. A refutation is a graver matter,
# and has the one-sided level of every other statistical test.
COVERAGE = 0.99
REFUTING_COVERAGE = 1 - 2 * LEVEL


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
    low, high = mean_interval(values, COVERAGE)
    evidence.measure(what, {"mean": np.mean(values), "low": low, "high": high})
    return f"{np.mean(values):.3f} [{low:.3f}, {high:.3f}]"


def expect(evidence, samples: Mapping, *, above=None, below=None):
    """Require each quantity's mean to lie beyond the one bound that is given."""
    bound, compare = (above, evidence.at_least) if below is None else (below, evidence.at_most)

    def ends(values, coverage):
        """The end of the interval that is worse for the claim, then the better one."""
        return sorted(mean_interval(values, coverage), reverse=below is not None)

    def beyond(end):
        return end > bound if below is None else end < bound

    shown = {what: show(evidence, what, values) for what, values in samples.items()}
    doubts = []
    for what, values in samples.items():
        worst, _ = ends(values, COVERAGE)
        _, best = ends(values, REFUTING_COVERAGE)
        if beyond(worst):
            compare(worst, bound, f"{what}, at the worse end of its interval")
        elif best != bound and not beyond(best):
            compare(best, bound, f"{what}, at the better end of its interval")
        else:
            doubts.append(f"{what} is {shown[what]}, too near {bound:g} to tell")
    if doubts:
        raise Inconclusive("; ".join(doubts))


def look_for(evidence, gaps: Mapping):
    """Look on digits for differences that a paper found positive on CIFAR.

    A reversal tells us that the analogue is a poor one, and nothing about the paper.
    """
    shown = {what: show(evidence, what, values) for what, values in gaps.items()}
    if negative := [what for what in gaps if mean_interval(gaps[what], COVERAGE)[1] < 0]:
        seen = "; ".join(f"{what} is {shown[what]}" for what in negative)
        raise Inconclusive(f"digits shows the opposite, which says nothing of CIFAR: {seen}")
    expect(evidence, gaps, above=0)


def with_intervals(label, x, samples):
    """A curve through the mean of each sample."""
    low, high = zip(*(mean_interval(values, COVERAGE) for values in samples), strict=True)
    y = [np.mean(values) for values in samples]
    return Series(label=label, x=x, y=y, low=low, high=high)
