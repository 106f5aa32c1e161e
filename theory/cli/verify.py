"""`lemmacheck verify`."""

from pathlib import Path
from typing import Annotated

import typer

from theory.cli import _options as options
from theory.errors import InputError, did_you_mean


def command(
    paths: options.Paths = None,
    scenario: options.ScenarioName = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path(
        "reports"
    ),
    only: options.Only = None,
    profile: options.ProfileName = "default",
    seed: options.Seed = 0,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Compare with an earlier results.json.")
    ] = None,
    controls: Annotated[bool, typer.Option("--controls", help="Also run each control.")] = False,
    experiments: options.Experiments = False,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Processes. Default: one per core.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The time that one claim may take.")
    ] = None,
) -> None:
    """Check the claims and write the report."""
    import os
    from importlib.util import find_spec

    import pytest

    from theory import harness
    from theory.harness.catalog import matches

    if experiments and not (find_spec("torch") and find_spec("sklearn")):
        raise InputError(
            '--experiments needs PyTorch and scikit-learn: pip install ".[experiments]" in a clone.'
        )
    resolved, catalog, files = options.open_checks(paths, scenario, experiments=experiments)
    claims = [claim for claim in catalog.claims.values() if claim.file.resolve() in files]
    if not claims:
        raise InputError(
            f"{paths[0] if paths else '.'}: has no file test_*.py that declares a @claim."
        )
    for glob in only or []:
        if not any(matches(claim.id, [glob]) for claim in claims):
            hint = did_you_mean(glob, catalog.claims) or " See `lemmacheck list`."
            raise InputError(f"--only {glob}: matches no claim.{hint}")
    files = list(dict.fromkeys(c.file.resolve() for c in claims if matches(c.id, only or [])))

    given = {"scenario": resolved.source, "out": out, "profile": profile, "seed": seed}
    given |= {"baseline": baseline, "timeout": timeout}
    root = os.path.commonpath([file.parent for file in files])
    os.environ.pop("PYTEST_ADDOPTS", None)
    status = pytest.main(
        [
            *map(str, files),
            *("-c", str(Path(harness.__file__).with_name("verify.ini")), f"--rootdir={root}"),
            *("--import-mode=importlib", "--noconftest", "-p", "no:cacheprovider", "-q", "-rN"),
            *("-W", "ignore::pytest.PytestAssertRewriteWarning"),
            f"--numprocesses={'auto' if workers is None else workers}",
            f"--max-worker-restart={len(claims)}",
            *(f"--lemma-{name}={value}" for name, value in given.items() if value is not None),
            *(f"--lemma-only={glob}" for glob in only or []),
            *["--lemma-controls"] * controls,
            *["--lemma-experiments"] * experiments,
        ]
    )
    raise typer.Exit(int(status))
