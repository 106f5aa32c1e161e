"""What is said of a link."""

from typing import Literal

from theory.results.plots import Record

Outcome = Literal["confirmed", "suspect", "open", "unread"]


class Mend(Record):
    old: str
    new: str


class Finding(Record):
    """Its texts have formulas between dollar signs."""

    file: str
    line: int
    outcome: Outcome
    reason: str
    link: str
    """In LaTeX, with the author's macros written out."""
    proved: bool = False
    premises: tuple[str, ...] = ()
    """The definitions and conditions that were used."""
    numbers: str = ""
    """An instance in which a suspect link fails."""
    mend: Mend | None = None

    @property
    def sentence(self) -> str:
        return self.message[0].upper() + self.message[1:]

    @property
    def message(self) -> str:
        parts = [self.reason, *[f"using {', '.join(self.premises)}"] * bool(self.premises)]
        mend = [f"Write ${self.mend.new}$ for ${self.mend.old}$?"] if self.mend else []
        return " ".join([f"{', '.join(parts)}.", *filter(None, [self.numbers]), *mend])
