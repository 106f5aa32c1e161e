"""What a user tells the proofreader, in `% lemmacheck:` comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from theory.manuscripts.source import HINT, Source
from theory.notation.tex import Cursor, Place
from theory.proofreading.chains import Formula, chains_in
from theory.proofreading.premises import Premise, premises_in, properties_in
from theory.proofreading.readings import habits_of
from theory.proofreading.signs import FUNCTIONS, GREEK

_DISMISSES = re.compile(r"(?i)\s*(ignore|dismiss|skip|ok)\b")
_LEAD = re.compile(r"(?i)\s*(assume|given|premise|suppose|let|where)\b( that\b)?:?")
_PHRASE = re.compile(r"\s*(\S+) is (.*)")
_WORDS = re.compile(
    rf"(?<![\\A-Za-z])({'|'.join(e[1:] for e in GREEK | FUNCTIONS)}|in)(?![A-Za-z])"
)


@dataclass(frozen=True)
class Hint:
    at: int
    end: int
    place: Place
    premises: tuple[Premise, ...]
    """It has none if it dismisses."""

    def dismisses(self, place: Place, display: Formula, source: Source) -> bool:
        """A link on its own line; or, from a line that has nothing else, one on the next line or in
        the display that starts there."""
        if self.premises or self.place.file != place.file:
            return False
        before = source.text[source.text.rfind("\n", 0, self.at) + 1 : self.at]
        if before.strip():
            is_at_an_end = source.place(display.start) == self.place or (
                source.place(display.end - 1) == self.place
            )
            return self.place == place or is_at_an_end
        is_over_it = self.end <= display.start and not source.text[self.end : display.start].strip()
        return is_over_it or place.line == self.place.line + 1


def hints_in(source: Source, warnings: list[str]) -> Iterator[Hint]:
    for found in re.finditer(re.escape(HINT), source.text):
        cursor, place = Cursor(source.text, found.end()), source.place(found.start())
        text = cursor.argument()
        premises = [] if _DISMISSES.match(text) else [*_premises(_LEAD.sub("", text, count=1))]
        if premises or _DISMISSES.match(text):
            placed = (each._replace(place=place) for each in premises)
            yield Hint(found.start(), cursor.at, place, (*placed,))
        else:
            warnings.append(
                f"{place}: this comment was not understood. Write `ignore`, or a premise such as "
                "`assume 0 < x <= 1` or `assume f is L-smooth`."
            )


def _premises(text: str) -> Iterator[Premise]:
    """In LaTeX or in plain text."""
    text = _WORDS.sub(r"\\\1 ", text.replace("$", ""))
    for each in text.split(";"):
        if phrase := _PHRASE.fullmatch(each.replace("  ", " ").replace(" -", "-")):
            said = re.sub(r"(\S+)-(?=smooth|strong|Lipschitz)", r"$\1$-", phrase[2])
            yield from (premise for _, premise in properties_in(f"${phrase[1]}$ is {said}"))
        else:
            each = re.sub(r"\band\b", r"\\quad ", each)
            chains = chains_in(each, Formula(0, len(each), False, (0, len(each))))
            yield from (premise for e in chains for premise in premises_in(e, habits_of(chains)))
