"""The value of an exponent: arithmetic on numbers, and on constants that are declared as such."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from lark import Token, Transformer, v_args
from lark.tree import Meta

from theory.orders.syntax.notation import Slip, latin

MAX_POWER = 1000

Value = Fraction | Literal["large", "small"]
"""Of a declared constant."""


class Undeclared(Slip):
    """A constant may be meant."""


@dataclass(frozen=True)
class Exponent:
    value: Fraction
    written: str = ""
    """Its text, if that names a constant."""
    unspecified: Token | None = None
    """The large or small constant that it is `value` times."""


@dataclass(frozen=True)
class _Sum:
    value: Fraction
    has_sign: bool


def exact(token: Token) -> Fraction:
    if len(token) > 30 or re.search("[eE][-+]?[0-9]{4}", token):
        raise Slip(token.start_pos, "This number is too long.")
    return Fraction(str(token))


@v_args(inline=True)
class Powers(Transformer[Token, Any]):
    """A method for each rule of the grammar that is about exponents."""

    def __init__(self, text: str, constants: Mapping[str, Value]) -> None:
        super().__init__(visit_tokens=False)
        self.text, self.constants = text, constants
        self._named: list[Token] = []

    def p_leaf(self, token: Token) -> Fraction:
        if token.type == "NUMBER":
            return exact(token)
        if (name := latin(token)) not in self.constants:
            raise Undeclared(
                token.start_pos,
                "A power is a number, as in ^2 or ^(1/2), or is made of constants. "
                f"If {name} is one, put {name} = 3 or {name} = [3, 4] in [<paper>.constants].",
            )
        self._named.append(token)
        return value if isinstance(value := self.constants[name], Fraction) else Fraction(1)

    def p_product(self, first: Any, *rest: Any) -> Fraction:
        value = _value(first)
        for before, part in zip((first, *rest), rest, strict=False):
            if isinstance(part, Token):
                continue
            if before == "/" and not _value(part):
                raise Slip(before.end_pos, "This divides by zero.")
            value = value / _value(part) if before == "/" else value * _value(part)
        for over, after in zip(rest, rest[2:], strict=False):
            if over == "/" and not isinstance(after, Token):
                raise Slip(over.start_pos, "a/b c is ambiguous. Write a/(b c) or a c/b.")
        return value

    @v_args(meta=True)
    def p_quotient(self, meta: Meta, parts: list[Any]) -> Fraction:
        above, below = map(_value, parts)
        if not below:
            raise Slip(meta.start_pos, "This divides by zero.")
        return above / below

    def p_sum(self, *parts: Any) -> _Sum:
        pairs = zip((None, *parts), parts, strict=False)
        terms = (_value(e) * (-1 if b == "-" else 1) for b, e in pairs if not isinstance(e, Token))
        return _Sum(sum(terms, Fraction(0)), has_sign=len(parts) == 2 and parts[0] == "-")

    def p_largest(self, *operands: _Sum) -> Fraction:
        return _extreme(max, operands)

    def p_smallest(self, *operands: _Sum) -> Fraction:
        return _extreme(min, operands)

    def p_extreme(self, token: Token, *operands: Any) -> Fraction:
        return (max if token.lower() == "max" else min)(map(_value, operands))

    @v_args(meta=True)
    def exponent(self, meta: Meta, parts: list[Any]) -> Exponent:
        named, self._named, token = self._named, [], parts[0]
        if token.type == "SUPERSCRIPT":
            value = Fraction(unicodedata.normalize("NFKC", token).replace("−", "-"))
        else:
            value = _value(parts[-1]) * (-1 if parts[1] == "-" else 1)
        if abs(value) > MAX_POWER:
            raise Slip(token.start_pos, f"A power may be at most {MAX_POWER}.")
        written = self.text[token.end_pos : meta.end_pos].strip() if named else ""
        vague = next((e for e in named if isinstance(self.constants[latin(e)], str)), None)
        if vague and not re.fullmatch(rf"[({{\s]*-?\s*{re.escape(vague)}[)}}\s]*", written):
            raise Slip(
                vague.start_pos, f"{vague} is no number, so it can only be a whole exponent."
            )
        return Exponent(value, written, vague)


def _value(part: Fraction | _Sum) -> Fraction:
    return part.value if isinstance(part, _Sum) else part


def _extreme(pick: Any, operands: tuple[_Sum, ...]) -> Fraction:
    """Papers write n^(-a ∨ b) for n^-(a ∨ b). Read otherwise, the one side would always win."""
    first, *others = operands
    if first.has_sign and not any(each.has_sign for each in others):
        return -pick(-first.value, *(each.value for each in others))
    return pick(each.value for each in operands)
