"""Render the page of a run's results."""

from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any

from jinja2 import Environment

from theory.report import changes, charts, effort, observations, outline, story
from theory.report.graph import views
from theory.report.macros import with_macros
from theory.report.names import link
from theory.report.proofs import dependencies
from theory.report.sheet import environment, sheet
from theory.report.values import measurement
from theory.results.plots import Plot
from theory.results.records import ClaimResult, Ladder, Results
from theory.store.work import Store


def picture(of: Plot | Sequence[Ladder]) -> charts.Picture:
    from theory.report import drawing  # A page without charts is spared matplotlib.

    return drawing.picture(of)


def draw_ahead(claim: ClaimResult, store: Store) -> None:
    """Put its charts in the store, while other claims are still being checked."""
    ladders = (e for e in charts.ladder_groups(claim.ladders) if any(each.sizes for each in e))
    demonstration = claim.demonstration and claim.demonstration.plot
    shown = filter(None, [demonstration, story.refuting_ladders(claim)])
    for each in (*claim.plots, *ladders, *shown):
        store.call(picture, each)


def render(results: Results, store: Store | None = None) -> str:
    """The `store` spares it drawing a chart again."""
    arranged = outline.Outline(results := with_macros(results))
    shared: dict[str, Any] = {
        "results": results,
        "outline": arranged,
        "names": arranged.names,
        "kept": (store or Store()).call,
        "serial": count().__next__,
    }
    return sheet("page", _environment(), **shared)


@cache
def _environment() -> Environment:
    made = environment()
    filters = (
        *(
            measurement,
            outline.does_not_carry_over,
            outline.failure_of,
            outline.proposed,
            outline.tally,
            outline.shape,
        ),
        *(
            link,
            changes.reading,
            effort.coverage,
            effort.support,
            effort.worst_open,
            observations.simplified,
        ),
    )
    made.filters |= {each.__name__: each for each in filters}
    made.globals |= {
        "charts": charts,
        "picture": picture,
        "observations": observations,
        "dependencies": dependencies,
        "views": views,
        "story": story,
    }
    return made
