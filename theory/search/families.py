"""Choose the families on which an asymptotic claim is tried."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np
from scipy.optimize import linprog

from theory.errors import Inconclusive
from theory.judging.trends import AMPLY
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.orders.relations import Comparison, Relation
from theory.orders.steps import find_witness
from theory.orders.strategies import admissible_families
from theory.search.inputs import Given, Inputs, Search
from theory.simulate.seeds import seeded


def witness_family(
    assumptions: Assumptions, name: str, step: Relation, family: Family
) -> Family | None:
    """An admissible family, near the given one, that breaks the step by a wide margin."""
    try:
        orders = find_witness(assumptions, step, near=family.orders)
    except Inconclusive:
        return None
    return None if orders is None else family.moved_to(f"witness of {name}", orders)


def loosest(assumptions: Assumptions, family: Family, log10_d: float) -> float:
    """Of the little-os that the family meets, the largest small side over large side at that d."""
    sizes = family.log10s_at(log10_d)
    ratios = (each.log10_ratio(sizes) for each in _little_os(assumptions, family))
    return 10 ** min(max(ratios, default=-300), 300)


def amply_in_force(assumptions: Assumptions, family: Family, log10_d: float) -> Family | None:
    """The family with the least change of its constants that puts every little-o amply in force at
    that d. The logarithm of each one's ratio is linear in theirs, but for a max or a min."""
    sizes, symbols, little_os = (
        family.log10s_at(log10_d),
        assumptions.symbols,
        _little_os(assumptions, family),
    )
    ratios = np.array([each.log10_ratio(sizes) for each in little_os])
    moved = (sizes | {name: sizes[name] + 1} for name in symbols)
    slopes = (np.array([[e.log10_ratio(at) for e in little_os] for at in moved]) - ratios).T
    solved = linprog(
        np.ones(2 * len(symbols)), np.hstack([slopes, -slopes]), math.log10(AMPLY / 2) - ratios
    )
    if not solved.success or solved.x.max() > 300:
        return None
    factors = (Fraction(f"{10**each:.2g}") for each in np.subtract(*np.split(solved.x, 2)))
    scaled = family.scaled(dict(zip(symbols, factors, strict=True)))
    return scaled.changing(f"{family.name}, with other constants", {})


def _little_os(assumptions: Assumptions, family: Family) -> list[Comparison]:
    comparisons = (
        each for relation in assumptions.relations.values() for each in relation.comparisons
    )
    return [each for each in comparisons if each.strict and each.holds(family.orders)]


def drawn_families(assumptions: Assumptions, around: Family, count: int, seed: int) -> list[Family]:
    drawn: list[Family] = []

    search = Search(count, seeded(seed, "families"))

    def collect(inputs: Inputs) -> None:
        if (family := inputs["family"]) != around and family not in drawn:
            drawn.append(family.changing(f"{family.name}, no. {len(drawn) + 1}", {}))
            search.spent += 1

    search.run(Given({"family": admissible_families(assumptions, around)}), collect)
    return drawn[:count]


def admissible_variants(
    assumptions: Assumptions, family: Family, variants: Sequence[Mapping[str, str]]
) -> Iterator[Family]:
    for formulas in variants:
        name = ", ".join(f"{symbol} = {formula}" for symbol, formula in formulas.items())
        variant = family.changing(name, formulas)
        if not assumptions.broken_by(variant.orders):
            yield variant
