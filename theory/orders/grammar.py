"""Read orders of growth as people type them. The text is parsed, never evaluated as Python."""

import re
import unicodedata
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from theory.errors import InputError, did_you_mean
from theory.orders.expression import (
    Combination,
    Comparison,
    Expression,
    Number,
    Power,
    Relation,
    Symbol,
)
from theory.orders.linear import clauses_of

MAX_LENGTH = 500
MAX_DEPTH = 12
MAX_POWER = 1000

_GRAMMAR = r"""
relation: sum COMPARATOR sum -> compare
        | sum LANDAU sum ")" -> landau

?sum: product ("+" product)*
?product: factor (factor | TIMES factor | OVER factor)*
?factor: atom | atom exponent -> power
       | LOG exponent? argument -> logarithm
       | LOG argument exponent -> logarithm_power
?argument: "(" sum ")" | NAME -> symbol
?atom: NUMBER -> number
     | NAME -> symbol
     | GREEK -> symbol
     | "(" sum ")"
     | "sqrt" "(" sum ")" -> sqrt
     | "sqrt" "{" sum "}" -> sqrt
     | "√" atom -> sqrt
     | EXTREME ("(" arguments ")" | "{" arguments "}") -> extreme
arguments: sum ("," sum)+
exponent: _RAISE (signed | "(" fraction ")" | "{" fraction "}") | SUPERSCRIPT
fraction: signed (OVER NUMBER)?
signed: SIGN? NUMBER

COMPARATOR: "<<" | "<~" | ">~" | ">>" | "~" | /[≪≲≳≫∼≍]/
LANDAU: /=\s*(Theta|Omega|omega|[oOΘΩω])\s*\(/
LOG.2: /(log|ln)(?![A-Za-z0-9_])/
EXTREME.2: /(max|min)(?![A-Za-z0-9_])/
NAME: /[A-Za-z][A-Za-z0-9_]*[₀-₉]*/
GREEK: /[α-ωΑ-ΡΣ-Ωµϵϕ](_[A-Za-z0-9]+|[₀-₉]+)?/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
_RAISE.2: "^" | "**"
TIMES: /[*·×]/
OVER: "/"
SIGN: /[-−]/
%ignore /\s+/
"""

_LANDAU = {"o": "<<", "O": "<~", "Theta": "~", "Omega": ">~", "omega": ">>"}
_COMPARATORS = {"≪": "<<", "≲": "<~", "∼": "~", "≍": "~", "≳": ">~", "≫": ">>"}
_FUNCTIONS = ("sqrt", "log", "max", "min")
_RELATIONS = "Compare with <<, <~, ~, >~, >>, or = o(…), O(…), Theta(…), Omega(…), omega(…)."


class _Slip(Exception):
    def __init__(self, position: int | None, problem: str) -> None:
        self.position, self.problem = position or 0, problem


def _latin(text: str) -> str:
    """Spell Greek letters and subscripts out: σ₀ is sigma_0."""
    text = unicodedata.normalize("NFKC", re.sub("(?<![₀-₉_])(?=[₀-₉])", "_", text))
    if text[0].isascii():
        return text
    letter = unicodedata.name(text[0]).split()[-1].lower().replace("lamda", "lambda")
    return (letter.title() if text[0].isupper() else letter) + text[1:]


GREEK_NAMES = {_latin(chr(code)) for code in range(ord("α"), ord("ω") + 1)}


def _number(token: Token) -> Fraction:
    if len(token) > 30 or re.search("[eE][-+]?[0-9]{4}", token):
        raise _Slip(token.start_pos, "This number is too long.")
    return Fraction(str(token))


