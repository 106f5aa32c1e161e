"""Write a manuscript's statements as claims with no check yet, and its conditions as a scenario."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from theory.drafting.conditions import Condition, conditions_in
from theory.drafting.manuscript import Manuscript, Statement, without_labels
from theory.drafting.source import Source
from theory.errors import InputError
from theory.notation.macros import expanded
from theory.results.links import reachable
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
    raise Inconclusive("no check yet")
"""


@dataclass(frozen=True)
class Draft:
    files: dict[str, str]
    """The text of each, by its name."""
    summary: str
    warnings: list[str]


def draft(name: str, main: Path) -> Draft:
    source = Source(main)
    manuscript, warnings = Manuscript(source.text()), source.warnings
    if not (ids := _ids(name, [each for each in manuscript.statements if each.is_claim])):
        raise InputError(
            " ".join(
                [f"{main}: has no theorem, lemma or the like.", *warnings, "Is it the main file?"]
            )
        )
    if manuscript.undeclared:
        kinds = ", ".join(sorted(manuscript.undeclared))
        warnings.append(
            f"The source does not declare {kinds}. Each is counted apart: check the numbers."
        )
    uses = _proof_graph(manuscript, ids, warnings)
    title = re.sub(
        r"\\thanks\s*\{[^{}]*\}|\\\\", " ", expanded(manuscript.title, manuscript.macros)
    )
    head = _HEAD.format(
        macros=_literal(f"\n{manuscript.preamble}\n" if manuscript.preamble else ""),
        name=_literal(name),
        title=_literal(" ".join(title.split()) or name),
        steps=_literal(f"{name}.steps"),
    )
    functions = _distinct([re.sub(r"\W", "_", id.partition(".")[2]) for id in ids.values()], "_")
    claims = (
        _CLAIM.format(
            arguments="\n".join(_arguments(manuscript, each, id, uses[id])), function=function
        )
        for (each, id), function in zip(ids.items(), functions, strict=True)
    )
    scenario, read, unread = _scenario(name, manuscript)
    summary = f"Claims drafted: {len(ids)}. Conditions read: {read}; left as comments: {unread}."
    return Draft(
        {"test_claims.py": "".join([head, *claims]), "scenario.toml": scenario}, summary, warnings
    )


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
    for name in names:
        choices = (name, *(f"{name}{joint}{count}" for count in range(2, len(names) + 2)))
        taken[next(each for each in choices if each not in taken)] = None
    return [*taken]


def _proof_graph(
    manuscript: Manuscript, ids: dict[Statement, str], warnings: list[str]
) -> dict[str, list[str]]:
    """A proof may mention the theorem that it serves. So lemmas get their links after theorems, and
    a link that would close a circle is left out."""
    uses: dict[str, list[str]] = {id: [] for id in ids.values()}
    for statement in sorted(ids, key=lambda each: "lemma" in each.kind.casefold()):
        id, cited = ids[statement], (manuscript.labels.get(label) for label in statement.cited)
        for used in dict.fromkeys(
            ids[each] for each in cited if each in ids and each is not statement
        ):
            if id in reachable(uses, used):
                warnings.append(
                    f"The proof of {id} refers to {used}, which rests on it. That link is left out."
                )
            else:
                uses[id].append(used)
    return uses


def _arguments(
    manuscript: Manuscript, statement: Statement, id: str, uses: list[str]
) -> Iterator[str]:
    text = without_labels(statement.body, manuscript.names) or "(empty)"
    lines = textwrap.wrap(text, _WIDTH - 12, break_long_words=False, break_on_hyphens=False)
    note = without_labels(statement.note, manuscript.names)
    yield f"    {_literal(id)},"
    yield "    statement={},".format(_literal("\n    ".join(lines)))
    yield "    where={},".format(
        _literal(f"{statement.kind} {statement.number}".strip() + f" ({note})" * bool(note))
    )
    if "theorem" in statement.kind.casefold() and not statement.in_appendix:
        yield "    main=True,"
    if uses:
        yield f"    uses={json.dumps(uses)},"


def _literal(text: str) -> str:
    """A Python string that reads as the text does, where one can."""
    is_plain = (
        '"""' not in text
        and not text.endswith(('"', "\\"))
        and text.replace("\n", "").isprintable()
    )
    quotes = '"""' if "\n" in text or '"' in text else '"'
    return "r" * ("\\" in text) + quotes + text + quotes if is_plain else repr(text)


def _numbered(statement: Statement, manuscript: Manuscript) -> Iterator[tuple[str, Condition]]:
    """By the paper's own items, if it has any."""
    items = re.split(r"\\item\b", statement.body)
    for number, item in enumerate(items):
        found = list(conditions_in(item, manuscript.macros))
        for index, each in enumerate(found, start=1):
            parts = [number] * (len(items) > 1) + [index] * (len(items) == 1 or len(found) > 1)
            yield "-".join(map(str, parts)), each


def _scenario(name: str, manuscript: Manuscript) -> tuple[str, int, int]:
    premises = [each for each in manuscript.statements if each.is_premise]
    lines, constants, counts = [], dict[str, object](), [0, 0]
    for statement, stem in zip(premises, _distinct([*map(_slug, premises)], "-"), strict=True):
        for index, each in _numbered(statement, manuscript):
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
