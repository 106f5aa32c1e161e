"""Tie each logarithm to its argument, though the tie is not linear in the exponents.

A logarithm is an unknown of its own. A proof may use only `laws` that are true of every logarithm.
A witness is sought in the `regimes` where its order is known, and is then evaluated directly.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import permutations, product

from theory.orders import smt
from theory.orders.expression import (
    LOG_D,
    ONE,
    D,
    Expression,
    Hidden,
    Logarithm,
    Power,
    parts_of,
)
from theory.orders.linear import Clause, clauses_of, unknown_for
from theory.orders.relations import Comparison

LAWS = "(logarithms)"
"""The source of the laws' clauses. No assumption has such a name."""

# The laws hold for any two powers. These are past all that a relation may write or hide.
_ANY_POWER, _ANY_ROOT = Fraction(10**6), Fraction(1, 10**9)
# Stands for log log d in the search for a witness.
_NEARLY_CONSTANT = Power(LOG_D, Fraction(1, 100))


def logarithms_in(comparisons: Iterable[Comparison]) -> dict[str, Logarithm]:
    """Those whose order has to be solved for, by their unknowns."""
    return {name: each for comparison in comparisons for name, each in _logarithms(comparison)}


@lru_cache(maxsize=4096)
def _logarithms(comparison: Comparison) -> list[tuple[str, Logarithm]]:
    hidden = (
        part
        for each in comparison.parts
        if isinstance(each, Hidden)
        for part in parts_of(each.base)
    )
    found = (each for each in (*comparison.parts, *hidden) if isinstance(each, Logarithm))
    return [(name, each) for each in found if (name := unknown_for(each))]


def premises(comparisons: Iterable[Comparison]) -> list[Comparison]:
    """Whoever writes a logarithm takes it to be positive, so its argument does not shrink."""
    return [Comparison(ONE, each.of, False) for each in logarithms_in(comparisons).values()]


@lru_cache(maxsize=64)
def laws(*logarithms: Logarithm) -> list[Clause]:
    pairs: list[tuple[Expression, Expression]] = [(each, each.of) for each in logarithms]
    found = []
    for log, of in pairs:
        found += clauses_of(LAWS, *_between(ONE, log, LOG_D), _at_most(log, Power(of, _ANY_ROOT)))
        found += _either(_at_most(of, ONE), Comparison(ONE, log, True))
    for (log, of), (other, other_of) in permutations([*pairs, (LOG_D, D)], 2):
        found += _either(Comparison(Power(other_of, _ANY_POWER), of, True), _at_most(log, other))
    return found


def regimes(logarithm: Logarithm) -> list[str]:
    """Its argument is a power of d, polylogarithmic, or constant. Each is a formula."""
    of = logarithm.of
    return [
        smt.all_of(map(smt.holds, clauses_of(LAWS, *comparisons, *_between(size, logarithm, size))))
        for size, comparisons in (
            (LOG_D, [_at_most(Power(D, Fraction(1, 100)), of)]),
            (_NEARLY_CONSTANT, _between(_NEARLY_CONSTANT, of, Power(LOG_D, _ANY_POWER))),
            (ONE, _between(ONE, of, ONE)),
        )
    ]


def _at_most(small: Expression, large: Expression) -> Comparison:
    return Comparison(small, large, False)


def _between(low: Expression, middle: Expression, high: Expression) -> list[Comparison]:
    return [_at_most(low, middle), _at_most(middle, high)]


def _either(first: Comparison, second: Comparison) -> Iterator[Clause]:
    for one, other in product(clauses_of(LAWS, first), clauses_of(LAWS, second)):
        yield Clause(LAWS, one.atoms + other.atoms)
