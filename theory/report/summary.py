"""The verdicts as plain text for a terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import get_args

from theory.report.effort import finest_probability
from theory.report.outline import does_not_carry_over
from theory.report.text import counted
from theory.results.records import OUT_OF_REACH, WOULD_BREAK, ClaimResult, Results, Verdict

_VERDICTS = get_args(Verdict)
_WIDTH, _A_FEW = 100, 10


def summary(results: Results) -> Iterator[str]:
    """A count of verdicts per paper, then every claim that does not simply hold."""
    for paper, names in results.broken_assumptions().items():
        yield f"The scenario's family breaks its own assumptions: {paper} {', '.join(names)}."
    for paper, info in results.papers.items():
        if info.audit and not info.audit.feasible:
            yield f"No family meets the assumptions: {paper} {', '.join(info.audit.clash)} clash."
    width = max(len("paper"), *map(len, results.papers))
    columns = dict.fromkeys([*_VERDICTS, *map(_column, results.claims)])
    yield "  ".join([f"{'paper':<{width}}", *columns])
    for paper in results.papers:
        counts = Counter(_column(claim) for claim in results.claims if claim.paper == paper)
        yield "  ".join([f"{paper:<{width}}", *(f"{counts[v]:>{len(v)}}" for v in columns)])

    if families := [claim.families for claim in results.claims if claim.families]:
        tried, left = sum(each.tried for each in families), sum(each.open for each in families)
        if left:
            yield f"Of the asymptotic claims' {tried} families, {left} are open."

    if proved := sum(claim.proved for claim in results.claims):
        yield f"Of the claims that hold, {proved} {'is' if proved == 1 else 'are'} proved."

    notable = [
        claim
        for claim in results.claims
        if claim.verdict != "holds" or claim.fails or _caveat(claim)
    ]
    if notable:
        yield ""
    width = max((len(claim.id) for claim in notable), default=0)
    for claim in sorted(notable, key=lambda claim: claim.fails):
        yield f"{_column(claim):<12}  {claim.id:<{width}}  {_remark(claim, results)}".rstrip()

    if controls := Counter(claim.control for claim in results.claims if claim.control):
        bare = sum(c.verdict == "holds" and c.control is None for c in results.claims)
        yield f"\nControls: {controls['caught']} caught, {controls['missed']} missed" + (
            f"; {counted(bare, 'claim names', 'claims name')} none." if bare else "."
        )
    yield from (f"\nwarning: {each}" for each in results.warnings)


def _column(claim: ClaimResult) -> str:
    return claim.verdict if claim.suspect else claim.status


def _caveat(claim: ClaimResult) -> str:
    """Of one that holds."""
    if claim.families and claim.families.open:
        return f"families: {claim.families}"
    if rising := [each for each in claim.notes if WOULD_BREAK in each]:
        return rising[0]
    if not (blind := [each for each in claim.notes if OUT_OF_REACH in each]):
        return ""
    share = "".join(blind[0].partition(OUT_OF_REACH)[:2])
    finest = finest_probability(claim)
    return share + (f". It says nothing of probabilities below {finest:.2g}." if finest else ".")


def _remark(claim: ClaimResult, results: Results) -> str:
    if claim.status == "not checked":
        return ""
    if claim.xfail is not None and does_not_carry_over(claim):
        return f"does not carry over: {claim.xfail}".removesuffix(": ")
    if claim.xfail is not None:
        return f"marked xfail: {claim.xfail}".removesuffix(": ")
    if claim.control == "missed":
        return ": ".join(filter(None, ["CONTROL MISSED", "; ".join(claim.unguarded)]))
    if claim.verdict == "holds":
        return _caveat(claim)
    if claim.suspect:
        return f"{'suspect, with an erratum' if claim.erratum else 'SUSPECT'}: {claim.reason}"
    if claim.verdict != "refuted":
        return textwrap.shorten(claim.reason.partition("\n")[0], _WIDTH, placeholder=" …")
    if claim.erratum is None:
        return f"NOT RECORDED: {claim.counterexample}" if claim.counterexample else ""
    repaired = any(c.corrects == claim.id and c.verdict == "holds" for c in results.claims)
    remark = f"erratum ({claim.erratum.kind}){', repaired' * repaired}"
    remark = ": ".join(filter(None, [remark, claim.erratum.cause]))
    is_a_rerun = results.partial and len(results.claims) <= _A_FEW and claim.counterexample
    return f"{remark}\n{claim.counterexample}" if is_a_rerun else remark
