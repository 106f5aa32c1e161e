"""Read scenario files, each laid over the one that it extends."""

import math
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from theory._files import read_text
from theory.errors import InputError, did_you_mean
from theory.orders.syntax.grammar import symbol_named
from theory.results.scenario import Scenario, Section
from theory.scenarios.checking import check_scenario, parameters_of
from theory.scenarios.papers import Paper, installed_papers, parse_number

_SHIPPED = Path(__file__).resolve().parent
_TABLES = ("parameters", "family", "assumptions", "steps", "constants")
MAX_CASES = 64
"""The most combinations of the constants' values."""
MAX_LINES = 200
"""The most entries in one table."""

_TOML_HINTS = (
    (r"=\s*[-+]?[\d.]*\d,\d", "A decimal comma? Write numbers with a point and no separator."),
    (r"[“”„‘’]", 'Use straight quotes, "like these".'),
    (r"=\s*[-+]?(\.\d|\d+\.(\s|$))", "Put a digit on each side of the point, as in 0.5."),
    (r"=\s*(True|False|TRUE|FALSE)", "Write true and false in lower case."),
    (r"=\s*\"[^\"]*\\", "A backslash is an escape here. Put LaTeX in 'single quotes'."),
    (r"=\s*[^\"'\[{\s][^\"']*$", 'Put formulas and fractions in quotes, as in "1/3".'),
)


def shipped_scenarios() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def load_scenario(source: str = "default", papers: Mapping[str, Paper] | None = None) -> Scenario:
    """Read and check a shipped scenario or a TOML file."""
    papers = installed_papers() if papers is None else papers
    check_scenario(scenario := read_scenario(source).written_out(papers), papers)
    return scenario


def check_installed(scenario: Scenario) -> None:
    """What can be checked before a user's own papers, with their macros, are imported."""
    papers = installed_papers()
    known = {name: each for name, each in scenario.sections.items() if name in papers}
    check_scenario(scenario.model_copy(update={"sections": known}).written_out(papers), papers)


def load_parameters(paper: Paper, scenario: str = "default") -> Any:
    """The paper's parameters in a shipped scenario or a TOML file."""
    return parameters_of(load_scenario(scenario, installed_papers() | {paper.name: paper}), paper)


def read_scenario(source: str) -> Scenario:
    """Resolve `extends`, without checking the values against any paper."""
    return _resolve(source, _locate(source, Path()), [])


def scenario_beside(paths: Iterable[Path]) -> str:
    """The scenario.toml that comes with these folders or files; failing that, the default."""
    folders = (path if path.is_dir() else path.parent for path in paths)
    found = dict.fromkeys(os.path.relpath(folder / "scenario.toml") for folder in folders)
    first, *others = [file for file in found if Path(file).is_file()] or ["default"]
    if others:
        raise InputError(f"{first} and {others[0]} both apply. Choose one with --scenario.")
    return first


def _locate(source: str, beside: Path) -> Path:
    if source.casefold() in shipped_scenarios():
        return _SHIPPED / f"{source.casefold()}.toml"
    path = beside / os.path.expanduser(source)  # noqa: PTH111 (pathlib's raises on a stray ~)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises on an overlong name)
        names = shipped_scenarios()
        near = [*names, *(file.name for file in beside.glob("*.toml"))]
        hint = did_you_mean(source, near, likeness=0.6)
        raise InputError(
            f"{source}: no such scenario file.{hint} The shipped scenarios are {', '.join(names)}."
        )
    return path


def _resolve(source: str, path: Path, chain: list[Path]) -> Scenario:
    if path.resolve() in chain:
        loop = " → ".join(each.name for each in [*chain, path])
        raise InputError(f"{source}: `extends` goes round in a loop ({loop}). Remove one of them.")
    document = _folded(source, _parse_toml(source, path))
    name, parent = document.pop("name", path.stem), document.pop("extends", "default")
    if not isinstance(name, str) or not isinstance(parent, str):
        raise InputError(f'{source}: `name` and `extends` must be text, as in name = "mine".')
    base = Scenario(name="", sections={})
    if path.resolve() != _SHIPPED / "default.toml":
        try:
            parent_path = _locate(parent, path.parent)
        except InputError as error:
            raise InputError(f"{source}: extends = {error}") from None
        base = _resolve(parent, parent_path, [*chain, path.resolve()])
    sections = dict(base.sections)
    for paper, tables in document.items():
        if not isinstance(tables, dict) or (paper in _TABLES and not _is_section(tables)):
            raise InputError(
                f"{source}: {paper}: unknown key.{did_you_mean(paper, ['name', 'extends'])} "
                "Settings go in a table named [<paper>.parameters], [<paper>.family], "
                "[<paper>.assumptions], [<paper>.steps] or [<paper>.constants]."
            )
        sections[paper] = _overlay(source, paper, base.section(paper), tables)
    own = [f"{p}.{t.casefold()}" for p, tables in document.items() for t in tables if tables[t]]
    edited = [] if path.parent == _SHIPPED else [*dict.fromkeys([*base.edited_tables, *own])]
    return Scenario(name=name, sections=sections, source=source, edited_tables=edited)


