"""Search the families that the assumptions allow for one that breaks an asymptotic claim.

Violations live near the polytope's corners and faces. Those are probed at two sizes each, the
search climbs from the worst, and the suspects get whole ladders.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import takewhile

from theory.errors import Inconclusive
from theory.judging.comparisons import ratio
from theory.judging.ladders import Climb
from theory.judging.operands import as_float
from theory.judging.rungs import SMALLEST_RATIO, Measure
from theory.orders import polytope
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Order, spell
from theory.orders.family import Family
from theory.orders.polytope import Point

FamilyMeasure = Callable[[Family, float], tuple[float, float]]

# How far from the boundary toward the middle a suspect is tried, the fairest first.
_DEPTHS = tuple(Fraction(1, each) for each in (4, 16, 64, 256, 4096))
_SUSPECTS = 2
# At the top rung a little-o is in force if its ratio is under this. One logarithm is just enough.
_IN_FORCE = 1 / 400
_ROUND = (1, 2, 10, 20, 100, 1000, 10_000)
# With a higher power of log d, the power of d that opposes it has not won by the top rung.
_MOST_LOGS = 4
_LONGEST_NAME = 100
_STEP = Fraction(1, 1000)


@dataclass(frozen=True, order=True)
class _Reading:
    """Of log(observed/allowed), at two sizes."""

    slope: float
    level: float

    @property
    def is_suspect(self) -> bool:
        return self.slope > 0 or self.level > 0


@dataclass
class Hunt:
    measure: FamilyMeasure
    climb: Callable[[Measure, Sequence[float], Family], Climb]
    assumptions: Assumptions
    own: Family
    corners: Sequence[Point]
    rungs: Sequence[float]
    readings: dict[Family, _Reading | None] = field(default_factory=dict)
    _names: dict[Family, str] = field(default_factory=dict)

    def run(self, *, shrink: bool) -> list[Climb]:
        """Ladders on the families that look worst. If one refutes, it is the last."""
        if not self.corners:
            return []
        boundary = [*self.corners, *polytope.faces(self.assumptions, self.corners)]
        worst = self._ranked(boundary, depth=_DEPTHS[-1])
        if worst and (peak := self._ascend(worst[0], boundary)) != worst[0]:
            worst.insert(0, peak)
        lines = [[self._inside(point, depth) for depth in _DEPTHS] for point in worst[:_SUSPECTS]]
        lines += [[self._family(point)] for point in self._ranked(boundary, None)[: _SUSPECTS + 1]]
        climbs: list[Climb] = []
        for line in lines:
            for family, climbed in self._follow(line):
                if climbed.ladder.outcome == "refuted":
                    return [*climbs, self._explained(family, climbed) if shrink else climbed]
                climbs.append(climbed)
        return list({each.ladder.family: each for each in climbs}.values())

    def ladder_on(self, family: Family) -> Climb:
        measure = partial(self._guarded, family)
        return self.climb(measure, self._sizes(family) or self.rungs, family)

    # Where to look

    @cached_property
    def _middle(self) -> Point:
        """The corners may huddle on one side, so their mean is moved to where there is slack."""
        mean = polytope.middle(self.corners)
        return self.assumptions.nearest(_rounded(mean, None)) or mean

    def _family(self, *choices: Point) -> Family | None:
        """The first of these that is admissible. With max and min, a mean of two need not be."""
        for point in choices:
            has_few_logs = all(abs(order.log) <= _MOST_LOGS for order in point.values())
            if has_few_logs and not self.assumptions.broken_by(point):
                family = self.own.moved_to("", point)
                moved = family.formulas.items() - self.own.formulas.items()
                name = ", ".join(f"{symbol} = {formula}" for symbol, formula in sorted(moved))
                if len(name) > _LONGEST_NAME:
                    name = self._names.setdefault(family, f"searched, no. {len(self._names) + 1}")
                return replace(family, name=name) if moved else None
        return None

    def _inside(self, point: Point, depth: Fraction) -> Family | None:
        """With round exponents, where that costs little of its depth."""
        exact = polytope.toward(point, self._middle, depth)
        near = (_rounded(exact, parts) for parts in _ROUND if parts * depth >= 8)
        return self._family(*near, _rounded(exact, None), exact)

    def _ranked(self, points: Sequence[Point], depth: Fraction | None) -> list[Point]:
        """The worst first, as read at that depth or, with none, on the boundary itself."""
        placed = {self._inside(p, depth) if depth else self._family(p): p for p in points[::-1]}
        read = [(each, p) for family, p in placed.items() if (each := self._read(family))]
        read.sort(key=lambda pair: (pair[0].is_suspect, pair[0]))
        return [point for _, point in reversed(read)]

    def _ascend(self, best: Point, others: Sequence[Point]) -> Point:
        """A growth that is the least of several powers has its peak between the corners."""
        for share in (Fraction(1, 2), Fraction(1, 2), Fraction(1, 4), Fraction(1, 8)):
            if not (reading := self._read(self._inside(best, _DEPTHS[-1]))) or reading.is_suspect:
                break
            steps = [polytope.toward(best, other, share) for other in (self._middle, *others)]
            if (better := self._ranked([best, *steps], _DEPTHS[-1])[0]) is best and share < 0.5:
                break
            best = better
        return best

    # Measuring

    def _guarded(self, family: Family, d: float) -> tuple[float, float]:
        """The check's author has never seen this family, so a crash on it only leaves it open."""
        if max(map(abs, family.log10s_at(math.log10(d)).values())) > 307:
            return math.inf, math.inf
        try:
            observed, allowed = map(as_float, self.measure(family, d))
        except OverflowError:
            return math.inf, math.inf
        except Inconclusive:
            raise
        except Exception as error:
            raise Inconclusive(f"the check fails there: {error!r}") from None
        is_sound = math.isfinite(observed) and SMALLEST_RATIO < abs(allowed) < math.inf
        return (observed, allowed) if is_sound else (math.inf, math.inf)

    def _sizes(self, family: Family) -> list[float] | None:
        """The rungs, or roots of them where the floats end sooner."""
        with suppress(Inconclusive):
            for root in (1, 2, 4):
                if self._guarded(family, self.rungs[-1] ** (1 / root))[1] < math.inf:
                    return [rung ** (1 / root) for rung in self.rungs]
        return None

    def _read(self, family: Family | None) -> _Reading | None:
        if family and family not in self.readings:
            self.readings[family] = None
            with suppress(Inconclusive):
                if sizes := self._sizes(family):
                    ratios = (ratio(*self._guarded(family, d)) for d in (sizes[-3], sizes[-1]))
                    low, high = (math.log(min(max(r, SMALLEST_RATIO), 1e300)) for r in ratios)
                    slope = round((high - low) / math.log(sizes[-1] / sizes[-3]), 9)
                    self.readings[family] = _Reading(slope, high)
        return self.readings[family] if family else None

    # Judging

    def _follow(self, line: Sequence[Family | None]) -> Iterator[tuple[Family, Climb]]:
        """Go out toward the boundary. Where nothing looks wrong, one ladder stands for the line."""
        read = [(family, each) for family in line if family and (each := self._read(family))]
        suspects = [family for family, reading in read if reading.is_suspect]
        for family in suspects or [family for family, _ in read[:1]]:
            if climbed := self._fairly(family):
                yield family, climbed

    def _fairly(self, family: Family) -> Climb | None:
        """Where a little-o is not yet in force, only a growth that never wavers means anything."""
        climbed = self.ladder_on(family)
        ladder = climbed.ladder
        if not ladder.sizes or ladder.outcome == "holds" or self._is_in_force(family, ladder.sizes):
            return climbed
        if climbed.is_exact:
            return climbed
        if ladder.power is None or ladder.ratios[-1] <= 1:
            return None
        reason = "the ratio grows, but the assumptions are too barely met to rule out a late onset"
        doubtful = ladder.model_copy(update={"outcome": "undecided", "reason": reason})
        return replace(climbed, ladder=doubtful, is_ominous=True)

    def _is_in_force(self, family: Family, sizes: Sequence[float]) -> bool:
        x, relations = math.log(sizes[-1]), self.assumptions.relations.values()
        slacks = (each.slack(family.orders) for each in relations if each.strict)
        return all(each.d * x + each.log * math.log(x) > -math.log(_IN_FORCE) for each in slacks)

    # Explaining

    def _explained(self, family: Family, climbed: Climb) -> Climb:
        """Shrink it toward the scenario's family and round figures, and name what excludes it."""
        for symbol in self.assumptions.symbols:
            point = {name: family.orders[name] for name in self.assumptions.symbols}
            for order in _simpler(point[symbol], self.own.orders[symbol]):
                simpler = self._family(point | {symbol: order})
                if not (simpler and (reading := self._read(simpler)) and reading.is_suspect):
                    continue
                if (again := self._fairly(simpler)) and again.ladder.outcome == "refuted":
                    family, climbed = simpler, again
                    break
        if relation := self._excluding(family, climbed):
            reason = f"{climbed.ladder.reason}; assuming {relation} would exclude it"
            return replace(climbed, ladder=climbed.ladder.model_copy(update={"reason": reason}))
        return climbed

    def _excluding(self, family: Family, climbed: Climb) -> str | None:
        """The ratio as a product of powers of the symbols, from its response to each."""
        if (base := self._read(family)) is None or (growth := climbed.ladder.power) is None:
            return None
        powers: dict[str, Fraction] = {}
        for symbol in self.assumptions.symbols:
            nudged = {symbol: f"({family.formulas[symbol]}) d^({_STEP})"}
            if (reading := self._read(family.changing("", nudged))) is None:
                return None
            response = (reading.slope - base.slope) / _STEP
            powers[symbol] = Fraction(response).limit_denominator(4)
            if abs(powers[symbol] - response) > 0.02:
                return None
        explained = sum((family.orders[name] * power for name, power in powers.items()), Order())
        rest = Order(
            Fraction(growth - explained.d).limit_denominator(1000),
            Fraction((climbed.ladder.log_power or 0) - explained.log).limit_denominator(2),
        )
        if not any(powers.values()) or explained + rest <= Order():
            return None
        powers |= {"d": rest.d, "log(d)": rest.log}
        small, large = (spell({n: s * p for n, p in powers.items() if s * p > 0}) for s in (1, -1))
        return f"{small} << {large}"


def _simpler(order: Order, own: Order) -> Iterator[Order]:
    """The orders that a reader would rather see, the plainest first."""
    near = (Fraction(way(order.d * n), n) for n in _ROUND for way in (math.floor, math.ceil))
    return takewhile(order.__ne__, dict.fromkeys([own, Order(), *map(Order, near)]))


def _rounded(point: Point, parts: int | None) -> Point:
    """Without logarithms, and in so many parts of 1."""
    return {
        name: Order(Fraction(round(order.d * parts), parts) if parts else order.d)
        for name, order in point.items()
    }
