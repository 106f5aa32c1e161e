"""Look for what a claim says exists."""

from collections.abc import Callable, Iterable
from typing import Any

from hypothesis.strategies import SearchStrategy

from theory._seeds import seeded
from theory.claims.attempt import Attempt
from theory.judging import operands
from theory.judging.comparisons import score
from theory.results.records import Observation
from theory.search import cases
from theory.search.inputs import Given, Inputs, Search

__tracebackhide__ = True


def find(
    attempt: Attempt,
    test: Callable[[Any], Any],
    among: SearchStrategy[Any] | Iterable[Any],
    what: str,
    tries: int,
) -> None:
    found, site = attempt.findings, attempt.site(what)
    search = Search(attempt.run.profile.scaled(tries), seeded(attempt.case.seed, what), tries)
    witnesses: list[Any] = []

    def judge(inputs: Inputs) -> None:
        outcome = test(inputs["x"])
        search.spent += 1
        if isinstance(outcome, tuple):
            observed, allowed = (operands.reals(each).item() for each in outcome)
            search.scores, outcome = {what: score(allowed, observed)}, observed <= allowed
        if operands.truth(outcome, what, "(test, among, what)"):
            witnesses.append(inputs["x"])
            search.stop()

    if isinstance(among, SearchStrategy):
        search.run(Given({"x": among}), judge, shrink=False)
    else:
        for candidate in among:
            judge({"x": candidate})
            if witnesses:
                break
    found.judged, found.is_exact = found.judged + 1, False
    found.effort["candidates"] += search.spent
    if witnesses:
        name = f"witness of {what}" if what else "witness"
        found.origins[name] = attempt.origin
        found.measurements[name] = cases.describe({"x": witnesses[0]})["x"]
    elif search.is_exhausted or not isinstance(among, SearchStrategy):
        attempt.refute(
            Observation(what=f"none of the {search.spent:,} candidates is {what or 'a witness'}"),
            site,
        )
    else:
        found.lacks_a_witness = True
        found.doubts.append(f"{search.spent:,} tries found no witness" + f" of {what}" * bool(what))
