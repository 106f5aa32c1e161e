"""`lemmacheck list`."""

from theory._options import Json, ScenarioName
from theory._terminal import columns, show, show_json
from theory.cli import _options as options


def command(
    paths: options.Paths = None,
    scenario: ScenarioName = None,
    only: options.Only = None,
    results: options.ResultsFile = options.LAST_RESULTS,
    experiments: options.Experiments = False,
    json: Json = False,
) -> None:
    """List the claims, with the last run's verdicts."""

    checks = options.open_checks(paths, scenario, experiments=experiments)
    last = {claim.id: claim for run in options.runs_in(results).values() for claim in run.claims}
    verdicts = {id: claim.verdict for id, claim in last.items()}
    suspects = {id for id, claim in last.items() if claim.suspect}
    families = {id: claim.families for id, claim in last.items() if claim.families}
    claims = options.select_claims(checks, only)
    if json:
        fields = ("id", "basis", "where", "statement", "uses", "corrects")
        show_json(
            [
                {name: getattr(claim, name) for name in fields}
                | {"verdict": verdicts.get(claim.id), "suspect": claim.id in suspects}
                | ({"families": dict(families[claim.id])} if claim.id in families else {})
                for claim in claims
            ]
        )
    else:
        remarks = {id: f" (families: {each})" for id, each in families.items()}
        rows = [
            (
                c.id,
                last[c.id].standing.removesuffix(", proved") if c.id in last else "",
                c.basis,
                c.where + remarks.get(c.id, ""),
            )
            for c in claims
        ]
        show(columns(rows, indent=0, wrap=False))
