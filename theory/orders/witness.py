"""Find a family that meets the assumptions and breaks a step."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from theory.errors import Inconclusive
from theory.orders.assumptions import MARGINS, Assumptions
from theory.orders.expression import Order, symbols_in
from theory.orders.linear import Side, clauses_of
from theory.orders.logarithms import logarithms_in
from theory.orders.pruning import FEW_SYMBOLS
from theory.orders.relations import Comparison, Relation


def find_witness(
    assumptions: Assumptions, step: Relation, *, near: Mapping[str, Order]
) -> dict[str, Order] | None:
    """A family that meets the assumptions and breaks the step by a wide margin, if any does."""
    found = (_meeting(assumptions, each.negated(), near) for each in step.comparisons)
    return next((orders for orders in found if orders is not None), None)


def _meeting(
    assumptions: Assumptions, goal: Comparison, near: Mapping[str, Order]
) -> dict[str, Order] | None:
    """In a large set, every witness starts from the admissible family that is closest to `near`,
    and only what the goal pushes is solved for."""
    is_large = len(assumptions.symbols) > FEW_SYMBOLS
    if is_large and assumptions.allow(goal) and (start := _start(assumptions, (*near.items(),))):
        has_all = start.keys() >= {*goal.symbols}
        if has_all and goal.holds(start) and goal.slack(start).d >= MARGINS[0]:
            return dict(start)
        with suppress(Inconclusive):
            moved = _pushed_by(goal, assumptions).nearest({**near, **start}, meeting=[goal])
            if moved and not assumptions.broken_by(orders := {**start, **moved}):
                return dict(sorted(orders.items()))
    return assumptions.nearest(near, meeting=[goal])


@lru_cache(maxsize=4)
def _start(
    assumptions: Assumptions, near: tuple[tuple[str, Order], ...]
) -> Mapping[str, Order] | None:
    with suppress(Inconclusive):
        return assumptions.nearest(dict(near))
    return None


def _pushed_by(goal: Comparison, assumptions: Assumptions) -> Assumptions:
    """Those that may break, at any remove, as symbols move to meet the goal."""
    bounding = defaultdict(list)
    for name, relation in assumptions.relations.items():
        for side in _sides(relation.comparisons):
            bounding[side].append(name)
    # A bound from above pushes its symbol down, against those that bound it from below.
    apart, pushes = set(assumptions.relations), [*_sides((goal,))]
    while pushes:
        symbol, is_down = pushes.pop()
        for name in bounding.pop(against := (symbol, not is_down), []):
            apart.discard(name)
            pushes += _sides(assumptions.relations[name].comparisons) - {against}
    return assumptions.without(*apart)


@lru_cache(maxsize=1024)
def _sides(comparisons: tuple[Comparison, ...]) -> set[Side]:
    """Clauses do not show what is inside a logarithm, so that counts as bounded both ways."""
    inside = (name for each in logarithms_in(comparisons).values() for name in symbols_in(each))
    both = {(name, above) for name in inside for above in (True, False)}
    return both.union(*(clause.sides for clause in clauses_of("", *comparisons)))
