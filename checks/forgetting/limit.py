"""What Theorem 3 and the equations of its proof have in common: the limit t → ∞."""

import math
from functools import cache

from theory.forgetting.concentration import rare_margin_tail
from theory.forgetting.data import RARE, draw, second_split, standard_margin
from theory.forgetting.max_margin import classifier

from ._common import (
    STRONGEST_SIGNAL,
    region,
)

# A.2 asks for n = C log C, so one more doubling would be out of reach.
CONSTANTS = (10, 20, 40, 80, 160)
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
    """Require P(the rare example's margin is past `width`) ≤ δ as C grows, where A.3 is tight.

    The probability is near δ itself, too small to count by trials at n in the hundreds. So it is
    computed, and trials confirm the computation at the lowest rung.
    """

    @cache
    def chance_at(C):
        setting = region(evidence, most_n=3000).near(STRONGEST_SIGNAL, C)
        (B,) = draw(setting, evidence.rng("rare", C), 2, second_split(setting.n))
        return setting, rare_margin_tail(B, classifier(B), width(setting))

    def chance_and_delta(C):
        setting, chance = chance_at(C)
        return sides * chance, setting.delta

    # At a third of the width, where the trials see it happen.
    lowest = chance_at(CONSTANTS[0])[0]
    (B,) = draw(lowest, evidence.rng("rare"), 2, second_split(lowest.n))
    evidence.probability_equals(
        lambda rng, runs: limit_margin(lowest, rng, runs, RARE) > width(lowest) / 3,
        rare_margin_tail(B, classifier(B), width(lowest) / 3),
        f"the computed chance of passing one side ({lowest})",
    )
    evidence.ladder(chance_and_delta, "the chance over δ", sizes=CONSTANTS, axis="C")
