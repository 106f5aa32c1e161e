"""`lemmacheck demonstrate`."""

from pathlib import Path
from typing import Annotated

import typer

from theory import outputs
from theory._files import check_picture_suffix
from theory._options import Json, ScenarioName, Seed
from theory._terminal import show, show_json
from theory.cli import _options as options
from theory.errors import InputError


def command(
    claim_id: options.ClaimId,
    paths: options.Paths = None,
    scenario: ScenarioName = None,
    seed: Seed = 0,
    seeds: Annotated[int | None, typer.Option(metavar="N", min=1, help="Replicates.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="png, svg or pdf.")] = None,
    json: Json = False,
) -> None:
    """Run an erratum's demonstration, as printed and repaired."""
    from theory.claims.attempt import Attempt
    from theory.claims.demonstrations import demonstrated
    from theory.claims.run import Run
    from theory.cli._claim_text import demonstration_lines

    if plot:
        check_picture_suffix(plot)
        outputs.check(plot)
    resolved, catalog, *_ = options.open_checks(paths, scenario)
    claim = catalog.find(claim_id)
    if not (claim.erratum and claim.erratum.demonstration):
        others = [
            k for k, each in catalog.claims.items() if each.erratum and each.erratum.demonstration
        ]
        hint = f" These have one: {', '.join(others)}." if others else " Give its Erratum one."
        raise InputError(f"{claim.id}: has no demonstration.{hint}")
    run = Run(resolved, seed=seed, catalog=catalog, paths=(*map(str, paths or ()),))
    found = demonstrated(claim.erratum.demonstration, Attempt(claim, run), seeds)
    if json:
        show_json(found)
    else:
        show([claim.id, *demonstration_lines(found)])
    if plot and not found.plot:
        raise InputError(f"--plot {plot}: this demonstration has no curves.")
    if plot and found.plot:
        from theory.report.figures import save, side_by_side

        save(side_by_side(found.plot), plot)
