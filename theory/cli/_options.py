"""Options that name checks and results, and what they open."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import typer

from theory.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from theory.claims.catalog import Catalog
    from theory.claims.declaration import Claim
    from theory.results.records import Results
    from theory.results.scenario import Scenario
    from theory.scenarios.papers import Paper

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
    bool, typer.Option("--experiments", help="Include the experiments on real data.")
]
ClaimId = Annotated[str, typer.Argument(metavar="ID", help="A claim, as `list` names it.")]
ResultsFile = Annotated[Path, typer.Option("--results", metavar="FILE", help="A run's results.")]

LAST_RESULTS = Path("reports/results.json")


class Checks(NamedTuple):
    scenario: "Scenario"
    catalog: "Catalog"
    claims: "list[Claim]"
    """Those of the files that were asked for. The catalog has their neighbours' too."""
    files: list[Path]

    def simulated_papers(self) -> "list[Paper]":
        """Those of the claims that name a simulation. A paper may do so before it has a claim."""
        from theory.claims.discovery import neighbours, papers_in
        from theory.claims.importing import import_file
        from theory.scenarios.papers import installed_papers

        names, papers = {claim.paper for claim in self.claims}, self.catalog.papers
        if not names:
            papers = papers_in(neighbours(self.files, [], import_file), self.scenario)
            # An installed model with options of its own is there under every path.
            models = {k for k in installed_papers() if isinstance(papers[k].simulation, str)}
            names = papers.keys() - models
        return [each for each in papers.values() if each.simulation and each.name in names]


def open_checks(
    paths: list[Path] | None, scenario: "str | Scenario | None", *, experiments: bool = False
) -> Checks:
    """Collect the claims. A folder may bring its scenario.toml."""
    from theory.claims.discovery import files_under, refuse_overlooked_claims, scenario_for
    from theory.claims.run import Run
    from theory.plugin.sessions import collect
    from theory.scenarios.files import read_scenario

    paths = paths or []
    files, scenario = files_under(paths, experiments=experiments), scenario or scenario_for(paths)
    resolved = read_scenario(scenario) if isinstance(scenario, str) else scenario
    catalog, claims = collect(files, Run(resolved, experiments=experiments))
    for folder in filter(Path.is_dir, paths):
        refuse_overlooked_claims(folder, catalog)
    return Checks(resolved.written_out(catalog.papers), catalog, claims, files)


def select_claims(checks: Checks, only: list[str] | None) -> "list[Claim]":
    """The claims that `--only` asks for. To select none is a mistake."""
    from theory.claims.catalog import matches

    if not (claims := checks.claims):
        raise InputError(
            "No claim was found. Checks are files test_*.py that import `claim` from `theory`; "
            "`lemmacheck new NAME` writes some."
        )
    for glob in only or []:
        if not any(matches(claim.id, [glob]) for claim in claims):
            hint = did_you_mean(glob, checks.catalog.claims) or " See `lemmacheck list`."
            raise InputError(f"--only {glob}: matches no claim.{hint}")
    return [claim for claim in claims if matches(claim.id, only or [])]


def checks_of(results: "Results") -> list[Path]:
    """Where a run found its checks, as seen from the folder that it ran in."""
    if lost := [path for path in results.paths if not Path(path).exists()]:
        raise InputError(f"{lost[0]}: that run's checks are not here. Give their PATH.")
    return [*map(Path, results.paths)]


def results_if_any(path: Path) -> "Results | None":
    """A run's results. Only the default file may be missing."""
    from theory.results.reading import read_results

    return None if path == LAST_RESULTS and not path.exists() else read_results(path)


def runs_in(path: Path) -> "dict[Path, Results]":
    """The oldest first. Beside the default file there may be a later run of a few claims."""
    from theory.results.reading import read_results
    from theory.results.records import RERUN

    if (last := results_if_any(path)) is None:
        return {}
    rerun = path.parent / RERUN / path.name
    is_later = rerun.is_file() and rerun.stat().st_mtime > path.stat().st_mtime
    return {path: last} | (
        {rerun: read_results(rerun)} if path == LAST_RESULTS and is_later else {}
    )


def last_run_of(claim_id: str, path: Path) -> "tuple[Path, Results | None]":
    runs = runs_in(path)
    files = [file for file, run in runs.items() if any(c.id == claim_id for c in run.claims)]
    return (file := files[-1] if files else path), runs.get(file)
