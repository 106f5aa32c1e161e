"""Compare two runs: what was edited, and what it did to the claims."""

import re
from collections.abc import Iterator

from theory.harness.catalog import reachable, reading_order
from theory.harness.results import Changes, ClaimResult, Edit, Flip, Results, Shift
from theory.harness.scenario import Section

# A tightest ratio that moves by less than this factor is the ordinary scatter of a search.
_NOTABLE_FACTOR = 1.25
# Below this, a ratio says only that the bound is loose or that an identity holds to rounding.
_NOTABLE_RATIO = 0.01


def compare(old: Results, new: Results) -> Changes:
    before = {claim.id: claim for claim in old.claims}
    after = {claim.id: claim for claim in new.claims}
    flips = []
    for name in sorted(before | after, key=reading_order):
        was, now = before.get(name), after.get(name)
        # A claim that one run did not select has not come or gone.
        if (was and not now and _left_out(was, new)) or (now and not was and _left_out(now, old)):
            continue
        flip = Flip(id=name, old=was.verdict if was else None, new=now.verdict if now else None)
        if flip.old != flip.new:
            flips.append(flip)
    flipped = {flip.id for flip in flips}
    graph = {name: claim.uses for name, claim in after.items()}
    downstream = {
        name: [each for each in reachable(graph, name) if each in flipped] for name in after
    }
    return Changes(
        edits=list(_edits(old, new)),
        verdicts=flips,
        shifts=[
            shift
            for name in after
            if name in before and name not in flipped
            for shift in _shifts(before[name], after[name])
        ],
        downstream={name: on for name, on in downstream.items() if on and name not in flipped},
    )


def _left_out(claim: ClaimResult, results: Results) -> bool:
    return results.partial or (claim.experiment and not results.experiments)


def _edits(old: Results, new: Results) -> Iterator[Edit]:
    for key in ("seed", "profile"):
        if (was := str(getattr(old, key))) != (now := str(getattr(new, key))):
            yield Edit(key=key, old=was, new=now)
    for paper in old.scenario.sections | new.scenario.sections:
        before, after = (_entries(run.scenario.section(paper)) for run in (old, new))
        for key in before | after:
            if before.get(key) != after.get(key):
                yield Edit(key=f"{paper}.{key}", old=before.get(key), new=after.get(key))


def _entries(section: Section) -> dict[str, str]:
    return {
        f"{table}.{key}": f"{value:.15g}" if type(value) in (int, float) else str(value)
        for table in ("assumptions", "family", "parameters", "steps")
        for key, value in getattr(section, table).items()
    }


def _shifts(was: ClaimResult, now: ClaimResult) -> Iterator[Shift]:
    if was.onset and now.onset and was.onset != now.onset:
        yield Shift(id=now.id, what="onset", old=was.onset, new=now.onset)
    if now.verdict == "holds" and was.tightest and now.tightest:
        old, new = was.tightest.ratio or 0.0, now.tightest.ratio or 0.0
        if max(old, new) > max(_NOTABLE_FACTOR * min(old, new), _NOTABLE_RATIO):
            yield Shift(id=now.id, what="tightest ratio", old=old, new=new)


def _tables(changes: Changes) -> Iterator[tuple[str, tuple[str, ...], list[tuple[str, ...]]]]:
    yield (
        "Edited",
        ("Key", "Was", "Is"),
        [(edit.key, edit.old or "absent", edit.new or "absent") for edit in changes.edits],
    )
    yield (
        "Verdicts that changed",
        ("Claim", "Was", "Is", ""),
        [
            (flip.id, flip.old or "absent", flip.new or "absent", "regression" * flip.regressed)
            for flip in changes.verdicts
        ],
    )
    yield (
        "Margins and onsets that moved",
        ("Claim", "What", "Was", "Is"),
        [(each.id, each.what, f"{each.old:.3g}", f"{each.new:.3g}") for each in changes.shifts],
    )
    yield (
        "Downstream of a changed verdict",
        ("Claim", "Rests on"),
        [(name, _some(on)) for name, on in changes.downstream.items()],
    )


def _some(names: list[str]) -> str:
    return ", ".join(names[:2]) + (f" and {len(names) - 2} more" if names[2:] else "")


def headline(changes: Changes) -> str:
    if not changes.verdicts:
        return "No verdict changed."
    count, regressions = len(changes.verdicts), sum(flip.regressed for flip in changes.verdicts)
    return f"Changed verdicts: {count}. Claims that held and no longer do: {regressions}."


def as_text(changes: Changes) -> Iterator[str]:
    for title, header, rows in _tables(changes):
        if rows:
            widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
            yield title
            for row in (header, *rows):
                yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
            yield ""
    yield headline(changes)


def as_markdown(changes: Changes) -> Iterator[str]:
    yield f"**{headline(changes)}**"
    for title, header, rows in _tables(changes):
        if rows:
            yield f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}"
            yield from (f"| {' | '.join(map(_code, row))} |" for row in rows)


def _code(text: str) -> str:
    """A code span, inside which nothing that a user wrote is markup."""
    text = " ".join(text.split()).replace("\\", "\\\\").replace("|", "\\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return text and (f"{fence} {text} {fence}" if "`" in text else f"`{text}`")
