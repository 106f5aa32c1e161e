"""A resolved scenario: each paper's parameters, family, assumptions and steps."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from theory.errors import InputError
from theory.notation.macros import written_out
from theory.orders.assumptions import Assumptions
from theory.orders.audit import DEFAULT_LEVEL, Audit, audit, combined
from theory.orders.expression import spelled
from theory.orders.family import Family
from theory.orders.relations import Relation
from theory.orders.syntax.grammar import parse_expression, parse_relation, parse_step, symbol_named
from theory.orders.syntax.powers import Value


class Section(BaseModel):
    """One paper's part of a scenario, as text."""

    model_config = ConfigDict(frozen=True)

    parameters: dict[str, JsonValue] = {}
    family: dict[str, str] = {}
    assumptions: dict[str, str] = {}
    readings: list[str] = []
    steps: dict[str, str] = {}
    dropped_steps: list[str] = []
    constants: dict[str, JsonValue] = {}
    """Each is "large", "small", a number, or a list of numbers that are taken in turn."""

    def cases(self) -> "dict[str, Section]":
        """The section with one value for each constant, under a label such as `q = 3`."""
        lists = {name: each for name, each in self.constants.items() if isinstance(each, list)}
        chosen = (dict(zip(lists, values, strict=True)) for values in product(*lists.values()))
        return {
            ", ".join(f"{name} = {value}" for name, value in each.items()): self.model_copy(
                update={"constants": self.constants | each}
            )
            for each in chosen
        }

    def written_out(self, macros: str) -> "Section":
        tables = {name: getattr(self, name) for name in ("family", "assumptions", "steps")}
        return self.model_copy(
            update={
                k: {key: written_out(e, macros) for key, e in each.items()}
                for k, each in tables.items()
            }
        )

    def parsed_constants(self) -> dict[str, Value]:
        """Of a list, the first."""
        firsts = {
            k: each[0] if isinstance(each, list) else each for k, each in self.constants.items()
        }
        return {k: _value(str(each)) for k, each in firsts.items()}

    def numbers(self) -> dict[str, int | float]:
        """The constants that have a value."""
        exact = {
            k: each for k, each in self.parsed_constants().items() if isinstance(each, Fraction)
        }
        return {k: int(each) if each.denominator == 1 else float(each) for k, each in exact.items()}

    def relation(self, text: str) -> Relation:
        return parse_relation(text, self.parsed_constants())

    def parsed_assumptions(self) -> Assumptions:
        relations = {name: self.relation(text) for name, text in self.assumptions.items()}
        return Assumptions(relations, frozenset(self.readings))

    def parsed_steps(self) -> dict[str, Relation]:
        constants = self.parsed_constants()
        return {name: parse_step(text, constants) for name, text in self.steps.items()}

    def parsed_family(self) -> Family:
        """With the symbols that the assumptions define, unless it gives them itself."""
        if not self.family:
            return Family({})
        defined = {k: spelled(each) for k, each in self.parsed_assumptions().definitions.items()}
        given = {self.symbol(key): self._in_numbers(text) for key, text in self.family.items()}
        return Family(given | {name: each for name, each in defined.items() if name not in given})

    def symbol(self, key: str) -> str:
        """What the relations call a key of the family or the parameters, such as `σ₀` or `T^*`."""
        if (name := symbol_named(key)) == key or name in (*self.family, *self.parameters):
            return key
        relations = [*self.parsed_assumptions().relations.values(), *self.parsed_steps().values()]
        return name if any(name in each.symbols for each in relations) else key

    def audit(self, values: Mapping[str, float], level: float = DEFAULT_LEVEL) -> Audit | None:
        if not (self.assumptions or self.steps):
            return None
        audits = {
            label: audit(e.parsed_assumptions(), e.parsed_steps(), e.parsed_family(), values, level)
            for label, e in self.cases().items()
        }
        return audits.get("") or combined(audits)

    def edits_of(self, own: "Section") -> list[str]:
        """The assumptions and constants that are not as in a section that has any."""
        ours, theirs = (
            {
                name: str(text).replace(" ", "")
                for name, text in (e.assumptions | e.constants).items()
            }
            for e in (self, own)
        )
        return [name for name in theirs | ours if theirs and ours.get(name) != theirs.get(name)]

    def _in_numbers(self, formula: str) -> str:
        meant = parse_expression(formula, self.parsed_constants())
        with suppress(InputError):
            if parse_expression(formula) == meant:
                return formula
        return spelled(meant)


def _value(text: str) -> Value:
    return "large" if text == "large" else "small" if text == "small" else Fraction(text)


class _HasMacros(Protocol):
    @property
    def macros(self) -> str: ...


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

    @property
    def is_default(self) -> bool:
        """That one is ours, so a run need not spend a second on checking it."""
        return self.source == "default"

    def section(self, paper: str) -> Section:
        return self.sections.get(paper, Section())

    def written_out(self, papers: Mapping[str, _HasMacros]) -> "Scenario":
        """Without the papers' own LaTeX macros."""
        sections = {
            k: self.section(k).written_out(papers[k].macros) for k in self.sections.keys() & papers
        }
        return self.model_copy(update={"sections": self.sections | sections})

    def with_section(self, paper: str, section: Section) -> "Scenario":
        return self.model_copy(update={"sections": self.sections | {paper: section}})
