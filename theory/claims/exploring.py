"""Run a `@given` check on the inputs that the search draws, and tell violations from rounding."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from time import monotonic
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.strategies import DataObject

from theory.claims.attempt import Attempt
from theory.claims.evidence import Evidence
from theory.claims.findings import Findings, Refuted
from theory.errors import Inconclusive
from theory.judging.comparisons import Score
from theory.judging.rounding import is_rounding
from theory.judging.trends import Array
from theory.results.records import Counterexample
from theory.search import cases
from theory.search.inputs import Given, Inputs, Search, body_of, is_search, run_once
from theory.simulate.seeds import seeded

__tracebackhide__ = True

Body = Callable[..., object]

# How many inputs are drawn for a check that does not say. Trials make each far dearer.
_EXAMPLES, _WITH_TRIALS = 2000, 100
# Fewer than so many that meet the premises are no evidence.
_TOO_FEW = 10


def explore(attempt: Attempt) -> None:
    check, arguments = attempt.claim.check, {"evidence": Evidence(attempt), **attempt.fixtures}
    if is_search(check):
        _Explorer(attempt, body_of(check, arguments)).search()
    else:
        _on_inputs(attempt, partial(check, **arguments), {})


def rerun(attempt: Attempt, counterexample: Counterexample) -> bool:
    """Run the check on stored inputs. Return False if they cannot be rebuilt."""
    if not is_search(attempt.claim.check) or _decoded(attempt, counterexample.case) is None:
        return False
    arguments = {"evidence": Evidence(attempt), **attempt.fixtures}
    _Explorer(attempt, body_of(attempt.claim.check, arguments)).replay(counterexample)
    return True


@dataclass
class _Explorer:
    attempt: Attempt
    body: Body
    _first: Refuted | None = None
    """Once there is one, Hypothesis is shrinking it."""
    _known: dict[int | None, Mapping[Hashable, Score]] = field(default_factory=dict)
    _repeats: int = 0

    def search(self) -> None:
        attempt, claim, profile = self.attempt, self.attempt.claim, self.attempt.run.profile
        given, found = Given.of(claim.check), attempt.findings
        asked = given.examples or claim.examples
        is_dear = claim.basis in ("statistical", "asymptotic")
        examples = asked or (_WITH_TRIALS if is_dear else _EXAMPLES)
        rng, started = seeded(attempt.run.seed, claim.id), monotonic()
        search = Search(profile.scaled(examples), rng, enumerable=examples)

        def one_case(drawn: Inputs) -> None:
            if not asked and search.spent >= profile.scaled(_WITH_TRIALS):
                is_late = monotonic() - started > profile.timeout / 2
                if is_late and search.spent < search.budget:
                    found.notes.append("The search was cut short, to end within the time limit.")
                    found.is_cut_short = True
                if is_late or found.effort["trials"]:
                    search.budget = search.spent
            found.readings.is_steered = search.has_climbed or bool(self._first)
            self._count(search, drawn)

        try:
            search.run(given, one_case, shrink=not attempt.is_control)
        except Refuted as refutation:
            found.readings.is_steered = True
            self._confirm(refutation)
        is_few = search.spent < min(_TOO_FEW, search.budget) and not search.is_exhausted
        if not search.spent or (is_few and search.proposed > 2 * (search.spent + self._repeats)):
            found.doubts.append("Hypothesis found too few inputs that meet the premises")
        found.is_exhaustive = search.is_exhausted

    def replay(self, counterexample: Counterexample) -> None:
        failures: list[Exception] = []

        def stored_case() -> None:
            try:
                self._judge(_decoded(self.attempt, counterexample.case) or {})
            except UnsatisfiedAssumption:
                failures.append(Inconclusive("the stored inputs do not meet the premises"))
            except Exception as failure:  # Kept from Hypothesis, which would add its own notes.
                failures.append(failure)

        self._first = None
        run_once(stored_case)
        for failure in failures:
            raise failure

    def _confirm(self, shrunk: Refuted) -> None:
        """The verdict rests on what is stored. Shrinking may have ended in rounding."""
        for refutation in dict.fromkeys([shrunk, self._first or shrunk]):
            if _decoded(self.attempt, refutation.counterexample.case) is None:
                raise refutation
            self.replay(refutation.counterexample)
        raise Inconclusive("the counterexample did not break the claim on replay")

    def _count(self, search: Search, drawn: Inputs) -> None:
        inputs = {k: cases.Draws(v) if isinstance(v, DataObject) else v for k, v in drawn.items()}
        key = cases.fingerprint(inputs)
        if key is not None and key in self._known and not self._first:
            search.scores, self._repeats = self._known[key], self._repeats + 1
            return
        try:
            self._judge(inputs)
        except UnsatisfiedAssumption:
            return  # Kept from Hypothesis, which would give up before a domain is counted through.
        self.attempt.findings.is_exact &= not cases.floats_in(self.attempt.case)
        search.spent += 1
        search.scores = self._known[key] = self.attempt.scores

    def _judge(self, inputs: Inputs) -> None:
        attempt, found = self.attempt, self.attempt.findings
        found.effort["examples"] += 1
        try:
            _on_inputs(attempt, self.body, inputs)
        except Inconclusive as reason:
            found.effort["undecided examples"] += 1
            found.excuses.append(str(reason))
        except Refuted as refutation:
            if self._first or not self._is_rounding(refutation):
                self._first = self._first or refutation
                raise

    def _is_rounding(self, refutation: Refuted) -> bool:
        """If so, that is recorded, and the search is kept from climbing it."""
        if refutation.of_floats is None:
            return False
        attempt, (site, worst) = self.attempt, refutation.of_floats
        case, violation = refutation.counterexample.case, site.violation(worst)
        floats = np.array(cases.floats_in(case))
        gauge = replace(attempt, findings=Findings(), is_lenient=True)

        def excess(others: Array) -> float | None:
            gauge.begin({}, seed=attempt.case_seed)
            # The check was not written for these inputs, so no failure on them is its fault.
            with suppress(Exception), np.errstate(all="ignore"):
                inputs = _decoded(attempt, cases.with_floats(case, iter(others.tolist()))) or {}
                self.body(**inputs, evidence=Evidence(gauge))
            attempt.findings.effort["neighbours"] += 1
            seen = gauge.worsts.get(site.place)
            return None if seen is None else seen.excess

        if not is_rounding(violation, floats, excess, seeded(attempt.case_seed)):
            return False
        site.learn(violation)
        attempt.put_down_to_rounding(site, refutation.counterexample)
        return True


def _decoded(attempt: Attempt, case: Mapping[str, Any]) -> Inputs | None:
    with suppress(cases.Unreadable):
        return {k: cases.decode(each, attempt.claim.check.__module__) for k, each in case.items()}
    return None


def _on_inputs(attempt: Attempt, body: Body, inputs: Inputs) -> None:
    attempt.begin(inputs)
    try:
        body(**inputs)
    except Inconclusive:
        if not attempt.refutation:
            raise
    if attempt.refutation:  # The check has caught it.
        raise attempt.refutation
