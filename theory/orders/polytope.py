"""The families that assumptions allow, as a polytope of exponents."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice

from theory.orders import smt
from theory.orders.assumptions import Assumptions
from theory.orders.expression import CONSTANT, Order

Point = Mapping[str, Order]

# Directions to try for each corner that is asked for. Many lead to one that is already known.
_TRIES = 3
_MOST_LOGS = 100


def corners(assumptions: Assumptions, count: int) -> list[Point]:
    """Up to so many corners, each twice: with a logarithm to spare, and with its fourth root.

    They depend on the assumptions alone. An exponent that nothing bounds stops at a round figure.
    """
    if not assumptions.symbols or (least := assumptions.nearest({})) is None:
        return []
    reach = max(1, *(math.ceil(abs(order.d)) for order in least.values()))
    most = min(count, 2 ** len(assumptions.symbols) + len(assumptions.clauses))
    found: dict[tuple[Fraction, ...], list[Point | None]] = {}
    for direction in islice(_directions(assumptions), _TRIES * count):
        furthest = partial(_furthest, assumptions, direction, reach)
        if (point := furthest(Fraction(1))) and _powers(point) not in found:
            found[_powers(point)] = [point, furthest(Fraction(1, 4))]
        if len(found) == most:
            break
    return [point for pair in found.values() for point in pair if point]


def _furthest(
    assumptions: Assumptions, direction: Mapping[str, Fraction], reach: int, gap: Fraction
) -> Point | None:
    """In the powers of d, and then in those of log d."""
    short = smt.number(reach - Fraction(1, 1000))
    formulas = [smt.holds_by_a_log(clause, gap) for clause in assumptions.clauses]
    for name in assumptions.symbols:
        for d, log in ((f"d.{name}", f"log.{name}"), (f"(- d.{name})", f"(- log.{name})")):
            formulas += [f"(<= {d} {reach}.0)", f"(or (<= {d} {short}) (<= {log} 0.0))"]
            formulas += [f"(<= {log} {_MOST_LOGS}.0)"]
    lowest = [
        smt.linear((f"{part}.{name}", -weight) for name, weight in direction.items())
        for part in ("d", "log")
    ]
    point = smt.solve_orders(assumptions.symbols, formulas, minimise=lowest)
    return point if point and not assumptions.broken_by(point) else None


def faces(assumptions: Assumptions, points: Sequence[Point]) -> Iterator[Point]:
    """For each assumption, the middle of those points that meet it with no power to spare."""
    for relation in assumptions.relations.values():
        tight = [point for point in points if relation.slack(point).d == 0]
        if 1 < len(tight) < len(points):
            yield middle(tight)


def middle(points: Sequence[Point]) -> Point:
    share = Fraction(1, len(points))
    return {name: sum((each[name] for each in points), CONSTANT) * share for name in points[0]}


def toward(start: Point, end: Point, share: Fraction) -> Point:
    return {name: start[name] + (end[name] - start[name]) * share for name in start}


def _powers(point: Point) -> tuple[Fraction, ...]:
    return tuple(order.d for order in point.values())


def _directions(assumptions: Assumptions) -> Iterator[dict[str, Fraction]]:
    """Out through each face, then along each axis, then anywhere. Each is tilted, to break ties."""
    symbols, rng = assumptions.symbols, random.Random(0)

    def tilt() -> dict[str, Fraction]:
        return {name: Fraction(rng.randint(-999, 999), 10_000) for name in symbols}

    normals = [dict(atom.monomial.powers) for each in assumptions.clauses for atom in each.atoms]
    for normal in (*normals, *({name: Fraction(sign)} for name in symbols for sign in (1, -1))):
        yield {name: normal.get(name, 0) + slight for name, slight in tilt().items()}
    # Every way to be high or low in each symbol, in an order that has no pattern.
    for pattern in rng.sample(range(2 ** min(len(symbols), 60)), min(2 ** len(symbols), 1000)):
        yield {n: w + (1 if pattern >> i & 1 else -1) for i, (n, w) in enumerate(tilt().items())}
    while True:
        yield tilt()
