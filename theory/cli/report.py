"""`lemmacheck report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from theory import outputs
from theory._terminal import warn
from theory.cli._options import LAST_RESULTS
from theory.errors import InputError


class Format(StrEnum):
    html = "html"
    markdown = "markdown"
    latex = "latex"


# The name of the file in a folder, and the endings that tell a file from a folder.
_FILES = {
    Format.html: ("index.html", ".html", ".htm"),
    Format.markdown: ("errata.md", ".md", ".markdown", ".txt"),
    Format.latex: ("errata.tex", ".tex", ".txt"),
}


def command(
    results: Annotated[
        Path, typer.Argument(metavar="[RESULTS.json]", help="A run's results.")
    ] = LAST_RESULTS,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A folder or a file. Default: beside the results; errata are printed.",
        ),
    ] = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="The page, or the errata for a review.")
    ] = Format.html,
) -> None:
    """Rebuild the report from a run's results, or write its errata for a review."""
    from theory.report.errata import errata
    from theory.report.macros import typesetting_warnings
    from theory.report.page import render
    from theory.results.reading import read_results

    (name, *endings), file = _FILES[format], out or results.parent
    if file.suffix.lower() not in endings:
        file /= name
    if file.resolve() == results.resolve():
        raise InputError(f"{file}: is the results file itself. Name another place with --out.")
    read, is_printed = read_results(results), not out and format != Format.html
    if not is_printed:
        outputs.check(file)
    warn(typesetting_warnings(read))
    text = (
        render(read)
        if format == Format.html
        else errata(read, "latex" if format == Format.latex else "markdown")
    )
    if is_printed:
        print(text, end="")
    else:
        outputs.write(outputs.Output(file, format.value, text))
        print(f"Report: {file}")
