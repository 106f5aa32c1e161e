"""`lemmacheck baseline`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from theory import outputs
from theory._terminal import show
from theory.cli import _options as options
from theory.errors import InputError

# What a comparison reads, and what makes a claim recognisable in a review of the file.
_KEPT = {
    "id",
    "verdict",
    "basis",
    "proved",
    "suspect",
    "statement",
    "experiment",
    "uses",
    "tightest",
    "onset",
    "families",
    "readings",
    "control_readings",
}
# A list of them goes on one line.
_NUMBERS = re.compile(r"\[\n([-+.,\de\s]+)\]")


def command(
    results: Annotated[
        Path, typer.Argument(metavar="[RESULTS.json]", help="The run to keep.")
    ] = options.LAST_RESULTS,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to keep it.")] = Path(
        "reports/baseline.json"
    ),
) -> None:
    """Keep a run's verdicts, margins and readings, for later runs to be compared with."""
    from theory.report.changes import as_text
    from theory.results.reading import read_results
    from theory.results.records import ClaimResult
    from theory.studies.diff import compare

    run = read_results(results)
    if out.resolve() == results.resolve():
        raise InputError(f"--out {out}: is the results file itself. Name another.")
    if run.partial:
        raise InputError(f"{results}: has only some of the claims. Run `lemmacheck verify` whole.")
    if crashed := [claim.id for claim in run.claims if claim.verdict == "error"]:
        raise InputError(f"{results}: {crashed[0]} ended in an error. Mend it and run again.")
    outputs.check(out)
    if out.exists() and out.stat().st_size:
        show(as_text(compare(read_results(out), run)))
    bulk = {"claims": {"__all__": ClaimResult.model_fields.keys() - _KEPT}}
    slim = run.model_copy(update={"changes": None})
    text = slim.model_dump_json(indent=1, exclude=bulk)
    text = _NUMBERS.sub(lambda each: f"[{' '.join(each[1].split())}]", text)
    outputs.write(outputs.Output(out, "json", text + "\n"))
    print(f"Baseline of {len(run.claims)} claims: {out}")
