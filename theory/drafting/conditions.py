"""Pick out of a paper's assumptions the relations that the grammar reads."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from theory.errors import InputError
from theory.notation.macros import Macro, expanded
from theory.orders.syntax.grammar import parse_relation
from theory.orders.syntax.powers import Value

_DISPLAYS = r"equation|align|gather|multline|eqnarray|displaymath"
_FORMULA = re.compile(
    rf"\\begin\{{(?:{_DISPLAYS})\*?\}}(.*?)\\end\{{(?:{_DISPLAYS})\*?\}}"
    r"|\$\$(.*?)\$\$|(?<!\\)\$(.*?)(?<!\\)\$|(?<!\\)\\\[(.*?)\\\]|(?<!\\)\\\((.*?)\\\)",
    re.DOTALL,
)
_NOISE = re.compile(
    r"\\(label|tag\*?|begin|end)\s*\{[^{}]*\}|\\(nonumber|notag|textstyle|displaystyle)\b|&"
)
_BETWEEN = re.compile(r"\\\\(?:\[[^\]]*\])?|,?\s*\\q?quad\b|\\text\w*\s*\{\s*(?:and|,)\s*\}")
_SIGN = re.compile(
    r"[<>=]|\\(leq?|geq?|ll|gg|lesssim|gtrsim|asymp|in|leqslant|geqslant)(?![A-Za-z])"
)
# In TeX two letters are a product, unless they are a command's, an index or set upright.
_LETTERS = re.compile(
    r"\\(?:math[a-z]+|text[a-z]*|operatorname)\s*\{[^{}]*\}|\\[A-Za-z]+|_\s*\{[^{}]*\}"
    r"|(?:poly)?log|poly|[A-Z]{3,}|(?P<index>_[A-Za-z0-9](?=[A-Za-z0-9]))|(?P<letter>[A-Za-z](?=[A-Za-z0-9(]))"
)
_CONSTANT = re.compile(r"(?<![\w\\])([Cc])(?:_\{?([0-9]+)\}?)?(?![\w'])")


@dataclass(frozen=True)
class Condition:
    text: str
    problem: str
    """Why it cannot be read, if it cannot."""
    constants: dict[str, Value]
    """Those that it takes to be large or small, by their names alone."""


def conditions_in(body: str, macros: Mapping[str, Macro]) -> Iterator[Condition]:
    for found in _FORMULA.finditer(body):
        formula = _NOISE.sub(" ", expanded(next(filter(None, found.groups()), ""), macros))
        for line in _BETWEEN.split(formula):
            for text in _relations(line):
                yield _read(_LETTERS.sub(_parted, " ".join(text.split()).strip(",.; ")))


def _relations(line: str) -> Iterator[str]:
    """A comma outside brackets ends one, if there is a sign before it and after it."""
    depth, start = 0, 0
    for at, character in enumerate(line):
        depth += (character in "({[") - (character in ")}]")
        is_comma = character == "," and not depth and line[at - 1 : at] != "\\"
        if is_comma and _SIGN.search(line, start, at) and _SIGN.search(line, at):
            yield line[start:at]
            start = at + 1
    if _SIGN.search(line, start):
        yield line[start:]


def _parted(found: re.Match[str]) -> str:
    return found[0] + " " * bool(found["index"] or found["letter"])


def _read(text: str) -> Condition:
    guessed: dict[str, Value] = {
        "_".join(filter(None, each)): "large" if each[0] == "C" else "small"
        for each in _CONSTANT.findall(text)
    }
    try:
        parse_relation(text, guessed)
    except InputError as error:
        return Condition(text, str(error).partition("\n")[0], {})
    return Condition(text, "", guessed)
