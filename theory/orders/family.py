"""A family: one way for every parameter to grow with d."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from theory.orders.expression import (
    LOG_D,
    D,
    Expression,
    Logarithm,
    Order,
    Power,
    Sizing,
    exp10,
    order_of,
    product,
    rewritten,
    sizing,
    substituting,
    symbols_in,
)
from theory.orders.syntax.grammar import parse_expression


@dataclass(frozen=True)
class Family:
    """Each symbol as a formula in d, such as `{"n": "d^0.42", "beta": "1/2"}`.

    A symbol that the assumptions define has a formula in the other symbols, and follows them.
    """

    formulas: Mapping[str, str]
    name: str = field(default="the scenario's family", compare=False)
    _made: Mapping[str, _InD] = field(default_factory=dict, compare=False, repr=False)
    """The meaning of formulas that were written here. A search would otherwise parse thousands."""

    def __hash__(self) -> int:
        return hash(frozenset(self.formulas.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        # Leave out what is cached, since shared results are looked up by their pickled arguments.
        return Family, (self.formulas, self.name)

    @cached_property
    def orders(self) -> dict[str, Order]:
        return {name: each.order for name, each in self._in_d.items()}

    def order(self, expression: str) -> Order:
        """How fast an expression in the family's symbols grows."""
        return order_of(parse_expression(expression), self.orders)

    def log10s_at(self, log10_d: float) -> dict[str, float]:
        size = {"d": log10_d}
        return size | {name: each.log10(size) for name, each in self._in_d.items()}

    def at(self, d: float) -> dict[str, float]:
        """The value of every symbol, and of d. They are long doubles if d is one."""
        if isinstance(d, np.longdouble):
            log10s = self.log10s_at(float(np.log10(d)))
            with np.errstate(over="ignore", under="ignore"):
                return {name: np.longdouble(10) ** size for name, size in log10s.items()} | {"d": d}
        # Twelve digits undo the trip through logarithms: a constant 6 comes back as 6.
        log10s = self.log10s_at(math.log10(d))
        return {name: float(f"{exp10(size):.12g}") for name, size in log10s.items()} | {"d": d}

    def changing(self, name: str, formulas: Mapping[str, str]) -> Family:
        return Family({**self.formulas, **formulas}, name)

    def moved_to(self, name: str, orders: Mapping[str, Order]) -> Family:
        """The family with these orders. A symbol whose order stays keeps its constant."""
        moved = {s: _power(order) for s, order in orders.items() if order != self.orders.get(s)}
        return self._rewritten(name, moved)

    def scaled(self, factors: Mapping[str, Fraction]) -> Family:
        """With these symbols multiplied by constants."""

        def times(formula: str, factor: Fraction) -> str:
            with suppress(ValueError):
                return str(Fraction(formula) * factor)
            return f"{factor if factor.denominator == 1 else f'({factor})'} ({formula})"

        changed = {
            s: (times(self.formulas[s], by), self._in_d[s].times(by))
            for s, by in factors.items()
            if by != 1
        }
        return self._rewritten(self.name, changed)

    @cached_property
    def _defined(self) -> set[str]:
        return {name for name, formula in self.formulas.items() if not self._meaning(formula)}

    @cached_property
    def _in_d(self) -> dict[str, _InD]:
        def through_others(formula: str) -> _InD:
            parsed = {name: parse_expression(each) for name, each in self.formulas.items()}
            return _InD.of(rewritten(parse_expression(formula), substituting(parsed)))

        return {s: self._meaning(e) or through_others(e) for s, e in self.formulas.items()}

    def _meaning(self, formula: str) -> _InD | None:
        return self._made.get(formula) or _read(formula)

    def _rewritten(self, name: str, changed: Mapping[str, tuple[str, _InD]]) -> Family:
        """Symbols that follow others are left to do so."""
        free = {s: each for s, each in changed.items() if s not in self._defined}
        formulas = {s: formula for s, (formula, _) in free.items()}
        return Family({**self.formulas, **formulas}, name, {**self._made, **dict(free.values())})


class _InD(NamedTuple):
    order: Order
    log10: Sizing

    @classmethod
    def of(cls, expression: Expression) -> _InD:
        return cls(order_of(expression, {}), sizing(expression))

    def times(self, factor: Fraction) -> _InD:
        shift = math.log10(factor)
        return _InD(self.order, lambda size: self.log10(size) + shift)


@lru_cache(maxsize=4096)
def _power(order: Order) -> tuple[str, _InD]:
    factors = Power(D, order.d), Power(LOG_D, order.log), Power(Logarithm(LOG_D), order.loglog)
    return str(order), _InD(order, sizing(product(*(each for each in factors if each.exponent))))


@lru_cache(maxsize=4096)
def _read(formula: str) -> _InD | None:
    """None if it names other symbols."""
    return None if symbols_in(parsed := parse_expression(formula)) else _InD.of(parsed)
