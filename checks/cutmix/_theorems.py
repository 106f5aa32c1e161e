"""The bullets that Theorems 3, 4 and 5 share."""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from theory import Inconclusive, Plot, Series
from theory.cutmix.engines import large_start
from theory.cutmix.lemmas import outcomes
from theory.cutmix.paper import TIERS

from ._common import flow, for_large_d, steps

TEST_NOISE = steps("init-background", "init-test-noise")
# Sampling cannot resolve o(1/poly(d)). `noise_is_negligible` speaks for the rest of the way.
RESOLVED = 0.01


def fits(evidence, method, what, *, cut=False):
    """Every training input has y f > 0: its patches pull more toward its label than against."""

    def toward_beats_against(run, s):
        return outcomes.closest_fit(run, kept=s.P - s.C if cut else s.P)

    for_large_d(evidence, method, toward_beats_against, f"pull against the label, on {what}")


def has_test_accuracy(evidence, method, *, common, rare, extreme):
    """By tier, since the overall accuracy tends to 1 whatever happens on rare data."""
    pattern = (common, rare, extreme)

    def accuracy_is_near(run, s):
        accuracy = outcomes.worst_accuracy(run, pattern, evidence.seed)
        return np.abs(accuracy - pattern).max(), RESOLVED

    def remainder_is_smaller(s):
        """The accuracy is to be 1 − ½Σρ_k ± o(1/poly d). However slowly that is read to vanish,
        it has to be less than the sum that it follows."""
        learned = [k for k, tier in enumerate(s.tiers) if pattern[TIERS.index(tier)] == 1]
        known = [k for k in learned if not large_start.objections(s, method, k)]
        remainder = sum(s.rho[k] * large_start.error(s, method, k) for k in known)
        guessed = sum(rho for k, rho in enumerate(s.rho) if k not in learned)
        return (remainder, guessed / 2) if known else None

    def noise_is_negligible(run, s):
        """A margin is crossed with chance o(1/poly(d)) if it is ω(√log d) times the noise."""
        return outcomes.noise_to_margin(run) * math.log(s.d) ** 0.5, 1

    with suppress(Inconclusive):
        show(evidence, flow(evidence, method, evidence.family, 1e120), pattern)
    for_large_d(
        evidence,
        method,
        accuracy_is_near,
        "error in test accuracy",
        trend=partial(outcomes.overrun, pattern=pattern),
        from_a_large_start=remainder_is_smaller,
    )
    for_large_d(evidence, method, noise_is_negligible, "√log d times test noise over margin")


def show(evidence, trace, pattern):
    accuracy = outcomes.worst_accuracy(trace, pattern, evidence.seed)
    evidence.measure("test accuracy at d = 1e120", dict(zip(TIERS, accuracy, strict=True)))
    times = np.unique(np.geomspace(1, len(trace.tau) - 1, 400).astype(int))[::2]
    outputs = [trace.model(time).feature_outputs() for time in times]
    curves = [
        Series(label=tier, x=trace.tau[times], y=[max(each[tier], 1e-12) for each in outputs])
        for tier in dict.fromkeys(trace.setting.tiers)
    ]
    title = "Feature outputs at d = 1e120"
    evidence.plot(
        Plot(title=title, x_label="ηt", y_label="output", series=curves, log_x=True, log_y=True)
    )
