"""What Theorem 3 and the equations of its proof have in common: the limit t → ∞."""

from theory.forgetting.concentration import rare_margin_tail
from theory.forgetting.data import RARE, draw, second_split, standard_margin
from theory.forgetting.max_margin import classifier

from ._common import (
    STRONGEST_SIGNAL,
    region,
)


def limit_margin(setting, rng, runs, example):
    """(runs,): a fresh example's expected margin under ŵ_B, in standard units."""
    (B,) = draw(setting, rng, runs, second_split(setting.n))
    return standard_margin(B, classifier(B), example)


def chance_above(evidence, setting, width):
    """P(a rare example's `limit_margin` > width), which is also P(it is < −width).

    It is near δ itself, too small to count by trials at n in the hundreds. So it is computed.
    """
    (B,) = draw(setting, evidence.rng("rare", str(setting)), 2, second_split(setting.n))
    return rare_margin_tail(B, classifier(B), width)


def confirm_chance_above(evidence, width):
    """Hold `chance_above` against trials, at a third of the width, where they see it happen."""
    strongest = region(evidence).near(STRONGEST_SIGNAL)
    evidence.probability_equals(
        lambda rng, runs: (limit_margin(strongest, rng, runs, RARE), width(strongest) / 3),
        chance_above(evidence, strongest, width(strongest) / 3),
        f"the computed chance of passing one side ({strongest})",
    )
