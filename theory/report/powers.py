"""Find the exponents in a check's plain text, as the grammar of formulas reads them."""

import re
from collections.abc import Iterator

from theory.errors import InputError
from theory.notation.grammar import shape_of
from theory.notation.spelling import Slip

_WORD = re.compile(r"(?:[^\s(){};]|\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\})+")


def exponents_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, with its caret, and what is raised. What the grammar would
    refuse, such as x^1/2, has none."""
    for word in _WORD.finditer(text) if "^" in text else ():
        formula, end = word[0].rstrip(".,:"), 0
        try:
            shapes = [*shape_of(formula).walk()] if "^" in formula else []
        except (InputError, Slip):
            if formula[0] + formula[-1] == "()":  # A remark in brackets.
                inside = exponents_in(formula[1:-1])
                yield from ((word.start() + 1 + a, word.start() + 1 + b, e) for a, b, e in inside)
            continue
        for each in shapes:
            if each.rule == "exponent" and each.text[0] == "^" and each.at >= end:
                raised, end = formula[each.at + 1 : each.end], each.end
                is_grouped = len(each.parts) == 2 and each.parts[1].rule == "group"
                yield (
                    word.start() + each.at,
                    word.start() + end,
                    raised[1:-1] if is_grouped else raised,
                )
