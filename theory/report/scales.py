"""The axis of a chart: where a value falls, and which values get a tick."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

# Differences of larger values would overflow.
_LARGEST = 1e300
_TICKS = 5
# Ends that agree to this share of their size are one value, and get room on either side.
_SAME = 1e-9


@dataclass(frozen=True)
class Tick:
    at: float
    label: str
    exponent: str = ""


@dataclass(frozen=True)
class Scale:
    """Maps `low` to pixel `start` and `high` to `end`. On a log scale the two are powers of ten."""

    low: float
    high: float
    start: float
    end: float
    log: bool

    @classmethod
    def around(
        cls, values: Iterable[float], start: float, end: float, *, log: bool, margin: float
    ) -> Self:
        """A scale that shows each value that has a place, with a share `margin` to spare."""
        places = [place for value in values if math.isfinite(place := _place(value, log))]
        low, high = min(places, default=0.0), max(places, default=0.0)
        if high - low <= _SAME * max(abs(low), abs(high), 1 if log else 1 / _LARGEST):
            room = 1 if log else max(abs(low) / 2, 1 if abs(low) < 1 / _LARGEST else 0)
        else:
            room = margin * (high - low)
        return cls(low - room, high + room, start, end, log)

    def shows(self, value: float) -> bool:
        return math.isfinite(_place(value, self.log))

    def __call__(self, value: float) -> float:
        """The value's pixel. Infinity, and zero on a log scale, go to the nearer end."""
        return self._pixel(min(max(_place(value, self.log), self.low), self.high))

    def ticks(self) -> list[Tick]:
        if not self.log:
            return self._plain_ticks(_round_values(self.low, self.high))
        powers = [round(p) for p in _round_values(self.low, self.high, least_step=1)]
        if len(powers) < 3 and max(-self.low, self.high) < math.log10(_LARGEST):
            low, high = 10**self.low, 10**self.high
            decades = range(math.floor(self.low), math.ceil(self.high))
            values = [v for p in decades for m in (1, 2, 5) if low <= (v := m * 10.0**p) <= high]
            if len(values) > _TICKS + 2:
                values = [10.0**power for power in powers]
            elif len(values) < 3:
                values = _round_values(low, high)
            return self._plain_ticks([value for value in values if value > 0])
        if all(-2 <= power <= 3 for power in powers):
            return self._plain_ticks([10.0**power for power in powers])
        return [Tick(self._pixel(p), "10" if p else "1", _minus(str(p or ""))) for p in powers]

    def _pixel(self, place: float) -> float:
        share = (place - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def _plain_ticks(self, values: list[float]) -> list[Tick]:
        ticks = []
        for value in values:
            mantissa, _, exponent = f"{value:.10g}".partition("e")
            if abs(value) >= 10**5:
                mantissa, _, exponent = f"{value:.9e}".partition("e")
                mantissa = f"{float(mantissa):.10g}"
            label = re.sub(r"^(-?)1·", r"\1", f"{mantissa}·10") if exponent else mantissa
            ticks.append(Tick(self(value), _minus(label), exponent and _minus(str(int(exponent)))))
        return ticks


def _place(value: float, log: bool) -> float:
    if log:
        return -math.inf if value <= 0 else math.log10(value)
    return value if abs(value) <= _LARGEST else value * math.inf


def _round_values(low: float, high: float, least_step: float = 0) -> list[float]:
    """About five multiples of 1, 2 or 5 times a power of ten."""
    rough = (high - low) / (_TICKS + 1)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = max(least_step, next(m * unit for m in (1, 2, 5, 10, 20) if m * unit >= rough))
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _minus(text: str) -> str:
    return text.replace("-", "−")
