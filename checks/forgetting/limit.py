"""What Theorem 3 and the equations of its proof have in common: the limit t → ∞."""

import math

from theory.forgetting.concentration import rare_margin_tail
from theory.forgetting.data import RARE, draw, second_split, standard_margin
from theory.forgetting.max_margin import classifier

from ._common import (
    STRONGEST_SIGNAL,
    region,
)

ABSORBED = 8
"""The factor that the authors let C absorb in (22)."""


def tilde_mu(setting):
    """‖μ̃‖, where μ̃ = (μ_1 − μ_2)/(2σ)."""
    return math.sqrt(setting.k * setting.mu**2 / (2 * setting.sigma**2))


def limit_margin(setting, rng, runs, example):
    """(runs,): a fresh example's expected margin under ŵ_B, in standard units."""
    (B,) = draw(setting, rng, runs, second_split(setting.n))
    return standard_margin(B, classifier(B), example)


def rare_margin_is_within(evidence, width, *, sides):
    """Require P(the rare example's margin is past `width`) ≤ δ, for large C.

    The probability is near δ itself, too small to count by trials at n in the hundreds. So it is
    computed, and trials confirm the computation at one setting.
    """

    def chance(setting, width):
        (B,) = draw(setting, evidence.rng("rare", str(setting)), 2, second_split(setting.n))
        return rare_margin_tail(B, classifier(B), width)

    def check(setting):
        what = f"the computed chance ({setting})"
        evidence.at_most(sides * chance(setting, width(setting)), setting.delta, what)

    # At a third of the width, where the trials see it happen.
    strongest = region(evidence).near(STRONGEST_SIGNAL)
    evidence.probability_equals(
        lambda rng, runs: limit_margin(strongest, rng, runs, RARE) > width(strongest) / 3,
        chance(strongest, width(strongest) / 3),
        f"the computed chance of passing one side ({strongest})",
    )
    region(evidence).search(check, count=60)
