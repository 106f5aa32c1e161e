"""A resolved scenario: each paper's parameters, family, assumptions and steps."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from theory.orders.assumptions import Assumptions
from theory.orders.audit import DEFAULT_LEVEL, Audit, audit
from theory.orders.expression import Relation
from theory.orders.family import Family
from theory.orders.grammar import parse_relation


class Section(BaseModel):
    """One paper's part of a scenario, as text."""

    model_config = ConfigDict(frozen=True)

    parameters: dict[str, JsonValue] = {}
    family: dict[str, str] = {}
    assumptions: dict[str, str] = {}
    readings: list[str] = []
    steps: dict[str, str] = {}
    dropped_steps: list[str] = []

    def parsed_assumptions(self) -> Assumptions:
        relations = {name: parse_relation(text) for name, text in self.assumptions.items()}
        return Assumptions(relations, frozenset(self.readings))

    def parsed_steps(self) -> dict[str, Relation]:
        return {name: parse_relation(text) for name, text in self.steps.items()}

    def parsed_family(self) -> Family:
        return Family(self.family)

    def audit(self, values: Mapping[str, float], level: float = DEFAULT_LEVEL) -> Audit | None:
        if not (self.assumptions or self.steps):
            return None
        family = self.parsed_family()
        return audit(self.parsed_assumptions(), self.parsed_steps(), family, values, level)


class Scenario(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    sections: dict[str, Section]
    source: str = "default"
    """The shipped name or the path, as the user gave it."""
    edited_tables: list[str] = Field(default=[], exclude=True)
    """Those that the user's own files have entries in, as `paper.table`."""

    @property
    def edited(self) -> list[str]:
        return list(dict.fromkeys(table.rpartition(".")[0] for table in self.edited_tables))

    def section(self, paper: str) -> Section:
        return self.sections.get(paper, Section())
