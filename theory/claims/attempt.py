"""One attempt at a claim: the state behind `Evidence`, which the runner sets up and reads."""

import random
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import TracebackType
from typing import Any

import numpy as np

from theory._seeds import derive_seed
from theory.claims.declaration import Claim
from theory.claims.findings import Findings, Origin, Refuted
from theory.claims.pieces import Piece
from theory.claims.run import Run
from theory.claims.sites import Place, Site, present_place
from theory.errors import ClaimError
from theory.judging import operands
from theory.judging.comparisons import Score
from theory.judging.judge import Outcome
from theory.judging.operands import Number
from theory.measuring.generators import Reach
from theory.measuring.reruns import Reruns
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.orders.finite import ratio_at
from theory.results.records import Counterexample, Observation, Premise
from theory.results.scenario import Scenario, Section
from theory.scenarios.checking import parameters_of, values_of
from theory.scenarios.papers import Paper, Parameters
from theory.search import cases
from theory.store.sources import Sources

__tracebackhide__ = True


@dataclass
class Attempt:
    claim: Claim
    run: Run
    is_control: bool = False
    only_family: Family | None = None
    only_constants: str = ""
    tables_read: set[str] = field(default_factory=set)
    """By the check or by its control."""
    constants: str = ""
    """The present values of those that have several, as in `q = 3`."""
    findings: Findings = field(default_factory=Findings)
    fixtures: Mapping[str, Any] = field(default_factory=dict)
    """The check's other arguments, which pytest supplies."""
    case: dict[str, Any] = field(default_factory=dict)
    described: dict[str, str] = field(default_factory=dict)
    """The present inputs, encoded and as text, before the check could change them in place."""
    refutation: Refuted | None = None
    traceback: TracebackType | None = None
    case_seed: int = 0
    repeat: int = 0
    """How many times all the inputs have been tried, if the check draws beside them."""
    piece: Piece | None = None
    """What is being run."""
    scores: dict[Hashable, Score] = field(default_factory=dict)
    """How near the present inputs have come to breaking each comparison."""
    is_shrinking: bool = False
    """Whether a violation is taken as it is, since only the last one will be judged."""
    is_replay: bool = False
    is_lenient: bool = False
    """Whether comparisons are only recorded, as in a rerun under another rounding mode."""
    is_probing: bool = False
    """Whether they are only scored, for the adversary."""
    unbroken: set[Place] = field(default_factory=set)
    """A control goes on past its failures until it has broken these comparisons too."""
    has_failed: bool = False
    """Whether it has gone on so."""
    _stated: Assumptions | None = None

    @property
    def paper(self) -> Paper:
        return self.run.catalog.paper(self.claim.paper)

    @property
    def sources(self) -> Sources | None:
        return self.run.sources.get(self.claim.id)

    @cached_property
    def scenario(self) -> Scenario:
        """The run's, with the present value of each constant."""
        whole, paper = self.run.scenario, self.claim.paper
        return (
            whole.with_section(paper, whole.section(paper).cases()[self.constants])
            if self.constants
            else whole
        )

    def in_each_case(self, drive: "Callable[[Attempt], None]") -> None:
        """Run the check for each value of the constants, if it reads the scenario at all."""
        cases = self.run.scenario.section(self.claim.paper).cases()
        for label in [k for k in cases if k == self.only_constants] or cases:
            self.constants = label
            for name in ("scenario", "parameters", "family", "assumptions", "limits"):
                vars(self).pop(name, None)
            if self.claim.assuming:
                self.state_order_premises()
            drive(self)
            if not self.findings.reads:
                break

    def section(self, *tables: str) -> Section:
        """The paper's part of the scenario, of which these tables are to be read."""
        section = self.scenario.section(self.claim.paper)
        self.findings.reads.update(tables, ["constants"] if tables and section.constants else [])
        self.tables_read.update(tables)
        return section

    @cached_property
    def parameters(self) -> Any:
        self.section("parameters")
        return parameters_of(self.scenario, self.paper)

    @cached_property
    def family(self) -> Family:
        return self.section("family").parsed_family()

    @cached_property
    def assumptions(self) -> Assumptions:
        extra = {text: self.section().relation(text) for text in self.claim.assuming}
        return self.section("assumptions").parsed_assumptions().adding(extra)

    @property
    def setting(self) -> str:
        return cases.as_line(cases.describe(self.claim.case) | self.described)

    @property
    def origin(self) -> Origin:
        """The setting that the check is at."""
        found = self.findings
        read = [
            f"the scenario's {each}" for each in ("family", "parameters") if each in found.reads
        ]
        own = "; ".join(filter(None, [self.constants, self.setting, found.place]))
        return own or "".join(read[:1]) or "the check's own setting", self.case_seed

    def begin(self, inputs: Mapping[str, Any]) -> None:
        self.case, self.described, self.scores = {}, {}, {}
        self.refutation = None
        self._note(inputs)
        for name, each in inputs.items():
            if isinstance(each, cases.Draws):
                each.after_draw = partial(self._note, {name: each})

    def _note(self, inputs: Mapping[str, Any]) -> None:
        self.case = self.case | {name: cases.encode(inputs[name]) for name in sorted(inputs)}
        self.described |= cases.describe(inputs)
        # Hypothesis would give the global generators one seed for all inputs.
        self.case_seed = derive_seed(
            self.run.seed, self.claim.id, self.case, *filter(None, [self.repeat])
        )
        random.seed(self.case_seed)
        np.random.seed(self.case_seed % 2**32)

    @cached_property
    def limits(self) -> Parameters | None:
        """The paper's parameters, if it declares their ranges and the scenario gives them."""
        is_given = self.paper.parameters and self.section().parameters
        return parameters_of(self.scenario, self.paper) if is_given else None

    def state_order_premises(self) -> None:
        if self.family.formulas:
            self.state(self.assumptions, self.family)

    def state(self, assumptions: Assumptions, family: Family) -> None:
        finite, self._stated = values_of(self.scenario, self.paper), assumptions
        for name, relation in assumptions.relations.items():
            if missing := set(relation.symbols) - set(family.formulas):
                raise ClaimError(f"The family does not say how {min(missing)} grows, in {name}.")
            if name in self.findings.premises and not self.findings.premises[name].met:
                continue
            self.findings.premises[name] = Premise(
                name=name,
                statement=relation.text,
                met=relation.holds(family.orders),
                slack=str(relation.slack(family.orders)),
                ratio=ratio_at(relation, finite),
            )

    def _premises_on(self, formulas: dict[str, str]) -> list[Premise]:
        """Those last stated, and otherwise the scenario's if it is a family of the paper's
        symbols."""
        relations = (self._stated or self.section().parsed_assumptions()).relations
        orders = Family(formulas).orders
        return [
            Premise(name=k, statement=e.text, met=e.holds(orders), slack=str(e.slack(orders)))
            for k, e in relations.items()
            if all({*each.symbols} <= {*orders} for each in relations.values())
        ]

    def missed_at(self, values: Mapping[str, Any]) -> list[str]:
        """The scenario's assumptions whose small side is the larger one at these values."""
        numbers = {k: float(each) for k, each in values.items() if isinstance(each, int | float)}
        relations = self.section().parsed_assumptions().relations.items()
        return [
            name for name, each in relations if each.strict and (ratio_at(each, numbers) or 0) > 1
        ]

    def site(self, what: str) -> Site:
        place = present_place()
        return self.findings.sites.setdefault(place, Site(place, what))

    def aim(self, site: Site, closeness: Score) -> None:
        self.scores[site.place] = max(closeness, self.scores.get(site.place, closeness))

    @cached_property
    def reach(self) -> Reach:
        return Reach.of(self.claim.check, dict(self.fixtures))

    @cached_property
    def reruns(self) -> Reruns:
        return Reruns(self.reach.namespaces)

    def run_piece(
        self, call: Callable[[], object], again: Callable[[], object] | None = None
    ) -> None:
        """Call the user's code. If it breaks a comparison, it is called `again`."""
        outer, self.piece = self.piece, (piece := Piece(again or call, self.reach, self._aside))
        try:
            call()
        finally:
            self.piece = outer
        found = self.findings
        found.has_drawn = found.has_drawn or piece.has_drawn()
        found.is_exact &= not (found.has_drawn or self.reach.may_draw)

    @contextmanager
    def _aside(self) -> Iterator[None]:
        kept = self.findings, self.scores, self.is_lenient
        self.findings, self.scores, self.is_lenient = Findings(), {}, True
        try:
            yield
        finally:
            self.findings, self.scores, self.is_lenient = kept

    @contextmanager
    def probing(self) -> Iterator[Mapping[Hashable, Score]]:
        with self._aside():
            self.is_probing = True
            try:
                yield self.scores
            finally:
                self.is_probing = False

    def record(
        self, outcome: Outcome, seen: Observation, site: Site, why: str = "", **more: Any
    ) -> None:
        """Act on the judge's word on a comparison. What is `open` is the caller's to explain."""
        if outcome == "refuted":
            self.refute(seen, site, **more)
        elif outcome == "suspect":
            self.suspect(f"{self.placed(seen)}: {why}", site)
        elif outcome == "holds":
            self.keep_if_tightest(seen)

    def suspect(self, why: str, site: Site) -> None:
        """The check goes on, since it may yet find a refutation."""
        site.suspicions.append(why)
        if not self.is_lenient:
            self.unbroken.discard(site.place)

    def keep_if_tightest(self, seen: Observation) -> None:
        """0 against 0 is kept only for want of anything else."""

        def closeness(of: Observation) -> float:
            return -1 if of.observed == 0 == of.allowed and not of.spelled else of.ratio or 0.0

        if (found := self.findings).tightest is None or closeness(seen) > closeness(found.tightest):
            found.tightest = self.placed(seen)

    def placed(self, seen: Observation) -> Observation:
        parts = [self.constants * bool(self.findings.reads), seen.setting or self.setting]
        return seen.model_copy(update={"setting": "; ".join(filter(None, parts))})

    def refute(
        self,
        seen: Observation,
        site: Site,
        *,
        family: dict[str, str] | None = None,
    ) -> None:
        """End the check, unless it is to go on past its failures."""
        if self.is_lenient:
            return
        self.unbroken.discard(site.place)
        self.has_failed |= bool(self.unbroken)
        if not self.unbroken:
            found = Counterexample(
                **dict(self.placed(seen)),
                case=self.case,
                family=family,
                premises=self._premises_on(family) if family else [],
                constants=self.constants,
                repeat=self.repeat,
            )
            self.findings.refuted_at = ("", 0) if self.findings.ladders else self.origin
            self.refutation = Refuted(found)
            raise self.refutation


def observation(
    what: str,
    observed: Number,
    allowed: Number,
    closeness: float,
    setting: str = "",
    *,
    is_lower: bool = False,
) -> Observation:
    are_floats = operands.fits_a_float(observed) and operands.fits_a_float(allowed)
    return Observation(
        what=what,
        observed=operands.as_float(observed),
        allowed=operands.as_float(allowed),
        ratio=closeness,
        setting=setting,
        is_lower=is_lower,
        spelled=None if are_floats else (operands.spelled(observed), operands.spelled(allowed)),
    )
