"""Turn comparisons into clauses of linear inequalities on exponents."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import product

from theory.errors import InputError
from theory.orders.expression import (
    CONSTANT,
    KNOWN_ORDERS,
    Combination,
    Constant,
    Expression,
    Hidden,
    Logarithm,
    Number,
    Order,
    Power,
    Symbol,
    log10_of,
    order_of,
    spell,
    spelled,
    symbols_in,
)
from theory.orders.relations import Comparison

MAX_TERMS = 128
"""The most monomials that one comparison may expand to."""

Side = tuple[str, bool]
"""A symbol, and whether it is bounded from above or from below."""

# The solver's names cannot hold brackets, commas or spaces.
_TO_NAME, _FROM_NAME = str.maketrans("(), ", "<>&~"), str.maketrans("<>&~", "(), ")


def unknown_for(logarithm: Logarithm) -> str | None:
    """The name under which it is solved for. None if it is of order log d or 1 anyway."""
    is_known = not symbols_in(logarithm) and not order_of(logarithm, {}).loglog
    return None if is_known else spelled(logarithm).translate(_TO_NAME)


@dataclass(frozen=True)
class Monomial:
    """10^`log10_factor` times `order` times a product of powers of symbols."""

    powers: tuple[tuple[str, Fraction], ...] = ()
    order: Order = CONSTANT
    log10_factor: float = 0.0

    def times(self, other: Monomial) -> Monomial:
        powers = dict(self.powers)
        for name, power in other.powers:
            powers[name] = powers.get(name, Fraction(0)) + power
        return Monomial(
            tuple(sorted((name, power) for name, power in powers.items() if power)),
            self.order + other.order,
            self.log10_factor + other.log10_factor,
        )

    def order_at(self, orders: Mapping[str, Order]) -> Order:
        return sum((orders[name] * power for name, power in self.powers), self.order)


@dataclass(frozen=True)
class Atom:
    """`monomial` = o(1) if strict, and O(1) otherwise."""

    monomial: Monomial
    strict: bool

    def holds(self, orders: Mapping[str, Order]) -> bool:
        order = self.monomial.order_at(orders)
        return order < CONSTANT if self.strict else order <= CONSTANT

    def __str__(self) -> str:
        order = self.monomial.order
        powers = {**dict(self.monomial.powers), "d": order.d, "log(d)": order.log}
        small = spell({name: power for name, power in powers.items() if power > 0})
        large = spell({name: -power for name, power in powers.items() if power < 0})
        return (" << " if self.strict else " <~ ").join(
            e.translate(_FROM_NAME) for e in (small, large)
        )


@dataclass(frozen=True)
class Clause:
    """At least one of the atoms holds, because the relation called `source` does."""

    source: str
    atoms: tuple[Atom, ...]

    def __hash__(self) -> int:
        # Clauses are looked up all the time, and hashing their fractions is slow.
        return hash((self.source, *(name for a in self.atoms for name, _ in a.monomial.powers)))

    @cached_property
    def sides(self) -> set[Side]:
        return {(name, p.numerator > 0) for a in self.atoms for name, p in a.monomial.powers}

    def cases(self) -> list[Clause]:
        """One clause for each way in which this one could hold."""
        return [Clause(self.source, (atom,)) for atom in self.atoms]


def clauses_of(source: str, *comparisons: Comparison) -> list[Clause]:
    """Clauses that all hold exactly when the comparisons do."""
    return [Clause(source, atoms) for each in comparisons for atoms in _atoms_of(each)]


@lru_cache(maxsize=1024)
def _atoms_of(comparison: Comparison) -> list[tuple[Atom, ...]]:
    ratio = Combination("product", (comparison.small, Power(comparison.large, Fraction(-1))))
    return [
        tuple(Atom(monomial, comparison.strict) for monomial in least)
        for least in _max_of_mins(ratio, Fraction(1))
    ]


_MaxOfMins = list[list[Monomial]]


def _max_of_mins(expression: Expression, power: Fraction) -> _MaxOfMins:
    """Expand `expression`^`power`. A sum has the order of its largest term."""
    match expression:
        case Number():
            return [[Monomial(log10_factor=log10_of(expression, {}) * float(power))]]
        case Constant():
            return [[Monomial()]]
        case Hidden():
            return _max_of_mins(expression.at(expression.power), power)
        case Logarithm():
            if unknown := unknown_for(expression):
                return _max_of_mins(Symbol(unknown), power)
            return [[Monomial(order=order_of(expression, {}) * power)]]
        case Symbol(name) if name in KNOWN_ORDERS:
            return [[Monomial(order=KNOWN_ORDERS[name] * power)]]
        case Symbol(name):
            return [[Monomial(((name, power),) if power else ())]]
        case Power(base, exponent):
            return _max_of_mins(base, power * exponent)
        case Combination(operator, operands):
            if operator == "product":
                join = _product
            else:  # A negative power turns max into min, and min into max.
                join = _min if (operator == "min") == (power > 0) else _max
            parts = (_max_of_mins(operand, power) for operand in operands)
            return reduce(lambda left, right: _within_limit(join(left, right)), parts)


def _max(left: _MaxOfMins, right: _MaxOfMins) -> _MaxOfMins:
    return left + right


def _min(left: _MaxOfMins, right: _MaxOfMins) -> _MaxOfMins:
    return [first + second for first, second in product(left, right)]


def _product(left: _MaxOfMins, right: _MaxOfMins) -> _MaxOfMins:
    return [
        [a.times(b) for a, b in product(first, second)] for first, second in product(left, right)
    ]


def _within_limit(form: _MaxOfMins) -> _MaxOfMins:
    if sum(map(len, form)) > MAX_TERMS:
        raise InputError(
            f"it expands to more than {MAX_TERMS} terms. Split it, or name a part with a symbol."
        )
    return form
