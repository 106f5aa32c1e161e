"""The bullets that Theorems 3, 4 and 5 share."""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from theory import Inconclusive, Plot, Series, load_parameters
from theory.cutmix.lemmas import outcomes
from theory.cutmix.objectives import kept_patches
from theory.cutmix.paper import PAPER, TIERS
from theory.cutmix.training import summarize

from ._common import along_every_family, flow, steps

PATTERNS = {"erm": (1, 1 / 2, 1 / 2), "cutout": (1, 1, 1 / 2), "cutmix": (1, 1, 1)}
"""The test accuracy on common, rare and extremely rare data. Overall it tends to 1 regardless."""

TEST_NOISE = steps("init-background", "init-test-noise")
# Sampling cannot resolve o(1/poly(d)). `noise_is_negligible` speaks for the rest of the way.
RESOLVED = 0.01


def fits(evidence, method, inputs, what):
    """Every training input has y f > 0: its patches pull more toward its label than against."""

    def sides(trace):
        return outcomes.closest_fit(trace, kept_patches(trace.setting, inputs))

    along_every_family(evidence, method, sides, f"pull against the label, on {what}")


def has_test_accuracy(evidence, method, pattern):
    def sides(trace):
        accuracy = outcomes.worst_accuracy(trace, pattern, evidence.seed)
        return np.abs(accuracy - pattern).max(), RESOLVED

    def noise_is_negligible(trace):
        """A margin is crossed with chance o(1/poly(d)) if it is ω(√log d) times the noise."""
        return outcomes.noise_to_margin(trace) * math.log(trace.setting.d) ** 0.5, 1

    with suppress(Inconclusive):
        show(evidence, flow(evidence, method, evidence.family, 1e120), pattern)
    along_every_family(
        evidence,
        method,
        sides,
        "error in a tier's test accuracy",
        trend=partial(outcomes.overrun, pattern=pattern),
    )
    along_every_family(evidence, method, noise_is_negligible, "√log d times test noise over margin")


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


def warn_of_a_large_start(evidence, method):
    setting = load_parameters(PAPER, "separation").but(sigma_0=0.2)
    accuracy = evidence.shared(summarize, setting, method, 600, evidence.seed).test_accuracy
    evidence.note(
        rf"""No engine can follow this method along a family where $\sigma_0\sigma_d\sqrt d$ grows.
        That is where Theorem 5 fails, and this proof has the same gap. One finite run refutes
        nothing, but in the scenario `separation` with $\sigma_0\sigma_d\sqrt d = 4$ the accuracy
        on common data is {accuracy["common"]:.2f}."""
    )
