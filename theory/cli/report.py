"""`lemmacheck report`."""

from pathlib import Path
from typing import Annotated

import typer

from theory._files import write_text
from theory.cli._options import LAST_RESULTS
from theory.errors import InputError


def command(
    results: Annotated[
        Path, typer.Argument(metavar="[RESULTS.json]", help="A run's results.")
    ] = LAST_RESULTS,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="A folder or an .html file. Default: beside the results."
        ),
    ] = None,
) -> None:
    """Rebuild the report from a run's results."""
    from theory.report.page import render
    from theory.results.records import read_results

    page = out or results.parent
    if page.suffix.lower() not in (".html", ".htm"):
        page /= "index.html"
    if page.resolve() == results.resolve():
        raise InputError(f"{page}: is the results file itself. Name another place with --out.")
    write_text(page, render(read_results(results)))
    print(f"Report: {page}")
