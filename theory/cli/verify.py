"""`lemmacheck verify`."""

from pathlib import Path
from typing import Annotated

import typer

from theory._options import ScenarioName, Seed
from theory.cli import _options as options

# A worker takes as long to start as so many claims take to check.
_FEW = 4


def command(
    paths: options.Paths = None,
    scenario: ScenarioName = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path(
        "reports"
    ),
    only: options.Only = None,
    profile: options.ProfileName = "default",
    seed: Seed = 0,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Compare with an earlier results.json.")
    ] = None,
    controls: Annotated[bool, typer.Option("--controls", help="Also run each control.")] = False,
    experiments: options.Experiments = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Reuse nothing from earlier runs.")
    ] = False,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Default: one per core; none for a few claims."),
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The time that one claim may take.")
    ] = None,
) -> None:
    """Check the claims and write the report."""

    from theory.claims.discovery import files_under
    from theory.plugin.sessions import run_pytest

    if paths or scenario or only or experiments:  # What they lack is found before workers start.
        checks = options.open_checks(paths, scenario, experiments=experiments)
        files, scenario = checks.files, checks.scenario.source
        count = len(options.select_claims(checks, only))
    else:
        count = len(files := files_under([]))
    usual = "auto" if count > _FEW or experiments else 0
    given: dict[str, object] = {"scenario": scenario, "out": out, "profile": profile, "seed": seed}
    given |= {"baseline": baseline, "timeout": timeout}
    status = run_pytest(
        files,
        *(
            "-q",
            "-rN",
            "--dist=worksteal",
            f"--numprocesses={usual if workers is None else workers}",
        ),
        *(f"--maxprocesses={count}", f"--max-worker-restart={count}"),
        *(f"--lemma-{name}={value}" for name, value in given.items() if value is not None),
        *(f"--lemma-only={glob}" for glob in only or []),
        *["--lemma-controls"] * controls,
        *["--lemma-fresh"] * fresh,
        *["--lemma-experiments"] * experiments,
    )
    raise typer.Exit(status)
