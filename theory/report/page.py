"""Render the page: one HTML file that asks for nothing else."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from theory.report import changes, charts, effort, observations, outline, text
from theory.report.graph import views
from theory.report.macros import with_macros
from theory.report.names import link
from theory.report.proofs import dependencies, users
from theory.report.values import measurement
from theory.results.records import ClaimResult, Results
from theory.store.work import Store


def draw_ahead(claim: ClaimResult, store: Store) -> None:
    """Put its charts in the store, while other claims are still being checked."""
    ladders = (e for e in charts.ladder_groups(claim.ladders) if any(each.sizes for each in e))
    shown = filter(None, [claim.demonstration and claim.demonstration.plot])
    for each in (*claim.plots, *ladders, *shown):
        store.call(charts.picture, each)


def render(results: Results, store: Store | None = None) -> str:
    """The `store` spares it drawing a chart again."""
    style, script = _asset("page.css"), _asset("page.js")
    # The page may run its own style and script and nothing else, should an escape ever be missed.
    # MathML aligns its tables by style attributes.
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    )
    arranged = outline.Outline(results := with_macros(results))
    shared = {
        "results": results,
        "outline": arranged,
        "names": arranged.names,
        "kept": (store or Store()).call,
        "serial": count().__next__,
    }
    page = _environment().get_template("page.html")
    return page.render(shared, policy=policy, style=style, script=script)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (
        *(text.prose, text.setting, text.relation, text.number, text.beside, text.power_of_d),
        *(
            text.counted,
            text.listed,
            measurement,
            outline.does_not_carry_over,
            outline.failure_of,
            outline.proposed,
            outline.tally,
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
    environment.filters |= {each.__name__: each for each in filters}
    environment.globals |= {
        "charts": charts,
        "observations": observations,
        "dependencies": dependencies,
        "users": users,
        "views": views,
    }
    return environment


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _digest(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
