"""Write a run's two files. The page is typeset only if these results have not been before."""

import hashlib
import json
from pathlib import Path

from theory._files import locked, replacing, write_text
from theory.results.records import Results
from theory.store.work import Store


def publish(results: Results, folder: Path, store: Store) -> list[str]:
    """Write results.json and index.html, and return the warnings about the page.

    Both are whole before either replaces the last pair.
    """
    text = results.model_dump_json(indent=1) + "\n"
    page, *warnings = _typeset(results, hashlib.sha256(text.encode()).hexdigest(), store)
    # The lock keeps two runs at once from leaving one's page beside the other's results.
    with locked(folder / ".lock"), replacing(folder / "index.html") as html:
        html.write_text(page, encoding="utf-8")
        write_text(folder / "results.json", text)
    return warnings


def _typeset(results: Results, digest: str, store: Store) -> list[str]:
    key = store.lasting_key(("page", digest), ())
    if key and (kept := store.recall(key)):
        return json.loads(kept)
    # These take a second to import.
    from theory.report.macros import typesetting_warnings
    from theory.report.page import render

    made = [render(results, store), *typesetting_warnings(results)]
    if key:
        store.keep(key, json.dumps(made).encode())
    return made
