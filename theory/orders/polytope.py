"""The families that assumptions allow, as a polytope of exponents."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np

from theory.orders import smt
from theory.orders.assumptions import Assumptions
from theory.orders.expression import CONSTANT, Order
from theory.orders.relations import Relation

Point = Mapping[str, Order]

# Directions to try for each corner that is asked for. Many lead to one that is already known.
_TRIES = 3
_MOST_LOGS = 100


def tightened(standing: Assumptions, narrower: Assumptions) -> Assumptions:
    """`narrower` less what it adds in vain, so that claims about one region share its corners."""
    added = {k: each for k, each in narrower.relations.items() if k not in standing.relations}
    return narrower.without(*(k for k, each in added.items() if standing.imply(each)))


def corners(assumptions: Assumptions, count: int, gaps: Sequence[Fraction]) -> list[Point]:
    """Up to so many corners, each with every one of these powers of log d to spare.

    They depend on the assumptions alone. An exponent that nothing bounds stops at a round figure.
    """
    from theory.orders.solver import as_a_series

    with as_a_series():
        return _corners(assumptions, count, gaps)


def _corners(assumptions: Assumptions, count: int, gaps: Sequence[Fraction]) -> list[Point]:
    if not assumptions.symbols or (least := assumptions.nearest({})) is None:
        return []
    reach = max(1, *(math.ceil(abs(order.d)) for order in least.values()))
    most = 2 ** len(assumptions.symbols) + len(assumptions.clauses)
    found: dict[tuple[Fraction, ...], dict[str, Fraction]] = {}
    for direction in islice(_directions(assumptions), _TRIES * count):
        found.setdefault(_closed_corner(assumptions, direction, reach), direction)
        if len(found) == most:
            break
    chosen = _far_apart([*found], count)
    points = (_furthest(assumptions, found[at], at, reach, gap) for at in chosen for gap in gaps)
    return [*filter(None, points)]


def _closed_corner(
    assumptions: Assumptions, direction: Mapping[str, Fraction], reach: int
) -> tuple[Fraction, ...]:
    """The powers of d alone, with every face closed. That is far quicker than `_furthest`."""
    powers = {f"d.{name}": -weight for name, weight in direction.items()}
    formulas = [smt.holds_by(clause, "0.0") for clause in assumptions.clauses + assumptions.laws()]
    formulas += [f"(<= (- {reach}.0) {name} {reach}.0)" for name in powers]
    variables = [f"d.{name}" for name in assumptions.unknowns()]
    return (
        *(smt.solve(variables, formulas, minimise=[smt.linear(powers.items())]) or {}).values(),
    )


def _far_apart(places: list[tuple[Fraction, ...]], count: int) -> list[tuple[Fraction, ...]]:
    """Each is the furthest from those before it, with every exponent scaled to its own range."""
    if len(places) <= count:
        return places
    scaled = np.array(places, float)
    scaled /= np.maximum(np.ptp(scaled, axis=0), 1e-9)
    chosen = [0]
    while len(chosen) < count:
        chosen.append(int(np.abs(scaled[:, None] - scaled[chosen]).sum(2).min(1).argmax()))
    return [places[index] for index in chosen]


def _furthest(
    assumptions: Assumptions,
    direction: Mapping[str, Fraction],
    closed: Sequence[Fraction],
    reach: int,
    gap: Fraction,
) -> Point | None:
    """In the powers of d, and then in those of log d. It is quickly found if logarithms alone can
    open the `closed` corner."""
    short = smt.number(reach - Fraction(1, 1000))
    formulas = [smt.holds_by_a_log(clause, gap) for clause in assumptions.clauses]
    formulas += assumptions.in_some_regime()
    for name in assumptions.symbols:
        for d, log in ((f"d.{name}", f"log.{name}"), (f"(- d.{name})", f"(- log.{name})")):
            formulas += [f"(<= {d} {reach}.0)", f"(or (<= {d} {short}) (<= {log} 0.0))"]
            formulas += [f"(<= {log} {_MOST_LOGS}.0)"]
    lowest = [
        smt.linear((f"{part}.{name}", -weight) for name, weight in direction.items())
        for part in ("d", "log")
    ]
    unknowns = assumptions.unknowns()
    there = [f"(= d.{name} {smt.number(e)})" for name, e in zip(unknowns, closed, strict=False)]
    found = smt.solve_orders(unknowns, formulas + there, minimise=lowest)
    found = found or smt.solve_orders(unknowns, formulas, minimise=lowest)
    point = found and {name: found[name] for name in assumptions.symbols}
    return point if point and not assumptions.broken_by(point) else None


def at_a_gap(relation: Relation, point: Point, gap: Fraction) -> Iterator[Point]:
    """Ways to move one symbol's logarithm, so that the relation is met by just log(d)^gap."""
    for name in (name for name in relation.symbols if name in point):
        nudged = {**point, name: point[name] + Order(log=Fraction(1, 1000))}
        if response := (relation.slack(nudged) - relation.slack(point)).log * 1000:
            shift = Order(log=(gap - relation.slack(point).log) / response)
            if relation.slack(moved := {**point, name: point[name] + shift}) == Order(log=gap):
                yield moved


def middle(points: Sequence[Point]) -> Point:
    share = Fraction(1, len(points))
    return {name: sum((each[name] for each in points), CONSTANT) * share for name in points[0]}


def toward(start: Point, end: Point, share: Fraction) -> Point:
    return {name: start[name] + (end[name] - start[name]) * share for name in start}


def _directions(assumptions: Assumptions) -> Iterator[dict[str, Fraction]]:
    """Along each axis, then out through each face, then anywhere. Each is tilted, to break ties."""
    symbols, rng = assumptions.symbols, random.Random(0)

    def tilt() -> dict[str, Fraction]:
        return {name: Fraction(rng.randint(-999, 999), 100_000) for name in symbols}

    normals = [dict(atom.monomial.powers) for each in assumptions.clauses for atom in each.atoms]
    for normal in (*({name: Fraction(sign)} for name in symbols for sign in (1, -1)), *normals):
        yield {name: normal.get(name, 0) + slight for name, slight in tilt().items()}
    # Every way to be high or low in each symbol, in an order that has no pattern.
    for pattern in rng.sample(range(2 ** min(len(symbols), 60)), min(2 ** len(symbols), 1000)):
        yield {n: w + (1 if pattern >> i & 1 else -1) for i, (n, w) in enumerate(tilt().items())}
    while True:
        yield tilt()
