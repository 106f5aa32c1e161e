"""What a check has found so far."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from theory.claims.readings import Readings
from theory.claims.sites import Place, Site
from theory.results.plots import Plot
from theory.results.records import (
    OUT_OF_REACH,
    OWN,
    Counterexample,
    Families,
    Ladder,
    Observation,
    Premise,
    Rate,
)
from theory.results.runs import CrossChecked

# A search tries many settings; the report needs only those nearest to their bound, and the finest.
_RATES_KEPT = 24


Origin = tuple[str, int]
"""A setting in words, and the seed that tells its inputs from any others."""


class Refuted(Exception):
    """Ends a check at its counterexample. Hypothesis shrinks it like any failure."""

    def __init__(self, counterexample: Counterexample) -> None:
        super().__init__(counterexample.what)
        self.counterexample = counterexample


@dataclass
class Findings:
    effort: Counter[str] = field(default_factory=Counter)
    judged: int = 0
    """How many comparisons could have failed."""
    doubts: list[str] = field(default_factory=list)
    """Reasons why the claim cannot be said to hold."""
    excuses: list[str] = field(default_factory=list)
    """Why single inputs told nothing. They matter only if no input told anything."""
    tightest: Observation | None = None
    premises: dict[str, Premise] = field(default_factory=dict)
    measurements: dict[str, JsonValue] = field(default_factory=dict)
    at_parameters: list[Observation] = field(default_factory=list)
    ladders: list[Ladder] = field(default_factory=list)
    cross_checks: list[CrossChecked] = field(default_factory=list)
    rates: list[Rate] = field(default_factory=list)
    plots: dict[str, Plot] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)
    """Of what the check has measured and plotted. Whatever else is kept is of a counterexample."""
    place: str = ""
    """The family, size or setting that the check's own function has just been given."""
    refuted_at: Origin | None = None
    ran: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    reads: set[str] = field(default_factory=set)
    sites: dict[Place, Site] = field(default_factory=dict)
    readings: Readings = field(default_factory=Readings)
    reached: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The largest shape of each list or array."""
    rounding: Observation | None = None
    proofs: int = 0
    has_drawn: bool = False
    """From a generator that the inputs do not fix."""
    is_cut_short: bool = False
    seconds_sampling: float = 0.0
    lacks_a_witness: bool = False
    is_exhaustive: bool = False
    """Whether every possible input was tried."""
    is_exact: bool = True
    """Whether no comparison was of floats or of chance."""

    @property
    def is_proof(self) -> bool:
        if self.excuses or self.ladders or self.effort["trials"] or self.effort["programs"]:
            return False
        return (
            self.proofs == self.judged
            if not self.effort["examples"]
            else self.is_exhaustive and self.is_exact
        )

    @property
    def suspicions(self) -> list[str]:
        return [why for each in self.sites.values() if (why := each.suspicion)]

    @property
    def blind_spots(self) -> list[str]:
        """Of each comparison that could nowhere have been seen to fail, what it has established."""
        return [e.blind[0] for e in self.sites.values() if e.blind and len(e.blind) >= e.tests]

    def reach(self, shapes: Mapping[str, tuple[int, ...]]) -> None:
        for name, shape in shapes.items():
            self.reached[name] = max(self.reached.get(name, shape), shape, key=math.prod)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        outer, self.place = self.place, place
        try:
            yield
        finally:
            self.place = outer

    def origin_of(self, name: str) -> str:
        origin = self.origins.get(name, self.refuted_at)
        if origin is None:
            return "the settings that were tried"
        return OWN if origin == self.refuted_at else origin[0]

    def onset(self) -> float | None:
        """The size from which every ladder along the first family was seen to hold."""
        paths = [(each.formulas, each.axis) for each in self.ladders]
        own = [each for each, path in zip(self.ladders, paths, strict=True) if path == paths[0]]
        onsets = [each.onset for each in own]
        return max(filter(None, onsets)) if onsets and all(onsets) else None

    def as_fields(self) -> dict[str, Any]:
        """The fields of a `ClaimResult` that evidence fills in."""
        nearest = sorted(
            dict.fromkeys(self.rates),
            key=lambda rate: -(rate.events + 1) / rate.trials / max(rate.bound, 1 / rate.trials),
        )
        kept = nearest[:_RATES_KEPT]
        finest = sorted((e for e in nearest if e.is_telling), key=lambda e: e.high)[:1]
        partly_blind = [
            f"In {len(each.blind):,} of {each.tests:,} cases {OUT_OF_REACH}, "
            f"as here: {each.blind[-1]}."
            for each in self.sites.values()
            if 0 < len(each.blind) < each.tests
        ]
        return {
            "effort": dict(self.effort),
            "tightest": self.tightest,
            "reached": {name: [*each] for name, each in self.reached.items()},
            "rounding": self.rounding,
            "readings": self.readings.taken,
            "premises": list(self.premises.values()),
            "measurements": self.measurements,
            "ran": list(dict.fromkeys(self.ran)),
            "at_parameters": self.at_parameters,
            "ladders": self.ladders,
            "families": Families.of(self.ladders) if self.ladders else None,
            "cross_checks": self.cross_checks,
            "rates": [*dict.fromkeys([*kept, *finest])],
            "plots": list(self.plots.values()),
            "notes": list(dict.fromkeys([*self.notes, *partly_blind])),
            "reads": sorted(self.reads),
        }
