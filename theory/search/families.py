"""Choose the families on which an asymptotic claim is tried."""

from collections.abc import Iterator, Mapping, Sequence

from theory._seeds import seeded
from theory.errors import Inconclusive
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.orders.relations import Relation
from theory.orders.strategies import admissible_families
from theory.orders.witness import find_witness
from theory.search.inputs import Given, Inputs, Search


def witness_family(
    assumptions: Assumptions, name: str, step: Relation, family: Family
) -> Family | None:
    """An admissible family, near the given one, that breaks the step by a wide margin."""
    try:
        orders = find_witness(assumptions, step, near=family.orders)
    except Inconclusive:
        return None
    return None if orders is None else family.moved_to(f"witness of {name}", orders)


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
