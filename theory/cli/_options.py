"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from theory.harness.catalog import Catalog
    from theory.harness.scenario import Scenario

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Your own checks. Without any, the shipped ones."),
]
ScenarioName = Annotated[
    str | None,
    typer.Option("--scenario", metavar="S", help="A shipped scenario's name, or a TOML file."),
]
ProfileName = Annotated[
    Literal["quick", "default", "thorough"],
    typer.Option("--profile", case_sensitive=False, help="How hard to try."),
]
Only = Annotated[
    list[str] | None, typer.Option("--only", metavar="GLOB", help="Only the matching claim ids.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="The seed of all random draws.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Experiments = Annotated[
    bool, typer.Option("--experiments", help="Include the experiments on real images.")
]
ResultsFile = Annotated[Path, typer.Option("--results", metavar="FILE", help="A run's results.")]

LAST_RESULTS = Path("reports/results.json")


def open_checks(
    paths: list[Path] | None, scenario: str | None, *, experiments: bool = False
) -> "tuple[Scenario, Catalog, list[Path]]":
    """The scenario, the catalog and the selected files. A folder may bring its scenario.toml."""
    from theory.harness.discovery import files_under, load_catalog
    from theory.harness.scenario_files import read_scenario

    folders = [path if path.is_dir() else path.parent for path in paths or []]
    own = (str(file) for folder in folders if (file := folder / "scenario.toml").is_file())
    resolved = read_scenario(scenario or next(own, "default"))
    files = files_under(paths or [], experiments=experiments)
    return resolved, load_catalog(files, resolved, experiments=experiments), files
