"""Read orders of growth as people type them. The text is parsed, never evaluated as Python."""

import re
import unicodedata
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from theory.errors import InputError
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
from theory.orders.notation import RELATIONS, Slip, latin, plain

MAX_LENGTH = 500
MAX_POWER = 1000

_GRAMMAR = r"""
relation: expression COMPARATOR expression -> compare
        | expression LANDAU expression ")" -> landau

?expression: sum | sum ("∨" sum)+ -> largest | sum ("∧" sum)+ -> smallest
?sum: product ("+" product)*
?product: factor (factor | TIMES factor | OVER factor)*
?factor: atom | logarithm | atom exponent -> power
       | _ROOT root -> sqrt
       | _ROOT group exponent -> sqrt_power
?root: group | leaf | logarithm
logarithm: LOG exponent? argument
         | LOG argument exponent -> logarithm_power
?argument: group | NAME -> symbol
?group: "(" expression ")" | "{" expression "}"
?leaf: NUMBER -> number | NAME -> symbol | GREEK -> symbol
?atom: leaf
     | group
     | "⁄" group group -> quotient
     | EXTREME ("(" arguments ")" | "{" arguments "}") -> extreme
arguments: expression ("," expression)+
exponent: RAISE (signed | "(" total ")" | "{" total "}") | SUPERSCRIPT
total: fraction (SIGN fraction)*
fraction: signed (OVER NUMBER)?
        | SIGN? "⁄" "{" NUMBER "}" "{" NUMBER "}" -> stacked
signed: SIGN? NUMBER

COMPARATOR: "<<" | "<~" | ">~" | ">>" | "~" | /[≪≲≳≫]/
LANDAU.3: /((=|∈|in\s)\s*(Theta|Omega|omega|[oOΘΩω])|(<=|≤)\s*[oO]|(>=|≥)\s*([oO]mega|[Ωω]))\s*\(/
LOG.2: /(log|ln)(?![A-Za-z0-9_])/i
EXTREME.2: /(max|min)(?![A-Za-z0-9_])/i
_ROOT.2: /sqrt(?![A-Za-z0-9_])|√/i
NAME: /[A-Za-z][A-Za-z0-9_]*[₀-₉]*/
GREEK: /[α-ωΑ-ΡΣ-Ωµϵϕ](_[A-Za-z0-9]+|[₀-₉]+)?/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
RAISE.2: "^" | "**"
TIMES: "*"
OVER: "/"
SIGN: /[-+]/
%ignore /\s+/
"""

_LANDAU = {"o": "<<", "O": "<~", "Theta": "~", "Omega": ">~", "omega": ">>"}
_COMPARATORS = {"≪": "<<", "≲": "<~", "≳": ">~", "≫": ">>"}


def _number(token: Token) -> Fraction:
    if len(token) > 30 or re.search("[eE][-+]?[0-9]{4}", token):
        raise Slip(token.start_pos, "This number is too long.")
    return Fraction(str(token))


@v_args(inline=True)
class _Build(Transformer[Token, Any]):
    """Called by the parser with the parts of each rule, as it finishes the rule."""

    def number(self, token: Token) -> Expression:
        if (value := _number(token)) == 0:
            raise Slip(token.start_pos, "Zero has no order of growth.")
        return Number(value)

    def symbol(self, token: Token) -> Expression:
        return Symbol(latin(str(token)))

    def signed(self, *tokens: Token) -> Fraction:
        return _number(tokens[-1]) * (-1 if tokens[0] == "-" else 1)

    def fraction(self, top: Fraction, *below: Token) -> Fraction:
        if below and _number(below[-1]) == 0:
            raise Slip(below[-1].start_pos, "This divides by zero.")
        return top / _number(below[-1]) if below else top

    def stacked(self, *tokens: Token) -> Fraction:
        return self.fraction(self.signed(*tokens[:-1]), tokens[-1])

    def total(self, first: Fraction, *rest: Any) -> Fraction:
        terms = zip(rest[::2], rest[1::2], strict=True)
        return first + sum(-term if sign == "-" else term for sign, term in terms)

    def exponent(self, token: Token, value: Fraction | None = None) -> Fraction:
        if value is None:
            value = Fraction(unicodedata.normalize("NFKC", token).replace("−", "-"))
        if abs(value) > MAX_POWER:
            raise Slip(token.start_pos, f"A power may be at most {MAX_POWER}.")
        return value

    def power(self, base: Expression, exponent: Fraction) -> Expression:
        return Power(base, exponent)

    def sqrt(self, base: Expression) -> Expression:
        return Power(base, Fraction(1, 2))

    def sqrt_power(self, base: Expression, exponent: Fraction) -> Expression:
        return Power(base, exponent / 2)

    def quotient(self, above: Expression, below: Expression) -> Expression:
        return Combination("product", (above, Power(below, Fraction(-1))))

    def logarithm(self, token: Token, *rest: Any) -> Expression:
        if rest[-1] != Symbol("d"):
            raise Slip(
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
        return Combination("product", tuple(factors))

    def compare(self, left: Expression, sign: str, right: Expression) -> tuple[Comparison, ...]:
        sign = _COMPARATORS.get(sign, sign)
        if sign == "~":
            return Comparison(left, right, False), Comparison(right, left, False)
        small, large = (left, right) if sign.startswith("<") else (right, left)
        return (Comparison(small, large, strict="~" not in sign),)

    def landau(self, left: Expression, sign: Token, right: Expression) -> tuple[Comparison, ...]:
        name = re.findall(r"\w+", sign)[-1]
        return self.compare(left, _LANDAU[latin(name)], right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["relation", "expression"], transformer=_Build())


def _explain(error: UnexpectedInput, text: str) -> Slip:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        if sum(map(text.count, "({")) > sum(map(text.count, ")}")):
            return Slip(len(text), "A bracket is still open.")
        lacks_relation = "COMPARATOR" in error.expected
        return Slip(len(text), f"It ends too soon. {RELATIONS if lacks_relation else ''}")
    position = error.pos_in_stream or 0
    found = text[position : position + 1].replace("⁄", "frac")
    hint = ""
    if found in "<>=≤≥~≪≲≳≫∈":
        hint = f"An assumption or step has one comparison, and a family's entry none. {RELATIONS}"
    elif found == "-":
        hint = "A difference has no order of growth; a minus sign belongs only in a power."
    elif text[:position].rstrip().endswith(("^", "**", "^(")):
        hint = "A power is a number, as in ^2, ^-0.4 or ^(1/2)."
    return Slip(position, f"Did not expect {found!r}. {hint}")


def _parse(text: str, start: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it has {len(text)} characters, and the limit is {MAX_LENGTH}.")
    try:
        return _parser().parse(read := plain(text), start=start)
    except UnexpectedInput as error:
        slip = _explain(error, read)
    except Slip as error:
        slip = error
    line = "".join(c if c.isprintable() else " " for c in text)
    raise InputError(f"{slip.problem.strip()}\n    {line}\n    {' ' * slip.position}^")


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Expression:
    """Read something like `n sigma_d / sqrt(d)`."""
    return _parse(text, "expression")


@lru_cache(maxsize=1024)
def parse_relation(text: str) -> Relation:
    """Read something like `sigma_d^2 d << alpha^2 n` or `r = o(1)`."""
    comparisons = _parse(text, "relation")
    for comparison in comparisons:  # Expand now, so that a huge relation is refused at once.
        clauses_of(text, comparison, comparison.negated())
    return Relation(text, comparisons)
