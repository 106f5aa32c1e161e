"""Check one claim with no pytest, as in a notebook."""

import inspect
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from theory.claims.attempt import Attempt
from theory.claims.catalog import Catalog, build_catalog
from theory.claims.declaration import Claim, StepClaims, declared_by, declared_in
from theory.claims.discovery import neighbours, papers_in
from theory.claims.importing import import_file
from theory.claims.run import Run
from theory.claims.runner import run_attempt
from theory.errors import ClaimError, InputError
from theory.results.links import reachable
from theory.results.records import ClaimResult
from theory.results.scenario import Scenario
from theory.scenarios.files import read_scenario, scenario_beside
from theory.search.profiles import PROFILES
from theory.store.code import is_test_file

_WORST_FIRST = ("error", "refuted", "outside", "inconclusive", "holds")


def check(
    test_function: Callable[..., object],
    *,
    scenario: str | os.PathLike[str] | None = None,
    seed: int = 0,
    profile: str = "default",
) -> ClaimResult:
    """Check one claim, and return its result, whose `verdict` is what `verify` would give.

    `scenario` is a shipped name or a file; by default, the scenario.toml beside the claim's file if
    there is one. Of a parametrized claim, the worst case is returned. Fixtures need pytest.
    """
    if not isinstance(claim := declared_by(test_function), Claim):
        raise ClaimError(f"{test_function!r} is no claim. Put @claim(…) above the function.")
    if profile.casefold() not in PROFILES:
        raise InputError(f"There is no profile {profile!r}. Choose from {', '.join(PROFILES)}.")
    resolved = read_scenario(os.fspath(scenario or scenario_beside([claim.file])))
    catalog = _catalog_around(claim, resolved)
    run = Run(
        resolved.written_out(catalog.papers), PROFILES[profile.casefold()], seed, catalog=catalog
    )
    claim = replace(catalog.claims[claim.id], check=test_function)
    results = [
        run_attempt(Attempt(replace(claim, case=case), run, fixtures=case))
        for case in _cases(claim)
    ]
    worst = min(results, key=lambda result: _WORST_FIRST.index(result.verdict))
    return worst.model_copy(update={"reproduce": ""})


def _catalog_around(claim: Claim, scenario: Scenario) -> Catalog:
    """The claim and all that it rests on. In a notebook, the latest cell of each id counts."""
    own = [claim.file.resolve()] if is_test_file(claim.file) else []
    namespaces = [*neighbours(own, [claim.namespace], import_file, but=own), claim.namespace]
    declared = [each for namespace in namespaces for each in declared_in(namespace)]
    steps = {each.prefix: each for each in declared if isinstance(each, StepClaims)}
    claims = {each.id: each for each in (*declared, claim) if isinstance(each, Claim)}
    links = {id: [*each.uses, *filter(None, [each.corrects])] for id, each in claims.items()}
    below = [claims[id] for id in reachable(links, claim.id) if id in claims]
    entries: list[Claim | StepClaims] = [claim, *below, *steps.values()]
    return build_catalog(entries, papers_in(namespaces, scenario), scenario)


def _cases(claim: Claim) -> Iterator[dict[str, Any]]:
    """The arguments that the function's own `parametrize` marks give."""
    marks = [each for each in getattr(claim.check, "pytestmark", ()) if each.name == "parametrize"]
    for parts in product(*(_rows(*mark.args, **mark.kwargs) for mark in marks)):
        case = {name: value for part in parts for name, value in part.items()}
        try:
            inspect.signature(claim.check).bind(evidence=None, **case)
        except TypeError as error:
            raise ClaimError(
                f"{claim.id}: {error}. Fixtures need pytest, and a method an instance."
            ) from None
        yield case


def _rows(argnames: Any, argvalues: Any, *_: object, **__: object) -> list[dict[str, Any]]:
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    is_bare = isinstance(argnames, str) and "," not in argnames
    rows = [row.values if hasattr(row, "marks") else [row] if is_bare else row for row in argvalues]
    if not rows:
        raise ClaimError(f"`parametrize` gives {', '.join(names)} no value.")
    return [dict(zip(names, row, strict=True)) for row in rows]
