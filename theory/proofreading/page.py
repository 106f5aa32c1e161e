"""The page of a proofread manuscript: each proof typeset, with its links marked."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import get_args

from theory.manuscripts.outline import Part
from theory.manuscripts.references import without_labels
from theory.proofreading.findings import Finding, Outcome
from theory.proofreading.links import Steps
from theory.proofreading.run import Proofread
from theory.proofreading.signs import CLOSERS, OPENERS, Sign, written
from theory.report.sheet import sheet

_LONGEST_PROSE = 6000
_TALL = re.compile(r"\\(frac|sum|prod|int|binom)")


@dataclass(frozen=True)
class Row:
    relation: str
    side: str
    finding: Finding | None = None
    anchor: str = ""


@dataclass(frozen=True)
class Passage:
    title: str
    statement: str
    blocks: list[str | list[Row]]
    """Prose, and chains."""


def render(read: Proofread) -> str:
    passages, counts = [*_passages(read)], Counter(each.outcome for each in read.findings)
    rows = (row for e in passages for rows in e.blocks if isinstance(rows, list) for row in rows)
    return sheet(
        "proofread",
        title=_plain(read, read.manuscript.outline.title) or "Proofreading",
        counts={each: counts[each] for each in get_args(Outcome)},
        proved=sum(each.proved for each in read.findings),
        warnings=read.manuscript.warnings,
        suspects=[each for each in rows if each.finding and each.finding.outcome == "suspect"],
        passages=passages,
    )


def _passages(read: Proofread) -> Iterator[Passage]:
    proofs = {*read.manuscript.outline.proofs}
    for part, group in groupby(read.chains, key=lambda each: each[0].part):
        chains, blocks = [*group], list[str | list[Row]]()
        end = part.start
        for steps, findings in chains:
            blocks += _prose(read, part in proofs, end, steps.formula.start)
            blocks.append([*_rows(steps, findings)])
            end = steps.formula.end
        blocks += _prose(read, part in proofs, end, part.end)
        body = _plain(read, part.statement.body[:_LONGEST_PROSE]) if part.statement else ""
        yield Passage(_title(read, part, part in proofs), body, blocks)


def _title(read: Proofread, part: Part, is_proof: bool) -> str:
    if is_proof:
        return f"Proof of {part.statement.name}" if part.statement else "A proof"
    return _plain(read, part.title) or "In the text"


def _prose(read: Proofread, is_proof: bool, start: int, end: int) -> list[str]:
    if not is_proof or end <= start:
        return []
    text = read.manuscript.source.text[start:end]
    return [*filter(None, [_plain(read, text) if len(text) < _LONGEST_PROSE else "…"])]


def _plain(read: Proofread, text: str) -> str:
    text = re.sub(r"\\(begin|end)\{\w*proof\w*\}|\\qedhere", "", text)
    return without_labels(text, read.manuscript.outline.names)


def _rows(steps: Steps, findings: list[Finding]) -> Iterator[Row]:
    chain, found = steps.chain, dict(zip(steps.links, findings, strict=True))
    yield Row("", _latex(chain.sides[0]))
    for index, sign in enumerate(chain.relations):
        yield Row(sign.text, _latex(chain.sides[index + 1]), found.get(index), f"link-{sign.at}")


def _latex(side: list[Sign]) -> str:
    """With brackets that grow around what is tall."""
    texts, opened = [each.text for each in side], list[int]()
    for at, each in enumerate(side):
        if each.text in OPENERS:
            opened.append(at)
        elif each.text in CLOSERS and opened:
            start = opened.pop()
            if not {texts[start], texts[at]} & {*"{}"} and _TALL.search("".join(texts[start:at])):
                is_an_order = texts[max(start - 1, 0)] == r"\sqrt"
                texts[start] = r"\left" * (not is_an_order) + texts[start]
                texts[at] = r"\right" * (not is_an_order) + texts[at]
    return written(texts)
