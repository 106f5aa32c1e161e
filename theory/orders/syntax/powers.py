"""The value of an exponent: arithmetic on numbers, and on constants that are declared as such."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from theory.errors import InputError
from theory.notation.grammar import MAX_POWER, Shape, check_quotients
from theory.notation.spelling import Slip

Value = Fraction | Literal["large", "small"]
"""Of a declared constant."""


class NeedsConstants(InputError):
    """The text could be read if a name in it were declared a constant."""


class Undeclared(Slip):
    """A constant may be meant."""

    kind = NeedsConstants


@dataclass(frozen=True)
class Exponent:
    value: Fraction
    written: str = ""
    """Its text, if that names a constant."""
    unspecified: Shape | None = None
    """The large or small constant that it is `value` times."""


def exponent_of(shape: Shape, constants: Mapping[str, Value]) -> Exponent:
    sign, *rest = shape.parts
    if rest and rest[-1].rule == "exponent":
        raise Slip(rest[-1].at, "A power of a power needs brackets.")
    value = (
        _value(rest[-1], constants) * (-1 if rest[0].text == "-" else 1) if rest else sign.number
    )
    if abs(value) > MAX_POWER:
        raise Slip(sign.at, f"A power may be at most {MAX_POWER}.")
    named = [each for each in shape.walk() if each.name]
    written = shape.text[len(sign.text) :].strip() if named else ""
    vague = next((each for each in named if isinstance(constants[each.name], str)), None)
    if vague and not re.fullmatch(rf"[({{\s]*-?\s*{re.escape(vague.text)}[)}}\s]*", written):
        raise Slip(vague.at, f"{vague.text} is no number, so it can only be a whole exponent.")
    return Exponent(value, written, vague)


def _value(shape: Shape, constants: Mapping[str, Value]) -> Fraction:
    parts = (shape := shape.bare).parts
    match shape.rule:
        case "number":
            return shape.number
        case "symbol" if shape.name in constants:
            return value if isinstance(value := constants[shape.name], Fraction) else Fraction(1)
        case "symbol":
            raise Undeclared(
                shape.at,
                "A power is a number, as in ^2 or ^(1/2), or is made of constants. If "
                f"{shape.name} is one, put {shape.name} = 3 or {shape.name} = [3, 4] "
                "in [<paper>.constants].",
            )
        case "terms":
            pairs = (
                (sign.text, e) for sign, e in zip((shape, *parts), parts, strict=False) if e.parts
            )
            return sum(
                (_value(e, constants) * (-1 if s == "-" else 1) for s, e in pairs), Fraction(0)
            )
        case "product" | "fraction":
            return _product(shape, constants)
        case "extreme_of":
            pick = max if parts[0].text.lower() == "max" else min
            return pick(_value(each, constants) for each in parts[1].items)
        case "largest" | "smallest":
            # Papers write n^(-a ∨ b) for n^-(a ∨ b). Read otherwise, the one side would always win.
            first, *others = (_value(each, constants) for each in parts)
            signs = [e.rule == "terms" and len(e.parts) == 2 and e.text[0] == "-" for e in parts]
            way = -1 if signs[0] and not any(signs[1:]) else 1
            return way * (max if shape.rule == "largest" else min)(way * first, *others)
    raise Slip(shape.at, "A power is a number, as in ^2, ^-0.4 or ^(1/2).")


def _product(shape: Shape, constants: Mapping[str, Value]) -> Fraction:
    value, parts = Fraction(1), shape.parts
    check_quotients([each._replace(rule="") if each.parts else each for each in parts])
    for index, part in enumerate(parts):
        if part.parts and index and (shape.rule == "fraction" or parts[index - 1].rule == "OVER"):
            if not (below := _value(part, constants)):
                raise Slip(part.at, "This divides by zero.")
            value /= below
        elif part.parts:
            value *= _value(part, constants)
    return value
