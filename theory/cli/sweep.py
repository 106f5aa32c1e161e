"""`lemmacheck sweep PATH`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from theory import _options as options
from theory._terminal import show
from theory.cli._simulation import AtD, PaperPath, open_simulation


def command(
    path: PaperPath,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="Once or twice. VALUES is A,B,C or LOW:HIGH:COUNT or LOW:HIGH:COUNT:log.",
        ),
    ],
    scenario: options.ScenarioName = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="Replicates.")] = 3,
    at_d: AtD = None,
    out: options.Rows = Path("reports/sweep.csv"),
    plot: options.Diagram = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Map what your paper's simulation measures as one or two parameters vary."""
    from theory.studies.simulation import STATUSES
    from theory.studies.sweep import course, grid
    from theory.studies.sweep.diagram import MeasureDiagram
    from theory.studies.sweep.store import Layout

    simulation = open_simulation(path, scenario, at_d)
    numbers, name = simulation.numbers, simulation.paper.name
    axes = grid.parse_axes(vary, numbers, [k for k, each in numbers.items() if type(each) is int])
    names, image = tuple(axis.name for axis in axes), course.image_for(out, plot)
    # The letter keeps a spreadsheet from reading the digest as a number.
    layout = Layout(names, None, {"setting": f"s{simulation.digest}"}, f"c{simulation.code}")
    cells = grid.cells(axes, [name], seeds)
    swept = course.sweep(partial(simulation.row, names), cells, layout, out, jobs, scheduler)
    labels = [*simulation.boundaries()]
    measures = {key: key for row in swept.rows.values() for key in row.measures}

    def predict(point: tuple[float, ...]) -> dict[tuple[str, str], list[float]]:
        found = simulation.at(names, point).boundaries()
        return {(name, key): [found.get(each, float("nan")) for each in labels] for key in measures}

    if measures:
        title = f"{simulation.scenario.name}: {seeds} seed{'s' * (seeds > 1)}"
        MeasureDiagram(
            title, axes, swept.rows, {name: name}, measures, STATUSES, labels, predict
        ).save(image)
    show([*swept.summary(names), f"Rows: {out}", *[f"Diagram: {image}"] * bool(measures)])
    raise typer.Exit(int(not measures))
