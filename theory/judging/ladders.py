"""Follow observed/allowed up a ladder of sizes, and judge where it is heading."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from theory.errors import ClaimError, Inconclusive
from theory.judging.comparisons import ratio
from theory.judging.operands import as_float, reals
from theory.results.records import Ladder

TOP_RUNGS = 3
# A ratio has settled if the top rungs agree this well. A factor 1/log d moves by 40% across the
# shipped ones, and the flattest stretch of (log d) d^-a, around its peak, by 4%.
_SETTLED = 0.01
# A settled ratio must be this far past 1, which is well clear of any solver's error.
_CLEARLY_PAST = 1.02
# How many hidden factors of log d may add to the predicted power in a fitted slope.
_HIDDEN_LOGS = 4
# A climb that keeps this share of its pace from one rung to the next is a power, not a logarithm.
_STEADY = 0.95
# A constant fitted on the lower rungs gets this much room before the upper rungs judge it.
_FITTING_ROOM = 2.0
# A power of the size that is nearer to 0 than this is rounding.
_LEAST_POWER = 1e-9
_SMALLEST_RATIO = 1e-300

Measure = Callable[[float], tuple[float, float]]


@dataclass(frozen=True)
class Climb:
    """A judged ladder, and the two sides at its highest rung."""

    ladder: Ladder
    observed: float = math.nan
    allowed: float = math.nan


def climb(
    measure: Measure,
    sizes: Sequence[float],
    *,
    predicted: float | None,
    fit_constant: bool,
    **labels: Any,
) -> Climb:
    """Measure at each size and judge. A size where `measure` is inconclusive is left out."""
    if len(sizes) < TOP_RUNGS + fit_constant or min(sizes) <= 1 or sorted({*sizes}) != [*sizes]:
        raise ClaimError(f"A ladder needs {TOP_RUNGS + fit_constant} or more rising sizes above 1.")
    sides, excuse = {}, ""
    for size in sizes:
        try:
            sides[size] = _measured(measure, size)
        except Inconclusive as reason:
            excuse = str(reason)
    reached = list(sides)
    ratios = [ratio(*pair) for pair in sides.values()]
    facts = labels | {"sizes": reached, "predicted": predicted}
    if len(reached) < TOP_RUNGS + fit_constant:
        return Climb(Ladder(**facts, ratios=ratios, outcome="untried", reason=excuse))

    constant = 1.0
    if fit_constant:
        lower = ratios[: len(ratios) // 2]
        constant = _FITTING_ROOM * min(max(*lower, _SMALLEST_RATIO), 1 / _SMALLEST_RATIO)
        ratios = [each / constant for each in ratios]
    # Lower down, a level stretch may be the plateau before the onset.
    complete = reached[-1] == sizes[-1]
    verdict = _judge(reached, ratios, predicted, may_settle=complete and not fit_constant)
    if not complete and verdict["outcome"] == "holds":
        verdict |= {"outcome": "undecided", "reason": f"the top rung was not reached: {excuse}"}
    if verdict["outcome"] == "holds":
        broken = [index for index, each in enumerate(ratios) if each > 1]
        verdict["onset"] = reached[broken[-1] + 1 if broken else 0]
    observed, allowed = sides[reached[-1]]
    return Climb(Ladder(**facts, ratios=ratios, **verdict), observed, allowed * constant)


def _measured(measure: Measure, size: float) -> tuple[float, float]:
    observed, allowed = (as_float(reals(side).item()) for side in measure(size))
    if math.isinf(observed) and observed == allowed:
        raise Inconclusive(f"both sides are past the largest float at {size:.3g}")
    return observed, allowed


def _judge(
    sizes: list[float], ratios: list[float], predicted: float | None, *, may_settle: bool
) -> dict[str, Any]:
    x = np.log(sizes[-TOP_RUNGS:])
    y = np.log(np.clip(ratios[-TOP_RUNGS:], _SMALLEST_RATIO, 1 / _SMALLEST_RATIO))
    slope = round(float(np.polyfit(x, y, 1)[0]), 9) + 0.0
    earlier, later = np.diff(y) / np.diff(x)
    settled = np.ptp(y) < _SETTLED
    power = predicted or 0.0

    def verdict(outcome: str, reason: str = "") -> dict[str, Any]:
        return {"outcome": outcome, "reason": reason, "slope": slope}

    if ratios[-1] > 1:
        steepest = 2 * power + _HIDDEN_LOGS / x[0]
        if power > 0 and earlier > 0 and power / 2 <= later <= steepest:
            return verdict("refuted", f"the violation grows with power {slope:.3g}")
        fading = later < -_LEAST_POWER and math.isclose(later, earlier, rel_tol=1 - _STEADY)
        stays = may_settle and settled and power >= 0 and not fading
        if stays and y.min() > math.log(_CLEARLY_PAST):
            return verdict("refuted", f"the ratio settles at {ratios[-1]:.3g}")
        trend = f"grows with power {slope:.3g}" if slope > 0 else "has not settled"
        hint = "; only growth that the check predicts refutes" * (slope > 0)
        return verdict(
            "undecided", f"the bound is broken at the top rung, and the ratio {trend}{hint}"
        )
    if power > 0:
        return verdict("undecided", "the bound is met so far, but the exponents predict growth")
    # Would the present pace break the bound by the square of the top size?
    heading_out = y[-1] + later * x[-1] > 0
    if not settled and later > 0 and (heading_out or later >= _STEADY * earlier > 0):
        return verdict("undecided", "the bound is met so far, but the ratio is still climbing")
    return verdict("holds")