@v_args(inline=True)
class _Build(Transformer[Token, Any]):
    """Called by the parser with the parts of each rule, as it finishes the rule."""

    def number(self, token: Token) -> Expression:
        if (value := _number(token)) == 0:
            raise _Slip(token.start_pos, "Zero has no order of growth.")
        return Number(value)

    def symbol(self, token: Token) -> Expression:
        return Symbol(_latin(str(token)))

    def signed(self, *tokens: Token) -> Fraction:
        if (size := _number(tokens[-1])) > MAX_POWER:
            raise _Slip(tokens[-1].start_pos, f"A power may be at most {MAX_POWER}.")
        return -size if len(tokens) == 2 else size

    def fraction(self, top: Fraction, *below: Token) -> Fraction:
        bottom = _number(below[-1]) if below else 1
        if bottom == 0 or abs(top / bottom) > MAX_POWER:
            raise _Slip(below[-1].start_pos, f"A power may be at most {MAX_POWER}.")
        return top / bottom

    def exponent(self, value: Fraction | Token) -> Fraction:
        if isinstance(value, Fraction):
            return value
        digits = value.update(value=unicodedata.normalize("NFKC", value).lstrip("−"))
        return self.signed(value, digits) if value.startswith("⁻") else self.signed(digits)

    def power(self, base: Expression, exponent: Fraction) -> Expression:
        return Power(base, exponent)

    def sqrt(self, base: Expression) -> Expression:
        return Power(base, Fraction(1, 2))

    def logarithm(self, token: Token, *rest: Any) -> Expression:
        if rest[-1] != Symbol("d"):
            raise _Slip(
                token.start_pos,
                "Only log(d) has a known order. Write that for the log of anything polynomial "
                "in d, or give this logarithm a symbol of its own.",
            )
        return Power(Symbol("log(d)"), rest[0]) if len(rest) == 2 else Symbol("log(d)")

    def logarithm_power(self, token: Token, of: Expression, exponent: Fraction) -> Expression:
        return self.logarithm(token, exponent, of)

    def arguments(self, *operands: Expression) -> tuple[Expression, ...]:
        return operands

    def extreme(self, token: Token, operands: tuple[Expression, ...]) -> Expression:
        return Combination("max" if token == "max" else "min", operands)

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
                if followed and not isinstance(part, Number):
                    raise _Slip(before.start_pos, "a/b c is ambiguous. Write a/(b c) or a c/b.")
                part = Power(part, Fraction(-1))
            factors.append(part)
        return Combination("product", tuple(factors))

    def compare(self, left: Expression, sign: str, right: Expression) -> tuple[Comparison, ...]:
        sign = _COMPARATORS.get(sign, sign)
        if sign == "~":
            return Comparison(left, right, False), Comparison(right, left, False)
        small, large = (left, right) if sign.startswith("<") else (right, left)
        return (Comparison(small, large, strict="~" not in sign),)

    def landau(self, left: Expression, sign: Token, right: Expression) -> tuple[Comparison, ...]:
        return self.compare(left, _LANDAU[_latin(sign[1:-1].strip())], right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["relation", "sum"], transformer=_Build())


def _screen(text: str) -> None:
    """Refuse what is too big, and what the grammar would accept but misread."""
    for position, depth in enumerate(accumulate((c in "({") - (c in ")}") for c in text)):
        if depth > MAX_DEPTH or text.startswith("√" * MAX_DEPTH, position):
            raise _Slip(position, f"Brackets may nest at most {MAX_DEPTH} deep.")
    if slip := re.search(r"(\^|\*\*)\s*[-−]?[0-9.]+/[0-9]", text):
        raise _Slip(slip.end() - 2, "This is ambiguous. Write d^(1/2), or (d^2)/2.")
    if slip := re.search(r"(?<![\w.])[0-9]+,[0-9]|[0-9]\.[0-9]+\.", text):
        raise _Slip(slip.end() - 2, "Write decimals with one point, and a space after a comma.")
    for call in re.finditer(r"(=\s*)?\b([A-Za-z]{2,}|[oO])\(", text):
        name = call[2]
        if not (call[1] or name in (*_FUNCTIONS, "ln") or name in GREEK_NAMES):
            hint = _RELATIONS if name in _LANDAU else "For a product, put a space or * before (."
            raise _Slip(
                call.start(2), f"{name} is no function.{did_you_mean(name, _FUNCTIONS)} {hint}"
            )


def _explain(error: UnexpectedInput, text: str) -> _Slip:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        if text.count("(") > text.count(")"):
            return _Slip(len(text), "A bracket is still open.")
        lacks_relation = "COMPARATOR" in error.expected
        return _Slip(len(text), f"It ends too soon. {_RELATIONS if lacks_relation else ''}")
    position = error.pos_in_stream or 0
    found = text[position : position + 1]
    hint = ""
    if found in "<>=≤≥~≪≲≳≫":
        hint = f"An assumption or step has one comparison, and a family's entry none. {_RELATIONS}"
    elif found in "-−":
        hint = "A difference has no order of growth; a minus sign belongs only in a power."
    elif text[:position].rstrip().endswith(("^", "**", "^(")):
        hint = "A power is a number, as in ^2, ^-0.4 or ^(1/2)."
    return _Slip(position, f"Did not expect {found!r}. {hint}")


def _parse(text: str, start: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it has {len(text)} characters, and the limit is {MAX_LENGTH}.")
    try:
        _screen(text)
        return _parser().parse(text, start=start)
    except UnexpectedInput as error:
        slip = _explain(error, text)
    except _Slip as error:
        slip = error
    line = "".join(c if c.isprintable() else " " for c in text)
    raise InputError(f"{slip.problem.strip()}\n    {line}\n    {' ' * slip.position}^")


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Expression:
    """Read something like `n sigma_d / sqrt(d)`."""
    return _parse(text, "sum")


@lru_cache(maxsize=1024)
def parse_relation(text: str) -> Relation:
    """Read something like `sigma_d^2 d << alpha^2 n` or `r = o(1)`."""
    comparisons = _parse(text, "relation")
    for comparison in comparisons:  # Expand now, so that a huge relation is refused at once.
        clauses_of(text, comparison, comparison.negated())
    return Relation(text, comparisons)
