"""Write a manuscript's statements as claims, and its conditions as a scenario."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from theory.drafting.conditions import Condition, conditions_in
from theory.drafting.formulas import Formula, formula_of
from theory.errors import InputError
from theory.manuscripts.outline import Outline, Statement
from theory.manuscripts.references import without_labels
from theory.manuscripts.source import Source, read_source
from theory.notation.macros import expanded
from theory.results.links import reachable
from theory.results.records import NO_CHECK
from theory.scenarios.files import MAX_LINES

_WIDTH = 92
_HEAD = """\
from theory import Inconclusive, Paper, claim, step_claims

MACROS = {macros}

PAPER = Paper({name}, title={title}, macros=MACROS)

# One claim for each entry of the table of steps in scenario.toml.
test_steps = step_claims({steps})
"""
_CLAIM = """

@claim(
{arguments}
)
def test_{function}(evidence):
    {check}
"""


@dataclass(frozen=True)
class Draft:
    files: dict[str, str]
    """The text of each, by its name."""
    summary: str
    warnings: list[str]


def draft(name: str, main: Path) -> Draft:
    source = read_source(main, keeps_notation=True)
    manuscript = Outline(source)
    warnings = [*manuscript.warnings]
    if not (ids := _ids(name, [each for each in manuscript.statements if each.is_claim])):
        raise InputError(
            " ".join(
                [f"{main}: has no theorem, lemma or the like.", *warnings, "Is it the main file?"]
            )
        )
    uses = _proof_graph(ids, warnings)
    title = re.sub(r"\\thanks\s*\{[^{}]*\}|\\\\", " ", expanded(manuscript.title, source.macros))
    head = _HEAD.format(
        macros=_literal(_preamble(source)),
        name=_literal(name),
        title=_literal(" ".join(title.split()) or name),
        steps=_literal(f"{name}.steps"),
    )
    functions = _distinct([re.sub(r"\W", "_", id.partition(".")[2]) for id in ids.values()], "_")
    formulas = {each: formula_of(expanded(each.body, source.macros)) for each in ids}
    claims = (
        _CLAIM.format(
            arguments="\n".join(_arguments(manuscript, each, id, uses[id])),
            function=function,
            check=_check(formulas[each]),
        )
        for (each, id), function in zip(ids.items(), functions, strict=True)
    )
    scenario, read, unread = _scenario(name, manuscript, source)
    checked = sum(isinstance(each, Formula) for each in formulas.values())
    summary = (
        f"Claims drafted: {len(ids)}, of which {checked} with a check. "
        f"Conditions read: {read}; left as comments: {unread}."
    )
    return Draft(
        {"test_claims.py": "".join([head, *claims]), "scenario.toml": scenario}, summary, warnings
    )


def _preamble(source: Source) -> str:
    lines = [each.source for each in source.macros.values() if each.is_notation]
    return "\n".join(["", *lines, ""]) if lines else ""


def _slug(statement: Statement) -> str:
    kind = (
        "-".join(re.findall(r"[a-z]+", re.sub(r"\\[A-Za-z]+", "", statement.kind).lower()))
        or "statement"
    )
    return f"{kind}-{'.'.join(re.findall(r'[a-z0-9]+', statement.number.lower())) or 'unnumbered'}"


def _ids(paper: str, statements: list[Statement]) -> dict[Statement, str]:
    return dict(
        zip(statements, _distinct([f"{paper}.{_slug(e)}" for e in statements], "-"), strict=True)
    )


def _distinct(names: list[str], joint: str) -> list[str]:
    taken: dict[str, None] = {}
    repeats = {name: count(2) for name in names}
    for name in names:
        choices = chain([name], (f"{name}{joint}{each}" for each in repeats[name]))
        taken[next(each for each in choices if each not in taken)] = None
    return [*taken]


def _proof_graph(ids: dict[Statement, str], warnings: list[str]) -> dict[str, list[str]]:
    """A proof may mention the theorem that it serves. So lemmas get their links after theorems, and
    a link that would close a circle is left out."""
    uses: dict[str, list[str]] = {id: [] for id in ids.values()}
    needed: set[str] = set()
    for statement in sorted(ids, key=lambda each: "lemma" in each.kind.casefold()):
        id = ids[statement]
        for used in dict.fromkeys(
            ids[e] for e in statement.cited if e in ids and e is not statement
        ):
            if id in needed and id in reachable(uses, used):
                warnings.append(
                    f"The proof of {id} refers to {used}, which rests on it. That link is left out."
                )
            else:
                uses[id].append(used)
                needed.add(used)
    return uses


def _arguments(
    manuscript: Outline, statement: Statement, id: str, uses: list[str]
) -> Iterator[str]:
    text = without_labels(statement.body, manuscript.names) or "(empty)"
    lines = textwrap.wrap(text, _WIDTH - 12, break_long_words=False, break_on_hyphens=False)
    note = without_labels(statement.note, manuscript.names)
    yield f"    {_literal(id)},"
    yield "    statement={},".format(_literal("\n    ".join(lines)))
    yield "    where={},".format(_literal(statement.name + f" ({note})" * bool(note)))
    if "theorem" in statement.kind.casefold() and not statement.in_appendix:
        yield "    main=True,"
    if uses:
        yield f"    uses={json.dumps(uses)},"


def _check(formula: Formula | str) -> str:
    if isinstance(formula, str):
        why = ("".join(filter(str.isprintable, each)) for each in formula.split("\n"))
        return "".join(f"# {each}\n    " for each in why) + f'raise Inconclusive("{NO_CHECK}")'
    lists = {"given": formula.given, "guessed": formula.guessed}
    lines = [_literal(formula.statement)]
    lines += [f"{name}=[{', '.join(map(_literal, each))}]" for name, each in lists.items() if each]
    return "evidence.prove({}\n    )".format("".join(f"\n        {each}," for each in lines))


def _literal(text: str) -> str:
    """A Python string that reads as the text does, where one can."""
    is_plain = (
        '"""' not in text
        and not text.endswith(('"', "\\"))
        and text.replace("\n", "").isprintable()
    )
    quotes = '"""' if "\n" in text or '"' in text else '"'
    return "r" * ("\\" in text) + quotes + text + quotes if is_plain else repr(text)


