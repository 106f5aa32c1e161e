"""The one grammar. It gives the shape of a line as printed, and leaves its meaning to the reader:
whether f(x) is a call or a product depends on what f is."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from theory.errors import InputError
from theory.notation.spelling import Slip, latin, plain

MAX_LENGTH = 500
MAX_POWER = 1000

_GRAMMAR = r"""
?start: condition
?condition: both (_OR both)*
?both: chain (_AND chain)*
?chain: list (COMPARATOR list)*
?list: value ("," value)*
?value: extreme | extreme _IF condition _ELSE value -> cases
?extreme: sum | sum ("∨" sum)+ -> largest | sum ("∧" sum)+ -> smallest
?sum: product | SIGN product (SIGN product)* -> terms | product (SIGN product)+ -> terms
?product: factor (factor | (TIMES | OVER) (factor | negative))*
negative: SIGN factor
?factor: atom | logarithm | atom exponent -> power | atom "!" -> factorial
       | _ROOT root -> sqrt
       | _ROOT group exponent -> sqrt_power
       | BIG "_" group exponent -> big
?root: group | leaf | logarithm
logarithm: LOG exponent? argument
         | LOG argument exponent -> logarithm_power
?argument: group | leaf | logarithm | fraction | bars
group: "(" condition ")" | "{" condition "}"
?leaf: NUMBER -> number | symbol
symbol: (NAME | GREEK) MARK*
fraction: "⁄" group group
bars: "⟦" value "⟧" KIND? -> abs | "⟪" value "⟫" KIND? -> norm
?atom: leaf | group | fraction | bars
     | "⟨" value "," value "⟩" -> inner
     | EXTREME group -> extreme_of
     | POLY (symbol | group) -> poly
     | LANDAU value ")" -> landau
exponent: RAISE SIGN? (leaf | group | fraction) exponent? | SUPERSCRIPT

COMPARATOR.2: /<<|<~|>~|>>|<=|>=|!=|[:=]?=|[~≪≲≳≫≤≥≠<>∈]/
            | /in(?=\s*(˜?(Theta|Omega|[oOΘΩ])|[⍵Õ])\s*\(|\s+([NZR]\b|\())/
LANDAU.3: /(˜?(Theta|Omega|[OΘΩ])|[o⍵Õ])\s*\(/
LOG.2: /(log|ln)(?![A-Za-z0-9_])/i
POLY.2: /poly(log)?(?![A-Za-z0-9_])/i
EXTREME.2: /(max|min)(?![A-Za-z0-9_])/i
_ROOT.2: /sqrt(?![A-Za-z0-9_])|√/i
_IF.2: /if\b/
_ELSE.2: /(,\s*)?else\b/
_AND.2: /and\b/
_OR.2: /or\b/
BIG: /[∑∏]/
NAME: /[A-Za-z][A-Za-z0-9_]*[₀-₉]*|∇|∞/
GREEK: /[α-ωΑ-ΡΣ-Ωµϵϕ](_[A-Za-z0-9_]*|[₀-₉]+)?/
KIND: /_\s*([0-9]+|[A-Za-z]+|∞)|₂/
MARK.3: /\^\s*(\*|\{\s*\*\s*\})/ | "'"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
RAISE.2: "^" | "**"
TIMES: "*"
OVER: "/"
SIGN: /[-+]/
%ignore /\s+/
"""


class Shape(NamedTuple):
    """A rule of the grammar with its parts, or with no parts a token."""

    rule: str
    parts: tuple["Shape", ...]
    text: str
    """As it is spelled plainly."""
    at: int

    @property
    def end(self) -> int:
        return self.at + len(self.text)

    @property
    def bare(self) -> "Shape":
        """Without the brackets around it."""
        return self.parts[0].bare if self.rule == "group" else self

    @property
    def items(self) -> tuple["Shape", ...]:
        """Of a list, or of what may be one."""
        return self.bare.parts if self.bare.rule == "list" else (self.bare,)

    @property
    def name(self) -> str:
        """Of a symbol: σ₀ is sigma_0, and T^* is T_star. Of anything else, nothing."""
        if self.rule != "symbol":
            return ""
        stem, *marks = (each.text for each in self.parts)
        return latin(stem) + "".join("_prime" if each == "'" else "_star" for each in marks)

    @property
    def number(self) -> Fraction:
        if len(self.text) > 30 or re.search("[eE][-+]?[0-9]{4}", self.text):
            raise Slip(self.at, "This number is too long.")
        return Fraction(unicodedata.normalize("NFKC", self.text).replace("−", "-"))

    def walk(self) -> Iterator["Shape"]:
        yield self
        for part in self.parts:
            yield from part.walk()


@lru_cache(maxsize=4096)
def shape_of(text: str) -> Shape:
    from lark import UnexpectedInput

    if len(text) > MAX_LENGTH:
        raise InputError(f"it has {len(text)} characters, and the limit is {MAX_LENGTH}.")
    read = plain(text)
    try:
        return _shaped(_parser().parse(read), read)
    except UnexpectedInput as error:
        raise _explain(error, read) from None


def check_quotients(parts: list[Shape]) -> None:
    """Of a product's factors and signs. Only a coefficient like 1/2 may precede a factor."""
    for above, sign, below, after in zip(parts, parts[1:], parts[2:], parts[3:], strict=False):
        is_coefficient = above.bare.rule == below.bare.rule == "number"
        if sign.rule == "OVER" and after.rule not in ("TIMES", "OVER") and not is_coefficient:
            raise Slip(sign.at, "a/b c is ambiguous. Write a/(b c) or a c/b.")


@contextmanager
def pointing_at(text: str) -> Iterator[None]:
    """Turn a slip in this text into an error that has a caret under it."""
    try:
        yield
    except Slip as slip:
        line = "".join(c if c.isprintable() else " " for c in text)
        raise slip.kind(f"{slip.problem.strip()}\n    {line}\n    {' ' * slip.position}^") from None


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True)


def _shaped(tree: Any, text: str) -> Shape:
    if not hasattr(tree, "children"):
        return Shape(tree.type, (), str(tree), tree.start_pos or 0)
    start, end, parts = tree.meta.start_pos, tree.meta.end_pos, tree.children
    return Shape(str(tree.data), (*(_shaped(e, text) for e in parts),), text[start:end], start)


def _explain(error: Any, text: str) -> Slip:
    if hasattr(error, "token") and error.token.type == "$END":
        is_open = sum(map(text.count, "({⟦⟪⟨")) > sum(map(text.count, ")}⟧⟫⟩"))
        return Slip(len(text), "A bracket is still open." if is_open else "It ends too soon.")
    position = error.pos_in_stream or 0
    found = text[position : position + 1].translate(str.maketrans("⟦⟧⟪⟫", "||‖‖"))
    return Slip(position, f"Did not expect {found.replace('⁄', 'frac')!r}.")
