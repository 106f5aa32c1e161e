"""Hold a scenario against its papers, and give each paper its parameters."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any

from pydantic import JsonValue

from theory.errors import InputError, did_you_mean
from theory.orders.advice import misread
from theory.orders.expression import exp10, log10_of, rewritten, substituting, symbols_in
from theory.orders.syntax.grammar import parse_expression, symbol_named
from theory.results.scenario import Scenario
from theory.scenarios.papers import Paper, parse_number, validated

# A section this like a paper's name is a slip, whose edits would silently have no effect.
_SLIP_LIKENESS = 0.8


def parameters_of(scenario: Scenario, paper: Paper) -> Any:
    """The paper's own model of its parameters; plain attributes if it has none."""
    section = scenario.section(paper.name)
    numbers = section.numbers().items()
    values = section.parameters | {
        k: each for k, each in numbers if not paper.parameters or k in paper.parameters.model_fields
    }
    with _at(scenario, f"[{paper.name}.parameters]"):
        if paper.parameters is not None:
            return validated(paper.parameters, values)
        return SimpleNamespace(**{key: _as_number(key, each) for key, each in values.items()})


def values_of(scenario: Scenario, paper: Paper) -> dict[str, float]:
    """The finite value of each symbol that has one."""
    parameters = parameters_of(scenario, paper)
    if paper.parameters is not None:
        given = parameters.symbols()
    else:
        given = {k: float(v) for k, v in vars(parameters).items() if type(v) in (int, float)}
    section = scenario.section(paper.name)
    values = {section.symbol(key): value for key, value in given.items()}
    log10s = {name: math.log10(value) for name, value in values.items() if value > 0}
    defined = section.parsed_assumptions().definitions
    for name, side in defined.items():
        with suppress(KeyError):
            values.setdefault(name, exp10(log10_of(rewritten(side, substituting(defined)), log10s)))
    return values


def check_scenario(scenario: Scenario, papers: Mapping[str, Paper]) -> None:
    """Raise `InputError` for the first thing in the scenario that is wrong."""
    for name, section in scenario.sections.items():
        paper = papers.get(name) or Paper(name, title=name)
        stem = re.split(r"[^a-z]", name)[0]  # cutmix-2 is named so on purpose.
        hint = did_you_mean(name, papers, likeness=_SLIP_LIKENESS)
        if hint and name not in papers and stem not in papers:
            raise InputError(
                f"{scenario.source}: [{name}] is no known paper.{hint} "
                "For a paper of your own, choose a name less like that."
            )
        for case in section.cases().values():
            _check_lines(scenario.with_section(name, case), paper)
            _check_symbols(scenario.with_section(name, case), paper)
        if check_family := getattr(parameters_of(scenario, paper), "_check_family", None):
            with _at(scenario, f"[{name}.family]"):
                check_family(section.parsed_family())


def _check_lines(scenario: Scenario, paper: Paper) -> None:
    section = scenario.section(paper.name)
    for table, lines in (("assumptions", section.assumptions), ("steps", section.steps)):
        for key, text in lines.items():
            with _at(scenario, f"[{paper.name}.{table}] {key}:"):
                if section.relation(text).defines and table == "steps":
                    raise InputError("an equation belongs in the assumptions. For a Θ, write ~.")
    for key, text in section.family.items():
        with _at(scenario, f"[{paper.name}.family] {key}:"):
            if others := symbols_in(parse_expression(text, section.parsed_constants())):
                raise InputError(f"write it in terms of d alone, without {others[0]}.")
            if key == "d":
                raise InputError("d is what the others grow with. Remove this line.")
            if symbol_named(key) in section.constants:
                raise InputError("it is declared a constant too. Remove one of the two.")


def _check_symbols(scenario: Scenario, paper: Paper) -> None:
    section, known = scenario.section(paper.name), list(values_of(scenario, paper))
    formulas = section.parsed_family().formulas
    for table, lines in (("assumptions", section.assumptions), ("steps", section.steps)):
        for key, text in lines.items():
            with _at(scenario, f"[{paper.name}.{table}] {key}:"):
                for symbol in section.relation(text).symbols:
                    known.append(symbol)
                    if formulas and symbol not in formulas:
                        hint = misread(symbol) or did_you_mean(symbol, formulas).strip()
                        raise InputError(
                            f"the family does not say how {symbol} grows. "
                            + (hint or f"Add it to [{paper.name}.family].")
                        )
    for key in section.family:
        if paper.parameters is not None and section.symbol(key) not in known:
            with _at(scenario, f"[{paper.name}.family] {key}:"):
                raise InputError(f"unknown key.{did_you_mean(key, known)}")


@contextmanager
def _at(scenario: Scenario, place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        mend = str(error).replace("[<paper>", place.partition(".")[0])
        raise InputError(f"{scenario.source}: {place} {mend}") from None


def _as_number(key: str, value: JsonValue) -> Any:
    try:
        return [*map(parse_number, value)] if isinstance(value, list) else parse_number(value)
    except ValueError as error:
        raise InputError(f"{key}: {error}.") from None
