"""`lemmacheck sweep`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from theory import _options as options
from theory._terminal import columns, progress, show, warn
from theory.cutmix.commands import MOST_STEPS
from theory.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from theory.cutmix.phase_diagram import Sweep
    from theory.studies.sweep.grid import Cell
    from theory.studies.sweep.store import Row

# Enough for all three methods to show their patterns in the scenario `separation`.
_STEPS = 2000.0
_SEEDS = 3


def command(
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="Once or twice. NAME is a parameter or, with --at-d, one like n.exponent. "
            "VALUES is A,B,C or LOW:HIGH:COUNT or LOW:HIGH:COUNT:log.",
        ),
    ],
    scenario: options.ScenarioName = None,
    method: Annotated[
        list[str] | None, typer.Option(metavar="M", help="erm, cutout or cutmix. Default: all.")
    ] = None,
    engine: Annotated[
        Literal["dense", "gram", "limit"] | None,
        typer.Option(case_sensitive=False, help="Default: gram; with --at-d, limit."),
    ] = None,
    steps: Annotated[
        str | None, typer.Option(metavar="N", help="Default: 2000; for limit, d/eta.")
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Replicates. Default: 3; for limit, 1.")
    ] = None,
    at_d: Annotated[
        str | None, typer.Option(metavar="D", help="Start from the scenario's family at this d.")
    ] = None,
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
) -> None:
    """Map what ERM, Cutout and CutMix learn as one or two parameters vary."""
    from joblib import cpu_count

    from theory.cutmix import phase_diagram as paper
    from theory.studies.sweep import grid, store
    from theory.studies.sweep.diagram import Diagram
    from theory.studies.sweep.execution import executor

    if jobs and scheduler is not None:
        raise InputError(
            "--jobs counts processes here, and --scheduler runs elsewhere. Choose one."
        )
    for text in vary:
        if reason := paper.DERIVED.get(varied := text.partition("=")[0].partition(".")[0].strip()):
            raise InputError(f"--vary {text}: {varied} cannot be varied. {reason}")
    axes = grid.parse_axes(vary, paper.VARIABLES, paper.WHOLE)
    name, sweep = _sweep(tuple(axis.name for axis in axes), scenario, at_d, engine, steps)
    methods, image = _methods(method), _image(out, plot)
    seeds = seeds or (1 if sweep.engine == "limit" else _SEEDS)
    cells = grid.cells(axes, list(methods), seeds)
    jobs = jobs or min(cpu_count(), sweep.room_for(cells))

    with executor(jobs, scheduler) as run, store.opened(out, sweep.layout) as table:
        # Whether a cell fits depends on the machine, so such a row is never final.
        done = {cell for cell, row in table.rows.items() if row.status != "too-large"}
        pending = [cell for cell in cells if cell not in done]
        with progress("sweep", len(cells), done=len(cells) - len(pending)) as advance:
            for cell, row in run(sweep.simulate, pending):
                table.add(cell, row)
                advance(1)

    rows = {cell: table.rows[cell] for cell in cells}
    Diagram(
        title=_title(name, sweep, seeds),
        axes=axes,
        rows=rows,
        methods=methods,
        measures=paper.ACCURACIES,
        statuses=paper.STATUSES,
        boundaries=paper.BOUNDARIES,
        predict=sweep.predict,
    ).save(image)
    show([f"{len(cells)} cells: {len(pending)} run, {len(cells) - len(pending)} reused."])
    show(_statuses(sweep, rows))
    show([f"Rows: {out}", f"Diagram: {image}"])
    raise typer.Exit(int(not any(row.status == "ok" for row in rows.values())))


def _sweep(
    names: tuple[str, ...],
    source: str | None,
    at_d: str | None,
    engine: Literal["dense", "gram", "limit"] | None,
    steps: str | None,
) -> "tuple[str, Sweep]":
    """The scenario's name, and what the cells have in common."""
    from theory.cutmix.paper import PAPER
    from theory.cutmix.phase_diagram import EXPONENT, Sweep
    from theory.scenarios.checking import parameters_of
    from theory.scenarios.files import load_scenario
    from theory.scenarios.idle import idle_edits

    scenario = load_scenario(source or "default")
    warn(idle_edits(scenario, [PAPER.name]))
    d = None if at_d is None else options.whole_number("--at-d", at_d, least=2)
    for name in names:
        if name.endswith(EXPONENT) and d is None:
            raise InputError(f"--vary {name}: an exponent needs a size. Add --at-d 1e60, say.")
        if name + EXPONENT in names:
            raise InputError(f"--vary {name}: would override {name}{EXPONENT}. Vary one of them.")
        if name == "d" and d is not None:
            raise InputError("--vary d and --at-d both set d. Choose one.")
    engine = engine or ("gram" if d is None else "limit")
    default = None if engine == "limit" else _STEPS
    count = default if steps is None else options.whole_number("--steps", steps, least=1)
    if engine != "limit" and (count or 0) > MOST_STEPS:
        raise InputError(f"--steps {steps}: is too many to take one by one. Use --engine limit.")
    family = scenario.section(PAPER.name).parsed_family()
    return scenario.name, Sweep(names, parameters_of(scenario, PAPER), family, d, engine, count)


def _methods(given: list[str] | None) -> dict[str, str]:
    from theory.cutmix.paper import NAMES

    wanted = [word.strip().casefold() for each in given or NAMES for word in each.split(",")]
    for word in wanted:
        if word not in NAMES:
            hint = did_you_mean(word, NAMES) or f" Choose from {', '.join(NAMES)}."
            raise InputError(f"--method {word}: no such method.{hint}")
    return {method: label for method, label in NAMES.items() if method in wanted}


def _image(out: Path, plot: Path | None) -> Path:
    from theory.report.figures import check_suffix
    from theory.studies.sweep.diagram import is_diagram

    if out.suffix.casefold() != ".csv":
        raise InputError(f"--out {out}: name a .csv file.")
    image = plot or out.with_suffix(".png")
    check_suffix(image)
    if plot is None and image.exists() and not is_diagram(image):
        raise InputError(f"{image}: is no sweep's diagram, and is left as it is. Give --plot FILE.")
    return image


def _title(scenario: str, sweep: "Sweep", seeds: int) -> str:
    where = "" if sweep.at_d is None else f", its family at d = {sweep.at_d:g}"
    length = "up to ηt = d" if sweep.steps is None else f"{sweep.steps:g} steps"
    return f"{scenario}{where}: {sweep.engine} engine, {length}, {seeds} seed{'s' * (seeds > 1)}"


def _statuses(sweep: "Sweep", rows: "dict[Cell, Row]") -> Iterator[str]:
    """How many cells have each status, with the first one's reason."""
    lines = []
    for status in sorted({row.status for row in rows.values()}, key=lambda s: (s != "ok", s)):
        cells = [cell for cell, row in rows.items() if row.status == status]
        at = ", ".join(f"{k} = {v:g}" for k, v in zip(sweep.names, cells[0].point, strict=True))
        note = rows[cells[0]].note
        lines.append((status, str(len(cells)), note and f"as at {at}: {note}"))
    return columns(lines)
