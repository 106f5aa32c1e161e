"""One attempt at a claim: the state behind `Evidence`, which the runner sets up and reads."""

import math
import random
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from numbers import Rational
from types import TracebackType
from typing import Any

import numpy as np

from theory.claims.declaration import Claim
from theory.claims.findings import Findings, Refuted
from theory.claims.run import Run
from theory.claims.sites import Place, Site, present_place
from theory.errors import ClaimError
from theory.judging import operands
from theory.judging.comparisons import Score, Worst, ratio, score, worst_entry
from theory.judging.operands import Number
from theory.judging.rates import Event, can_reject, count_events, interval
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.orders.finite import ratio_at
from theory.orders.grammar import parse_relation
from theory.results.records import Counterexample, Observation, Premise, Rate
from theory.results.scenario import Section
from theory.scenarios.checking import parameters_of, values_of
from theory.scenarios.papers import Paper, Parameters
from theory.search import cases
from theory.simulate.seeds import derive_seed

__tracebackhide__ = True


@dataclass
class Attempt:
    claim: Claim
    run: Run
    is_control: bool = False
    only_family: Family | None = None
    findings: Findings = field(default_factory=Findings)
    fixtures: Mapping[str, Any] = field(default_factory=dict)
    """The check's other arguments, which pytest supplies."""
    case: dict[str, Any] = field(default_factory=dict)
    described: dict[str, str] = field(default_factory=dict)
    """The present inputs, encoded and as text, before the check could change them in place."""
    refutation: Refuted | None = None
    traceback: TracebackType | None = None
    case_seed: int = 0
    worsts: dict[Place, Worst] = field(default_factory=dict)
    scores: dict[Hashable, Score] = field(default_factory=dict)
    """How near the present inputs have come to breaking each comparison."""
    is_lenient: bool = False
    """Whether comparisons are only recorded, as at the neighbours of a violation."""
    unbroken: set[Place] = field(default_factory=set)
    """A control goes on past its failures until it has broken these comparisons too."""
    has_failed: bool = False
    """Whether it has gone on so."""

    @property
    def paper(self) -> Paper:
        return self.run.catalog.paper(self.claim.paper)

    def section(self, *tables: str) -> Section:
        """The paper's part of the scenario, of which these tables are to be read."""
        self.findings.reads.update(tables)
        return self.run.scenario.section(self.claim.paper)

    @cached_property
    def parameters(self) -> Any:
        self.findings.reads.add("parameters")
        return parameters_of(self.run.scenario, self.paper)

    @cached_property
    def family(self) -> Family:
        return self.section("family").parsed_family()

    @cached_property
    def assumptions(self) -> Assumptions:
        extra = {text: parse_relation(text) for text in self.claim.assuming}
        return self.section("assumptions").parsed_assumptions().adding(extra)

    @property
    def setting(self) -> str:
        return cases.as_line(cases.describe(self.claim.case) | self.described)

    def begin(self, inputs: Mapping[str, Any], seed: int | None = None) -> None:
        self.case, self.described, self.worsts, self.scores = {}, {}, {}, {}
        self.refutation = None
        self._note(inputs, seed)
        for name, each in inputs.items():
            if isinstance(each, cases.Draws):
                each.after_draw = partial(self._note, {name: each})

    def _note(self, inputs: Mapping[str, Any], seed: int | None = None) -> None:
        self.case = self.case | {name: cases.encode(inputs[name]) for name in sorted(inputs)}
        self.described |= cases.describe(inputs)
        # Hypothesis would give the global generators one seed for all inputs.
        self.case_seed = seed or derive_seed(self.run.seed, self.claim.id, self.case)
        random.seed(self.case_seed)
        np.random.seed(self.case_seed % 2**32)

    @cached_property
    def limits(self) -> Parameters | None:
        """The paper's parameters, if it declares their ranges and the scenario gives them."""
        is_given = self.paper.parameters and self.section().parameters
        return parameters_of(self.run.scenario, self.paper) if is_given else None

    def narrowed(self, given: Sequence[str]) -> tuple[Assumptions, Family]:
        """The assumptions with these relations, and the scenario's family moved to meet them."""
        if isinstance(given, str):
            raise ClaimError("`given` takes a list of relations.")
        self.state_order_premises()
        narrower = self.assumptions.adding({text: parse_relation(text) for text in given})
        family = self.family
        may_move = not self.run.only_own_family and not self.assumptions.broken_by(family.orders)
        if (
            may_move
            and {*narrower.symbols} <= {*family.orders}
            and narrower.broken_by(family.orders)
        ):
            orders = self.run.store.call(narrower.nearest, family.orders) or {}
            family = family.moved_to("the nearest family that meets the premises", orders)
        self._state(narrower, family)
        return narrower, family

    def state_order_premises(self) -> None:
        if self.family.formulas:
            self._state(self.assumptions, self.family)

    def _state(self, assumptions: Assumptions, family: Family) -> None:
        finite = values_of(self.run.scenario, self.paper)
        for name, relation in assumptions.relations.items():
            if missing := set(relation.symbols) - set(family.formulas):
                raise ClaimError(f"The family does not say how {min(missing)} grows, in {name}.")
            self.findings.premises[name] = Premise(
                name=name,
                statement=relation.text,
                met=relation.holds(family.orders),
                slack=str(relation.slack(family.orders)),
                ratio=ratio_at(relation, finite),
            )

    def compare(self, small: Any, large: Any, what: str, scale: Any, *, flipped: bool) -> None:
        if self.claim.basis == "exact" and not all(isinstance(e, Rational) for e in (small, large)):
            raise ClaimError(
                "A claim of basis `exact` compares one int or Fraction with another. "
                "For floats or arrays, use basis `search`."
            )
        try:
            low, high, scale = map(operands.reals, (small, large, scale))
        except ClaimError as error:
            error.args = (": ".join(filter(None, [what, str(error)])),)
            raise
        if not (size := np.broadcast(low, high).size):
            return
        if (high == math.inf).all():
            self.findings.excuses.append("the bound is infinite, so every value meets it")
            return
        worst = worst_entry(low, high, scale)
        sides = (worst.large, worst.small) if flipped else (worst.small, worst.large)
        seen = observation(what, *sides, ratio(worst.small, worst.large))
        self.findings.judged += 1
        self.findings.effort["comparisons"] += size
        are_exact = all(map(operands.are_exact, (low, high)))
        self.findings.is_exact &= are_exact
        site = self.site(what)
        site.note(worst, measured=sides[0])
        self.worsts[site.place] = max(worst, self.worsts.get(site.place, worst), key=_closeness)
        if worst.broken and site.explains(worst):
            self.put_down_to_rounding(site, seen)
        elif worst.broken:
            is_finite = math.isfinite(
                operands.as_float(worst.small) - operands.as_float(worst.large)
            )
            self.refute(seen, site, floats=worst if is_finite and not are_exact else None)
        else:
            self.aim(site, score(worst.small, worst.large))
            # An excess that rounding explains is no sign that the bound is tight.
            if worst.small <= worst.large:
                self.keep_if_tightest(seen)

    def site(self, what: str) -> Site:
        place = present_place()
        return self.findings.sites.get(place) or self.findings.sites.setdefault(
            place, Site(place, what)
        )

    def aim(self, site: Site, closeness: Score) -> None:
        self.scores[site.place] = max(closeness, self.scores.get(site.place, closeness))

    def put_down_to_rounding(self, site: Site, seen: Observation) -> None:
        self.scores.pop(site.place, None)
        self.findings.effort["rounding errors"] += 1
        self.findings.rounding = self.findings.rounding or self._placed(Observation(**dict(seen)))

    def test_rate(self, event: Event, least: float, most: float, what: str, trials: int) -> None:
        if not 0 <= most <= 1:
            raise ClaimError(f"{most} is no probability.")
        trials = max(trials, self.run.profile.scaled(trials))
        key = (self.run.seed, self.claim.id, what, self.case)
        count = count_events(event, least, most, trials, key)
        low, high = interval(count.events, count.trials)
        found, rate = self.findings, count.events / count.trials
        if least == 0 and not can_reject(most, trials):
            found.excuses.append("the bound is too near 1 for these trials to break it")
        else:
            found.judged += 1
        found.effort["trials"] += count.trials
        found.rates.append(
            Rate(
                what=what,
                setting=self.setting,
                events=count.events,
                trials=count.trials,
                low=low,
                high=high,
                bound=most,
            )
        )
        # The ratio uses the near end of the interval, so that chance alone keeps it under 1.
        closeness = max(ratio(low, most) if low else 0, ratio(least, high))
        seen = Observation(what=what, observed=rate, allowed=most, ratio=closeness)
        site = self.site(what)
        site.has_size |= count.events > 0
        # Half an event keeps the slope toward a small bound where none has happened yet.
        self.aim(site, max(score((count.events + 0.5) / count.trials, most), score(least, high)))
        if count.rejected:
            self.refute(seen, site)
        self.keep_if_tightest(seen)

    def keep_if_tightest(self, seen: Observation) -> None:
        closeness, found = seen.ratio or 0.0, self.findings
        if found.tightest is None or closeness > (found.tightest.ratio or 0.0):
            found.tightest = self._placed(seen)

    def _placed(self, seen: Observation) -> Observation:
        return seen.model_copy(update={"setting": seen.setting or self.setting})

    def refute(
        self,
        seen: Observation,
        site: Site,
        *,
        family: dict[str, str] | None = None,
        floats: Worst | None = None,
    ) -> None:
        """End the check, unless it is to go on past its failures."""
        if self.is_lenient:
            return
        self.unbroken.discard(site.place)
        self.has_failed |= bool(self.unbroken)
        if not self.unbroken:
            found = Counterexample(**dict(self._placed(seen)), case=self.case, family=family)
            self.refutation = Refuted(found, (site, floats) if floats else None)
            raise self.refutation


def _closeness(worst: Worst) -> Score:
    return score(worst.small, worst.large)


def observation(
    what: str, observed: Number, allowed: Number, closeness: float, setting: str = ""
) -> Observation:
    are_floats = operands.fits_a_float(observed) and operands.fits_a_float(allowed)
    return Observation(
        what=what,
        observed=operands.as_float(observed),
        allowed=operands.as_float(allowed),
        ratio=closeness,
        setting=setting,
        spelled=None if are_floats else (operands.spelled(observed), operands.spelled(allowed)),
    )
