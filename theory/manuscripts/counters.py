"""Number sections and theorems as LaTeX would."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_lowercase

_PRINTED = re.compile(r"\\the([A-Za-z]+) ?|\\(arabic|[Aa]lph|[Rr]oman)\s*\{([^{}]+)\}")
_ROMAN = (("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))
_SECTIONS = ("chapter", "section", "subsection", "subsubsection")


@dataclass
class Counters:
    values: Counter[str] = field(default_factory=Counter)
    parents: dict[str, str] = field(default_factory=dict)
    """A step of its parent resets a counter."""
    formats: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of_a_document(cls, *, has_chapters: bool) -> "Counters":
        counters, levels = cls(), _SECTIONS[not has_chapters :]
        for parent, child in pairwise(levels):
            counters.number_within(child, parent)
        return counters

    def real(self, name: str) -> str:
        return self.aliases.get(name, name)

    def share(self, name: str, other: str) -> None:
        if self.real(other) != name:
            self.aliases[name] = self.real(other)

    def number_within(self, name: str, parent: str) -> None:
        name = self.real(name)
        self.parents[name], self.formats[name] = (
            self.real(parent),
            rf"\the{parent}.\arabic{{{name}}}",
        )

    def start_appendix(self) -> None:
        top = self.parents.get("section", "section")
        self.values[top], self.formats[top] = 0, rf"\Alph{{{top}}}"

    def step(self, name: str) -> str:
        self.values[name := self.real(name)] += 1
        reset, below = {name}, {name}
        while below := {child for child, parent in self.parents.items() if parent in below} - reset:
            reset |= below
        for child in reset - {name}:
            self.values[child] = 0
        return self.printed(name)

    def printed_as(self, name: str, number: str) -> str:
        """Count on from a number that LaTeX is known to have printed."""
        if last := re.search(r"\d{1,6}$", number):
            self.values[self.real(name)] = int(last[0])
        return number

    def printed(self, name: str, depth: int = 0) -> str:
        def part(found: re.Match[str]) -> str:
            if found[1]:
                return self.printed(found[1], depth + 1) if depth < len(_SECTIONS) + 2 else ""
            return _spelled(self.values[self.real(found[3])], found[2])

        form = self.formats.get(name) or self.formats.get(self.real(name), rf"\arabic{{{name}}}")
        return re.sub(r"[{}\s]", "", _PRINTED.sub(part, form))


def _spelled(value: int, style: str) -> str:
    if style == "arabic" or not 0 < value <= len(ascii_lowercase):
        return str(value)
    text = ascii_lowercase[value - 1] if style.lower() == "alph" else ""
    for letters, worth in () if text else _ROMAN:
        count, value = divmod(value, worth)
        text += letters * count
    return text.upper() if style[0].isupper() else text
