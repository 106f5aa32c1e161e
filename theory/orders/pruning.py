"""Leave out of a large set of clauses those that cannot take part in a clash."""

from collections import defaultdict
from collections.abc import Sequence

from theory.orders.linear import Clause, Side

FEW_SYMBOLS = 32
"""A problem with no more goes to Z3 whole. Cutting it would save next to nothing, and could change
which of several equally good proofs or witnesses a paper's baseline holds."""


def binding(clauses: Sequence[Clause]) -> Sequence[Clause]:
    """Some of the clauses, which have a solution exactly when all do.

    A symbol that is bounded from one side only can be moved until it meets every clause that names
    it. Without those clauses, other symbols may be bounded from one side only.
    """
    sides = [clause.sides for clause in clauses]
    bounds: dict[Side, set[int]] = defaultdict(set)
    for index, each in enumerate(sides):
        for side in each:
            bounds[side].add(index)
    if len({name for name, _ in bounds}) <= FEW_SYMBOLS:
        return clauses
    loose = [(name, above) for name, above in bounds if (name, not above) not in bounds]
    met: set[int] = set()
    while loose:
        for index in bounds[loose.pop()] - met:
            met.add(index)
            for name, above in sides[index]:
                bounds[name, above].remove(index)
                if not bounds[name, above]:
                    loose.append((name, not above))
    return [clause for index, clause in enumerate(clauses) if index not in met]
