"""`lemmacheck assumptions`."""

from typing import Annotated

import typer

from theory._options import Json, ScenarioName
from theory._terminal import show, show_json, warn
from theory.cli import _options as options
from theory.errors import InputError


def command(
    paths: options.Paths = None,
    scenario: ScenarioName = None,
    level: Annotated[
        float, typer.Option(metavar="X", help="How small a ratio counts as a little-o.")
    ] = 0.1,
    json: Json = False,
) -> None:
    """Decide what the assumptions allow and imply."""
    from theory.cli._audit_text import audit_lines
    from theory.scenarios.checking import values_of
    from theory.scenarios.files import load_scenario
    from theory.scenarios.idle import idle_edits
    from theory.scenarios.papers import Paper, installed_papers

    if not 0 < level <= 1:
        raise InputError(f"--level {level:g}: give a ratio above 0 and at most 1, such as 0.1.")
    if paths:  # The user's own checks may declare a paper whose parameters have derived symbols.
        resolved, catalog, *_ = options.open_checks(paths, scenario)
        papers = dict(catalog.papers)
    else:
        papers = installed_papers()
        resolved = load_scenario(scenario or "default", papers)
    warn(idle_edits(resolved, resolved.sections))
    audits = {}
    for name in resolved.edited or resolved.sections:
        values = values_of(resolved, papers.get(name) or Paper(name, title=name))
        if audit := resolved.section(name).audit(values, level):
            audits[name] = audit

    if json:
        show_json(audits)
        return
    show([f"Scenario: {resolved.name}"])
    for name, audit in audits.items():
        show(["", *audit_lines(name, audit)])
    if not audits:
        show(["It has no table [<paper>.assumptions] or [<paper>.steps]."])
