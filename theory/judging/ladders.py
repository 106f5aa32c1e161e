"""Follow observed/allowed up a ladder of sizes, and judge where it is heading."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from scipy.optimize import brentq

from theory.errors import ClaimError
from theory.judging import means
from theory.judging.operands import Number, fits_a_float
from theory.judging.rungs import SMALLEST_RATIO, Measure, Rungs
from theory.judging.sizes import log, log10
from theory.judging.trends import (
    LEAST_PACE,
    Array,
    Trend,
    fits_exactly,
    is_rising,
    noisy_trend,
    short_trend,
    trend_of,
)
from theory.results.records import Ladder

TOP_RUNGS = 3
# Measured only where a ladder does not plainly hold: a late onset may lie among them.
_FRESH_SIZES = (1e80, 1e230, 1e265, 1e300)
_REPLICATES = (4, 16, 64)
# A ladder that ends below this is short.
_SHORT = 1e20
# A ratio has settled if the top rungs agree this well. A factor 1/log d moves by 40% across the
# shipped ones, and the flattest stretch of (log d) d^-a, around its peak, by 4%.
_SETTLED = 0.01
_ROUNDING = 1e-7
# A settled ratio must be this far past 1, which is well clear of any solver's error.
_CLEARLY_PAST = 1.02
# How many hidden factors of log d may add to the predicted power in a fitted slope.
_HIDDEN_LOGS = 4
# A constant fitted on the lower rungs gets this much room before the upper rungs judge it.
_FITTING_ROOM = 2.0
# A climb is on its way to a limit if its pace falls faster than this power of log d.
_SLOWING = -0.7
# An onset is sought up to this log-size.
_FURTHEST = 1e100


@dataclass(frozen=True)
class Climb:
    """A judged ladder, and the two sides at one rung."""

    ladder: Ladder
    observed: Number = math.nan
    allowed: Number = math.nan
    is_ominous: bool = False
    """Whether it is open, with the bound broken or bound to be."""
    is_exact: bool = False
    """Whether it grows by a law that fits its top rungs to rounding, as a formula's does."""
    rung: int = -1
    """The highest; of a refutation, the highest that is a float and shows it."""


@dataclass(frozen=True)
class _Ruling:
    outcome: Literal["holds", "refuted", "undecided"]
    reason: str = ""
    trend: Trend | None = None
    is_final: bool = False
    """Whether more rungs are not worth their cost."""


def climb(
    measure: Measure,
    sizes: Sequence[float],
    *,
    is_free: bool,
    predicted: float | None,
    fit_constant: bool,
    beyond: Sequence[float] = (),
    **labels: Any,
) -> Climb:
    """Measure at each size and judge. If it `is_free`, other floats may be measured too, and the
    sizes `beyond` them."""
    least = TOP_RUNGS + fit_constant
    if len(sizes) < least or min(sizes) <= 1 or sorted({*sizes}) != [*sizes]:
        raise ClaimError(f"A ladder needs {least} or more rising sizes above 1.")
    rungs, labels = Rungs(measure, is_free), labels | {"predicted": predicted}
    is_complete = rungs.climb(sizes)
    for higher in (_FRESH_SIZES[1:], beyond):  # An engine may be valid only from a large size on.
        if is_free and len(rungs.sizes) < least and higher and higher[0] > sizes[-1]:
            is_complete |= rungs.add(higher) >= TOP_RUNGS
    if len(rungs.sizes) < least:
        facts = labels | _stored(rungs.sizes) | {"ratios": rungs.ratios, "reason": rungs.excuse}
        return Climb(Ladder(**facts, outcome="untried"))

    judge = _Judge(rungs, predicted or 0.0, fit_constant, is_complete)
    is_noisy = rungs.is_noisy(nudged=False)
    ruling = judge.exactly()
    if is_free and is_complete and not ruling.is_final:
        top, fresh = rungs.sizes[-1], {*_FRESH_SIZES, *beyond} - {*rungs.sizes}
        rungs.add(size for size in sorted(fresh) if size > top or top < _FRESH_SIZES[-1])
        if rungs.sizes[-1] < _FRESH_SIZES[-1] or rungs.sizes[-1] == top:
            rungs.add(a**0.5 * b**0.5 for a, b in pairwise(rungs.sizes[-TOP_RUNGS:]))
        ruling = judge.exactly()
        is_noisy = is_noisy or (ruling.outcome == "undecided" and rungs.is_noisy(nudged=True))
    if is_noisy and not (ruling.is_final and ruling.outcome == "refuted"):
        ruling = judge.with_replicates(ruling)
    warning = rungs.cancellation() if ruling.outcome == "holds" else rungs.residue()
    if not warning and ruling.outcome == "refuted":
        warning = rungs.absorption()
    if warning:
        ruling = _Ruling("undecided", f"{warning}. Rewrite the measure, or give smaller `sizes`")
    return judge.report(ruling, labels)


