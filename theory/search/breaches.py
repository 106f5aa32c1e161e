"""Find families that break one assumption and meet the others."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from theory.orders import choices
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Combination, Order, Power, Symbol
from theory.orders.family import Family
from theory.orders.relations import Comparison, Relation
from theory.orders.steps import follows
from theory.results.plots import Record
from theory.results.scenario import Section

# Powers of d to fall back on, where a family that misses by more cannot be simulated.
_NARROWER = tuple(Order(Fraction(1, each)) for each in (25, 50, 100))
_WIDER = tuple(Order(Fraction(1, each)) for each in (1, 2, 4))


class Breach(Record):
    """A family that breaks one assumption and meets the others."""

    margin: str
    """The order by which it misses."""
    moved: dict[str, str]
    """The formulas in which it differs from the scenario's family."""
    gaps: list[str]
    """Steps that the scenario's family meets and it breaks, as an admissible family could too."""


def breaches(section: Section, name: str) -> Iterator[list[Breach]]:
    """For each way to break the assumption alone, families that do, the widest margin first."""
    assumptions, own = section.parsed_assumptions(), section.parsed_family()
    gaps = _gaps(section)
    for comparison in assumptions.relations[name].comparisons:
        others = _avoiding(gaps, assumptions.without(name), comparison.negated())
        if (strictest := choices.strictest(others)).allow(comparison.negated()):
            others = strictest
        widest = others.nearest(own.orders, meeting=[comparison.negated()])
        if widest is None:
            continue
        narrower = (
            others.adding({name: Relation("", (_missed_by(comparison, by),))}).nearest(own.orders)
            for by in _NARROWER
            if by.d < -comparison.slack(widest).d
        )
        families = (own.moved_to(name, each) for each in (widest, *narrower) if each is not None)
        yield [_breach(section, comparison, family, gaps) for family in dict.fromkeys(families)]


def far_breaches(section: Section, name: str, near: Breach) -> list[Breach]:
    """On the same side as `near`, and far out where the others allow it, the widest first."""
    assumptions, own, gaps = section.parsed_assumptions(), section.parsed_family(), _gaps(section)
    orders = own.changing("", near.moved).orders
    comparison = next(c for c in assumptions.relations[name].comparisons if not c.holds(orders))
    others = choices.strictest(_avoiding(gaps, assumptions.without(name), comparison.negated()))
    missing = (Relation("", (_missed_by(comparison, by),)) for by in _WIDER)
    found = filter(None, (others.adding({name: each}).nearest(own.orders) for each in missing))
    return [_breach(section, comparison, own.moved_to(name, each), gaps) for each in found]


def _gaps(section: Section) -> dict[str, Relation]:
    """The steps that the scenario's family meets, though the assumptions do not imply them."""
    assumptions, own = section.parsed_assumptions(), section.parsed_family()
    steps = section.parsed_steps().items()
    return {
        k: step for k, step in steps if step.holds(own.orders) and not follows(assumptions, step)
    }


def _breach(
    section: Section, broken: Comparison, family: Family, gaps: Mapping[str, Relation]
) -> Breach:
    assumptions, own = section.parsed_assumptions(), section.parsed_family()
    return Breach(
        margin=str(Order() - broken.slack(family.orders)),
        moved={k: text for k, text in family.formulas.items() if text != own.formulas[k]},
        gaps=[k for k, step in gaps.items() if _could_fail_so(assumptions, step, family)],
    )


def _avoiding(gaps: Mapping[str, Relation], others: Assumptions, goal: Comparison) -> Assumptions:
    """Add the gaps' steps as far as `goal` allows, or a failure could be a known gap's doing."""
    for key, step in gaps.items():
        if others.allow(goal, *step.comparisons):
            others = others.adding({f"step {key}": step})
    return others


def _missed_by(comparison: Comparison, order: Order) -> Comparison:
    """That the comparison is missed by this order or more."""
    factors = Power(Symbol("d"), order.d), Power(Symbol("log(d)"), order.log)
    raised = Combination("product", (comparison.large, *factors))
    return Comparison(raised, comparison.small, strict=False)


def _could_fail_so(assumptions: Assumptions, step: Relation, family: Family) -> bool:
    """Whether the family breaks the step, and by no more than the assumptions already allow."""
    return any(
        assumptions.allow(_missed_by(each, Order() - each.slack(family.orders)))
        for each in step.comparisons
        if not each.holds(family.orders)
    )
