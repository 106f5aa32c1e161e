"""Where the numbers of one case come from: a point of the unit cube, or a count through all."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from theory.search.climber import Point

_N = TypeVar("_N", int, float)

# A range of floats that is wider than this is spread by magnitude.
_WIDE = 1e6
_LONGEST = 2**128
# A range that is spread by magnitude reaches down to this share of its width.
_FINEST = 1e-5
_PRIME = 2**61 - 1
_ROUND = (0, 0, 1, -1, 2, 0.5, -0.5, 3, 10)
# More draws than these from one range are taken for the entries of a list.
_SEVERAL = 3

Key = tuple[Hashable, int]
"""The range of a draw, and its place among those of that range."""


class Choices(Protocol):
    def boolean(self, chance: float) -> bool: ...

    def integer(self, low: int | None, high: int | None) -> int: ...

    def real(self, low: float, high: float, *, allow_nan: bool) -> float: ...


class Noted:
    """Keeps a note of the choices. Those that are `held` are made as before, within their range."""

    def __init__(self, source: Choices, held: Mapping[Key, Any]) -> None:
        self._source, self._held, self._seen = source, held, Counter[Hashable]()
        self.made: dict[Key, Any] = {}

    def boolean(self, chance: float) -> bool:
        return self._made("boolean", lambda: self._source.boolean(chance))

    def integer(self, low: int | None, high: int | None) -> int:
        return self._made(("integer", low, high), lambda: self._source.integer(low, high))

    def real(self, low: float, high: float, *, allow_nan: bool) -> float:
        kind = "real", low, high, allow_nan
        return self._made(kind, lambda: self._source.real(low, high, allow_nan=allow_nan))

    def _made(self, kind: Hashable, choose: Callable[[], Any]) -> Any:
        self._seen[kind] += 1
        key = kind, self._seen[kind]
        self.made[key] = self._held[key] if key in self._held else choose()
        return self.made[key]


def movable(made: Mapping[Key, Any]) -> list[list[Key]]:
    """Each choice by itself, but the entries of a list together."""
    counts, groups = Counter(kind for kind, _ in made), dict[Hashable, list[Key]]()
    for key in made:
        groups.setdefault(key[0] if counts[key[0]] > _SEVERAL else key, []).append(key)
    return [*groups.values()]


class FromPoint:
    """A draw's coordinate is named by its range and by how many draws had that range before. So a
    list may grow or shrink, and the arguments after it stay as they were."""

    def __init__(self, point: Point) -> None:
        self._point, self._rng = point, point.rng
        self._seen: Counter[Hashable] = Counter()
        self._earlier: list[float] = []

    def boolean(self, chance: float) -> bool:
        return self._coordinate("boolean") < chance

    def integer(self, low: int | None, high: int | None) -> int:
        u, is_open = self._coordinate((int, low, high)), None in (low, high)
        low = min(high or 0, 0) - _LONGEST if low is None else low
        high = max(low, 0) + _LONGEST if high is None else high
        if self._is_odd():
            power = 2 ** int(self._rng.integers(1, 65)) + int(self._rng.integers(-1, 2))
            return int(self._special(low, high, [low + 1, high - 1, power, -power]))
        if is_open or (self._point.is_warped and 100 < high - low < 1e300):
            with suppress(OverflowError):
                return self._kept(round(_by_magnitude(u, low, high, 10, is_open)), low, high)
        return self._kept(low + ((high - low + 1) * int(u * 2**53) >> 53), low, high)

    def real(self, low: float, high: float, *, allow_nan: bool) -> float:
        u = self._coordinate((float, low, high))
        bottom, top = max(low, -sys.float_info.max), min(high, sys.float_info.max)
        if self._is_odd():
            if allow_nan and self._rng.random() < 0.1:
                return math.nan
            slight = 10 ** -self._rng.uniform(0, self._rng.choice([20, 320]))
            inside = min(top - bottom, 1) * slight
            return float(self._special(low, high, [slight, -slight, bottom + inside, top - inside]))
        width, is_warped = top - bottom, self._point.is_warped
        if width > _WIDE and not (is_warped and width < math.inf):
            return self._kept(_by_magnitude(u, bottom, top, 1, is_open=width > _WIDE**2), low, high)
        if is_warped and sys.float_info.min < width <= _WIDE:
            return self._kept(_by_magnitude(u, bottom, top, _FINEST * width, False), low, high)
        return self._kept(bottom * (1 - u) + top * u, low, high)

    def _coordinate(self, kind: Hashable) -> float:
        self._seen[kind] += 1
        return self._point.coordinate((kind, self._seen[kind]))

    def _is_odd(self) -> bool:
        return bool(self._point.oddness and self._rng.random() < self._point.oddness)

    def _special(self, low: float, high: float, more: list[float]) -> float:
        """A bound, a round number, or what was drawn just before."""
        again = [sign * each for each in self._earlier[-3:] for sign in (1, 1, -1)]
        choices = [each for each in (low, high, *_ROUND, *again, *more) if low <= each <= high]
        return self._kept(choices[self._rng.integers(len(choices))], low, high)

    def _kept(self, value: _N, low: _N, high: _N) -> _N:
        self._earlier.append(value := min(max(value, low), high))
        return value


def _by_magnitude(u: float, low: float, high: float, unit: float, is_open: bool) -> float:
    """Evenly within a `unit` of 0, and by powers of ten beyond. A range that is all but open keeps
    half of its draws among the first few of those."""
    ends = [math.asinh(each / unit) for each in (low, high)]
    if is_open:
        ends = [math.copysign(abs(each) ** (1 / 5), each) for each in ends]
        between = ends[0] * (1 - u) + ends[1] * u
        place = math.copysign(min(abs(between) ** 5, 710), between)
        return unit * math.sinh(place)
    return unit * math.sinh(ends[0] * (1 - u) + ends[1] * u)


class Odometer:
    """Counts through every sequence of choices, for as long as there seem to be `most` or fewer.

    Its first case is the simplest, which is worth trying anyway.
    """

    def __init__(self, most: int) -> None:
        self.is_endless = self.is_exhausted = False
        self._most, self._cases = most, 0
        self._digits: list[int] = []
        self._bases: list[int] = []

    def boolean(self, chance: float) -> bool:
        return bool(self._digit(2))

    def integer(self, low: int | None, high: int | None) -> int:
        if low is not None and high is not None and high - low < self._most:
            return low + self._digit(high - low + 1)
        self.is_endless = True
        return int(
            min(max(0, -math.inf if low is None else low), math.inf if high is None else high)
        )

    def real(self, low: float, high: float, *, allow_nan: bool) -> float:
        self.is_endless = True
        return min(max(0.0, low), high)

    def advance(self) -> None:
        """Call it after each case."""
        self._cases += 1
        self.is_endless |= math.prod(self._bases) > self._most
        del self._digits[len(self._bases) :]
        while self._digits and self._digits[-1] + 1 == self._bases[len(self._digits) - 1]:
            self._digits.pop()
        self._bases = []
        if self._digits:
            self._digits[-1] += 1
        self.is_exhausted = not self._digits and not self.is_endless
        # A list with no longest length only ever gets longer.
        self.is_endless |= not self.is_exhausted and (
            self._cases >= self._most or len(self._digits) > 12
        )

    def _digit(self, base: int) -> int:
        self._bases.append(base)
        if len(self._digits) < len(self._bases):
            self._digits.append(0)
        # In strides, or a strategy that rejects the low values would begin with only those.
        return self._digits[len(self._bases) - 1] * _PRIME % base
