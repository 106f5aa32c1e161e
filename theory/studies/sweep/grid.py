"""What a sweep varies, and its cells."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from theory.errors import InputError, did_you_mean
from theory.scenarios.papers import parse_number

# More than this is a slip of the pen: it would take weeks, and the file is read into memory.
MOST_CELLS = 1_000_000
# A range's inner values are rounded, so that a finer range meets the cells of a coarser one.
_DIGITS = 6
# A list whose values span this factor is drawn on a logarithmic scale.
_WIDE = 20
_SYNTAX = "Write a list as 0.1,0.2,0.5 and a range as LOW:HIGH:COUNT or LOW:HIGH:COUNT:log."


@dataclass(frozen=True)
class Axis:
    name: str
    values: tuple[float, ...]
    """Rising, and without repeats."""
    log: bool = False


class Cell(NamedTuple):
    """One simulation. Cells sort in the order of a finished file's rows."""

    point: tuple[float, ...]
    method: str
    seed: int


def parse_axes(texts: Sequence[str], names: Collection[str], whole: Collection[str]) -> list[Axis]:
    """Read one or two of `NAME=VALUES`. The names in `whole` take whole numbers only."""
    if len(texts) not in (1, 2):
        raise InputError(f"--vary is given {len(texts)} times. Vary one thing or two.")
    axes: list[Axis] = []
    for text in texts:
        try:
            axis = _axis(text, names, whole)
        except ValueError as error:
            raise InputError(f"--vary {text}: {error}") from None
        if axes and axes[0].name == axis.name:
            raise InputError(f"--vary {axis.name} is given twice. Put its values in one list.")
        axes.append(axis)
    return axes


def cells(axes: Sequence[Axis], methods: Sequence[str], seeds: int) -> list[Cell]:
    """Every cell, seed by seed, so that an interrupted sweep has covered the most ground."""
    points = list(product(*(axis.values for axis in axes)))
    if (count := len(points) * len(methods) * seeds) > MOST_CELLS:
        raise InputError(f"The sweep has {count} cells. Keep it to {MOST_CELLS}.")
    return [
        Cell(point, method, seed) for seed, point, method in product(range(seeds), points, methods)
    ]


def _axis(text: str, names: Collection[str], whole: Collection[str]) -> Axis:
    name, equals, values = (part.strip() for part in text.partition("="))
    if not equals:
        raise ValueError(f"write it as NAME=VALUES. {_SYNTAX}")
    if name not in names:
        hint = did_you_mean(name, names) or f" Choose from {', '.join(names)}."
        raise ValueError(f"{name} cannot be varied.{hint}")
    if ":" in values:
        numbers, log = _range([part.strip() for part in values.split(":")])
        numbers = [float(round(each)) for each in numbers] if name in whole else numbers
    else:
        numbers = [_number(each) for each in values.split(",")]
        log = 0 < _WIDE * min(numbers) <= max(numbers)
        if len(set(numbers)) < len(numbers):
            raise ValueError("a value is repeated. Commas part values; decimals take a point.")
        if name in whole and any(each % 1 for each in numbers):
            raise ValueError(f"{name} takes whole numbers.")
    return Axis(name, tuple(sorted(set(numbers))), log and min(numbers) > 0)


def _range(parts: list[str]) -> tuple[list[float], bool]:
    log = parts[-1].casefold() == "log"
    if len(parts) != 3 + log:
        raise ValueError(f"that is no range. {_SYNTAX}")
    low, high, count = map(_number, parts[:3])
    if count % 1 or not 2 <= count <= MOST_CELLS**0.5:
        raise ValueError(
            f"the third number counts the values. Give a whole one from 2 to {MOST_CELLS**0.5:g}."
        )
    if log and min(low, high) <= 0:
        raise ValueError("a log range needs both ends above 0.")
    inner = (np.geomspace if log else np.linspace)(low, high, int(count))[1:-1]
    if not log:  # Where a range crosses 0, rounding would leave something like 1e-17.
        inner[np.abs(inner) < abs(high - low) * 1e-12] = 0
    return [low, high, *(float(f"{each:.{_DIGITS}g}") for each in inner)], log


def _number(text: str) -> float:
    try:
        value = parse_number(text)
    except ValueError as error:
        raise ValueError(f"{error}.") from None
    if not isinstance(value, float):
        raise ValueError(f"{text.strip()!r} is no number. {_SYNTAX}")
    return value
