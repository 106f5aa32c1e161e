"""`lemmacheck diff`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from theory._options import Json
from theory._terminal import show, show_json, warn
from theory.errors import InputError


def command(
    old: Annotated[Path, typer.Argument(metavar="OLD.json", help="The baseline's results.")],
    new: Annotated[Path, typer.Argument(metavar="NEW.json", help="The later run's results.")],
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")
    ] = False,
    json: Json = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on any change of verdict.")
    ] = False,
    readings: Annotated[
        bool, typer.Option("--readings", help="Fail too if a check computes other numbers.")
    ] = False,
) -> None:
    """Compare two runs. The status is 1 if a claim that held no longer does."""
    from theory.report.changes import as_markdown, as_text
    from theory.results.reading import read_results
    from theory.studies.diff import compare, have_a_claim_in_common, uncompared

    if markdown and json:
        raise InputError("--markdown and --json are two formats. Choose one.")
    before, after = read_results(old), read_results(new)
    changes = compare(before, after)
    if not have_a_claim_in_common(before, after):
        problem = f"{old} and {new} have no claim in common."
        if strict and not changes.verdicts:
            raise InputError(f"{problem} Nothing was compared.")
        warn([problem])
    if readings and changes.edits:
        raise InputError(f"--readings: the runs differ in {changes.edits[0].key}, so theirs would.")
    for path, run in ((old, before), (new, after)) if readings else ():
        if not any(claim.readings for claim in run.claims):
            raise InputError(f"--readings: {path} has none. Make it again with this release.")
    if json:
        show_json(changes)
    else:
        show(as_markdown(changes) if markdown else as_text(changes))
    if left_out := uncompared(before, after):
        print(f"Not compared, as one run did not select them: {len(left_out)}.", file=sys.stderr)
    has_flipped = changes.verdicts if strict else changes.regressed
    raise typer.Exit(int(bool(has_flipped or (readings and changes.readings))))
