"""Read orders of growth as people type them. The text is parsed, never evaluated as Python."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from lark import Lark, UnexpectedInput, UnexpectedToken
from lark.exceptions import VisitError

from theory.errors import InputError
from theory.orders.expression import Expression, Symbol
from theory.orders.linear import clauses_of
from theory.orders.relations import WEAKEST, Relation
from theory.orders.syntax.meaning import Meaning
from theory.orders.syntax.notation import RELATIONS, Slip, plain
from theory.orders.syntax.powers import Undeclared, Value

MAX_LENGTH = 500

Constants = Mapping[str, Value]

_GRAMMAR = r"""
relation: side (COMPARATOR side)+
side: expression ("," expression)*

?expression: sum | sum ("∨" sum)+ -> largest | sum ("∧" sum)+ -> smallest
?sum: product ("+" product)*
?product: factor (factor | TIMES factor | OVER factor)*
?factor: atom | logarithm | atom exponent -> power
       | _ROOT root -> sqrt
       | _ROOT group exponent -> sqrt_power
?root: group | leaf | logarithm
logarithm: LOG exponent? argument
         | LOG argument exponent -> logarithm_power
?argument: group | symbol | logarithm
?group: "(" expression ")" | "{" expression "}"
?leaf: NUMBER -> number | symbol
symbol: (NAME | GREEK) MARK* | NORM -> norm
?atom: leaf
     | group
     | "⁄" group group -> quotient
     | EXTREME ("(" arguments ")" | "{" arguments "}") -> extreme
     | POLY (symbol | group | "(" arguments ")") -> poly
     | LANDAU expression ")" -> landau
arguments: expression ("," expression)+

exponent: RAISE (SIGN? p_leaf | "(" p_all ")" | "{" p_all "}") | SUPERSCRIPT
?p_all: p_sum | p_sum ("∨" p_sum)+ -> p_largest | p_sum ("∧" p_sum)+ -> p_smallest
p_sum: SIGN? p_product (SIGN p_product)*
?p_product: p_atom (p_atom | TIMES p_atom | OVER p_atom)*
?p_atom: p_leaf | p_group
       | "⁄" p_group p_group -> p_quotient
       | EXTREME ("(" p_all ("," p_all)+ ")" | "{" p_all ("," p_all)+ "}") -> p_extreme
?p_group: "(" p_all ")" | "{" p_all "}"
p_leaf: NUMBER | NAME | GREEK

COMPARATOR.2: /<<|<~|>~|>>|<=|>=|:?=|[~≪≲≳≫≤≥<>∈]|in(?=\s*(˜?(Theta|Omega|[oOΘΩ])|[⍵Õ])\s*\()/
LANDAU.3: /(˜?(Theta|Omega|[OΘΩ])|[o⍵Õ])\s*\(/
LOG.2: /(log|ln)(?![A-Za-z0-9_])/i
POLY.2: /poly(log)?(?![A-Za-z0-9_])/i
EXTREME.2: /(max|min)(?![A-Za-z0-9_])/i
_ROOT.2: /sqrt(?![A-Za-z0-9_])|√/i
NAME: /[A-Za-z][A-Za-z0-9_]*[₀-₉]*/
GREEK: /[α-ωΑ-ΡΣ-Ωµϵϕ](_[A-Za-z0-9_]+|[₀-₉]+)?/
NORM: BARS /[\s{]*[^\W\d]\w*[\s}]*/ STAR? /\s+/? BARS /(_\s*([0-9]+|[A-Za-z]+|∞)|₂)/?
BARS: /(‖|\|\|?)/
STAR: /\^\s*(\*|\{\s*\*\s*\})/
MARK.3: STAR | "'"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
RAISE.2: "^" | "**"
TIMES: "*"
OVER: "/"
SIGN: /[-+]/
%ignore /\s+/
"""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["relation", "expression"], propagate_positions=True)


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
        hint = f"A comparison has two sides, and a family's entry has none. {RELATIONS}"
    elif found == "-":
        hint = "A difference has no order of growth; a minus sign belongs only in a power."
    elif found in "‖|":
        hint = "A norm is of one symbol. Give anything longer a name."
    elif text[:position].rstrip().endswith(("^", "**", "^(")):
        hint = "A power is a number, as in ^2, ^-0.4 or ^(1/2)."
    return Slip(position, f"Did not expect {found!r}. {hint}")


@lru_cache(maxsize=4096)
def _parse(text: str, start: str, constants: tuple[tuple[str, Value], ...]) -> Any:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it has {len(text)} characters, and the limit is {MAX_LENGTH}.")
    try:
        tree = _parser().parse(read := plain(text), start=start)
        meaning = Meaning(read, dict(constants))
        return meaning.transform(tree) if start == "relation" else meaning.alone(tree)
    except UnexpectedInput as error:
        slip = _explain(error, read)
    except Slip as error:
        slip = error
    except VisitError as error:
        if not isinstance(error.orig_exc, Slip):
            raise
        slip = error.orig_exc
    line = "".join(c if c.isprintable() else " " for c in text)
    kind = NeedsConstants if isinstance(slip, Undeclared) else InputError
    raise kind(f"{slip.problem.strip()}\n    {line}\n    {' ' * slip.position}^")


class NeedsConstants(InputError):
    """The text could be read if a name in it were declared a constant."""


def parse_expression(text: str, constants: Constants | None = None) -> Expression:
    """Read something like `n sigma_d / sqrt(d)`."""
    return _parse(text, "expression", (*constants.items(),) if constants else ())


def parse_relation(text: str, constants: Constants | None = None) -> Relation:
    """Read something like `sigma_d^2 d << alpha^2 n` or `r = o(1)`. What it hides is read as
    weakly as the text allows."""
    return _relation(text, (*constants.items(),) if constants else ())


@lru_cache(maxsize=1024)
def _relation(text: str, constants: tuple[tuple[str, Value], ...]) -> Relation:
    relation = Relation(text, *_parse(text, "relation", constants)).at_strength(WEAKEST)
    for comparison in relation.comparisons:  # Expand now, so that a huge one is refused at once.
        clauses_of(text, comparison, comparison.negated())
    return relation


def parse_step(text: str, constants: Constants | None = None) -> Relation:
    """As `parse_relation`. A power that a step hides may be far above those of the assumptions."""
    return parse_relation(text, constants).at_strength(-(WEAKEST**2))


def symbol_named(text: str) -> str:
    """The symbol that a key such as `σ₀` or `T^*` stands for. Any other key stays as it is."""
    with suppress(InputError):
        if isinstance(symbol := parse_expression(text), Symbol):
            return symbol.name
    return text
