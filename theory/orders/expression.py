"""Expressions, and their direct evaluation as orders or as numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from operator import add, itemgetter
from typing import Literal

# Stands for a power under all that a relation may name.
_SLIGHT = Fraction(1, 10**12)


@dataclass(frozen=True, order=True)
class Order:
    """The order d^`d` (log d)^`log`. Addition multiplies orders; `<` is little-o."""

    d: Fraction = Fraction(0)
    log: Fraction = Fraction(0)
    loglog: Fraction = field(default=Fraction(0), repr=False)
    """The power of log log d. Only a logarithm has one: no symbol is searched for it."""

    # Most powers are 0, and arithmetic on fractions is slow.

    def __hash__(self) -> int:
        return hash((self.d.as_integer_ratio(), self.log.as_integer_ratio()))

    def __add__(self, other: Order) -> Order:
        return Order(
            _plus(self.d, other.d), _plus(self.log, other.log), _plus(self.loglog, other.loglog)
        )

    def __sub__(self, other: Order) -> Order:
        return Order(
            _minus(self.d, other.d), _minus(self.log, other.log), _minus(self.loglog, other.loglog)
        )

    def __mul__(self, power: Fraction) -> Order:
        return Order(
            self.d and self.d * power,
            self.log and self.log * power,
            self.loglog and self.loglog * power,
        )

    def __str__(self) -> str:
        return spell({"d": self.d, "log(d)": self.log, "log(log(d))": self.loglog})

    def logarithm(self) -> Order:
        """The order of its logarithm's size."""
        if self.d:
            return Order(log=Fraction(1))
        return Order(loglog=Fraction(1) if self.log else _SLIGHT * bool(self.loglog))


CONSTANT = Order()


def _plus(a: Fraction, b: Fraction) -> Fraction:
    return a + b if a and b else a or b


def _minus(a: Fraction, b: Fraction) -> Fraction:
    return a - b if b else a


def spell(powers: Mapping[str, Fraction]) -> str:
    """Write a product of powers so that the grammar reads it back."""
    factors = [
        base if power == 1 else f"{base}^{power if power.denominator == 1 else f'({power})'}"
        for base, power in powers.items()
        if power
    ]
    return " ".join(factors) or "1"


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Symbol:
    """A named quantity. `d` and `log(d)` are symbols whose order is known."""

    name: str
    is_norm: bool = field(default=False, compare=False)
    """Whether it was written ‖name‖."""


@dataclass(frozen=True)
class Constant:
    """One that the author may take as large, or as small, as they like. It never moves with d."""

    name: str
    is_large: bool


@dataclass(frozen=True)
class Power:
    base: Expression
    exponent: Fraction
    written: str = field(default="", compare=False)
    """The exponent's text, if it names a declared number."""


@dataclass(frozen=True)
class Combination:
    operator: Literal["product", "sum", "max", "min"]
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Logarithm:
    """Of anything but d itself."""

    of: Expression


@dataclass(frozen=True)
class Hidden:
    """`poly(of)`, `polylog(of)`, or `of` under a Landau symbol with a tilde. The text does not say
    what power is meant, so each reading of a relation gives it one."""

    kind: Literal["poly", "polylog", "O", "Omega", "Theta"]
    of: Expression
    power: Fraction = Fraction(0)
    may_vanish: bool = False
    """Whether a polynomial may be a constant."""

    @property
    def is_tilde(self) -> bool:
        return not self.kind.startswith("poly")

    @property
    def base(self) -> Expression:
        """What the power is of."""
        if self.kind == "poly":
            return Combination("max", (ONE, self.of)) if symbols_in(self.of) else self.of
        return LOG_D if self.is_tilde or self.of == D else Logarithm(self.of)

    def at(self, power: Fraction) -> Expression:
        factor = Power(self.base, power)
        return product(self.of, factor) if self.is_tilde else factor

    @property
    def at_face_value(self) -> Expression:
        return self.of if self.is_tilde else self.base


Expression = Number | Symbol | Constant | Power | Combination | Logarithm | Hidden

ONE, D, LOG_D = Number(Fraction(1)), Symbol("d"), Symbol("log(d)")
KNOWN_ORDERS = {"d": Order(d=Fraction(1)), "log(d)": Order(log=Fraction(1))}


def product(*factors: Expression) -> Expression:
    return Combination("product", factors)


def parts_of(expression: Expression) -> Iterator[Expression]:
    """The expression and all that is in it, in order of appearance."""
    yield expression
    match expression:
        case Power(inner) | Logarithm(inner) | Hidden(of=inner):
            yield from parts_of(inner)
        case Combination(_, operands):
            for operand in operands:
                yield from parts_of(operand)


