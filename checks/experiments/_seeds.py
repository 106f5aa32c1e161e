"""Independent trainings, and how the mean of a quantity over them is shown."""

import numpy as np
import pytest

from theory import Series
from theory.experiments import analogues
from theory.judging.means import COVERAGE, interval


def does_not_carry_over(what):
    """Mark a finding that our data speaks against. That says nothing against the paper's own
    figure."""
    return pytest.mark.xfail(reason=what)


def replicates(evidence, count, simulate, *arguments):
    """Shared runs of `simulate(*arguments, seed)`. Equal counts have the same seeds.

    `count` is what the claim's control needs to be refuted, so no profile takes fewer.
    """
    count = max(count, evidence.scaled(count))
    evidence.note(f"Intervals are Student's, at {COVERAGE:.0%}, over {count} seeds.")
    seeds = evidence.rng(simulate.__name__).integers(2**63, size=count).tolist()
    # In the same order, workers that need the same runs would only wait for each other.
    order = np.random.default_rng().permutation(seeds).tolist()
    runs = {seed: evidence.shared(simulate, *arguments, seed) for seed in order}
    return [runs[seed] for seed in seeds]


def trainings(evidence, count, simulate, preset, *arguments):
    """The replicates of a preset. The result says what they were."""
    evidence.ran(analogues.described(preset))
    return replicates(evidence, count, simulate, preset, *arguments)


def show(evidence, what, values):
    """Record a mean with its interval, whatever the verdict will be."""
    low, high = interval(values, COVERAGE)
    evidence.measure(what, {"mean": np.mean(values), "low": low, "high": high})


def with_intervals(label, x, samples):
    """A curve through the mean of each sample."""
    low, high = zip(*(interval(values, COVERAGE) for values in samples), strict=True)
    y = [np.mean(values) for values in samples]
    return Series(label=label, x=x, y=y, low=low, high=high)
