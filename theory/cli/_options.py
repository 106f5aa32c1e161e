"""Options that name checks and results, and what they open."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from theory.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from theory.claims.catalog import Catalog
    from theory.claims.declaration import Claim
    from theory.results.records import Results
    from theory.results.scenario import Scenario

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Your own checks. Without any, the shipped ones."),
]
ProfileName = Annotated[
    Literal["quick", "default", "thorough"],
    typer.Option("--profile", case_sensitive=False, help="How hard to try."),
]
Only = Annotated[
    list[str] | None, typer.Option("--only", metavar="GLOB", help="Only the matching claim ids.")
]
Experiments = Annotated[
    bool, typer.Option("--experiments", help="Include the experiments on real images.")
]
ClaimId = Annotated[str, typer.Argument(metavar="ID", help="A claim, as `list` names it.")]
ResultsFile = Annotated[Path, typer.Option("--results", metavar="FILE", help="A run's results.")]

LAST_RESULTS = Path("reports/results.json")


def open_checks(
    paths: list[Path] | None, scenario: "str | Scenario | None", *, experiments: bool = False
) -> "tuple[Scenario, Catalog, list[Path]]":
    """The scenario, the catalog and the selected files. A folder may bring its scenario.toml."""
    from theory.claims.discovery import files_under, load_catalog
    from theory.scenarios.files import read_scenario, scenario_beside

    files = files_under(paths or [], experiments=experiments)
    scenario = scenario or scenario_beside([*paths, *files] if paths else [])
    resolved = read_scenario(scenario) if isinstance(scenario, str) else scenario
    return resolved, load_catalog(files, resolved, experiments=experiments), files


def select_claims(catalog: "Catalog", files: list[Path], only: list[str] | None) -> "list[Claim]":
    """The claims of these files that `--only` asks for. To select none is a mistake."""
    from theory.claims.catalog import matches
    from theory.claims.discovery import claims_in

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
    from theory.results.records import read_results

    return None if path == LAST_RESULTS and not path.exists() else read_results(path)
