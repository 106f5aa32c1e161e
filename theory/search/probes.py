"""Read a measure at two sizes of a family, to see cheaply whether it is worth a ladder."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from theory.errors import Inconclusive, InputError
from theory.judging import sizes
from theory.judging.comparisons import ratio
from theory.judging.operands import as_float
from theory.measuring.rungs import is_of_floats
from theory.orders.family import Family

FamilyMeasure = Callable[[Family, float], tuple[float, float]]

# The rungs are raised to the first of these powers at which the numbers do not overflow.
_WITHIN_FLOATS = (1, 1 / 2, 1 / 4)
_PAST_FLOATS = (20, 10, 5)


class _Crash(Inconclusive):
    """The check crashes on a family that its author never saw, or finds its parameters invalid."""


@dataclass(frozen=True, order=True)
class Reading:
    """Of log(observed/allowed), at two sizes."""

    slope: float
    level: float

    @property
    def is_suspect(self) -> bool:
        return self.slope > 0 or self.level > 0


@dataclass
class Probes:
    measure: FamilyMeasure
    rungs: Sequence[float]
    past_floats: bool
    is_free: bool = True
    """Whether sizes other than the rungs may be measured."""
    readings: dict[Family, Reading | None] = field(default_factory=dict)
    declined: list[Family] = field(default_factory=list)
    """Those on which the measure says that it is not valid."""
    _seen: dict[tuple[Family, float], tuple[float, float]] = field(default_factory=dict)

    def sides(self, family: Family, d: float) -> tuple[float, float]:
        """Both are infinite where the numbers end."""
        is_long = isinstance(d, np.longdouble)
        longest = sizes.LONGEST_LOG10 if is_long else 307
        if max(map(abs, family.log10s_at(sizes.log10(d)).values())) > longest:
            return math.inf, math.inf
        try:
            with np.errstate(all="ignore"):
                observed, allowed = map(_as_long if is_long else as_float, self.measure(family, d))
        except Inconclusive as reason:
            raise (
                _Crash(*reason.args) if isinstance(reason.__cause__, InputError) else reason
            ) from None
        except Exception as error:
            if is_of_floats(error):
                return math.inf, math.inf
            raise _Crash(f"the check fails there: {error!r}") from None
        is_sound = np.isfinite(observed) and 1e-300 * (not is_long) < abs(allowed) < math.inf
        return (observed, allowed) if is_sound else (math.inf, math.inf)

    def sizes_for(self, family: Family) -> Sequence[float]:
        with suppress(Inconclusive):
            return self._highest(family) or self.rungs
        return self.rungs

    def read(self, family: Family | None) -> Reading | None:
        if family and family not in self.readings:
            self.readings[family] = None
            try:
                if rungs := self._highest(family):
                    self.readings[family] = self._reading(family, rungs[-3], rungs[-1])
            except _Crash:
                pass
            except Inconclusive:
                self.declined.append(family)
        return self.readings[family] if family else None

    def _highest(self, family: Family) -> list[float] | None:
        may_pass = self.past_floats and sizes.PAST_FLOATS
        powers = _PAST_FLOATS + _WITHIN_FLOATS if may_pass else _WITHIN_FLOATS
        for power in powers if self.is_free else (1,):
            if self._once(family, sizes.raised(self.rungs[-1], power))[1] < math.inf:
                return [sizes.raised(rung, power) for rung in self.rungs]
        return None

    def _once(self, family: Family, d: float) -> tuple[float, float]:
        if (family, d) not in self._seen:
            self._seen[family, d] = self.sides(family, d)
        return self._seen[family, d]

    def _reading(self, family: Family, below: float, top: float) -> Reading:
        low, high = (_log_ratio(*self._once(family, d)) for d in (below, top))
        if high == -math.inf:
            return Reading(high, high)
        slope = (min(high, 1e4) - min(max(low, -1e4), 1e4)) / (sizes.log(top) - sizes.log(below))
        return Reading(round(slope, 9), high)


def _as_long(value: float) -> float:
    return sizes.Long(as_float(value) if isinstance(value, Fraction) else value)


def _log_ratio(observed: float, allowed: float) -> float:
    if 0 < observed < math.inf and 0 < allowed < math.inf:
        return sizes.log(observed) - sizes.log(allowed)
    closeness = ratio(float(observed), float(allowed))
    return math.log(closeness) if closeness else -math.inf
