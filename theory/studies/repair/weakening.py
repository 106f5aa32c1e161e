"""Where a step can never hold: which assumption is in its way, and how little it must yield."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from theory.orders import smt
from theory.orders.assumptions import Assumptions
from theory.orders.expression import LOG_D, D, Hidden, Order, Power, product, spelled
from theory.orders.linear import clauses_of
from theory.orders.relations import Comparison, Relation
from theory.results.plots import Record

_LOG_POWERS = [Fraction(halves, 2) for halves in range(41)]
# Past a limit that no family attains.
_BEYOND = Fraction(1, 1000)


class Obstacle(Record):
    assumption: str
    weakened: str
    """The strongest form of it under which the step can hold."""
    by: str
    """The order that it yields."""


def obstacles(assumptions: Assumptions, step: Relation) -> list[Obstacle]:
    """The assumptions whose yielding alone lets the step hold: the paper's own before our readings,
    and the one that yields least first."""
    found = []
    for name, relation in assumptions.relations.items():
        for index, comparison in enumerate(relation.comparisons if not relation.defines else ()):
            rest = relation.comparisons[:index] + relation.comparisons[index + 1 :]
            others = (
                assumptions.adding({name: Relation("", rest)})
                if rest
                else assumptions.without(name)
            )
            if others.allow(*step.comparisons) and (least := _least(others, comparison, step)):
                by, weaker = least
                if text := _text(
                    (*relation.comparisons[:index], weaker, *relation.comparisons[index + 1 :])
                ):
                    found.append(
                        (
                            name in assumptions.readings,
                            by,
                            Obstacle(assumption=name, weakened=text, by=str(by)),
                        )
                    )
    return [each for *_, each in sorted(found, key=lambda each: each[:2])]


def _least(
    others: Assumptions, comparison: Comparison, step: Relation
) -> tuple[Order, Comparison] | None:
    also = (*step.comparisons, comparison)
    clauses = others.clauses + others.laws(*also) + clauses_of("", *step.comparisons)
    closed = [smt.holds_by(each, "0.0") for each in clauses]
    closed += [smt.holds_by(each, "(- t)") for each in clauses_of("", comparison)]
    lowest = smt.solve(
        ["t", *smt.exponents(others.unknowns(*also))], [*closed, "(>= t 0.0)"], minimise=["t"]
    )
    for by in _orders_from(lowest["t"]) if lowest else ():
        large = product(
            comparison.large, *(Power(e, k) for e, k in ((D, by.d), (LOG_D, by.log)) if k)
        )
        for strict in dict.fromkeys([comparison.strict, False]):
            if others.allow(
                *step.comparisons, weaker := Comparison(comparison.small, large, strict)
            ):
                return by, weaker
    return None


def _orders_from(power: Fraction) -> Iterator[Order]:
    yield from (Order(power, logs) for logs in _LOG_POWERS)
    yield Order(power + _BEYOND)


def _text(comparisons: tuple[Comparison, ...]) -> str | None:
    """None if they make no chain."""

    def sign(comparison: Comparison) -> str:
        return "<<" if comparison.strict else "<~"

    plain = [
        each.rewritten(lambda e, _: e.at_face_value if isinstance(e, Hidden) else e)
        for each in comparisons
    ]
    first, *others = sorted(plain, key=lambda each: any(each.small == e.large for e in plain))
    atoms = [atom for clause in clauses_of("", first) for atom in clause.atoms]
    if not others and len(atoms) == 1:
        return str(atoms[0])
    if any(low.large != high.small for low, high in pairwise([first, *others])):
        return None
    links = (f"{sign(each)} {spelled(each.large)}" for each in (first, *others))
    return " ".join([spelled(first.small), *links])
