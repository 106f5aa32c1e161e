"""Whether a violation is the check's own rounding, gauged from its values at neighbouring inputs.

A real violation is a smooth function of the inputs, but for a few kinks and jumps. Rounding is
ragged: its third differences along a line are as large as itself.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from theory.judging.trends import Array

Excess = Callable[[Array], float | None]
"""By how much the bound is broken at these floats, in place of the inputs'. None if unknown."""

# Relative distances between neighbours: a few roundings, and two that span coarser steps.
_STEPS = (1e-15, 1e-10, 1e-5)
_NEIGHBOURS = 8
# A search picks the worst of many roundings, so a real violation has to be this many times theirs.
_CLEAR = 30
# A violation of this share of the sides' size is gross.
_GROSS = 1e-4
# An input beyond these is extreme. Beside numbers near 1 it may round to the same all along a line.
_ORDINARY = (1e-4, 1e4)
# An input beyond these, or its square, vanishes beside 1 or makes 1 vanish.
_ABSORBED = (1e-7, 1e7)
# With no floats to move, only this share of the sides is put down to rounding.
_BLIND = 1e-10


@dataclass(frozen=True)
class Violation:
    excess: float
    size: float
    """Of the larger side; or, if one of them is 0, the usual size of the other."""
    usual: float
    """A size of the sides at other inputs, beside which the excess may be slight."""


def is_rounding(seen: Violation, floats: Array, excess: Excess, rng: np.random.Generator) -> bool:
    if not floats.any():
        return seen.excess <= _BLIND * seen.size
    gross = _GROSS * max(seen.size, seen.usual)
    ordinary = np.sign(floats) * np.abs(floats).clip(*_ORDINARY)
    if (inward := np.sign(np.abs(ordinary) - np.abs(floats))).any():
        edge, at_edge = _last_violation(floats, ordinary, excess, seen.excess)
        if edge is not ordinary and _is_stepped(edge, inward, excess):
            return True
        if _is_ragged(edge, at_edge, gross, excess, rng):
            return True
    return _is_ragged(floats, seen.excess, gross, excess, rng)


def _is_ragged(
    floats: Array, height: float, gross: float, excess: Excess, rng: np.random.Generator
) -> bool:
    direction = rng.choice([-1, 1], len(floats)) * rng.uniform(0.5, 1, len(floats))
    # The error of a long sum is a sawtooth, which even steps may sample as a straight line.
    places = np.arange(1, _NEIGHBOURS + 1) + rng.uniform(-1 / 3, 1 / 3, _NEIGHBOURS)
    is_noise = []
    for step in _STEPS:
        # One of the two ways may leave the check's premises.
        lines = (
            _along([floats * (1 + way * step * each * direction) for each in places], excess)
            for way in (1, -1)
        )
        line = next((each for each in lines if each is not None), np.full(_NEIGHBOURS, height))
        # A rounding error may also be a lone spike, which the slightest move takes away.
        if step == _STEPS[0] and height < gross and line.min() < height / 2:
            return True
        is_noise.append(height <= _CLEAR * _roughness(places, line))
    # What is as wild at every distance is chaos or chance, and the check's own subject.
    return any(is_noise) and not (height >= gross and all(is_noise))


def _roughness(places: Array, values: Array) -> float:
    """The usual size of the third differences, for places about 1 apart."""
    for order in (1, 2, 3):
        values = order * np.diff(values) / (places[order:] - places[:-order])
    return float(np.median(np.abs(values)))


def _last_violation(
    floats: Array, ordinary: Array, excess: Excess, first: float
) -> tuple[Array, float]:
    """On the way from the floats to ordinary ones, to within a factor of 2."""
    if (found := excess(ordinary) or 0) > 0:
        return ordinary, found
    gaps = np.log(np.abs(ordinary) + (floats == 0)) - np.log(np.abs(floats) + (floats == 0))
    low, high, edge, height = 0.0, 1.0, floats, first
    while (high - low) * np.abs(gaps).max() > math.log(2):
        middle = (low + high) / 2
        between = ordinary * np.exp((middle - 1) * gaps)
        if (found := excess(between) or 0) > 0:
            low, edge, height = middle, between, found
        else:
            high = middle
    return edge, height


def _is_stepped(edge: Array, inward: Array, excess: Excess) -> bool:
    """Whether the violation ends in a sawtooth, or with a jump where an input is absorbed."""
    line = _along([edge * by**inward for by in np.geomspace(1 / 3, 3, 20)], excess)
    if line is None:
        return False
    sizes = np.abs(edge[inward != 0])
    jumps = np.abs(np.diff(line, 3)).max() > np.ptp(line) / 3
    turns = np.count_nonzero(np.diff(np.sign(np.diff(line))))
    return bool(jumps and (turns >= 6 or (sizes != sizes.clip(*_ABSORBED)).any()))


def _along(points: list[Array], excess: Excess) -> Array | None:
    values = []
    for point in points:
        if (value := excess(point)) is None or not math.isfinite(value):
            return None
        values.append(value)
    return np.array(values)