def _parse_toml(source: str, path: Path) -> dict[str, Any]:
    text = path.read_text("utf-8") if path.parent == _SHIPPED else read_text(path)
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.rstrip("\n").split("\n")[int(place[1]) - 1 if place else -1].strip()
        hint = next((hint for pattern, hint in _TOML_HINTS if re.search(pattern, line)), "")
        problem = f"{source}: not valid TOML: {str(error)[:200]}. {hint}".strip()
        raise InputError(f"{problem}\n    {line[:200]}") from None


def _folded(place: str, table: Mapping[str, Any]) -> dict[str, Any]:
    return _respelled(place, table, [key.casefold() for key in table])


def _respelled(place: str, table: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    """The table, with each key in the letter case of the known key that it matches."""
    known = list(known)
    spellings = {key.casefold(): key for key in known}
    result = {}
    for key, value in table.items():
        proper = key if key in known else spellings.get(key.casefold(), key)
        if proper in result:
            raise InputError(f"{place}: {proper} is given twice, in different letter case.")
        result[proper] = value
    return result


def _overlay(source: str, paper: str, base: Section, tables: Mapping[str, Any]) -> Section:
    place, merged = f"{source}: [{paper}", base.model_dump()
    for table, entries in _folded(f"{place}]", tables).items():
        here = f"{place}.{table}]"
        if table not in _TABLES or not isinstance(entries, dict):
            hint = did_you_mean(table, _TABLES) or f" A paper's tables are {', '.join(_TABLES)}."
            raise InputError(f"{here}: unknown key.{hint}")
        if len(entries) > MAX_LINES:
            raise InputError(f"{here}: has {len(entries)} entries, and the limit is {MAX_LINES}.")
        # Where any symbol may be added, n is not N.
        any_symbol = table in ("family", "constants") or (
            table == "parameters" and not _has_model(paper)
        )
        known = () if any_symbol else merged[table]
        for key, value in _respelled(here, entries, known).items():
            if table == "parameters":
                merged[table][key] = _plain(f"{here} {key}", value)
            elif table == "constants":
                _set_constant(f"{here} {key}", merged[table], symbol_named(key), value)
            elif table == "family":
                if isinstance(value, bool):
                    raise InputError(f'{here} {key}: needs a formula in d, like "d^-0.1".')
                merged[table][key] = str(_plain(f"{here} {key}", value))
            else:
                _set_relation(f"{here} {key}", merged, table, key, value)
    counts = (len(each) for each in merged["constants"].values() if isinstance(each, list))
    if (count := math.prod(counts)) > MAX_CASES:
        raise InputError(f"{place}.constants]: makes {count} cases, and the limit is {MAX_CASES}.")
    return Section.model_validate(merged)


def _is_section(tables: Mapping[str, Any]) -> bool:
    return bool(tables) and all(
        key.casefold() in _TABLES and isinstance(e, dict) for key, e in tables.items()
    )


def _set_constant(place: str, constants: dict[str, Any], name: str, value: Any) -> None:
    def number(each: Any) -> Any:
        with suppress(ValueError):
            if type(found := parse_number(each)) in (int, float):
                return (
                    each
                    if type(each) is int
                    else str(Fraction(found).limit_denominator(10**12) or Fraction(found))
                )
        raise InputError(f'{place}: needs "large", "small", a number, or a list of numbers.')

    if not re.fullmatch(r"[A-Za-z]\w*", name) or name == "d":
        raise InputError(f"{place}: a constant is one symbol other than d, such as C or delta.")
    if value is False:
        if constants.pop(name, None) is None:
            raise InputError(f"{place}: there is none to drop.{did_you_mean(name, constants)}")
    elif isinstance(value, str) and value.strip().casefold() in ("large", "small"):
        constants[name] = value.strip().casefold()
    elif isinstance(_plain(place, value), list) and value:
        constants[name] = [*dict.fromkeys(map(number, value))]
    else:
        constants[name] = number(value)


def _has_model(paper: str) -> bool:
    installed = installed_papers().get(paper)
    return installed is not None and installed.parameters is not None


def _plain(place: str, value: Any) -> Any:
    for each in value if isinstance(value, list) else [value]:
        if not isinstance(each, str | int | float):
            raise InputError(f"{place}: needs a number, text or a list of them.")
        if isinstance(each, int | float) and not abs(each) < 1e308:
            raise InputError(f"{place}: {each} is not a finite number. Give one below 1e308.")
    return value


def _set_relation(place: str, merged: dict[str, Any], table: str, key: str, value: Any) -> None:
    if not re.fullmatch(r"\w[\w.' -]*", key):
        raise InputError(f"{place}: a name may hold letters, digits, spaces and . _ - '")
    if table == "assumptions":
        merged["readings"] = [name for name in merged["readings"] if name != key]
        if isinstance(value, dict) and set(value) == {"relation", "reading"}:
            merged["readings"] += [key] if value["reading"] is True else []
            value = str(value["relation"])
    if value is False:
        if key not in merged[table]:
            raise InputError(f"{place}: there is none to drop.{did_you_mean(key, merged[table])}")
        del merged[table][key]
        merged["dropped_steps"] += [key] if table == "steps" else []
    elif isinstance(value, str):
        merged[table][key] = value
    else:
        raise InputError(
            f'{place}: needs a relation in quotes, like "r << 1", or false to drop it.'
        )
