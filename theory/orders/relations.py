"""Relations between orders of growth, and their direct evaluation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from theory.orders.expression import (
    CONSTANT,
    Expression,
    Hidden,
    Order,
    Rule,
    Sizing,
    order_of,
    parts_of,
    rewritten,
    sizing,
    symbols_in,
)

WEAKEST = Fraction(-(10**4))
"""The strength at which a hidden power stands for any: it is past all that may be written."""


@dataclass(frozen=True)
class Comparison:
    """`small` = o(`large`) if strict, and `small` = O(`large`) otherwise."""

    small: Expression
    large: Expression
    strict: bool
    is_literal: bool = False
    """Whether it was written with a bare ≤ or ≥, so that its constants count."""

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # Leave out what is cached, since shared results are looked up by their pickled arguments.
        return Comparison, (self.small, self.large, self.strict, self.is_literal)

    @property
    def symbols(self) -> list[str]:
        return symbols_in(self.small) + symbols_in(self.large)

    @property
    def parts(self) -> Iterator[Expression]:
        yield from parts_of(self.small)
        yield from parts_of(self.large)

    @cached_property
    def hidden(self) -> list[Hidden]:
        return [each for each in self.parts if isinstance(each, Hidden)]

    def negated(self) -> Comparison:
        return Comparison(self.large, self.small, not self.strict)

    def rewritten(self, rule: Rule) -> Comparison:
        """The rule is told whether a part is *demanding*: the larger, the harder to meet."""
        small, large = rewritten(self.small, rule), rewritten(self.large, rule, rises=False)
        return replace(self, small=small, large=large)

    def at_strength(self, strength: Fraction) -> Comparison:
        """With powers for what is hidden, which make it the harder to meet the greater this is."""

        def rule(part: Expression, is_demanding: bool) -> Expression:
            if not isinstance(part, Hidden):
                return part
            power = strength if is_demanding else -strength
            least = Fraction(0) if part.may_vanish else 1 / max(abs(strength), -WEAKEST)
            return replace(part, power=power if part.is_tilde else max(power, least))

        return self.rewritten(rule) if self.hidden else self

    def slack(self, orders: Mapping[str, Order]) -> Order:
        """By what order it is met; negative where it is missed. What is hidden is left out."""
        if not self.hidden:
            return self._gap(orders)
        plain = self.rewritten(lambda e, _: e.at_face_value if isinstance(e, Hidden) else e)
        return max(plain._gap(orders), CONSTANT) if self.holds(orders) else plain._gap(orders)  # noqa: SLF001

    def holds(self, orders: Mapping[str, Order]) -> bool:
        gap = self._gap(orders)
        return gap > CONSTANT if self.strict else gap >= CONSTANT

    def log10_ratio(self, log10s: Mapping[str, float]) -> float:
        small, large = self._sizings
        return small(log10s) - large(log10s)

    @cached_property
    def _hash(self) -> int:
        # Comparisons are looked up all the time, and hashing their expressions is slow.
        return hash((self.small, self.large, self.strict, self.is_literal))

    @cached_property
    def _sizings(self) -> tuple[Sizing, Sizing]:
        return sizing(self.small), sizing(self.large)

    def _gap(self, orders: Mapping[str, Order]) -> Order:
        return order_of(self.large, orders) - order_of(self.small, orders)


@dataclass(frozen=True)
class Relation:
    """One line as it was typed. A Θ, a chain or a list makes several comparisons."""

    text: str
    comparisons: tuple[Comparison, ...]
    defines: str | None = None
    """The symbol on the left, if the line is an equation."""

    @property
    def strict(self) -> bool:
        return any(each.strict for each in self.comparisons)

    @property
    def symbols(self) -> list[str]:
        first, *others = (each.symbols for each in self.comparisons)
        return [*first, *dict.fromkeys(s for each in others for s in each if s not in first)]

    def rewritten(self, rule: Rule) -> Relation:
        return replace(self, comparisons=(*(each.rewritten(rule) for each in self.comparisons),))

    def at_strength(self, strength: Fraction) -> Relation:
        return replace(self, comparisons=(*(e.at_strength(strength) for e in self.comparisons),))

    def holds(self, orders: Mapping[str, Order]) -> bool:
        return all(comparison.holds(orders) for comparison in self.comparisons)

    def slack(self, orders: Mapping[str, Order]) -> Order:
        """By what order the relation is met; negative where it is missed."""
        return min(comparison.slack(orders) for comparison in self.comparisons)

    def log10_ratio(self, log10s: Mapping[str, float]) -> float:
        """The side that should be small over the side that should be large."""
        return max(each.log10_ratio(log10s) for each in self.comparisons)
