"""Try a claim that holds "for C large enough" on the finite settings that its assumptions allow."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from theory._seeds import seeded
from theory.claims.attempt import Attempt
from theory.claims.findings import Findings, Refuted
from theory.errors import ClaimError, Inconclusive
from theory.orders.finite import ratio_at
from theory.orders.relations import Comparison
from theory.results.records import Premise
from theory.search import settings
from theory.search.climber import Climber
from theory.search.settings import Span

__tracebackhide__ = True

# A failure counts only if it is still there at each of these multiples of the scenario's C.
_GROWTH = (1, 2, 4, 8)
# The constant hidden in an assumed O or Θ, whatever C is. Above 1, so that a ~ b leaves room to
# search, and not whole, so that a fixed parameter such as 2 does not sit on the edge of a ~ 1.
_ALLOWANCE = 2.5
# An ablation breaks a little-o by keeping its small side above this share of its large side.
_BROKEN = 0.22
# With no region, C goes up in so many steps, and the claim is judged at the last few.
_STEPS, _JUDGED = 10, 3


class Region:
    """From `evidence.region`. A setting is the scenario's parameters, with the spanned ones moved.

    It meets `a << b` if C a ≤ b, for its own parameter `C`. It meets an assumed `a <~ b` if
    a ≤ 2.5 b, and one that is `given` if a ≤ b.
    """

    def __init__(self, attempt: Attempt, spans: Mapping[str, Span], given: Sequence[str]) -> None:
        if unknown := {*spans, "C"} - {*type(attempt.view.parameters).model_fields}:
            raise ClaimError(f"A region needs the paper to have a parameter `{min(unknown)}`.")
        if isinstance(given, str):
            raise ClaimError("`given` takes a list of relations.")
        self._attempt, self._spans = attempt, spans
        assumed = attempt.view.assumptions.relations.items()
        self._relations = {text: (attempt.view.section().relation(text), 1.0) for text in given} | {
            f"assumption {name}": (relation, _ALLOWANCE) for name, relation in assumed
        }

    def near(self, aim: Mapping[str, float], C: float | None = None) -> Any:
        """The setting that is nearest to the aim, in logarithms. What the aim leaves out is as in
        the scenario. To find none shows nothing, so that is inconclusive."""
        C = C or self._attempt.view.parameters.C
        if setting := self._nearest(aim, C, [*self._relations]):
            self._attempt.findings.effort["settings"] += 1
            for name, (relation, _) in self._relations.items():
                premise = Premise(name=name, statement=relation.text, met=True)
                self._attempt.findings.premises.setdefault(name, premise)
            return setting
        if self._attempt.run.broken and C == self._attempt.view.parameters.C:
            raise Inconclusive("vacuous: no setting breaks the assumption and meets the premises")
        # Waive the relations from the last to the first, until there is one.
        names = [*self._relations]
        kept = (i for i in reversed(range(len(names))) if self._nearest(aim, C, names[:i]))
        blocker = names[index] if (index := next(kept, None)) is not None else "its spans"
        raise Inconclusive(f"the search finds no setting with C = {C:g}: {blocker} blocks it")

    def search(self, check: Callable[[Any], object], *, count: int = 24) -> None:
        """Call `check(setting)`, which makes comparisons, on about `count` settings, climbing
        toward the worst. A failure refutes only if it stays as C is doubled three times."""
        attempt, count = self._attempt, max(count, self._attempt.run.profile.scaled(count))
        climber = Climber(seeded(attempt.run.seed, attempt.claim.id, "settings"), count)
        doubts, missing = [], []
        lowest = {name: span.low for name, span in self._spans.items()}
        readings = attempt.findings.readings
        was_steered = readings.is_steered
        for index in range(count):
            readings.is_steered |= climber.has_climbed
            aim, attempt.case.scores = self._aim(climber) if index else lowest, {}
            try:
                first = self.near(aim)
            except Inconclusive as reason:
                missing.append(reason)
            else:
                try:
                    self._for_large_C(check, aim, first)
                except Inconclusive as reason:
                    doubts.append(reason)
            climber.tell(attempt.case.scores)
        readings.is_steered = was_steered
        if doubts or len(missing) == count:
            raise (doubts or missing)[0]

    def _aim(self, climber: Climber) -> dict[str, float]:
        point, aim = climber.point, {}
        for name, span in self._spans.items():
            share = point.coordinate(name)
            aim[name] = span.at(round(share) if point.rng.random() < point.oddness else share)
        return aim

    def _for_large_C(
        self, check: Callable[[Any], object], aim: Mapping[str, float], setting: Any
    ) -> None:
        attempt, found, C = self._attempt, self._attempt.findings, setting.C
        failures: list[Any] = []
        failure = None
        for factor in _GROWTH:
            try:
                setting = self.near(aim, factor * C) if failures else setting
            except Inconclusive as reason:
                raise Inconclusive(f"it fails at small C, and {reason}") from None
            is_last = factor == _GROWTH[-1]
            if not (failure := _failure(attempt, partial(check, setting), keep_rates=is_last)):
                return
            failures.append(failure.row(setting.C))
        found.measurements["the failure as C grows"] = [*failures]
        chances = [each.get("observed") or 0 for each in failures]
        if failure and attempt.claim.basis == "statistical" and 2 * chances[-1] < max(chances):
            why = "it fails less and less often as C grows"
            attempt.suspect(f"{failure.suspicion}: {why}", attempt.site(""))
        elif failure and failure.refutation:
            seen = failure.refutation.counterexample
            attempt.case.refutation = Refuted(
                seen.model_copy(update={"premises": self._met_by(setting)})
            )
            raise attempt.case.refutation.with_traceback(failure.refutation.__traceback__)
        elif failure:
            attempt.suspect(failure.suspicion, attempt.site(""))

    def _met_by(self, setting: Any) -> list[Premise]:
        values = setting.symbols()
        return [
            Premise(name=name, statement=each.text, met=True, ratio=ratio_at(each, values))
            for name, (each, _) in self._relations.items()
        ]

    def _nearest(self, aim: Mapping[str, float], C: float, names: Sequence[str]) -> Any:
        limits: list[tuple[Comparison, float]] = [
            (each, 1 / C if each.strict else allowance)
            for relation, allowance in map(self._relations.__getitem__, names)
            for each in relation.comparisons
        ]
        if broken := self._attempt.run.broken:
            limits.append((broken.negated(), 1 / _BROKEN if broken.strict else 1 / C))
        base = self._attempt.view.parameters.but(C=C)
        return settings.nearest(base, self._spans, dict(base) | dict(aim), limits)


def for_large_constant(attempt: Attempt, check: Callable[[float], object], up_to: float) -> None:
    """Come down from the largest C, to the least from which the check passes."""
    if not 4 <= up_to < math.inf:
        raise ClaimError(f"up_to = {up_to}: the largest C to try is a finite number, 4 or more.")
    values = [float(f"{up_to ** (step / _STEPS):.3g}") for step in range(_STEPS, -1, -1)]
    found, top = attempt.findings, values[:_JUDGED]
    failures = [_failure(attempt, partial(check, C), keep_rates=True) for C in top]
    found.effort["constants"] += len(top)
    if not (last := failures[0]):
        passed = [*takewhile(lambda pair: not pair[1], zip(top, failures, strict=True))]
        if len(passed) < 2:
            raise Inconclusive(f"it passes only at the largest C, {up_to:g}. Raise `up_to`")
        # What is seen below is no evidence for or against the claim, and is not kept.
        least, attempt.findings = passed[-1][0], Findings()
        try:
            lower = values[_JUDGED:] if len(passed) == _JUDGED else []
            least = [least, *takewhile(lambda C: _passes(attempt, partial(check, C)), lower)][-1]
        finally:
            attempt.findings = found
        earlier: Any = found.measurements.get("passes from C", 0)
        found.measurements["passes from C"] = max(least, earlier)
        found.origins["passes from C"] = "the comparisons that held", 0
        return None
    rows = [each.row(C) for C, each in zip(top, failures, strict=True) if each]
    found.measurements["the failure as C grows"] = [*rows[::-1]]
    ratios = [each.ratio for each in failures if each]
    if not last.refutation:
        return attempt.suspect(last.suspicion, attempt.site(""))
    if len(ratios) < _JUDGED or ratios[0] - 1 < 0.9 * (max(ratios) - 1):
        why = f"it fails at C = {up_to:g}, but less and less. Raise `up_to`"
        return attempt.suspect(f"{last.suspicion}: {why}", attempt.site(""))
    seen = last.refutation.counterexample
    setting = "; ".join(filter(None, [seen.setting, f"C = {top[0]:g}, the largest tried"]))
    attempt.case.refutation = Refuted(seen.model_copy(update={"setting": setting}))
    raise attempt.case.refutation


def _passes(attempt: Attempt, check: partial[object]) -> bool:
    """The check may not have been written for so small a C."""
    with suppress(Exception):
        return not _failure(attempt, check, keep_rates=False)
    return False


class _Failure(NamedTuple):
    """A refutation at one C, or else what is suspect there."""

    refutation: Refuted | None
    suspicion: str

    @property
    def ratio(self) -> float:
        return (self.refutation and self.refutation.counterexample.ratio) or math.inf

    def row(self, C: float) -> dict[str, Any]:
        seen = self.refutation and self.refutation.counterexample
        return {"C": C} | ({"observed": seen.observed, "allowed": seen.allowed} if seen else {})


def _failure(attempt: Attempt, check: partial[object], *, keep_rates: bool) -> _Failure | None:
    """What goes wrong is taken back out of the findings, since a larger C may mend it."""
    found, refutation = attempt.findings, None
    rates, before = len(found.rates), {k: len(each.suspicions) for k, each in found.sites.items()}
    try:
        with found.at(f"C = {at:g}" if isinstance(at := check.args[0], float) else str(at)):
            attempt.run_piece(check)
    except Refuted as raised:
        attempt.case.refutation, refutation = None, raised
    suspicions = [str(refutation.counterexample)] if refutation else []
    for place, site in found.sites.items():
        suspicions += site.suspicions[before.get(place, 0) :] if site.suspicion else []
        del site.suspicions[before.get(place, 0) :]
    if suspicions and not keep_rates:
        del found.rates[rates:]
    return _Failure(refutation, suspicions[0]) if suspicions else None
