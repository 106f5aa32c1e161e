"""Turn a parsed line into expressions and comparisons."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from lark import Token, Tree, v_args
from lark.tree import Meta

from theory.orders import expression
from theory.orders.expression import (
    CONSTANT,
    LOG_D,
    ONE,
    Combination,
    Constant,
    D,
    Expression,
    Hidden,
    Logarithm,
    Number,
    Power,
    Symbol,
    order_of,
    parts_of,
    rewritten,
    symbols_in,
)
from theory.orders.relations import Comparison
from theory.orders.syntax.notation import RELATIONS, Slip, latin
from theory.orders.syntax.powers import Exponent, Powers, Undeclared, Value, exact

_LANDAU = {"o": "<<", "O": "<~", "Theta": "~", "Omega": ">~", "omega": ">>"}
_SIGNS = {"≪": "<<", "≲": "<~", "≳": ">~", "≫": ">>", "≤": "<=", "<": "<=", "≥": ">=", ">": ">="}
_SIGNS |= {":=": "=", "∈": "in"}


@dataclass(frozen=True)
class _Landau:
    """One of O(…) and its kin. In an expression only what is inside it is left."""

    kind: str
    position: int
    inside: Expression


@dataclass(frozen=True)
class _Side:
    expressions: list[Expression]
    landaus: list[_Landau]
    position: int

    def sole_landau(self) -> _Landau | None:
        """Its one Landau symbol, if that is a factor of the whole."""
        if len(self.landaus) != 1 or len(self.expressions) != 1:
            return None
        (landau,) = self.landaus
        return landau if any(e is landau.inside for e in _factors(self.expressions[0])) else None


@v_args(inline=True)
class Meaning(Powers):
    """A method for each of the other rules. Each is called with its parts, the innermost first."""

    def __init__(self, text: str, constants: Mapping[str, Value]) -> None:
        super().__init__(text, constants)
        self._landaus: list[_Landau] = []

    def alone(self, tree: Tree[Token]) -> Expression:
        """An expression that is in no relation, and so has to be definite."""
        found: Expression = self.transform(tree)
        if self._landaus or any(isinstance(each, Hidden) for each in parts_of(found)):
            position = self._landaus[0].position if self._landaus else 0
            raise Slip(position, "Here it has to be a definite formula, like d^0.4 log(d)^2.")
        return found

    # Expressions

    def number(self, token: Token) -> Expression:
        if (value := exact(token)) == 0:
            raise Slip(token.start_pos, "Zero has no order of growth.")
        return Number(value)

    def symbol(self, token: Token, *marks: Token) -> Expression:
        name = latin(token) + "".join("_prime" if each == "'" else "_star" for each in marks)
        if (value := self.constants.get(name)) is None:
            return Symbol(name)
        if isinstance(value, str):
            return Constant(name, value == "large")
        if value <= 0:
            raise Slip(token.start_pos, f"{name} is {value}, which has no order of growth.")
        return Number(value)

    def norm(self, token: Token) -> Expression:
        """‖μ‖ and ‖μ‖₂ are the symbol mu, since a vector has no other order."""
        inside, kind = re.split(r"[‖|]+", token)[1:]
        name = latin(re.findall(r"\w+", inside)[0]) + "_star" * ("*" in inside)
        kind = kind.strip("_ ").replace("∞", "inf")
        return (
            Symbol(name, is_norm=True) if kind in ("", "2", "₂") else Symbol(f"{name}_norm{kind}")
        )

    def power(self, base: Expression, exponent: Exponent) -> Expression:
        if (constant := exponent.unspecified) is None:
            return Power(base, exponent.value, exponent.written)
        if symbols_in(base) or order_of(base, {}) <= CONSTANT:
            raise Slip(constant.start_pos, "Only d and log(d) take such a power. Write poly(…).")
        return Power(Hidden("poly", base), exponent.value)

    def sqrt(self, base: Expression) -> Expression:
        return Power(base, Fraction(1, 2))

    def sqrt_power(self, base: Expression, exponent: Exponent) -> Expression:
        return self.power(base, replace(exponent, value=exponent.value / 2, written=""))

    def quotient(self, above: Expression, below: Expression) -> Expression:
        return expression.product(above, Power(below, Fraction(-1)))

    def logarithm(self, token: Token, *rest: Any) -> Expression:
        of = rest[-1]
        if isinstance(of, Number) and of.value <= 1:
            raise Slip(token.start_pos, "This logarithm is not positive.")
        log: Expression = LOG_D if of == D else Logarithm(of)
        if isinstance(of, Combination) and of.operator == "sum" and ONE in of.operands:
            rest_of_sum = list(of.operands)
            rest_of_sum.remove(ONE)  # For a small x, log(1 + x) is of the order of x.
            log = Combination("min", (log, Combination("sum", tuple(rest_of_sum))))
        return self.power(log, rest[0]) if len(rest) == 2 else log

    def logarithm_power(self, token: Token, of: Expression, exponent: Exponent) -> Expression:
        return self.logarithm(token, exponent, of)

    def poly(self, token: Token, of: Expression | tuple[Expression, ...]) -> Expression:
        largest = Combination("max", of) if isinstance(of, tuple) else of
        return Hidden("poly" if token.lower() == "poly" else "polylog", largest)

    def landau(self, token: Token, inside: Expression) -> Expression:
        name = token.replace("Õ", "˜O").replace("⍵", "ω").rstrip("(").strip()
        kind: Any = latin(name.removeprefix("˜"))
        inside = Hidden(kind, inside) if name.startswith("˜") else inside
        self._landaus.append(_Landau(kind, token.start_pos or 0, inside))
        return inside

    def arguments(self, *operands: Expression) -> tuple[Expression, ...]:
        return operands

    def extreme(self, token: Token, operands: tuple[Expression, ...]) -> Expression:
        return Combination("max" if token.lower() == "max" else "min", operands)

    def largest(self, *operands: Expression) -> Expression:
        return Combination("max", operands)

    def smallest(self, *operands: Expression) -> Expression:
        return Combination("min", operands)

    def sum(self, *terms: Expression) -> Expression:
        return Combination("sum", terms)

    def product(self, *parts: Expression | Token) -> Expression:
        factors: list[Expression] = []
        for index, part in enumerate(parts):
            if isinstance(part, Token):
                continue
            before = parts[index - 1] if index else None
            if isinstance(before, Token) and before.type == "OVER":
                followed = index + 1 < len(parts) and not isinstance(parts[index + 1], Token)
                is_coefficient = all(isinstance(each, Number) for each in (factors[-1], part))
                if followed and not is_coefficient:
                    raise Slip(before.start_pos, "a/b c is ambiguous. Write a/(b c) or a c/b.")
                part = Power(part, Fraction(-1))
            factors.append(part)
        return expression.product(*factors)

    # Relations

    @v_args(meta=True)
    def side(self, meta: Meta, expressions: list[Expression]) -> _Side:
        landaus, self._landaus = self._landaus, []
        return _Side(expressions, landaus, meta.start_pos)

    def relation(self, *parts: Any) -> tuple[tuple[Comparison, ...], str | None]:
        """Its comparisons, and the symbol that it defines."""
        sides, signs = parts[::2], parts[1::2]
        if listed := next((each for each in sides[1:-1] if len(each.expressions) > 1), None):
            raise Slip(listed.position, "This may be one list or two relations. Give each a line.")
        links = zip(pairwise(sides), signs, strict=True)
        found = [each for (left, right), sign in links for each in _link(left, sign, right)]
        first = found[0]
        is_equation = first.is_literal and _SIGNS.get(signs[0], signs[0]) == "="
        name = first.small.name if is_equation and isinstance(first.small, Symbol) else None
        return tuple(found), name


def _link(left: _Side, token: Token, right: _Side) -> Iterator[Comparison]:
    sign, is_literal = _resolved(left, token, right)
    for one in left.expressions:
        for other in right.expressions:
            if sign == "~":
                yield Comparison(one, other, False, is_literal)
                yield Comparison(rewritten(other, _from_the_power_0), one, False, is_literal)
            else:
                small, large = (one, other) if sign.startswith("<") else (other, one)
                yield Comparison(small, large, sign in ("<<", ">>"), is_literal)


def _resolved(left: _Side, token: Token, right: _Side) -> tuple[str, bool]:
    """One of <<, <~, ~, >~ and >>, and whether the sign as written was meant to the letter."""
    sign, landaus = _SIGNS.get(token, str(token)), left.landaus + right.landaus
    parts = [part for side in (left, right) for e in side.expressions for part in parts_of(e)]
    hides = any(isinstance(each, Hidden) for each in parts)
    if sign in ("=", "in"):
        if not left.landaus and (landau := right.sole_landau()):
            return _LANDAU[landau.kind], False
        is_named = len(left.expressions) == 1 and isinstance(left.expressions[0], Symbol)
        if not landaus and (
            hides or (sign == "=" and is_named and symbols_in(left.expressions[0]))
        ):
            return "~", not hides
        raise Slip(token.start_pos, f"An equation defines one symbol other than d. {RELATIONS}")
    order = {"<=": "<~", ">=": ">~"}.get(sign, sign)
    for side, direction in ((right, order[0]), (left, {"<": ">", ">": "<"}.get(order[0]))):
        for landau in side.landaus:
            is_little = landau.kind in ("o", "omega")
            is_in_place = side.sole_landau() and _LANDAU[landau.kind][0] == direction
            if order not in ("<~", ">~") or (is_little and not is_in_place):
                raise Slip(landau.position, f"Use one notation at a time. {RELATIONS}")
    if any(each.kind in ("o", "omega") for each in landaus):
        return order[0] * 2, False
    is_literal = order != sign and not landaus and not hides
    if is_literal and not any(isinstance(each, Constant) for each in parts):
        raise Undeclared(token.start_pos, _without_a_constant(parts))
    return order, is_literal


def _without_a_constant(parts: list[Expression]) -> str:
    names = (each.name for each in parts if isinstance(each, Symbol))
    name = next((each for each in names if re.match(r"[Cc](?![A-Za-z])", each)), "C")
    size = "large" if name[0] == "C" else "small"
    return (
        "Orders of growth cannot weigh a bare inequality. If it has a constant, "
        f"""put {name} = "{size}" in [<paper>.constants]. Otherwise: {RELATIONS}"""
    )


def _from_the_power_0(part: Expression, _: bool) -> Expression:
    """T = poly(d) says that T is some power of d, and that may be the power 0."""
    return replace(part, may_vanish=True) if isinstance(part, Hidden) else part


def _factors(whole: Expression) -> Iterator[Expression]:
    yield whole
    if isinstance(whole, Combination) and whole.operator == "product":
        for factor in whole.operands:
            yield from _factors(factor)