@dataclass(frozen=True)
class _Judge:
    rungs: Rungs
    predicted: float
    fit_constant: bool
    is_complete: bool
    """Whether the top rung was reached. Lower down, any stretch may be the one before the onset."""

    def constant(self, room: float = _FITTING_ROOM) -> float:
        if not self.fit_constant:
            return 1.0
        lower = self.rungs.ratios[: len(self.rungs.ratios) // 2]
        largest = max((each for each in lower if each < math.inf), default=1)
        return room * min(max(largest, SMALLEST_RATIO), 1 / SMALLEST_RATIO)

    def logs(self) -> tuple[Array, Array]:
        ratios = np.clip(self.rungs.ratios, SMALLEST_RATIO, 1 / SMALLEST_RATIO)
        return np.array([*map(log, self.rungs.sizes)]), np.log(ratios) - math.log(self.constant())

    def exactly(self) -> _Ruling:
        x, y = self.logs()
        if self._grows_as_predicted(x, y):
            return _Ruling(
                "refuted", f"the violation grows with power {_slope(x, y):.3g}", None, True
            )
        if not self.is_complete:
            return _Ruling("undecided", f"the top rung was not reached: {self.rungs.excuse}")
        if self.fit_constant and all(
            allowed <= 0 < observed for observed, allowed in self.rungs.sides
        ):
            return _Ruling(
                "refuted", "the bound is never positive, so no constant serves", None, True
            )
        # A ratio of 0 or ∞ says nothing about a trend.
        finite = [SMALLEST_RATIO < each < 1 / SMALLEST_RATIO for each in self.rungs.ratios]
        can_fit = sum(finite) >= TOP_RUNGS and self.rungs.ratios[-1] > SMALLEST_RATIO
        if trend := trend_of(x[finite], y[finite]) if can_fit else None:
            return self._by_trend(trend, is_broken=y[-1] > 0, is_met=y[-1] <= 0)

        top = y[-TOP_RUNGS:]
        is_settled = np.ptp(top) < _SETTLED
        if y[-1] > 0:
            may_settle = not self.fit_constant and self.predicted >= 0
            if is_settled and may_settle and top.min() > math.log(_CLEARLY_PAST):
                level = self.rungs.ratios[-1]
                return _Ruling("refuted", f"the ratio settles at {level:.3g}".replace("inf", "∞"))
            return _Ruling("undecided", "the bound is broken at the top, and no trend is confirmed")
        if self.predicted > 0:
            return _Ruling("undecided", "the bound is met so far, but the exponents predict growth")
        # An O(…) has no room for a climb, however slight.
        creeps = self.fit_constant and np.diff(y[-4:]).min() > _ROUNDING
        if (creeps or not is_settled) and _is_climbing(x, y):
            return _Ruling("undecided", "the bound is met so far, but the ratio is still climbing")
        return _Ruling("holds", is_final=True)

    def with_replicates(self, first: _Ruling) -> _Ruling:
        rungs = self.rungs
        if first.outcome == "holds" and first.is_final and not self.fit_constant:
            rungs.replicate(_REPLICATES[0], rungs.sizes[-1:])
            if len(rungs.draws[rungs.sizes[-1]]) == 1 or self._interval_at_top()[1] <= 1:
                return first
        ruling = first
        for count in _REPLICATES if self.is_complete else ():
            rungs.replicate(count, rungs.sizes)
            (x, y), errors, (low, high) = self.logs(), rungs.errors(), self._interval_at_top()
            trend = noisy_trend(x, y, errors)
            if count == _REPLICATES[-1] and rungs.sizes[-1] < _SHORT:
                trend = trend or short_trend(x, y, errors)
            if trend:
                ruling = self._by_trend(trend, is_broken=low > 1, is_met=high <= 1)
            elif low > 1:
                reason = "the bound is broken at the top, but noise could hide a slow fall to it"
                ruling = _Ruling("undecided", reason)
            elif high > 1 or is_rising(x, y, errors) or self.predicted > 0:
                ruling = _Ruling("undecided", f"{count} replicates leave it open, for the noise")
            else:
                ruling = _Ruling("holds")
            # Few draws can hide a climb, and can make a slow decay up.
            if ruling.outcome == "refuted" or (
                ruling.outcome == "holds" and count > _REPLICATES[0]
            ):
                break
        return ruling

    def _interval_at_top(self) -> tuple[float, float]:
        low, high = self.rungs.interval(means.COVERAGE)
        return low[-1] / self.constant(), high[-1] / self.constant()

    def _grows_as_predicted(self, x: Array, y: Array) -> bool:
        earlier, later = np.diff(y[-TOP_RUNGS:]) / np.diff(x[-TOP_RUNGS:])
        steepest = 2 * self.predicted + _HIDDEN_LOGS / x[-TOP_RUNGS]
        return bool(y[-1] > 0 < earlier and 0 < self.predicted / 2 <= later <= steepest)

    def _by_trend(self, trend: Trend, *, is_broken: bool, is_met: bool) -> _Ruling:
        if trend.sign < 0 and self.predicted > 0:
            return _Ruling("undecided", "the ratio falls, but the exponents predict growth", trend)
        if trend.sign < 0:
            return _Ruling("holds", trend=trend, is_final=is_met)
        if self.fit_constant or is_broken:
            return _Ruling("refuted", "the violation grows", trend)
        return _Ruling("undecided", "the bound is met so far, but the ratio grows", trend)

    def report(self, ruling: _Ruling, labels: dict[str, Any]) -> Climb:
        rungs, trend, (x, y) = self.rungs, ruling.trend, self.logs()
        # An O(…) that is refuted by its growth alone need not have used up its room.
        constant = self.constant(1 if ruling.outcome == "refuted" and y[-1] <= 0 else _FITTING_ROOM)
        ratios = [each / constant for each in rungs.ratios]
        facts = labels | _stored(rungs.sizes) | {"ratios": ratios, "slope": _slope(x, y)}
        if trend:
            facts |= {"power": _rounded(trend.power), "log_power": _rounded(trend.log_power)}
            law = _law(trend, labels.get("axis", "d"))
            ruling = replace(ruling, reason=ruling.reason and f"{ruling.reason} like {law}")
        if ruling.outcome == "refuted" and rungs.sizes[-1] < _SHORT:
            ruling = replace(ruling, reason=f"{ruling.reason}, as far as these sizes go")
        if (replicates := min(map(len, rungs.draws.values()))) > 1:
            low, high = ([*map(float, each / constant)] for each in rungs.interval(means.COVERAGE))
            facts |= {"replicates": replicates, "low": low, "high": high}
        if ruling.outcome == "holds" and trend and y[-1] > 0:
            facts["onset_log10"] = onset = _onset(trend, x[-1], y[-1]) / math.log(10)
            ruling = replace(ruling, reason=f"the ratio falls like {law}, to 1 near 10^{onset:.4g}")
        elif ruling.outcome == "holds":
            broken = [index for index, each in enumerate(ratios[:-1]) if each > 1]
            onset = rungs.sizes[broken[-1] + 1 if broken else 0]
            facts |= {"onset": onset} if float(onset) < math.inf else {"onset_log10": log10(onset)}
        is_ominous = ruling.outcome == "undecided" and (y[-1] > 0 or bool(trend and trend.sign > 0))
        ladder = Ladder(**facts, outcome=ruling.outcome, reason=ruling.reason)
        is_exact = bool(trend and trend.sign > 0 and fits_exactly(x, y))
        within = [i for i, size in enumerate(ladder.sizes) if size < math.inf and ratios[i] > 1]
        rung = within[-1] if within and ruling.outcome == "refuted" and ladder.sizes_log10 else -1
        (observed, allowed), exact = rungs.sides[rung], rungs.exact[rungs.sizes[rung]]
        sides = (observed, allowed * constant)
        if constant == 1 and not all(map(fits_a_float, exact)):
            return Climb(ladder, exact[0], exact[1], bool(is_ominous), is_exact, rung)
        return Climb(ladder, *sides, bool(is_ominous), is_exact, rung)


def _stored(sizes: Sequence[float]) -> dict[str, list[float]]:
    floats = [*map(float, sizes)]
    return {"sizes": floats} | ({"sizes_log10": [*map(log10, sizes)]} if math.inf in floats else {})


def _is_climbing(x: Array, y: Array) -> bool:
    """Whether the ratio rises with too little sign of slowing to stay under 1."""
    x, y = x[-TOP_RUNGS:], y[-TOP_RUNGS:]
    earlier, later = np.diff(y) / np.diff(np.log(x))
    # At its present pace, would it break the bound by the square of the top size?
    if later > 0 and y[-1] + (y[-1] - y[-2]) / (x[-1] - x[-2]) * x[-1] > 0:
        return True
    if later < min(LEAST_PACE, 1.2 * earlier):
        return False
    return bool(earlier > 0 and later > earlier * (x[-1] / x[0]) ** (_SLOWING / 2))


def _slope(x: Array, y: Array) -> float:
    return _rounded(np.polyfit(x[-TOP_RUNGS:], y[-TOP_RUNGS:], 1)[0])


def _rounded(power: float) -> float:
    return round(float(power), 9) + 0.0


def _law(trend: Trend, axis: str) -> str:
    power = f"{axis}^{trend.power:.3g}" if _rounded(trend.power) else ""
    logs = f"log({axis})^{trend.log_power:.2g}" if abs(trend.log_power) > 0.05 else ""
    return f"{power} {logs}".strip()


def _onset(trend: Trend, x: float, y: float) -> float:
    """The log-size at which a falling ratio, which is e^y at x, comes down to 1."""

    def height(log_x: float) -> float:
        return y + trend.rise(x, math.exp(log_x))

    furthest = math.log(_FURTHEST)
    return math.exp(brentq(height, math.log(x), furthest)) if height(furthest) < 0 else math.inf
