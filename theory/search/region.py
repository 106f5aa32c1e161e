"""Search the families that the assumptions allow for one that breaks an asymptotic claim.

Violations live near the polytope's corners and faces. Those are probed at two sizes each, the
search climbs from the worst, and the suspects get whole ladders. Last it varies the constants.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import product, takewhile

from theory.judging.sizes import log10
from theory.judging.trends import AMPLY, IN_FORCE
from theory.measuring.ladders import Climb
from theory.measuring.rungs import Measure
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Order, spell
from theory.orders.family import Family
from theory.orders.polytope import Point
from theory.orders.relations import Comparison
from theory.search.constants import Constants
from theory.search.probes import Probes, Reading
from theory.search.slack import loosest
from theory.search.terrain import ROUND, Face, Spot, Terrain, terrain_of

_SUSPECTS = 2
# The powers of log d by which a face is met, the fairest first.
_GAPS = (Fraction(2, 3), Fraction(1, 4), Fraction(1, 10))
_LONGEST_NAME = 100
_STEP = Fraction(1, 1000)
_FACTORS, _MOST_FACTORS = (Fraction(10), Fraction(1, 2), Fraction(1, 10)), 3
# Of a reading: a slope under the first is none, and a level over the second is a clear violation.
_FLAT, _BROKEN = 1e-5, 0.5


@dataclass(frozen=True)
class Plan:
    gaps: tuple[Fraction, ...]
    """By which powers of log d a corner meets its assumptions."""
    depths: tuple[Fraction, ...]
    """How far from the boundary toward the middle a suspect is tried, the fairest first."""
    guides: int | None
    """Toward how many of the next worst points the climb tries to move. None is all."""
    rungs: int = 0
    """How many of the top rungs a searched family's ladder starts with. 0 is all."""
    least_slope: float = -math.inf
    """Where the ratio falls faster than this power of d, the constants are left alone."""


FULL = Plan(
    (Fraction(1), Fraction(1, 4)), (*(Fraction(1, n) for n in (4, 16, 64, 256, 4096)),), None
)
BRIEF = Plan(
    (Fraction(2, 3),), (Fraction(1, 4), Fraction(1, 8)), guides=2, rungs=3, least_slope=-1e-3
)
"""For a simulation, whose measure means little where a little-o is not yet in force."""


