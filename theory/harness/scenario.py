"""A resolved scenario: each paper's parameters, family, assumptions and steps."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from theory.errors import InputError, did_you_mean
from theory.harness.papers import Paper, parse_number
from theory.orders.assumptions import Assumptions
from theory.orders.audit import DEFAULT_LEVEL, Audit, audit
from theory.orders.expression import Relation, symbols_in
from theory.orders.family import Family
from theory.orders.grammar import parse_expression, parse_relation

# A section this like a paper's name is a slip, whose edits would silently have no effect.
_SLIP_LIKENESS = 0.8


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
    edited: list[str] = Field(default=[], exclude=True)
    """The sections that the user's own files mention."""

    def section(self, paper: str) -> Section:
        return self.sections.get(paper, Section())

    def parameters(self, paper: Paper) -> Any:
        """The paper's own model of its parameters; plain attributes if it has none."""
        values = self.section(paper.name).parameters
        with self._at(paper.name, "parameters"):
            if paper.parameters is not None:
                return paper.parameters._read(values)
            return SimpleNamespace(**{key: _as_number(key, each) for key, each in values.items()})

    def values(self, paper: Paper) -> dict[str, float]:
        """The finite value of each symbol that has one."""
        parameters = self.parameters(paper)
        if paper.parameters is not None:
            return parameters.symbols()
        return {k: float(v) for k, v in vars(parameters).items() if type(v) in (int, float)}

    def check(self, papers: Mapping[str, Paper]) -> None:
        """Raise `InputError` for the first thing in the scenario that is wrong."""
        for name, section in self.sections.items():
            paper = papers.get(name) or Paper(name, title=name)
            stem = re.split(r"[^a-z]", name)[0]  # cutmix-2 is named so on purpose.
            hint = did_you_mean(name, papers, likeness=_SLIP_LIKENESS)
            if hint and name not in papers and stem not in papers:
                raise InputError(
                    f"{self.source}: [{name}] is no known paper.{hint} "
                    "For a paper of your own, choose a name less like that."
                )
            self._check_symbols(paper, section, self.values(paper))
            if paper.parameters is not None:
                with self._at(name, "family"):
                    self.parameters(paper)._check_family(section.parsed_family())

    def _check_symbols(self, paper: Paper, section: Section, values: Mapping[str, float]) -> None:
        used = set()
        for table, lines in (("assumptions", section.assumptions), ("steps", section.steps)):
            for key, text in lines.items():
                with self._at(paper.name, table, key):
                    symbols = parse_relation(text).symbols
                    used.update(symbols)
                    for symbol in symbols:
                        if section.family and symbol not in section.family:
                            hint = did_you_mean(symbol, section.family)
                            raise InputError(
                                f"the family does not say how {symbol} grows."
                                + (hint or f" Add it to [{paper.name}.family].")
                            )
        for key, text in section.family.items():
            with self._at(paper.name, "family", key):
                if others := symbols_in(parse_expression(text)):
                    raise InputError(f"write it in terms of d alone, without {others[0]}.")
                if key == "d":
                    raise InputError("d is what the others grow with. Remove this line.")
                if paper.parameters is not None and key not in (*used, *values):
                    raise InputError(f"unknown key.{did_you_mean(key, [*used, *values])}")

    @contextmanager
    def _at(self, paper: str, table: str, key: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            place = f"[{paper}.{table}] {key}: " if key else f"[{paper}.{table}] "
            raise InputError(f"{self.source}: {place}{error}") from None


def _as_number(key: str, value: JsonValue) -> Any:
    try:
        return [*map(parse_number, value)] if isinstance(value, list) else parse_number(value)
    except ValueError as error:
        raise InputError(f"{key}: {error}.") from None
