"""`lemmacheck replay`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from theory._terminal import show
from theory.cli import _options as options
from theory.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from theory.results.records import Counterexample, Results


def command(
    claim_id: options.ClaimId,
    paths: options.Paths = None,
    results: options.ResultsFile = options.LAST_RESULTS,
) -> None:
    """Rerun a claim's stored counterexample alone."""

    from theory.claims.run import Run
    from theory.claims.runner import replay
    from theory.cli._claim_text import replay_lines
    from theory.plugin.sessions import check_one
    from theory.search.profiles import PROFILES

    results, last = options.last_run_of(claim_id, results)
    if last is None:
        raise InputError(f"{results}: no such file. Run `lemmacheck verify`, or give --results.")
    if last.profile not in PROFILES:
        raise InputError(f"{results}: profile {last.profile!r} is unknown. Renew the file.")
    stored = _stored(last, results, claim_id)
    scenario, catalog, *_ = options.open_checks(
        paths or options.checks_of(last), last.scenario, experiments=last.experiments
    )
    claim = catalog.find(claim_id)
    run = Run(scenario, PROFILES[last.profile], last.seed, experiments=last.experiments)
    result = check_one(claim.test_file or claim.file, claim.id, run, partial(replay, stored))
    show(replay_lines(stored, result))
    raise typer.Exit(int(result.fails))


def _stored(last: "Results", file: Path, claim_id: str) -> "Counterexample":
    claims = {claim.id: claim for claim in last.claims}
    if claim_id in claims and (counterexample := claims[claim_id].counterexample):
        return counterexample
    if claim_id in claims:
        verdict = claims[claim_id].verdict
        raise InputError(f"{file}: {claim_id} has no counterexample; its verdict is `{verdict}`.")
    parts = [c.id for c in last.claims if c.id.startswith(f"{claim_id}.") and c.counterexample]
    hint = (
        f" Its parts with one are {', '.join(parts)}." if parts else did_you_mean(claim_id, claims)
    )
    raise InputError(f"{file}: has no counterexample for {claim_id}, nor a verdict.{hint}")
