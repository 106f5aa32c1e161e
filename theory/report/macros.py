"""Put each paper's own macros into its claims, and say what still cannot be typeset."""

from collections.abc import Iterator, Mapping
from textwrap import shorten
from typing import Any

from theory.notation.macros import Macro, expanded, macros_in
from theory.report.prose import spans
from theory.results.records import ClaimResult, PaperInfo, Results

_VERBATIM = {"id", "reproduce", "case"}
_MOST_WARNINGS = 10


def with_macros(results: Results) -> Results:
    macros = {
        name: macros_in(paper.macros) for name, paper in results.papers.items() if paper.macros
    }
    papers = {
        name: PaperInfo.model_validate(
            dict(paper)
            | _expanded(paper.model_dump(include={"title", "rules"}), macros.get(name, {}))
        )
        for name, paper in results.papers.items()
    }
    claims = [
        ClaimResult.model_validate(_expanded(each.model_dump(), macros[each.paper]))
        if each.paper in macros
        else each
        for each in results.claims
    ]
    return results.model_copy(update={"papers": papers, "claims": claims})


def typesetting_warnings(results: Results) -> Iterator[str]:
    """One for each cause."""
    found: dict[str, tuple[str, str]] = {}
    for owner, text in _authors_texts(with_macros(results)):
        for span in spans(text):
            if span.problem:
                found.setdefault(span.problem, (owner, shorten(span.text, 60, placeholder=" …")))
    for problem, (owner, source) in [*found.items()][:_MOST_WARNINGS]:
        hint = " Define it in Paper(macros=…)." * problem.startswith("Unknown command")
        yield f"{owner}: {source} is shown as source. {problem}{hint}"
    if (more := len(found) - _MOST_WARNINGS) > 0:
        yield f"More LaTeX is shown as source, for {more} other reasons."


def _authors_texts(results: Results) -> Iterator[tuple[str, str]]:
    for name, paper in results.papers.items():
        yield from ((name, text) for text in (paper.title, *paper.rules.values()))
    for claim in results.claims:
        texts = [claim.statement, claim.where, claim.control_statement or "", *claim.notes]
        texts += [claim.erratum.note, claim.erratum.cause] if claim.erratum else []
        texts += [each.statement for each in claim.premises if not each.slack]
        texts += [each.what for each in (claim.tightest, claim.counterexample) if each]
        texts += [text for e in claim.plots for text in (e.title, e.x_label, e.y_label)]
        yield from ((claim.id, text) for text in texts)


def _expanded(value: Any, macros: Mapping[str, Macro]) -> Any:
    if isinstance(value, dict):
        return {k: each if k in _VERBATIM else _expanded(each, macros) for k, each in value.items()}
    if isinstance(value, list | tuple):
        return [_expanded(each, macros) for each in value]
    return expanded(value, macros) if isinstance(value, str) else value
