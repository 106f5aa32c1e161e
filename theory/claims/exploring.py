"""Run a `@given` check on the inputs that the search draws."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle
from time import monotonic
from typing import Any

from hypothesis.errors import Flaky, UnsatisfiedAssumption

from theory._seeds import seeded
from theory.claims.attempt import Attempt
from theory.claims.case import Case
from theory.claims.evidence import Evidence
from theory.claims.findings import Findings, Refuted
from theory.claims.long_inputs import LongInputs
from theory.claims.small_chances import SmallChances
from theory.errors import Inconclusive
from theory.judging.comparisons import Score
from theory.results.plots import Plot
from theory.results.records import Counterexample, Matrix
from theory.search import cases, shapes
from theory.search.inputs import Given, Inputs, Search, body_of, is_search, run_once
from theory.search.profiles import TIME_SHARE
from theory.search.spaces import Space

__tracebackhide__ = True

Body = Callable[..., object]

# How many inputs are drawn for a check that does not say. Trials make each far dearer.
_EXAMPLES, _WITH_TRIALS = 2000, 100
# Fewer than so many that meet the premises are no evidence.
_TOO_FEW = 10
# Draws that come within 1% of the bound get so many times the examples.
_IF_TIGHT = 6
# After so many suspect inputs, the next is not likely to refute.
_SUSPECTS = 100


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


def pictures_of(attempt: Attempt, seen: Counterexample) -> tuple[list[Plot], dict[str, Matrix]]:
    inputs = _decoded(attempt, seen.case) or {}
    return [*shapes.plots_of(inputs)], shapes.matrices_of(inputs)


@dataclass
class _Explorer:
    attempt: Attempt
    body: Body
    _first: Refuted | None = None
    """Once there is one, Hypothesis is shrinking it."""
    _known: dict[int | None, Mapping[Hashable, Score]] = field(default_factory=dict)
    _repeats: int = 0
    _tried: list[Mapping[str, Any]] = field(default_factory=list)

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
                if is_late or found.effort["trials"] or found.effort["programs"]:
                    search.budget = search.spent
            found.readings.is_steered = search.has_climbed or bool(self._first)
            self._count(search, drawn)
            if any(e.suspicions[_SUSPECTS:] and e.suspicion for e in found.sites.values()):
                search.stop()

        try:
            search.run(given, one_case, shrink=not attempt.control)
            if search.is_exhausted and found.has_drawn and self._tried:
                self._draw_again(search.budget)
            is_plain = not (found.proofs or found.ladders or found.effort["programs"])
            if is_plain and not (found.is_cut_short or found.suspicions):
                deadline = started + profile.timeout / 2
                if found.effort["trials"] and not found.effort["settings"]:
                    self._go_deep(given, search.budget, deadline)
                elif not (is_dear or search.is_exhausted or found.effort["trials"]):
                    self._go_long(given, search.budget, deadline)
        except Refuted as refutation:
            found.readings.is_steered, attempt.phase = True, "searching"
            self._confirm(refutation)
        except Flaky:
            if not self._first:
                raise
            self._confirm(self._first)
        is_few = search.spent < min(_TOO_FEW, search.budget) and not search.is_exhausted
        if not search.spent or (is_few and search.proposed > 2 * (search.spent + self._repeats)):
            found.doubts.append("Hypothesis found too few inputs that meet the premises")
        found.is_exhaustive = search.is_exhausted

    def _go_long(self, given: Given, examples: int, deadline: float) -> None:
        attempt, failures = self.attempt, list[Exception]()
        attempt.findings.readings.is_steered = True
        kept = _decoded(attempt, self._tried[-1]) if self._tried else None

        def search() -> None:
            try:
                long = LongInputs(attempt, self.body, self._judge, deadline)
                long.search(Space(given.strategies, kept or {}), examples)
            except Exception as failure:  # Kept from Hypothesis, which would add its own notes.
                failures.append(failure)

        run_once(search)
        for failure in failures:
            raise failure

    def _go_deep(self, given: Given, examples: int, deadline: float) -> None:
        attempt, found = self.attempt, self.attempt.findings
        found.readings.is_steered = True
        for site in [each for each in found.sites.values() if each.blind and each.chances]:
            SmallChances(
                attempt,
                site,
                given,
                self.body,
                self._on_stored,
                self._is_storable,
                examples,
                deadline,
            ).search()

    def _is_storable(self, case: Case) -> bool:
        return _decoded(self.attempt, case.encoded) is not None

    def _draw_again(self, budget: int) -> None:
        """Its inputs are all tried, but not its draws. It gets more while its bound is in reach."""
        attempt, found, started = self.attempt, self.attempt.findings, monotonic()
        inputs = cycle(self._tried)
        while found.effort["examples"] < budget * (_IF_TIGHT if _is_tight(found) else 1):
            if monotonic() - started > TIME_SHARE * attempt.run.profile.timeout:
                found.is_cut_short = True
                return
            attempt.repeat += 1
            self._on_stored(next(inputs))

    def replay(self, counterexample: Counterexample) -> None:
        self._first, self.attempt.phase = None, "replaying"
        self.attempt.repeat = counterexample.repeat
        self._on_stored(counterexample.case)

    def _on_stored(self, case: Mapping[str, Any]) -> None:
        failures: list[Exception] = []

        def stored_case() -> None:
            try:
                self._judge(_decoded(self.attempt, case) or {})
            except UnsatisfiedAssumption:
                failures.append(Inconclusive("the stored inputs do not meet the premises"))
            except Exception as failure:  # Kept from Hypothesis, which would add its own notes.
                failures.append(failure)

        run_once(stored_case)
        for failure in failures:
            raise failure

    def _confirm(self, shrunk: Refuted) -> None:
        """The verdict rests on what is stored. Shrinking may have ended in rounding."""
        for refutation in dict.fromkeys([shrunk, self._first or shrunk]):
            if _decoded(self.attempt, refutation.counterexample.case) is None:
                raise refutation
            self.replay(refutation.counterexample)
        why = "it did not break the claim on replay. Draw only with `evidence.rng`"
        self.attempt.suspect(f"{shrunk.counterexample}: {why}", self.attempt.site(""))

    def _count(self, search: Search, drawn: Inputs) -> None:
        inputs = cases.with_draws(drawn)
        key = cases.fingerprint(inputs)
        if key is not None and key in self._known and not self._first:
            search.scores, self._repeats = self._known[key], self._repeats + 1
            return
        try:
            self._judge(inputs)
        except UnsatisfiedAssumption:
            return  # Kept from Hypothesis, which would give up before a domain is counted through.
        self.attempt.findings.is_exact &= not cases.has_floats(self.attempt.case.encoded)
        self.attempt.case.choices = search.choices
        search.spent += 1
        self._tried += [self.attempt.case.encoded] if key is not None else []
        search.scores = self._known[key] = self.attempt.case.scores

    def _judge(self, inputs: Inputs) -> None:
        attempt, found = self.attempt, self.attempt.findings
        found.effort["examples"] += 1
        try:
            sizes = shapes.of(inputs)
            _on_inputs(attempt, self.body, inputs)
            found.reach(sizes)
        except Inconclusive as reason:
            found.effort["undecided examples"] += 1
            found.excuses.append(str(reason))
        except Refuted as refutation:
            self._first, attempt.phase = self._first or refutation, "shrinking"
            raise


def _is_tight(found: Findings) -> bool:
    return bool(found.tightest and (found.tightest.ratio or 0) > 0.99)


def _decoded(attempt: Attempt, case: Mapping[str, Any]) -> Inputs | None:
    with suppress(cases.Unreadable):
        return {k: cases.decode(each, attempt.claim.check.__module__) for k, each in case.items()}
    return None


def _on_inputs(attempt: Attempt, body: Body, inputs: Inputs) -> None:
    attempt.begin(inputs)
    try:
        # The check may change its inputs in place, so a rerun gets them anew.
        attempt.run_piece(
            partial(body, **inputs),
            lambda: body(**_decoded(attempt, attempt.case.encoded) or inputs),
            attempt.case.seed,
        )
    except Inconclusive:
        if not attempt.case.refutation:
            raise
    if attempt.case.refutation:  # The check has caught it.
        raise attempt.case.refutation
