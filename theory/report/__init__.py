"""results.json to one HTML file. Private; reads nothing else and knows no paper."""

from pathlib import Path

from theory._files import locked, replacing, write_text
from theory.harness.results import Results
from theory.report.page import render


def publish(results: Results, folder: Path) -> Path:
    """Write results.json and index.html. Both are whole before either replaces the last pair."""
    page = render(results)
    # The lock keeps two runs at once from leaving one's page beside the other's results.
    with locked(folder), replacing(folder / "index.html") as html:
        html.write_text(page, encoding="utf-8")
        write_text(folder / "results.json", results.model_dump_json(indent=1) + "\n")
    return folder / "index.html"
