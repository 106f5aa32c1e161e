"""The first numbers that a check compares or shows. A baseline keeps them, to notice any edit.

A verdict survives most slips in a bound that has room to spare, and the tightest case wanders with
the search. The first inputs depend on the seed alone, so their numbers move only if the check does.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from theory.claims.sites import Place, present_place
from theory.judging.operands import as_float

_PER_PLACE = 6
_MOST_SHOWN = 8


@dataclass
class Readings:
    taken: dict[str, list[float]] = field(default_factory=dict)
    is_steered: bool = False
    """Whether earlier results chose the present inputs, so that rounding has a say in them."""
    _at: Counter[Hashable] = field(default_factory=Counter)
    _names: Counter[str] = field(default_factory=Counter)

    def take(self, what: str, *sides: Any, place: Place | None = None) -> None:
        if self.is_steered or self._at[place := place or present_place()] >= _PER_PLACE:
            return
        self._at[place] += 1
        self._names[what] += 1
        name = f"{what}, no. {self._names[what]}".removeprefix(", ")
        self.taken[name] = [float(f"{summary(each):.6g}") for each in sides]

    def take_shown(self, what: str, value: object) -> None:
        """Of plain data, its first few numbers."""
        if numbers := [*islice(_numbers_in(value), _MOST_SHOWN)]:
            self.take(what, *numbers)


def summary(side: Any) -> float:
    """A number itself, and of an array the mean size of its entries."""
    values = np.asarray(side)
    if values.dtype == object:
        values = np.array([*map(as_float, values.flat)])
    with np.errstate(all="ignore"):
        values = values.astype(float)
        if values.size == 1:
            return values.item()
        finite = np.abs(values[np.isfinite(values)])
        return float(finite.mean()) if finite.size else math.inf


def _numbers_in(value: object) -> Iterator[Real]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(each)
    elif isinstance(value, Real):
        yield value
