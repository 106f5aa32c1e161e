"""The measurements on one ladder: which sizes were reached, with what noise, and what digits."""

import math
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from scipy.special import stdtrit

from theory.errors import Inconclusive
from theory.judging.comparisons import ratio
from theory.judging.operands import Number, as_float, fits_a_float, reals
from theory.judging.sizes import log
from theory.judging.trends import Array

Measure = Callable[[float], tuple[float, float]]
Sides = tuple[float, float]

SMALLEST_RATIO = 1e-300
# Two measurements of one size that differ by more than this share are noisy.
_NOISE = 1e-4
# Between two sizes, a solver's own steps may make up this much.
_JITTER = 1e-2
# Near enough to be the same size, and far enough to be another key for a generator.
_NUDGE = 1e-9
# What is left of a difference of numbers near 1, or of a solver's tolerance, is under this.
_RESIDUE = 1e-9
_SMALL_SIZES = (1e4, 1e8, 1e12)


@dataclass
class Rungs:
    measure: Measure
    is_free: bool
    """Whether sizes other than those given may be measured."""
    draws: dict[float, list[Sides]] = field(default_factory=dict)
    exact: dict[float, tuple[Number, ...]] = field(default_factory=dict)
    """The sides as they were measured."""
    excuse: str = ""
    """Why the last size that could not be measured could not."""

    def climb(self, sizes: Iterable[float]) -> bool:
        """Measure each. Return whether the top or the floats' end was reached."""
        is_complete = False
        for size in sizes:
            try:
                sides = self._sides(size)
            except OverflowError:
                sides = math.inf, math.inf
            except Inconclusive as reason:
                self.excuse, is_complete = str(reason), False
                continue
            if math.isinf(sides[0]) and sides[0] == sides[1]:
                self.excuse = f"the sides are past the largest float at {size:.3g}"
            else:
                self.draws[size], is_complete = [sides], True
        return is_complete

    def add(self, sizes: Iterable[float]) -> int:
        """Try sizes that the check's author never asked for, and return how many served."""
        found = {size: [sides] for size in sizes if (sides := self._try(size))}
        self.draws = dict(sorted((found | self.draws).items()))
        return len(found)

    @property
    def sizes(self) -> list[float]:
        return list(self.draws)

    @property
    def sides(self) -> list[Sides]:
        """The means of the draws."""
        return [tuple(np.mean(each, axis=0).tolist()) for each in self.draws.values()]

    @property
    def ratios(self) -> list[float]:
        return [ratio(*each) for each in self.sides]

    def is_noisy(self, *, nudged: bool) -> bool:
        """Measure the top again. Only a `nudged` size shows noise that is seeded by the size."""
        top, first = self.sizes[-1], self.ratios[-1]
        tolerance = _JITTER if nudged else _NOISE
        again = self._try(top * (1 + _NUDGE) if nudged and self.is_free else top)
        return again is not None and not math.isclose(ratio(*again), first, rel_tol=tolerance)

    def replicate(self, count: int, sizes: Iterable[float]) -> None:
        for size in sizes:
            for index in range(len(self.draws[size]), count):
                if sides := self._try(size * (1 + index * _NUDGE) if self.is_free else size):
                    self.draws[size].append(sides)

    def errors(self) -> Array:
        """The standard error of each log-ratio. Neighbours are pooled, since draws are few."""
        counts = np.array([len(each) for each in self.draws.values()])
        with np.errstate(all="ignore"):
            shares = np.array([np.var(each / np.mean(each, 0), 0).sum() for each in self._arrays()])
            shares = np.nan_to_num(shares * counts / (counts - 1))
        return np.sqrt(np.maximum(shares, np.median(shares[counts > 1])) / counts) + _NUDGE

    def interval(self, coverage: float) -> tuple[Array, Array]:
        """Student's interval for each ratio."""
        freedom = [max(len(each) - 1, 1) for each in self.draws.values()]
        widths = np.minimum(stdtrit(freedom, (1 + coverage) / 2) * self.errors(), 100)
        return self.ratios * np.exp(-widths), self.ratios * np.exp(widths)

    def residue(self) -> str:
        """A warning if the observed side has stopped falling where rounding would stop it."""
        observed, allowed = np.abs(self.sides[-3:]).T
        is_stuck = 0 < observed.max() < min(_RESIDUE, 100 * observed.min())
        if is_stuck and allowed[-1] < allowed[0] and allowed[-1] < _RESIDUE:
            return f"the observed side stays near {observed[-1]:.1g}, which may be rounding"
        return ""

    def cancellation(self) -> str:
        """A warning if a steady quantity flickers and drops to exactly 0, as (d + 1) − d does."""
        if self.sides[-1][0] != 0 or not self._has_small_sizes:
            return ""
        seen = self._with_small_sizes()
        alive = [size for size, sides in seen.items() if sides[0] != 0]
        if len(alive) < 2 or alive != sorted(seen)[: len(alive)]:
            return ""
        first, second = (ratio(*seen[size]) for size in alive[:2])
        if second < 0.9 * first or second == first:  # It was falling, or is a saturated count.
            return ""
        low = self._last_before(0, alive[-1], min(size for size in seen if size > alive[-1]))
        near = map(self._try, np.exp(low * np.linspace(0.85, 1.02, 16)).tolist())
        ratios = np.array([ratio(*sides) for sides in near if sides])
        moves = np.diff(ratios)[np.abs(np.diff(ratios)) > 0.01 * np.median(np.abs(ratios))]
        if np.count_nonzero(np.diff(np.sign(moves))) < 2:
            return ""
        return f"the observed side loses its digits to cancellation near {math.exp(low):.0e}"

    def absorption(self) -> str:
        """A warning if a quantity within its bound leaps to a constant, as (1 − 1/d)^d does."""
        (below, _), (stuck, _) = self.sides[-2:]
        if below != stuck or not self._has_small_sizes:
            return ""
        seen = self._with_small_sizes()
        alive = [size for size, sides in seen.items() if sides[0] != stuck]
        if not any(ratio(*seen[size]) <= 1 for size in alive):
            return ""
        low = self._last_before(stuck, alive[-1], min(size for size in seen if size > alive[-1]))
        last = self._try(math.exp(low))
        if last is None or math.isclose(last[0], stuck, rel_tol=0.25):
            return ""
        return f"the observed side leaps to {stuck:.3g} near {math.exp(low):.0e}, as by rounding"

    @property
    def _has_small_sizes(self) -> bool:
        return self.is_free and self.sizes[0] < sys.float_info.max

    def _with_small_sizes(self) -> dict[float, Sides]:
        small = {size: sides for size in _SMALL_SIZES if (sides := self._try(size))}
        return dict(sorted((small | dict(zip(self.sizes, self.sides, strict=True))).items()))

    def _last_before(self, value: float, start: float, end: float) -> float:
        """The log-size, between these two sizes, just before the observed side takes that value."""
        low, high = (min(log(size), 700) for size in (start, end))
        for _ in range(10):
            sides = self._try(math.exp(middle := (low + high) / 2))
            low, high = (middle, high) if sides and sides[0] != value else (low, middle)
        return low

    def _arrays(self) -> list[Array]:
        return [np.array(each) for each in self.draws.values()]

    def _sides(self, size: float) -> Sides:
        """Sides that no float holds are replaced by their ratio and 1."""
        sides = self.exact[size] = (*(reals(side).item() for side in self.measure(size)),)
        observed, allowed = sides
        if isinstance(size, np.longdouble) and not all(map(fits_a_float, sides)):
            return ratio(observed, allowed), 1.0
        return as_float(observed), as_float(allowed)

    def _try(self, size: float) -> Sides | None:
        """The check was not written for this call, so no failure of it is the check's fault."""
        with suppress(Exception), np.errstate(all="ignore"):
            observed, allowed = self._sides(size)
            if math.isfinite(observed) and sys.float_info.min < abs(allowed) < math.inf:
                return observed, allowed
        return None
