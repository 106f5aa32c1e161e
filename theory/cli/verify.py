"""`lemmacheck verify`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from theory._options import ScenarioName, Seed
from theory.cli import _options as options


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
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Default: one per core. 0 starts none.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The time that one claim may take.")
    ] = None,
) -> None:
    """Check the claims and write the report."""

    import pytest

    from theory.plugin.options import VERIFY_INI, temporary_root

    temporary_root()  # Pytest's own start would end in a traceback without one.
    resolved, catalog, files = options.open_checks(paths, scenario, experiments=experiments)
    count = len(options.select_claims(catalog, files, only))
    # Unselected files go along, since they may hold claims that the selected ones use.
    files = list(dict.fromkeys(files))

    given = {"scenario": resolved.source, "out": out, "profile": profile, "seed": seed}
    given |= {"baseline": baseline, "timeout": timeout}
    root = os.path.commonpath([file.parent for file in files])
    for variable in ("PYTEST_ADDOPTS", "PYTEST_DISABLE_PLUGIN_AUTOLOAD"):
        os.environ.pop(variable, None)
    status = pytest.main(
        [
            *map(str, files),
            *("-c", str(VERIFY_INI), f"--rootdir={root}"),
            *("--import-mode=importlib", "--noconftest", "-p", "no:cacheprovider", "-q", "-rN"),
            *("-W", "ignore::pytest.PytestAssertRewriteWarning"),
            f"--numprocesses={'auto' if workers is None else workers}",
            *(f"--maxprocesses={count}", f"--max-worker-restart={count}"),
            *(f"--lemma-{name}={value}" for name, value in given.items() if value is not None),
            *(f"--lemma-only={glob}" for glob in only or []),
            *["--lemma-controls"] * controls,
            *["--lemma-experiments"] * experiments,
        ]
    )
    raise typer.Exit(int(status))
