"""`lemmacheck sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from theory import _options as options
from theory._terminal import show
from theory.cli._simulation import SETTINGS as SETTINGS
from theory.cli._simulation import AtD, Help, Words, open_model


def command(
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="Once or twice. VALUES is A,B,C or LOW:HIGH:COUNT or LOW:HIGH:COUNT:log.",
        ),
    ],
    words: Words = None,
    scenario: options.ScenarioName = None,
    seeds: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Replicates. Default: 3, if anything is drawn."),
    ] = None,
    at_d: AtD = None,
    out: Annotated[
        Path, typer.Option(metavar="FILE.csv", help="The rows. Those already there are reused.")
    ] = Path("reports/sweep.csv"),
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="png, svg or pdf. Default: beside the rows.")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    _: Help = False,
) -> None:
    """Map what a paper's simulation measures as one or two parameters vary."""
    from theory.studies.sweep import course

    model, own = open_model("sweep", words, scenario, at_d)
    plan, image = model.sweep(vary, seeds, **own), course.image_for(out, plot)
    swept = course.sweep(plan, out, jobs, scheduler)
    if diagram := plan.diagram(swept.rows):
        diagram.save(image)
    show([*swept.summary(plan.layout.axes), f"Rows: {out}", *[f"Diagram: {image}"] * bool(diagram)])
    raise typer.Exit(int(not any(row.status == "ok" for row in swept.rows.values())))