@dataclass
class Hunt:
    probes: Probes
    climb: Callable[[Measure, Sequence[float], Family], Climb]
    assumptions: Assumptions
    own: Family
    corners: Sequence[Point]
    plan: Plan
    free: Constants
    factors: Mapping[str, Fraction] = field(default_factory=dict)
    """By which the symbols' constants are multiplied."""
    out_of_reach: list[Family] = field(default_factory=list)
    """Those in force on which the measure says that it is not valid."""
    _names: dict[Family, str] = field(default_factory=dict)

    def run(self, *, shrink: bool) -> list[Climb]:
        """Ladders on the families that look worst. If one refutes, it is the last."""
        climbs: list[Climb] = []
        for line in self._lines():
            for family, climbed in self._follow(line):
                if climbed.ladder.outcome == "refuted":
                    return [*climbs, self.explained(family, climbed) if shrink else climbed]
                climbs.append(climbed)
        # One of those that no engine reaches stands for them, as an open family.
        climbs += map(self.ladder_on, self.out_of_reach[:1])
        return list({each.ladder.family: each for each in climbs}.values())

    def ladder_on(self, family: Family) -> Climb:
        return self.climb(partial(self.probes.sides, family), self.probes.sizes_for(family), family)

    # Where to look

    def _lines(self) -> Iterator[Sequence[Family | None]]:
        """Runs of families, each toward one suspect."""
        terrain, points = self._terrain, list[Spot]()
        if terrain.corners:
            boundary = [*terrain.corners, *(point for _, point in terrain.faces)]
            worst = self._ranked(boundary, self.plan.depths[-1])
            guides = boundary if self.plan.guides is None else worst[1:][: self.plan.guides]
            if worst and (peak := self._ascend(worst[0], guides)) != worst[0]:
                worst.insert(0, peak)
            for point in worst[:_SUSPECTS]:
                yield [self._inside(point, depth) for depth in self.plan.depths]
            points = self._ranked(boundary, None)
            yield from ([self._family(point)] for point in points[: _SUSPECTS + 1])
            at_suspects = (face for at in points[:_SUSPECTS] for face in terrain.faces_at(at))
            yield from self._toward_faces([*terrain.faces, *at_suspects])
        self.out_of_reach = [*filter(self._is_in_force, self.probes.declined)]
        fair = next((point for point in points if self._is_in_force(self._family(point))), None)
        for point in (*filter(None, [fair]), self._spot_of(self.own)):
            self.factors = {}
            self._climb_constants(point)
            yield [self._family(point)] if self.factors else []

    def _toward_faces(self, faces: Sequence[Face]) -> Iterator[list[Family | None]]:
        """One assumption is met by less and less of a logarithm. What fails by some power of it
        fails by a smaller one too, so only the last of each line is probed."""

        def near(face: Face, gap: Fraction) -> Family | None:
            return self._family(self._terrain.near(face, gap))

        read = [(each, face) for face in faces if (each := self.probes.read(near(face, _GAPS[-1])))]
        read.sort(key=lambda pair: (pair[0].level > 0, pair[0]), reverse=True)
        for _, face in [pair for pair in read if pair[0].is_suspect][: _SUSPECTS + 1]:
            yield [near(face, gap) for gap in _GAPS]

    def _climb_constants(self, point: Spot) -> None:
        """Multiply each symbol by a constant, for as long as that makes the reading worse."""
        best = self.probes.read(self._family(point) or self.own)
        if best is None or best.slope < self.plan.least_slope:
            return
        for symbol, factor in product(self.free.symbols, _FACTORS):
            for _ in range(_MOST_FACTORS):
                before, kept = self._family(point) or self.own, self.factors
                self.factors = {**kept, symbol: kept.get(symbol, Fraction(1)) * factor}
                family = self._family(point)
                is_fair = family and self.free.allow(family) and self._is_no_looser(family, before)
                reading = self.probes.read(family) if is_fair else None
                if not (reading and _is_worse(reading, best)):
                    self.factors = kept
                    break
                if (best := reading).level > _BROKEN and best.slope > -_FLAT:
                    return

    @cached_property
    def _terrain(self) -> Terrain:
        return terrain_of(self.assumptions, self.corners)

    def _family(self, point: Spot | None) -> Family | None:
        """None unless it is admissible, and other than the scenario's."""
        if point is None or not self._terrain.admits(point):
            return None
        family = self.own.moved_to("", point).scaled(self.factors)
        moved = family.formulas.items() - self.own.formulas.items()
        name = ", ".join(f"{symbol} = {formula}" for symbol, formula in sorted(moved))
        if len(name) > _LONGEST_NAME:
            name = self._names.setdefault(family, f"searched, no. {len(self._names) + 1}")
        return replace(family, name=name) if moved else None

    def _spot_of(self, family: Family) -> Spot:
        return Spot({name: family.orders[name] for name in self.assumptions.symbols})

    def _inside(self, point: Spot, depth: Fraction) -> Family | None:
        return self._family(self._terrain.inside(point, depth))

    def _ranked(self, points: Sequence[Spot], depth: Fraction | None) -> list[Spot]:
        """The worst first, as read at that depth or, with none, on the boundary itself."""
        placed = {self._inside(p, depth) if depth else self._family(p): p for p in points[::-1]}
        read = [(each, p) for family, p in placed.items() if (each := self.probes.read(family))]
        read.sort(key=lambda pair: (pair[0].is_suspect, pair[0]))
        return [point for _, point in reversed(read)]

    def _ascend(self, best: Spot, others: Sequence[Spot]) -> Spot:
        """A growth that is the least of several powers has its peak between the corners."""
        terrain, depth = self._terrain, self.plan.depths[-1]
        for share in (Fraction(1, 2), Fraction(1, 2), Fraction(1, 4), Fraction(1, 8)):
            if not (reading := self.probes.read(self._inside(best, depth))) or reading.is_suspect:
                break
            steps = [terrain.toward(best, other, share) for other in (terrain.middle, *others)]
            if (better := self._ranked([best, *steps], depth)[0]) is best and share < 0.5:
                break
            best = better
        return best

    # Judging

    def _follow(self, line: Sequence[Family | None]) -> Iterator[tuple[Family, Climb]]:
        """Go out toward the boundary. Where nothing looks wrong, one ladder stands for the line."""
        read = [(family, each) for family in line if family and (each := self.probes.read(family))]
        suspects = [family for family, reading in read if reading.is_suspect]
        for family in suspects or [family for family, _ in read[:1]]:
            # One that is not in force at any size reached has shown nothing, and is not counted.
            climbed = self.ladder_on(family)
            tops = climbed.ladder.log10s[-1:] * (climbed.outcome == "inconclusive")
            if all(loosest(self.assumptions, family, top) <= IN_FORCE for top in tops):
                yield family, climbed

    def _is_in_force(self, family: Family | None) -> bool:
        top = log10(self.probes.sizes_for(family)[-1]) if family else 0
        return family is not None and loosest(self.assumptions, family, top) <= AMPLY

    def _is_no_looser(self, family: Family, before: Family) -> bool:
        """Whether its constants leave every little-o in force, or as near to that as it was."""
        top = log10(self.probes.sizes_for(before)[-1])
        now, then = family.log10s_at(top), before.log10s_at(top)
        return all(
            each.log10_ratio(now) <= max(each.log10_ratio(then) + 1e-9, math.log10(AMPLY))
            for each in self._little_os
        )

    @cached_property
    def _little_os(self) -> list[Comparison]:
        return [
            c for each in self.assumptions.relations.values() for c in each.comparisons if c.strict
        ]

    # Explaining

    def explained(self, family: Family, climbed: Climb) -> Climb:
        """Shrink it toward the scenario's family and round figures, and name what excludes it."""
        for symbol in self.assumptions.symbols:
            point = self._spot_of(family)
            for order in _simpler(point[symbol], self.own.orders[symbol]):
                simpler = self._family(Spot(point | {symbol: order}))
                if not (simpler and (reading := self.probes.read(simpler)) and reading.is_suspect):
                    continue
                if (again := self.ladder_on(simpler)).outcome == "refuted":
                    family, climbed = simpler, again
                    break
        if relation := self._excluding(family, climbed):
            reason = f"{climbed.ladder.reason}; assuming {relation} would exclude it"
            return climbed._replace(
                ladder=climbed.ladder.model_copy(
                    update={"reason": reason, "excluded_by": relation}
                ),
            )
        return climbed

    def _excluding(self, family: Family, climbed: Climb) -> str | None:
        """The ratio as a product of powers of the symbols, from its response to each."""
        if (base := self.probes.read(family)) is None or (growth := climbed.ladder.power) is None:
            return None
        powers: dict[str, Fraction] = {}
        for symbol in self.assumptions.symbols:
            nudged = {symbol: f"({family.formulas[symbol]}) d^({_STEP})"}
            if (reading := self.probes.read(family.changing("", nudged))) is None:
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


def _is_worse(reading: Reading, than: Reading) -> bool:
    is_as_steep = abs(reading.slope - than.slope) < _FLAT
    return reading.level > than.level + 0.1 if is_as_steep else reading.slope > than.slope


def _simpler(order: Order, own: Order) -> Iterator[Order]:
    """The orders that a reader would rather see, the plainest first."""
    near = (Fraction(way(order.d * n), n) for n in ROUND for way in (math.floor, math.ceil))
    return takewhile(order.__ne__, dict.fromkeys([own, Order(), *map(Order, near)]))
