"""Judge an Õ(…): the ratio may grow by any power of the logarithm, and by no power of the size."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from theory.judging import sizes
from theory.judging.ladders import Climb, climb
from theory.judging.rungs import Measure

# Allowed beside the power that was seen, so that what is left plainly falls.
_SPARE_LOGS = 1
# Noise hides the difference between logarithms and a power, unless the growth is past so many.
_LOGS_UNDER_NOISE = 6


def climb_up_to_logs(measure: Measure, rungs: Sequence[float], **options: Any) -> Climb:
    """As `climb`. If an O(…) does not hold, the logarithms that it lacks are granted."""
    options |= {"fit_constant": True}
    plain = climb(measure, rungs, **options)
    ladder = plain.ladder
    if ladder.outcome in ("holds", "untried"):
        return plain
    # The growth at the top as a power of the logarithm, and how much of that a true power makes.
    x = ladder.log10s[-1] * math.log(10)
    pace, of_a_power = (ladder.slope or 0.0) * x, (ladder.power or 0.0) * x
    is_exact = ladder.replicates == 1
    if ladder.outcome == "refuted" and (plain.is_exact and of_a_power > 1e-3):
        return plain
    if ladder.outcome == "refuted" and of_a_power > (
        max(2, pace / 2) if is_exact else _LOGS_UNDER_NOISE
    ):
        return plain
    logs = math.ceil(round(pace, 1)) + _SPARE_LOGS
    is_logarithmic = of_a_power < max(pace, 1) / 4 if is_exact else pace < _LOGS_UNDER_NOISE

    def granted(size: float) -> tuple[float, float]:
        observed, allowed = measure(size)
        return observed, allowed * sizes.log(size) ** logs

    if is_logarithmic and (ladder.power is not None or pace < _LOGS_UNDER_NOISE):
        again = climb(granted, rungs, **options)
        if again.ladder.outcome == "holds":
            reason = f"with log({ladder.axis})^{logs} granted"
            return replace(again, ladder=again.ladder.model_copy(update={"reason": reason}))
    reason = "the ratio grows, and these sizes cannot tell logarithms from a power"
    doubtful = ladder.model_copy(update={"outcome": "undecided", "reason": reason})
    return replace(plain, ladder=doubtful, is_ominous=True)
