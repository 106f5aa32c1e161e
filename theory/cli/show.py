"""`lemmacheck show`."""

from theory._options import ScenarioName
from theory._terminal import show
from theory.cli import _options as options


def command(
    claim_id: options.ClaimId,
    paths: options.Paths = None,
    scenario: ScenarioName = None,
    results: options.ResultsFile = options.LAST_RESULTS,
    experiments: options.Experiments = False,
) -> None:
    """Show one claim, with what the last run found."""
    from theory.cli._claim_text import claim_lines, result_lines

    results, last = options.last_run_of(claim_id, results)
    result = next((claim for claim in last.claims if claim.id == claim_id), None) if last else None
    if last and result:  # The run knows where the claim came from.
        _, catalog, *_ = options.open_checks(
            paths or options.checks_of(last),
            scenario or last.scenario,
            experiments=last.experiments,
        )
    else:
        _, catalog, *_ = options.open_checks(paths, scenario, experiments=experiments)
    show(claim_lines(catalog.find(claim_id), catalog))
    if last and result:
        setting = f"scenario {last.scenario.name}, profile {last.profile}, seed {last.seed}"
        show(["", f"In {results} ({setting})", *result_lines(result)])
    else:
        show(["", f"No result in {results}. `lemmacheck verify` checks it."])
