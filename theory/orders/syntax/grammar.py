"""Read orders of growth as people type them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from theory.errors import InputError, did_you_mean
from theory.notation.grammar import MAX_LENGTH, pointing_at, shape_of
from theory.notation.spelling import GREEK_NAMES, LANDAU, Slip, plain, screen
from theory.orders.expression import Expression, Symbol
from theory.orders.linear import clauses_of
from theory.orders.relations import WEAKEST, Relation
from theory.orders.syntax.meaning import RELATIONS, Meaning
from theory.orders.syntax.powers import Value

Constants = Mapping[str, Value]

_FUNCTIONS = ("sqrt", "log", "ln", "max", "min", "poly", "polylog")
# What has a meaning elsewhere, and among orders of growth is more likely a slip.
_TRAPS = (
    (r"(\^|\*\*)\s*[-+]?[0-9.]+(?P<at>/)[0-9]", "This is ambiguous. Write d^(1/2), or (d^2)/2."),
    (
        r"(?i)\b(?P<at>(log|ln)(_?[0-9]+|d|n|log)\b|log[₀-₉]|lg\b)",
        "Write log(d), log(n) or log(log(d)). A base is a constant factor, and changes no order.",
    ),
    (
        r"(?P<at>\bexp\b)",
        "Only powers of d and log(d) are decided. Compare the logarithms of the two sides.",
    ),
    (rf"(<<|>>|~|[≪≲≳≫])\s*(?P<at>{LANDAU})\s*\(", f"Use one notation at a time. {RELATIONS}"),
)


@lru_cache(maxsize=4096)
def _parse(text: str, start: str, constants: tuple[tuple[str, Value], ...]) -> Any:
    with pointing_at(text):
        screen(read := plain(text[: MAX_LENGTH + 1]), _TRAPS)
        for call in re.finditer(r"\b([A-Za-z]{2,})\(", read):
            name = call[1]
            if not (
                re.fullmatch(LANDAU, name) or name.lower() in _FUNCTIONS or name in GREEK_NAMES
            ):
                hint = f"{did_you_mean(name, _FUNCTIONS)} For a product, put a space or * before (."
                raise Slip(call.start(), f"{name} is no function.{hint}")
        meaning, shape = Meaning(dict(constants)), shape_of(text)
        return meaning.relation(shape, len(text)) if start == "relation" else meaning.alone(shape)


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
