"""`lemmacheck sweep`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from theory import _options as options
from theory._terminal import show
from theory.cutmix.commands import MOST_STEPS, open_scenario
from theory.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from theory.cutmix.commands.phase_diagram import Sweep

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
        Literal["dense", "gram", "orthogonal", "limit"] | None,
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
    out: options.Rows = Path("reports/sweep.csv"),
    plot: options.Diagram = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Map what ERM, Cutout and CutMix learn as one or two parameters vary.

    For a paper of your own, see `lemmacheck sweep PATH --help`.
    """
    from theory.cutmix.commands import phase_diagram as paper
    from theory.studies.sweep import course, grid
    from theory.studies.sweep.diagram import Diagram

    for text in vary:
        if reason := paper.DERIVED.get(varied := text.partition("=")[0].partition(".")[0].strip()):
            raise InputError(f"--vary {text}: {varied} cannot be varied. {reason}")
    axes = grid.parse_axes(vary, paper.VARIABLES, paper.WHOLE)
    name, sweep = _sweep(tuple(axis.name for axis in axes), scenario, at_d, engine, steps)
    methods, image = _methods(method), course.image_for(out, plot)
    seeds = seeds or (1 if sweep.engine == "limit" else _SEEDS)
    cells = grid.cells(axes, list(methods), seeds)
    room = sweep.room_for(cells)
    swept = course.sweep(sweep.simulate, cells, sweep.layout, out, jobs, scheduler, room=room)
    Diagram(
        title=_title(name, sweep, seeds),
        axes=axes,
        rows=swept.rows,
        methods=methods,
        measures=paper.ACCURACIES,
        statuses=paper.STATUSES,
        boundaries=paper.BOUNDARIES,
        predict=sweep.predict,
    ).save(image)
    show([*swept.summary(sweep.names), f"Rows: {out}", f"Diagram: {image}"])
    raise typer.Exit(int(not any(row.status == "ok" for row in swept.rows.values())))


def _sweep(
    names: tuple[str, ...],
    source: str | None,
    at_d: str | None,
    engine: Literal["dense", "gram", "orthogonal", "limit"] | None,
    steps: str | None,
) -> "tuple[str, Sweep]":
    """The scenario's name, and what the cells have in common."""
    from theory.cutmix.commands.phase_diagram import EXPONENT, Sweep
    from theory.cutmix.paper import PAPER
    from theory.scenarios.checking import parameters_of

    scenario = open_scenario(source, "sweep")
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
    if engine in ("dense", "gram") and (count or 0) > MOST_STEPS:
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


def _title(scenario: str, sweep: "Sweep", seeds: int) -> str:
    where = "" if sweep.at_d is None else f", its family at d = {sweep.at_d:g}"
    length = "up to ηt = d" if sweep.steps is None else f"{sweep.steps:g} steps"
    return f"{scenario}{where}: {sweep.engine} engine, {length}, {seeds} seed{'s' * (seeds > 1)}"
