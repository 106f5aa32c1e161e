"""Find the simulation that the checks under a path name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from theory._options import whole_number
from theory._terminal import warn
from theory.cli._options import open_checks
from theory.errors import InputError

if TYPE_CHECKING:
    from theory.studies.simulation import Simulation

PaperPath = Annotated[Path, typer.Argument(metavar="PATH", help="The checks of your paper.")]
AtD = Annotated[str | None, typer.Option(metavar="D", help="Take the scenario's family at this d.")]


def open_simulation(path: Path, scenario: str | None, at_d: str | None) -> "Simulation":
    from theory.scenarios.idle import idle_edits
    from theory.studies.simulation import Simulation

    checks = open_checks([path], scenario)
    able = checks.simulated_papers()
    if not able:
        raise InputError(
            f"{path}: names no simulation. Give its Paper(…) a `simulation`: a function of "
            "(parameters, seed) that returns numbers by name."
        )
    if len(able) > 1:
        raise InputError(f"{path}: has {able[0].name} and {able[1].name}. Give the folder of one.")
    (paper,), resolved = able, checks.scenario
    warn(idle_edits(resolved, [paper.name]))
    (label, section), *others = resolved.section(paper.name).cases().items()
    if others:
        warn([f"A constant has several values. This is for the first: {label}."])
    simulation = Simulation(paper, resolved.with_section(paper.name, section))
    if at_d is None:
        return simulation
    return simulation.on(section.parsed_family(), whole_number("--at-d", at_d, least=2))
