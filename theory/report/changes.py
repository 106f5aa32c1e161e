"""How a run differs from a baseline, for a terminal and for a pull request."""

import re
from collections.abc import Iterator

from theory._terminal import columns
from theory.results.records import Changes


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
            (
                flip.id,
                (flip.old or "absent") + ", suspect" * flip.was_suspect,
                (flip.new or "absent") + ", suspect" * flip.is_suspect,
                "regression" * flip.regressed,
            )
            for flip in changes.verdicts
        ],
    )
    yield (
        "Margins and onsets that moved",
        ("Of", "What", "Was", "Is"),
        [(each.id, each.what, f"{each.old:.3g}", f"{each.new:.3g}") for each in changes.shifts],
    )
    yield (
        "Checks that compute something else",
        ("Claim", "First reading to differ", "Was", "Is"),
        [(e.id, e.what, reading(e.old), reading(e.new)) for e in changes.readings],
    )
    yield (
        "Downstream of a changed verdict",
        ("Claim", "Rests on"),
        [(name, _some(on)) for name, on in changes.downstream.items()],
    )


def reading(numbers: list[float] | None) -> str:
    return "absent" if numbers is None else ", ".join(f"{each:.4g}" for each in numbers)


def _some(names: list[str]) -> str:
    return ", ".join(names[:2]) + (f" and {len(names) - 2} more" if names[2:] else "")


def as_text(changes: Changes) -> Iterator[str]:
    for title, header, rows in _tables(changes):
        if rows:
            yield title
            yield from columns([header, *rows], wrap=False)
            yield ""
    yield changes.headline


def as_markdown(changes: Changes) -> Iterator[str]:
    yield f"**{changes.headline}**"
    for title, header, rows in _tables(changes):
        if rows:
            yield f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}"
            yield from (f"| {' | '.join(map(_code, row))} |" for row in rows)


def _code(text: str) -> str:
    """A code span, inside which nothing that a user wrote is markup."""
    # A bar would end the table's cell, and a backslash before it would undo its escape.
    text = re.sub(r"(\\*)\|", r"\1\1\\|", " ".join(text.split()))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return text and (f"{fence} {text} {fence}" if "`" in text else f"`{text}`")