def symbols_in(expression: Expression) -> list[str]:
    """The free symbols, in order of appearance and with repeats."""
    names = (each.name for each in parts_of(expression) if isinstance(each, Symbol))
    return [name for name in names if name not in KNOWN_ORDERS]


Rule = Callable[[Expression, bool], Expression]
"""Given a part, and whether the whole rises with it, what is to stand in its place."""


def rewritten(expression: Expression, rule: Rule, rises: bool = True) -> Expression:
    """Apply the rule to every part, the innermost first."""
    match expression:
        case Power(base, exponent):
            expression = replace(expression, base=rewritten(base, rule, rises == (exponent > 0)))
        case Logarithm(inner) | Hidden(of=inner):
            expression = replace(expression, of=rewritten(inner, rule, rises))
        case Combination(operator, operands):
            expression = Combination(operator, (*(rewritten(e, rule, rises) for e in operands),))
    return rule(expression, rises)


def substituting(definitions: Mapping[str, Expression]) -> Rule:
    def rule(part: Expression, _: bool) -> Expression:
        if isinstance(part, Symbol) and part.name in definitions:
            return rewritten(definitions[part.name], rule)
        return part

    return rule


def spelled(expression: Expression) -> str:
    """As text that is read back with no constant declared. A large or small one becomes 1."""

    def bracketed(part: Expression) -> str:
        return spelled(part) if isinstance(part, Symbol | Logarithm) else f"({spelled(part)})"

    match expression:
        case Number(value):
            return str(value)
        case Symbol(name):
            return name
        case Constant():
            return "1"
        case Power(base, exponent):
            return spell({bracketed(base): exponent})
        case Logarithm(inner):
            return f"log({spelled(inner)})"
        case Hidden():
            return spelled(expression.at(expression.power))
        case Combination("product", factors):
            return " * ".join((spelled if isinstance(e, Power) else bracketed)(e) for e in factors)
        case Combination("sum", terms):
            return " + ".join(map(spelled, terms))
        case Combination(operator, operands):
            return f"{operator}({', '.join(map(spelled, operands))})"


def order_of(expression: Expression, orders: Mapping[str, Order]) -> Order:
    """How fast the expression grows when its symbols grow as `orders` say."""
    match expression:
        case Number() | Constant():
            return CONSTANT
        case Logarithm(inner):
            return order_of(inner, orders).logarithm()
        case Hidden():
            return order_of(expression.at(expression.power), orders)
        case Symbol(name):
            return KNOWN_ORDERS.get(name) or orders[name]
        case Power(base, exponent):
            return order_of(base, orders) * exponent
        case Combination(operator, operands):
            parts = [order_of(operand, orders) for operand in operands]
            if operator == "product":
                return reduce(add, parts) if parts else CONSTANT
            return min(parts) if operator == "min" else max(parts)


Sizing = Callable[[Mapping[str, float]], float]
"""An expression's size, given its symbols' and d's. In logarithms, so nothing overflows."""


def log10_of(expression: Expression, log10s: Mapping[str, float]) -> float:
    return sizing(expression)(log10s)


def sizing(expression: Expression) -> Sizing:
    """For many evaluations: the expression is read only once."""
    match expression:
        case Number(value):
            size = math.log10(value.numerator) - math.log10(value.denominator)
            return lambda _: size
        case Constant(name):
            return lambda log10s: log10s.get(name, 0.0)
        case Logarithm(of):  # Where its argument is not yet large, it counts as log 2.
            inner = sizing(of)
            return lambda log10s: math.log10(max(inner(log10s) * math.log(10), math.log(2)))
        case Hidden():
            return sizing(expression.at_face_value)
        case Symbol("log(d)"):
            return lambda log10s: math.log10(log10s["d"] * math.log(10))
        case Symbol(name):
            return itemgetter(name)
        case Power(base, exponent):
            inner, power = sizing(base), float(exponent)
            return lambda log10s: inner(log10s) * power
        case Combination(operator, operands):
            parts, join = [*map(sizing, operands)], _JOINS[operator]
            return lambda log10s: join([part(log10s) for part in parts])


def _log10_of_sum(parts: list[float]) -> float:
    return max(parts) + math.log10(sum(10 ** (part - max(parts)) for part in parts))


_JOINS: dict[str, Callable[[list[float]], float]] = {
    "sum": _log10_of_sum,
    "product": math.fsum,
    "max": max,
    "min": min,
}


def exp10(log10: float) -> float:
    """10 to a power, and infinity where that is past the largest float."""
    return 10.0**log10 if log10 < 308 else math.inf
