"""The points of a polytope at which a search looks. They depend on no claim, and exact arithmetic
is slow, so claims about one region share them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import chain

from theory.orders import polytope
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Order
from theory.orders.polytope import Point

ROUND = (1, 2, 10, 20, 100, 1000, 10_000)
"""The denominators of exponents that are easy to read."""
# A log₁₀ d beside which constants and logarithms are lost, and a power of d that rounding is not.
_FAR, _LEVEL = 1e30, 1e-5


class Spot(dict[str, Order]):
    """A point that is never changed, and so can be a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.items()))


Face = tuple[str, Spot]
"""The name of an assumption, and a point that meets it with no power of d to spare."""


class Terrain:
    def __init__(self, assumptions: Assumptions, corners: Sequence[Spot]) -> None:
        self._assumptions, self.corners = assumptions, corners
        self.admits, self.faces_at = cache(self._admits), cache(self._faces_at)
        self.toward, self.inside = cache(self._toward), cache(self._inside)
        self.near = cache(self._near)

    @cached_property
    def faces(self) -> list[Face]:
        """For each assumption, the middle of the corners that lie on it."""
        found = []
        for name in self._assumptions.relations:
            tight = [each for each in self.corners if (name, each) in self.faces_at(each)]
            if 0 < len(tight) < len(self.corners):
                found.append((name, Spot(polytope.middle(tight))))
        return found

    @cached_property
    def middle(self) -> Spot:
        """The corners may huddle on one side, so their mean is moved to where there is slack."""
        mean = polytope.middle(self.corners)
        return Spot(self._assumptions.nearest(_rounded(mean, None)) or mean)

    def _admits(self, spot: Spot) -> bool:
        """At so large a d, floats settle all but the comparisons whose powers of d are level."""
        log10s = {name: _FAR * float(order.d) for name, order in spot.items()} | {"d": _FAR}
        return all(
            each.holds(spot)
            if each.hidden or abs(excess := each.log10_ratio(log10s)) < _LEVEL * _FAR
            else excess < 0
            for relation in self._assumptions.relations.values()
            for each in relation.comparisons
        )

    def _faces_at(self, spot: Spot) -> list[Face]:
        relations = self._assumptions.relations.items()
        return [(name, spot) for name, each in relations if not each.slack(spot).d]

    def _toward(self, start: Spot, end: Spot, share: Fraction) -> Spot:
        return Spot(polytope.toward(start, end, share))

    def _inside(self, spot: Spot, depth: Fraction) -> Spot | None:
        """So far toward the middle, with round exponents where that costs little of the depth."""
        exact = polytope.toward(spot, self.middle, depth)
        near = (_rounded(exact, parts) for parts in ROUND if parts * depth >= 8)
        return self._first_admitted([*near, _rounded(exact, None), exact])

    def _near(self, face: Face, gap: Fraction) -> Spot | None:
        """Where that assumption is met by just log(d)^gap."""
        relation, spot = self._assumptions.relations[face[0]], face[1]
        ways = (polytope.at_a_gap(relation, each, gap) for each in (_rounded(spot, None), spot))
        return self._first_admitted(chain.from_iterable(ways))

    def _first_admitted(self, points: Iterable[Point]) -> Spot | None:
        """With max and min, a mean of two admissible points need not be one."""
        return next(filter(self.admits, map(Spot, points)), None)


def terrain_of(assumptions: Assumptions, corners: Sequence[Point] = ()) -> Terrain:
    return _shared(assumptions, (*map(Spot, corners),))


_shared = lru_cache(maxsize=32)(Terrain)


def _rounded(point: Point, parts: int | None) -> Point:
    """Without logarithms, and in so many parts of 1."""
    return {
        name: Order(Fraction(round(order.d * parts), parts) if parts else order.d)
        for name, order in point.items()
    }
