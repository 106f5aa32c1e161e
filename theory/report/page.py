"""Render the page."""

from html import escape

from theory.harness.results import Results


def render(results: Results) -> str:
    rows = (
        f"<h2>{escape(claim.id)}: {claim.verdict}</h2><p>{escape(claim.statement)}</p>"
        f"<pre>{escape(str(claim.measurements))}</pre>"
        for claim in results.claims
    )
    return f'<!doctype html><meta charset="utf-8"><title>Lemmacheck</title>{"".join(rows)}'
