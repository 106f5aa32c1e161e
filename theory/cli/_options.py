"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from theory.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from theory.harness.catalog import Catalog
    from theory.harness.claims import Claim
    from theory.harness.results import Results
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
ClaimId = Annotated[str, typer.Argument(metavar="ID", help="A claim, as `list` names it.")]
ResultsFile = Annotated[Path, typer.Option("--results", metavar="FILE", help="A run's results.")]

LAST_RESULTS = Path("reports/results.json")
# Steps that are taken one by one. This many take more than a day.
MOST_STEPS = 1e9


def open_checks(
    paths: list[Path] | None, scenario: "str | Scenario | None", *, experiments: bool = False
) -> "tuple[Scenario, Catalog, list[Path]]":
    """The scenario, the catalog and the selected files. A folder may bring its scenario.toml."""
    from theory.harness.discovery import files_under, load_catalog
    from theory.harness.scenario_files import read_scenario, scenario_beside

    files = files_under(paths or [], experiments=experiments)
    scenario = scenario or scenario_beside([*paths, *files] if paths else [])
    resolved = read_scenario(scenario) if isinstance(scenario, str) else scenario
    return resolved, load_catalog(files, resolved, experiments=experiments), files


def select_claims(catalog: "Catalog", files: list[Path], only: list[str] | None) -> "list[Claim]":
    """The claims of these files that `--only` asks for. To select none is a mistake."""
    from theory.harness.catalog import matches
    from theory.harness.discovery import claims_in

    claims = claims_in(files, catalog)
    if not claims:
        raise InputError(
            "No claim was found. Checks are files test_*.py that import `claim` from `theory`; "
            "`lemmacheck new NAME` writes some."
        )
    for glob in only or []:
        if not any(matches(claim.id, [glob]) for claim in claims):
            hint = did_you_mean(glob, catalog.claims) or " See `lemmacheck list`."
            raise InputError(f"--only {glob}: matches no claim.{hint}")
    return [claim for claim in claims if matches(claim.id, only or [])]


def checks_of(results: "Results") -> list[Path]:
    """Where a run found its checks, as seen from the folder that it ran in."""
    if lost := [path for path in results.paths if not Path(path).exists()]:
        raise InputError(f"{lost[0]}: that run's checks are not here. Give their PATH.")
    return [*map(Path, results.paths)]


def results_if_any(path: Path) -> "Results | None":
    """A run's results. Only the default file may be missing."""
    from theory.harness.results import read_results

    return None if path == LAST_RESULTS and not path.exists() else read_results(path)


def whole_number(option: str, text: str, *, least: int, most: float = 1e300) -> float:
    """Read an option that may be as large as `1e80`."""
    from theory.harness.papers import parse_number

    try:
        value = parse_number(text.replace("_", ""))
    except ValueError as error:
        raise InputError(f"{option}: {error}.") from None
    if not isinstance(value, float) or not least <= value <= most or value % 1:
        raise InputError(f"{option} {text}: give a whole number from {least} to {most:g}.")
    return value
