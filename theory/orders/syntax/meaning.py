"""Turn a parsed line into expressions and comparisons."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from theory.notation.grammar import Shape, check_quotients
from theory.notation.spelling import Slip, latin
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
from theory.orders.syntax.powers import Exponent, Undeclared, Value, exponent_of

RELATIONS = "Compare with <<, <~, ~, >~, >>, or = o(…), O(…), Theta(…), Omega(…), omega(…)."

_LANDAU = {"o": "<<", "O": "<~", "Theta": "~", "Omega": ">~", "omega": ">>"}
_SIGNS = {"≪": "<<", "≲": "<~", "≳": ">~", "≫": ">>", "≤": "<=", "<": "<=", "≥": ">=", ">": ">="}
_SIGNS |= {":=": "=", "==": "=", "∈": "in"}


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


class Meaning:
    def __init__(self, constants: Mapping[str, Value]) -> None:
        self._constants = constants
        self._landaus: list[_Landau] = []

    def alone(self, shape: Shape) -> Expression:
        """An expression that is in no relation, and so has to be definite."""
        found = self._of(shape)
        if self._landaus or any(isinstance(each, Hidden) for each in parts_of(found)):
            position = self._landaus[0].position if self._landaus else 0
            raise Slip(position, "Here it has to be a definite formula, like d^0.4 log(d)^2.")
        return found

    def relation(self, shape: Shape, end: int) -> tuple[tuple[Comparison, ...], str | None]:
        """Its comparisons, and the symbol that it defines."""
        if shape.rule != "chain":
            raise Slip(end, f"It ends too soon. {RELATIONS}")
        sides, signs = [*map(self._side, shape.parts[::2])], shape.parts[1::2]
        if listed := next((each for each in sides[1:-1] if len(each.expressions) > 1), None):
            raise Slip(listed.position, "This may be one list or two relations. Give each a line.")
        links = zip(pairwise(sides), signs, strict=True)
        found = [each for (left, right), sign in links for each in _link(left, sign, right)]
        first = found[0]
        is_equation = first.is_literal and _SIGNS.get(signs[0].text, signs[0].text) == "="
        name = first.small.name if is_equation and isinstance(first.small, Symbol) else None
        return tuple(found), name

    def _side(self, shape: Shape) -> _Side:
        expressions = [*map(self._of, shape.parts if shape.rule == "list" else [shape])]
        landaus, self._landaus = self._landaus, []
        return _Side(expressions, landaus, shape.at)

    def _of(self, shape: Shape) -> Expression:
        parts = (shape := shape.bare).parts
        match shape.rule:
            case "number" if shape.number:
                return Number(shape.number)
            case "number":
                raise Slip(shape.at, "Zero has no order of growth.")
            case "symbol" if shape.text not in "∇∞" and not shape.text.endswith("_"):
                return self._symbol(shape)
            case "abs" | "norm":
                return _norm(shape)
            case "power":
                return _power(self._of(parts[0]), self._exponent(parts[1]))
            case "sqrt":
                return Power(self._of(parts[0]), Fraction(1, 2))
            case "sqrt_power":
                exponent = self._exponent(parts[1])
                return _power(
                    self._of(parts[0]), replace(exponent, value=exponent.value / 2, written="")
                )
            case "fraction":
                return expression.product(
                    self._of(parts[0]), Power(self._of(parts[1]), Fraction(-1))
                )
            case "logarithm" | "logarithm_power":
                of, *power = sorted(parts[1:], key=lambda each: each.rule == "exponent")
                log = _logarithm(self._of(of), shape.at)
                return _power(log, self._exponent(power[0])) if power else log
            case "poly":
                kind: Any = "poly" if parts[0].text.lower() == "poly" else "polylog"
                inner = (*map(self._of, parts[1].items),)
                return Hidden(kind, Combination("max", inner) if inner[1:] else inner[0])
            case "landau":
                return self._landau(parts[0], self._of(parts[1]))
            case "extreme_of" if parts[1].items[1:]:
                operands = (*map(self._of, parts[1].items),)
                return Combination("max" if parts[0].text.lower() == "max" else "min", operands)
            case "largest" | "smallest":
                return Combination(
                    "max" if shape.rule == "largest" else "min", (*map(self._of, parts),)
                )
            case "terms" | "negative":
                if minus := next((each for each in parts if each.text == "-"), None):
                    raise Slip(
                        minus.at,
                        "A difference has no order of growth; "
                        "a minus sign belongs only in a power.",
                    )
                return Combination("sum", (*(self._of(each) for each in parts if each.parts),))
            case "product":
                return self._product(parts)
            case "chain":
                raise Slip(
                    parts[1].at,
                    f"A comparison has two sides, and a family's entry has none. {RELATIONS}",
                )
        raise Slip(shape.at, "This has no order of growth. Give it a name.")

    def _exponent(self, shape: Shape) -> Exponent:
        return exponent_of(shape, self._constants)

    def _symbol(self, shape: Shape) -> Expression:
        if (value := self._constants.get(name := shape.name)) is None:
            return Symbol(name)
        if isinstance(value, str):
            return Constant(name, value == "large")
        if value <= 0:
            raise Slip(shape.at, f"{name} is {value}, which has no order of growth.")
        return Number(value)

    def _landau(self, token: Shape, inside: Expression) -> Expression:
        name = token.text.replace("Õ", "˜O").replace("⍵", "ω").rstrip("(").strip()
        kind: Any = latin(name.removeprefix("˜"))
        inside = Hidden(kind, inside) if name.startswith("˜") else inside
        self._landaus.append(_Landau(kind, token.at, inside))
        return inside

    def _product(self, parts: Sequence[Shape]) -> Expression:
        values = {each: self._of(each) for each in parts if each.parts}
        # A declared number is a coefficient like any other.
        check_quotients(
            [e._replace(rule="number") if isinstance(values.get(e), Number) else e for e in parts]
        )
        below = {each for sign, each in pairwise(parts) if sign.rule == "OVER"}
        return expression.product(
            *(Power(v, Fraction(-1)) if k in below else v for k, v in values.items())
        )


def _norm(shape: Shape) -> Expression:
    """‖μ‖ and ‖μ‖₂ are the symbol mu, since a vector has no other order."""
    inside, *rest = shape.parts
    if not (name := inside.bare.name):
        raise Slip(shape.at, "A norm is of one symbol. Give anything longer a name.")
    kind = rest[0].text.strip("_ ").replace("∞", "inf") if rest else "2"
    return Symbol(name, is_norm=True) if kind in ("2", "₂") else Symbol(f"{name}_norm{kind}")


def _power(base: Expression, exponent: Exponent) -> Expression:
    if (constant := exponent.unspecified) is None:
        return Power(base, exponent.value, exponent.written)
    if symbols_in(base) or order_of(base, {}) <= CONSTANT:
        raise Slip(constant.at, "Only d and log(d) take such a power. Write poly(…).")
    return Power(Hidden("poly", base), exponent.value)


def _logarithm(of: Expression, position: int) -> Expression:
    if isinstance(of, Number) and of.value <= 1:
        raise Slip(position, "This logarithm is not positive.")
    log: Expression = LOG_D if of == D else Logarithm(of)
    if isinstance(of, Combination) and of.operator == "sum" and ONE in of.operands:
        rest_of_sum = list(of.operands)
        rest_of_sum.remove(ONE)  # For a small x, log(1 + x) is of the order of x.
        return Combination("min", (log, Combination("sum", tuple(rest_of_sum))))
    return log


def _link(left: _Side, token: Shape, right: _Side) -> Iterator[Comparison]:
    sign, is_literal = _resolved(left, token, right)
    for one in left.expressions:
        for other in right.expressions:
            if sign == "~":
                yield Comparison(one, other, False, is_literal)
                yield Comparison(rewritten(other, _from_the_power_0), one, False, is_literal)
            else:
                small, large = (one, other) if sign.startswith("<") else (other, one)
                yield Comparison(small, large, sign in ("<<", ">>"), is_literal)


def _resolved(left: _Side, token: Shape, right: _Side) -> tuple[str, bool]:
    """One of <<, <~, ~, >~ and >>, and whether the sign as written was meant to the letter."""
    sign, landaus = _SIGNS.get(token.text, token.text), left.landaus + right.landaus
    if sign in ("!=", "≠"):
        raise Slip(token.at, RELATIONS)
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
        raise Slip(token.at, f"An equation defines one symbol other than d. {RELATIONS}")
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
        raise Undeclared(token.at, _without_a_constant(parts))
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
