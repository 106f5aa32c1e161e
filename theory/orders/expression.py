"""Expressions and relations, and their direct evaluation as orders or as numbers."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True, order=True)
class Order:
    """The order d^`d` (log d)^`log`. Addition multiplies orders; `<` is little-o."""

    d: Fraction = Fraction(0)
    log: Fraction = Fraction(0)

    def __add__(self, other: Order) -> Order:
        return Order(self.d + other.d, self.log + other.log)

    def __sub__(self, other: Order) -> Order:
        return Order(self.d - other.d, self.log - other.log)

    def __mul__(self, power: Fraction) -> Order:
        return Order(self.d * power, self.log * power)

    def __str__(self) -> str:
        return spell({"d": self.d, "log(d)": self.log})


CONSTANT = Order()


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


@dataclass(frozen=True)
class Power:
    base: Expression
    exponent: Fraction


@dataclass(frozen=True)
class Combination:
    operator: Literal["product", "sum", "max", "min"]
    operands: tuple[Expression, ...]


Expression = Number | Symbol | Power | Combination

KNOWN_ORDERS = {"d": Order(d=Fraction(1)), "log(d)": Order(log=Fraction(1))}


def symbols_in(expression: Expression) -> list[str]:
    """The free symbols, in order of appearance and with repeats."""
    match expression:
        case Symbol(name) if name not in KNOWN_ORDERS:
            return [name]
        case Power(base, _):
            return symbols_in(base)
        case Combination(_, operands):
            return [name for operand in operands for name in symbols_in(operand)]
    return []


def order_of(expression: Expression, orders: Mapping[str, Order]) -> Order:
    """How fast the expression grows when its symbols grow as `orders` say."""
    match expression:
        case Number():
            return CONSTANT
        case Symbol(name):
            return KNOWN_ORDERS.get(name) or orders[name]
        case Power(base, exponent):
            return order_of(base, orders) * exponent
        case Combination(operator, operands):
            parts = [order_of(operand, orders) for operand in operands]
            if operator == "product":
                return sum(parts, CONSTANT)
            return min(parts) if operator == "min" else max(parts)


def log10_of(expression: Expression, log10s: Mapping[str, float]) -> float:
    """The expression's size, given its symbols' and d's. In logarithms, so nothing overflows."""
    match expression:
        case Number(value):
            return math.log10(value.numerator) - math.log10(value.denominator)
        case Symbol("log(d)"):
            return math.log10(log10s["d"] * math.log(10))
        case Symbol(name):
            return log10s[name]
        case Power(base, exponent):
            return log10_of(base, log10s) * float(exponent)
        case Combination(operator, operands):
            parts = [log10_of(operand, log10s) for operand in operands]
            if operator == "sum":
                return max(parts) + math.log10(sum(10 ** (part - max(parts)) for part in parts))
            return {"product": math.fsum, "max": max, "min": min}[operator](parts)  # type: ignore[operator]


def exp10(log10: float) -> float:
    """10 to a power, and infinity where that is past the largest float."""
    return 10.0**log10 if log10 < 308 else math.inf


@dataclass(frozen=True)
class Comparison:
    """`small` = o(`large`) if strict, and `small` = O(`large`) otherwise."""

    small: Expression
    large: Expression
    strict: bool

    @property
    def symbols(self) -> list[str]:
        return symbols_in(self.small) + symbols_in(self.large)

    def negated(self) -> Comparison:
        return Comparison(self.large, self.small, not self.strict)

    def slack(self, orders: Mapping[str, Order]) -> Order:
        return order_of(self.large, orders) - order_of(self.small, orders)

    def holds(self, orders: Mapping[str, Order]) -> bool:
        slack = self.slack(orders)
        return slack > CONSTANT if self.strict else slack >= CONSTANT

    def log10_ratio(self, log10s: Mapping[str, float]) -> float:
        return log10_of(self.small, log10s) - log10_of(self.large, log10s)


@dataclass(frozen=True)
class Relation:
    """One line as it was typed: a single comparison, or two for Θ."""

    text: str
    comparisons: tuple[Comparison, ...]

    @property
    def strict(self) -> bool:
        return self.comparisons[0].strict

    @property
    def symbols(self) -> list[str]:
        return self.comparisons[0].symbols

    def holds(self, orders: Mapping[str, Order]) -> bool:
        return all(comparison.holds(orders) for comparison in self.comparisons)

    def slack(self, orders: Mapping[str, Order]) -> Order:
        """By what order the relation is met; negative where it is missed."""
        return min(comparison.slack(orders) for comparison in self.comparisons)

    def log10_ratio(self, log10s: Mapping[str, float]) -> float:
        """The side that should be small over the side that should be large."""
        return max(each.log10_ratio(log10s) for each in self.comparisons)
