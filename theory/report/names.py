"""What a claim is called in the paper, from its id."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from theory.results.records import ClaimResult

# After `lemma-4` or `lemma-b`, numbers go on the statement's own, as in Lemma 4.1 and Lemma B.2.
_STATEMENT = re.compile(
    r"[^.]*\.(?:[^.]*(?:\d|(?<![^\W_])[^\W\d_])(?:\.\d+[a-z]?(?![^.]))+|[^.]*)", re.IGNORECASE
)
_LETTERED = re.compile(r"([a-z])\.?(\d[\d.]*[a-z]?)?")


class Names:
    def __init__(self, claims: Iterable[ClaimResult] = ()) -> None:
        self._declared = {each.id: each.part_of for each in claims if each.part_of}

    def statement_of(self, claim_id: str) -> str:
        """`cutmix.lemma-9` for `cutmix.lemma-9.balance`. A test's case is no section."""
        found = _STATEMENT.match(self._declared.get(claim_id, claim_id))
        return found[0] if found else claim_id

    def part_of(self, claim_id: str) -> str:
        return claim_id.removeprefix(self.statement_of(claim_id)).removeprefix(".")

    def title_of(self, claim_id: str) -> str:
        """`Lemma 9` for `p.lemma-9.balance`, and `Experiment C.2` for `p.experiment-c2`."""
        *words, number = re.split("[-_]", self.statement_of(claim_id).partition(".")[2])
        if lettered := _LETTERED.fullmatch(number):
            number = ".".join(filter(None, [lettered[1].upper(), lettered[2]]))
        title = " ".join([*words, number])
        return title[:1].upper() + title[1:]

    def name_of(self, claim_id: str) -> str:
        return " · ".join(filter(None, [self.title_of(claim_id), self.part_of(claim_id)]))


def link(anchor: str) -> str:
    return f"#{quote(anchor, safe=':')}"
