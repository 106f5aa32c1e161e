"""Write a run's two files. The page is typeset only if these results have not been before."""

import json
from contextlib import suppress
from pathlib import Path

from theory import outputs
from theory._files import locked
from theory.errors import InputError
from theory.outputs import Output
from theory.results.reading import read_results
from theory.results.records import RERUN, RESULTS, Results
from theory.store.sources import digest, installation
from theory.store.work import Store

PAGE = "index.html"


def destination(out: Path, *, partial: bool) -> Path:
    """Where a run's files go: a run of some claims passes over the results of a full one.

    Raises `InputError` if they may not be written there.
    """
    while partial and _has_full_results(out):
        out /= RERUN
    outputs.check(out / RESULTS, out / PAGE)
    return out


def publish(results: Results, out: Path, store: Store) -> tuple[Path, list[str]]:
    """Write results.json and index.html. Return the page, and the warnings about it."""
    text = results.model_dump_json(indent=1) + "\n"
    page, *warnings = _typeset(results, text, store)
    # The lock keeps two runs at once from leaving one's page beside the other's results.
    with locked(out / ".lemmacheck.lock"):
        folder = destination(out, partial=results.partial)
        outputs.write(Output(folder / PAGE, "html", page), Output(folder / RESULTS, "json", text))
    return folder / PAGE, warnings


def _has_full_results(folder: Path) -> bool:
    with suppress(InputError):
        return (folder / RESULTS).is_file() and not read_results(folder / RESULTS).partial
    return False


def _typeset(results: Results, text: str, store: Store) -> list[str]:
    ours = installation().key(b"") if store.lasting else None
    if ours and (kept := store.recall(digest("page", ours, text))):
        return json.loads(kept)
    # These take a second to import.
    from theory.report.macros import typesetting_warnings
    from theory.report.page import render

    made = [render(results, store), *typesetting_warnings(results)]
    if ours:
        store.keep(digest("page", ours, text), json.dumps(made).encode(), installation())
    return made
