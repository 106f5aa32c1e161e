"""The errata as a referee would write them, in Markdown or LaTeX."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from jinja2 import Environment, PackageLoader, StrictUndefined

from theory.report import markups
from theory.report.effort import support
from theory.report.macros import with_macros
from theory.report.observations import bound_name, is_from_an_interval, rate_of, simplified
from theory.report.outline import AS_PRINTED, Outline, is_unexplained
from theory.report.prose import Span, spans
from theory.report.text import listed
from theory.results.records import ClaimResult, Counterexample, Results

Format = Literal["markdown", "latex"]

_RUNGS_SHOWN = 3


@dataclass(frozen=True)
class Finding:
    heading: str
    paragraphs: list[tuple[str, str]]
    """Each with its label."""
    command: str


def errata(results: Results, format: Format) -> str:
    outline = Outline(results := with_macros(results))
    refuted = [*outline.errata]
    unrecorded = filter(is_unexplained, results.claims)
    # What nobody has explained yet may be grave: it follows only the false main theorems.
    refuted = sorted([*unrecorded, *refuted], key=lambda each: not (each.main and _is_false(each)))
    findings = {
        chapter.name: [_finding(each, outline) for each in refuted if each.paper == chapter.name]
        for chapter in outline.chapters
    }
    span, suffix = {"markdown": (markups.markdown, "md"), "latex": (markups.latex, "tex")}[format]
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        variable_start_string="<<",
        variable_end_string=">>",
    )
    environment.filters |= _filters(span)
    template = environment.get_template(f"errata.{suffix}")
    return template.render(results=results, outline=outline, findings=findings)


def _is_false(claim: ClaimResult) -> bool:
    return claim.erratum is None or claim.erratum.kind == "false"


def _finding(claim: ClaimResult, outline: Outline) -> Finding:
    kind = outline.label(claim) if claim.erratum else "refuted, and not yet explained"
    heading = f"{outline.names.name_of(claim.id)}: {kind}"
    return Finding(heading, [*_paragraphs(claim, outline)], claim.reproduce)


def _paragraphs(claim: ClaimResult, outline: Outline) -> Iterator[tuple[str, str]]:
    if claim.where and claim.where != outline.names.title_of(claim.id):
        yield "Where", claim.where
    yield "Statement", claim.statement
    if claim.erratum:
        doubt = " The slip may be damage in our copy of the text." * claim.erratum.maybe_ocr
        yield "What is wrong", claim.erratum.note + doubt
    if seen := claim.counterexample:
        circumstance = outline.chapter(claim).circumstance
        yield (
            f"Counterexample{f', {circumstance}' * (circumstance != AS_PRINTED)}",
            _sides(seen, claim),
        )
        if seen.family:
            formulas = ", ".join(
                f"{name} = {simplified(text)}" for name, text in seen.family.items()
            )
            yield "As d grows", f"{formulas}."
    for ladder in [each for each in claim.ladders if each.outcome == "refuted" and each.ratios][:1]:
        rungs = range(len(ladder.ratios))[-_RUNGS_SHOWN:]
        ratios = listed([f"{ladder.ratios[k]:.3g} at {ladder.place(k)}" for k in rungs])
        yield "Observed over allowed", f"{ratios}."
    if theorems := outline.theorems_on(claim):
        yield "In the proof of", f"{listed([each.title for each in theorems])}."
    for repair in outline.repairs(claim):
        outcome = support([repair]) if repair.verdict == "holds" else f"came out {repair.standing}"
        yield f"Repair ({outcome})", repair.statement
    if not outline.repairs(claim):
        yield "Repair", "None was checked."


def _sides(seen: Counterexample, claim: ClaimResult) -> str:
    sides = seen.spelled
    if not sides and seen.observed is not None and seen.allowed is not None:
        pairs = ((f"{seen.observed:.{n}g}", f"{seen.allowed:.{n}g}") for n in range(6, 18))
        sides = next((each for each in pairs if each[0] != each[1]), None)
    compared = f"{sides[0]} against {bound_name(seen, claim)} of {sides[1]}" if sides else ""
    text = ": ".join(filter(None, [seen.what, compared])) + f" ({seen.setting})" * bool(
        seen.setting
    )
    if is_from_an_interval(seen, claim) and (rate := rate_of(seen, claim)):
        text += (
            f". That is {rate.events:,} of {rate.trials:,} trials, so the probability lies "
            f"between {rate.low:.3g} and {rate.high:.3g}"
        )
    return f"{text.rstrip('.')}."


def _filters(span: Callable[[Span], str]) -> dict[str, Callable[[str], str]]:
    return {
        "prose": lambda text: "".join(map(span, spans(text))),
        "text": lambda text: span(Span("text", str(text))),
        "code": lambda text: span(Span("code", text)),
    }
