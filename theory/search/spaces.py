"""Build the values of a user's strategies straight from numbers between 0 and 1.

Hypothesis draws one number at a time and gives up after some hundreds, which rules out long lists.
So its strategies are read here, and a whole list or array is one block of coordinates. That reads
their attributes, which is why pyproject.toml caps its version.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple, Protocol

import numpy as np
from hypothesis.strategies._internal.lazy import unwrap_strategies

from theory.judging.judge import Array

LONGEST = 256
"""For a list that names no longest length."""
# An open range is tried this far from its end, or from 0.
_WIDE, _OPEN = 1e6, 10
_LONGEST_INNER = 16


class Unknown(Exception):
    """A strategy that cannot be read."""


class Rejected(Exception):
    """By a filter."""


class Source(Protocol):
    is_warped: bool
    """Whether a range of positive numbers is spread by magnitude."""

    def size(self) -> float:
        """A coordinate that a shape may depend on."""

    def block(self, shape: tuple[int, ...], zero: float, *, is_smooth: bool) -> Array:
        """`zero` is the coordinate of the value that is nearest to 0."""


class _Maker(NamedTuple):
    """For a strategy whose values always take `width` coordinates."""

    width: int
    make: Callable[[Array, bool], Any]
    """From (count, width) coordinates, so many values."""
    zero: float = 0.0
    is_smooth: bool = False


@dataclass
class Space:
    strategies: Mapping[str, Any]
    examples: Mapping[str, Any]
    """For each argument a value, which stays as it is if its strategy cannot be read."""
    _makers: dict[int, tuple[Any, _Maker | None]] = field(default_factory=dict)

    def inputs(self, source: Source) -> dict[str, Any]:
        found = {}
        for name, strategy in self.strategies.items():
            try:
                found[name] = self._value(strategy, source)
            except Unknown:
                if name not in self.examples:
                    raise
                found[name] = self.examples[name]
        return found

    def _value(self, strategy: Any, source: Source) -> Any:
        s, kind = _opened(strategy)
        match kind:
            case "List" | "UniqueList":
                return self._list(s, source)
            case "Array" if maker := self._maker(s.element_strategy):
                u = source.block(tuple(s.shape), maker.zero, is_smooth=maker.is_smooth)
                return _arrays(s, maker, u.reshape(1, -1), source.is_warped)[0]
            case "Tuple" if len(s.element_strategies) < 4 or not self._maker(s):
                return (*(self._value(each, source) for each in s.element_strategies),)
            case "Mapped":
                return s.pack(self._value(s.mapped_strategy, source))
            case "Filtered":
                return _filtered(s, [self._value(s.filtered_strategy, source)])[0]
            case "FlatMap":
                return self._value(s.expand(self._value(s.base, source)), source)
            case "Composite":
                return s.definition(
                    lambda each, label=None: self._value(each, source), *s.args, **s.kwargs
                )
            case "Builds":
                named = {name: self._value(each, source) for name, each in s.kwargs.items()}
                return s.target(*(self._value(each, source) for each in s.args), **named)
            case "Permutation":
                order = np.argsort(
                    source.block((len(s.values),), 0, is_smooth=False), kind="stable"
                )
                return [s.values[each] for each in order]
            case "OneOf":
                return self._value(_picked(s.element_strategies, source.size()), source)
        if (maker := self._maker(s)) is None:
            raise Unknown
        if maker.width == 1 and not maker.is_smooth:
            u = np.array(source.size())
        else:
            u = source.block(
                (maker.width,) * (maker.width != 1), maker.zero, is_smooth=maker.is_smooth
            )
        return _listed(maker.make(u.reshape(1, -1), source.is_warped))[0]

    def _list(self, s: Any, source: Source) -> list[Any]:
        longest = max(LONGEST, s.min_size) if s.max_size in (None, math.inf) else s.max_size
        count = _picked(range(s.min_size, longest + 1), source.size())
        if (maker := self._maker(s.element_strategy)) and (maker.is_smooth or longest > 3):
            shape = (count, maker.width)[: 1 + (maker.width != 1)]
            u = source.block(shape, maker.zero, is_smooth=maker.is_smooth)
            values = _listed(maker.make(u.reshape(count, maker.width), source.is_warped))
        else:
            values = [self._value(s.element_strategy, source) for _ in range(count)]
        if getattr(s, "tuple_suffixes", None):
            raise Unknown
        if any(len({*map(key, values)}) < count for key in getattr(s, "keys", ())):
            raise Rejected
        return values

    def _maker(self, strategy: Any) -> _Maker | None:
        if id(strategy) not in self._makers:
            if len(self._makers) > 1000:  # A composite may make its strategies anew for each value.
                self._makers.clear()
            self._makers[id(strategy)] = strategy, self._made(*_opened(strategy))
        return self._makers[id(strategy)][1]

    def _made(self, s: Any, kind: str) -> _Maker | None:
        match kind:
            case "Float":
                return _floats(s.min_value, s.max_value, s.smallest_nonzero_magnitude)
            case "Integers":
                low, high = _bounded(
                    -math.inf if s.start is None else s.start,
                    math.inf if s.end is None else s.end,
                    is_whole=True,
                )
                return _among(range(int(low), int(high) + 1))._replace(zero=_zero(low, high))
            case "Booleans":
                return _among((False, True))
            case "SampledFrom" | "Just" if not s._transformations:
                return _among(s.elements)
            case "Mapped":
                return _then(self._maker(s.mapped_strategy), lambda values: [*map(s.pack, values)])
            case "Filtered":
                return _then(self._maker(s.filtered_strategy), lambda values: _filtered(s, values))
            case "Array" if (inner := self._maker(s.element_strategy)) and inner.width == 1:
                return inner._replace(width=math.prod(s.shape), make=partial(_arrays, s, inner))
            case "Tuple":
                return _side_by_side([*map(self._maker, s.element_strategies)], tuple)
            case "List" if s.min_size == s.max_size or (s.max_size or math.inf) <= _LONGEST_INNER:
                return _side_by_side([self._maker(s.element_strategy)] * s.max_size, list)
        return None


def _opened(strategy: Any) -> tuple[Any, str]:
    plain = unwrap_strategies(strategy)
    is_hypothesis_own = type(plain).__module__.startswith("hypothesis.")
    return plain, type(plain).__name__.removesuffix("Strategy") * is_hypothesis_own


def _bounded(low: float, high: float, *, is_whole: bool = False) -> tuple[float, float]:
    if high - low <= _WIDE:
        return low, high
    near = min(max(0, low), high)
    reach = _OPEN ** (1 + is_whole) if is_whole else _OPEN * max(1, abs(near))
    return max(low, near - reach), min(high, near + reach)


def _zero(low: float, high: float) -> float:
    return (min(max(0, low), high) - low) / ((high - low) or 1)


def _floats(lowest: float, highest: float, least: float) -> _Maker:
    low, high = _bounded(lowest, highest)
    can_warp = lowest > 1e-100 and 1e3 < highest / lowest < 1e100

    def make(u: Array, is_warped: bool) -> Array:
        u = u[:, 0]
        values = (
            lowest * (highest / lowest) ** u if is_warped and can_warp else low * (1 - u) + high * u
        )
        return np.clip(np.where(np.abs(values) < least, 0.0, values), lowest, highest)

    return _Maker(1, make, _zero(low, high), is_smooth=True)


def _picked(values: Any, u: float) -> Any:
    return values[min(int(u * len(values)), len(values) - 1)]


def _among(values: Any) -> _Maker:
    return _Maker(1, lambda u, _: [_picked(values, each) for each in u[:, 0].tolist()])


def _then(inner: _Maker | None, change: Callable[[list[Any]], list[Any]]) -> _Maker | None:
    return inner and inner._replace(make=lambda *u: change(_listed(inner.make(*u))))


def _side_by_side(parts: list[Any], kind: type) -> _Maker | None:
    if None in parts or not parts:
        return None
    ends = [0, *accumulate(each.width for each in parts)]

    def make(u: Array, is_warped: bool) -> list[Any]:
        columns = (e.make(u[:, ends[k] : ends[k + 1]], is_warped) for k, e in enumerate(parts))
        return [*map(kind, zip(*map(_listed, columns), strict=True))]

    return _Maker(ends[-1], make, parts[0].zero, any(each.is_smooth for each in parts))


def _arrays(s: Any, element: _Maker, u: Array, is_warped: bool) -> list[Array]:
    if s.unique or element.width != 1:
        raise Unknown
    values = np.asarray(element.make(u.reshape(-1, 1), is_warped), s.dtype)
    return [*values.reshape(len(u), *s.shape)]


def _filtered(s: Any, values: list[Any]) -> list[Any]:
    if not all(condition(each) for each in values for condition in s.flat_conditions):
        raise Rejected
    return values


def _listed(values: Any) -> list[Any]:
    return values.tolist() if isinstance(values, np.ndarray) else values