def _numbered(statement: Statement, source: Source) -> Iterator[tuple[str, Condition]]:
    """By the paper's own items, if it has any."""
    items = re.split(r"\\item\b", statement.body)
    for number, item in enumerate(items):
        found = list(conditions_in(item, source.macros))
        for index, each in enumerate(found, start=1):
            parts = [number] * (len(items) > 1) + [index] * (len(items) == 1 or len(found) > 1)
            yield "-".join(map(str, parts)), each


def _scenario(name: str, manuscript: Outline, source: Source) -> tuple[str, int, int]:
    premises = [each for each in manuscript.statements if each.is_premise]
    lines, constants, counts = [], dict[str, object](), [0, 0]
    for statement, stem in zip(premises, _distinct([*map(_slug, premises)], "-"), strict=True):
        for index, each in _numbered(statement, source):
            text = "".join(filter(str.isprintable, each.text))
            line = f"{stem.replace('.', '-')}-{index} = " + (
                json.dumps(text, ensure_ascii=False) if "'" in text else f"'{text}'"
            )
            problem = each.problem.replace("<paper>", name) or "The table is full." * (
                counts[0] >= MAX_LINES
            )
            lines += [f"# {problem}", f"# {line}"] if problem else [line]
            constants |= each.constants
            counts[bool(problem)] += 1
    tables = [
        f'name = "{name}"\n',
        "# Taken to be large or small from their names alone. A number goes here too, as in q = 3.",
        f"[{name}.constants]",
        *(f'{key} = "{value}"' for key, value in constants.items()),
        f"\n[{name}.assumptions]",
        *lines,
        "# Papers take for granted that a count is 1 or more, and a probability at most 1. Say so:",
        "# counts = { relation = 'n, m >~ 1', reading = true }",
        f"\n# One finite setting, as in d = 1000: `evidence.parameters.d`.\n[{name}.parameters]",
        f'\n# How each symbol grows with d, as in n = "d^0.2".\n[{name}.family]',
        "\n# What the proofs take from the assumptions, as in: near-orthogonal = 'n^2 \\ll d'",
        f"[{name}.steps]",
    ]
    return "\n".join(tables) + "\n", counts[0], counts[1]
