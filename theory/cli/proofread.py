"""`lemmacheck proofread`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, get_args

import typer

from theory._terminal import show, show_json, warn


def command(
    paper: Annotated[Path, typer.Argument(metavar="PAPER.tex", help="The main file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the page goes.")] = Path(
        "reports/proofread"
    ),
    as_json: Annotated[bool, typer.Option("--json", help="Print every link as JSON.")] = False,
    every: Annotated[
        bool, typer.Option("--all", help="Print every link, not only suspects.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if one is suspect.")
    ] = False,
) -> None:
    """Find slips in a manuscript's displayed chains, with no check written."""
    from theory import outputs
    from theory.proofreading.findings import Outcome
    from theory.proofreading.page import render
    from theory.proofreading.run import proofread

    outputs.check(page := out / "index.html")
    read = proofread(paper)
    outputs.write(outputs.Output(page, "html", render(read)))
    counts, warnings = Counter(each.outcome for each in read.findings), read.manuscript.warnings
    warn(warnings)
    if as_json:
        links = [each.model_dump() | {"message": each.message} for each in read.findings]
        show_json({"format": 1, "links": links, "warnings": warnings, "page": str(page)})
    else:
        for each in read.findings:
            said = f"{each.file}:{each.line}: {each.outcome}: {each.message.replace('$', '')}"
            if every or each.outcome == "suspect":
                show([said, *[f"    {each.link}"] * every])
        tally = ", ".join(f"{counts[each]} {each}" for each in get_args(Outcome))
        show([f"{counts.total()} link{'s' * (counts.total() != 1)}: {tally}.", f"Page: {page}"])
    if strict and counts["suspect"]:
        raise typer.Exit(1)
