"""One attempt at a claim: the state behind `Evidence`, which the runner sets up and reads."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import TracebackType
from typing import Any, Literal

from theory.claims.case import Case
from theory.claims.declaration import Claim
from theory.claims.findings import Findings, Origin, Refuted
from theory.claims.pieces import Piece
from theory.claims.run import Run
from theory.claims.sites import Place, Site, present_place
from theory.claims.view import View
from theory.judging import operands
from theory.judging.comparisons import Score
from theory.judging.judge import Outcome
from theory.judging.operands import Number
from theory.measuring.generators import Reach
from theory.measuring.reruns import Reruns
from theory.measuring.starts import Start
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.results.records import Counterexample, Observation
from theory.search import cases
from theory.store.sources import Sources

__tracebackhide__ = True


Phase = Literal["searching", "shrinking", "replaying"]
"""While `shrinking`, a violation is taken as it is, since only the last one will be judged."""
Aside = Literal["recording", "scoring"]
"""A call that judges nothing. Its comparisons are only recorded, as under another rounding mode,
or only scored, for the adversary."""


@dataclass
class Control:
    unbroken: set[Place]
    """It goes on past its failures until it has broken these comparisons too."""
    has_gone_on: bool = False


@dataclass
class Attempt:
    claim: Claim
    run: Run
    fixtures: Mapping[str, Any] = field(default_factory=dict)
    """The check's other arguments, which pytest supplies."""
    control: Control | None = None
    """If that is run, in place of the claim itself."""
    stored: Counterexample | None = None
    """If only its constants and its family are to be tried."""

    # What has come of it
    findings: Findings = field(default_factory=Findings)
    tables_read: set[str] = field(default_factory=set)
    """By the check or by its control."""
    traceback: TracebackType | None = None

    # Where it is
    case: Case = field(default_factory=Case)
    repeat: int = 0
    """How many times all the inputs have been tried, if the check draws beside them."""
    piece: Piece | None = None
    phase: Phase = "searching"
    aside: Aside | None = None

    def __post_init__(self) -> None:
        self.view = View(self.claim, self.run, self._note_reading)

    def _note_reading(self, tables: set[str]) -> None:
        self.findings.reads.update(tables)
        self.tables_read.update(tables)

    @property
    def sources(self) -> Sources | None:
        return self.run.sources.get(self.claim.id)

    def for_each_constant(self, drive: "Callable[[Attempt], None]") -> None:
        """Run the check for each value of the constants, if it reads the scenario at all."""
        labels = self.run.scenario.section(self.claim.paper).cases()
        for label in [k for k in labels if self.stored and k == self.stored.constants] or labels:
            self.view = View(self.claim, self.run, self._note_reading, label)
            if self.claim.assuming:
                self.state_order_premises()
            drive(self)
            if not self.findings.reads:
                break

    @property
    def only_family(self) -> Family | None:
        formulas = self.stored and self.stored.family
        return Family(formulas, "the stored family") if formulas else None

    @property
    def setting(self) -> str:
        return cases.as_line(cases.describe(self.claim.case) | self.case.described)

    @property
    def origin(self) -> Origin:
        """The setting that the check is at."""
        found = self.findings
        read = [
            f"the scenario's {each}" for each in ("family", "parameters") if each in found.reads
        ]
        own = "; ".join(filter(None, [self.view.constants, self.setting, found.place]))
        return own or "".join(read[:1]) or "the check's own setting", self.case.seed

    def begin(self, inputs: Mapping[str, Any]) -> None:
        self.case = Case.of(inputs, self.run.seed, self.claim.id, self.repeat)

    def state_order_premises(self) -> None:
        if self.view.family.formulas:
            self.state(self.view.assumptions, self.view.family)

    def state(self, assumptions: Assumptions, family: Family) -> None:
        """A premise that was once broken stays so."""
        known = self.findings.premises
        for each in self.view.state(assumptions, family):
            if each.name not in known or known[each.name].met:
                known[each.name] = each

    def site(self, what: str) -> Site:
        sites, place = self.findings.sites, present_place()
        if place not in sites:
            sites[place] = Site(place, what)
        return sites[place]

    def aim(self, site: Site, closeness: Score) -> None:
        scores = self.case.scores
        scores[site.place] = max(closeness, scores.get(site.place, closeness))

    @cached_property
    def reach(self) -> Reach:
        return Reach.of(self.claim.check, dict(self.fixtures))

    @cached_property
    def reruns(self) -> Reruns:
        return Reruns(self.reach.namespaces)

    def run_piece(
        self,
        call: Callable[[], object],
        again: Callable[[], object] | None = None,
        seed: int | None = None,
    ) -> None:
        """Call the user's code. If it breaks a comparison, it is called `again`.

        `seed` is what the global generators have just been seeded with, if they have.
        """
        start = Start(self.reach.generators, seed)
        piece = Piece(again or call, start, partial(self.set_aside, "recording"))
        outer, self.piece = self.piece, piece
        try:
            call()
        finally:
            self.piece = outer
        found = self.findings
        found.has_drawn = found.has_drawn or start.is_left()
        found.is_exact &= not (found.has_drawn or self.reach.may_draw)

    @contextmanager
    def set_aside(self, aside: Aside) -> Iterator[Mapping[Hashable, Score]]:
        """Nothing that is found within it counts."""
        kept = self.findings, self.case.scores, self.aside
        self.findings, self.case.scores, self.aside = Findings(), {}, self.aside or aside
        try:
            yield self.case.scores
        finally:
            self.findings, self.case.scores, self.aside = kept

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
        if self.control and not self.aside:
            self.control.unbroken.discard(site.place)

    def keep_if_tightest(self, seen: Observation) -> None:
        """0 against 0 is kept only for want of anything else."""

        def closeness(of: Observation) -> float:
            return -1 if of.observed == 0 == of.allowed and not of.spelled else of.ratio or 0.0

        if (found := self.findings).tightest is None or closeness(seen) > closeness(found.tightest):
            found.tightest = self.placed(seen)

    def placed(self, seen: Observation) -> Observation:
        parts = [self.view.constants * bool(self.findings.reads), seen.setting or self.setting]
        return seen.model_copy(update={"setting": "; ".join(filter(None, parts))})

    def refute(
        self,
        seen: Observation,
        site: Site,
        *,
        family: dict[str, str] | None = None,
    ) -> None:
        """End the check, unless it is to go on past its failures."""
        if self.aside:
            return
        if control := self.control:
            control.unbroken.discard(site.place)
            if control.unbroken:
                control.has_gone_on = True
                return
        found = Counterexample(
            **dict(self.placed(seen)),
            case=self.case.encoded,
            family=family,
            premises=self.view.premises_on(family) if family else [],
            constants=self.view.constants,
            repeat=self.repeat,
        )
        self.findings.refuted_at = ("", 0) if self.findings.ladders else self.origin
        self.case.refutation = Refuted(found)
        raise self.case.refutation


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
