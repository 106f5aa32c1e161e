"""Read a statement with all that is given for it: declarations, definitions and conditions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from theory.errors import InputError
from theory.notation.grammar import MAX_LENGTH, Shape, pointing_at, shape_of
from theory.notation.macros import written_out
from theory.notation.meaning import SIGNS, Scope
from theory.notation.spelling import Slip
from theory.notation.terms import Term, number

_CLASS = re.compile(r"\s*\$?(\w+)\$?\s+is\s+(.*?)\.?\s*")
_PROPERTY = re.compile(r"convex|(.+?)\$?-(smooth|strongly[ -]convex|Lipschitz)", re.IGNORECASE)
# The runs of letters that are no product, even in LaTeX.
_WORDS = (
    r"\\(?:math\w+|text\w*|operatorname)\s*\{[^}]*\}",
    r"\\[A-Za-z]+|_\{\w+\}|\d[eE][-+]?\d",
    r"\b(?:if|else|and|or|in)\b|\b[A-Za-z]{2,}(?=[(_])",
)


class Rule(NamedTuple):
    """A condition on sequences, which holds for every value of its counter within its limits."""

    counter: str
    condition: Term
    limits: tuple[Term, ...]


@dataclass
class Statement:
    links: list[Term] = field(default_factory=list)
    """The comparisons that are claimed."""
    given: list[Term] = field(default_factory=list)
    for_every: list[Rule] = field(default_factory=list)
    wholes: set[str] = field(default_factory=set)
    classes: dict[str, dict[str, Term]] = field(default_factory=dict)
    """By function and by property, its constant. Convex is `strongly convex` with 0."""
    for_large: str | None = None

    @property
    def terms(self) -> Iterator[Term]:
        constants = (each for kind in self.classes.values() for each in kind.values())
        rules = (each for rule in self.for_every for each in (rule.condition, *rule.limits))
        for whole in (*self.links, *self.given, *rules, *constants):
            yield from whole.walk()

    @property
    def first_index(self) -> int:
        """Sequences start at 1, unless an entry 0 is named."""
        indices = (each.parts[0] for each in self.terms if each.op == "entry" or each.is_big)
        return 0 if number(0) in indices else 1

    def __str__(self) -> str:
        given = [f"{name} is whole" for name in sorted(self.wholes)]
        given += [
            f"{f} is {c}-{kind}" for f, each in self.classes.items() for kind, c in each.items()
        ]
        given += [str(each) for each in self.given if each.op != "defined"]
        for index, condition, limits in self.for_every:
            within = "".join(f" with {each}" for each in limits) or f" from {self.first_index} on"
            given.append(f"{condition} for every {index}{within}")
        given += [f"{self.for_large} is large"] * bool(self.for_large)
        return " and ".join(map(str, self.links)) + f", where {', '.join(given)}" * bool(given)


def read(
    statement: str, given: Sequence[str] = (), *, for_large: str | None = None, macros: str = ""
) -> Statement:
    if not all(isinstance(each, str) and len(each) <= MAX_LENGTH for each in (statement, *given)):
        raise InputError(f"An inequality is a text of at most {MAX_LENGTH} characters.")
    statement, *given = (
        _with_letters_apart(written_out(each, macros)) for each in (statement, *given)
    )
    phrases = [found for text in given if (found := _CLASS.fullmatch(text))]
    lines = {text: _shape(text) for text in given if not _CLASS.fullmatch(text)}
    shapes = [each for whole in (_shape(statement), *lines.values()) for each in whole.walk()]
    sequences = _sequences_in(shapes, {each.name for each in _shape(statement).walk()})
    scope = Scope(sequences=sequences, of_a_class={each[1] for each in phrases})
    scope.names = {each.name for each in shapes}
    result = Statement(for_large=for_large and _shape(for_large).name)

    for step in (_declare, _define, _assume):
        for text, shape in [*lines.items()]:
            with pointing_at(text):
                if step(shape, text, scope, result):
                    del lines[text]
    for name, body in scope.defined.items():
        with pointing_at(f"{name} = {body.text}"):
            result.given.append(Term("defined", (scope.of(body),)))
    for phrase in phrases:
        _classify(result.classes.setdefault(phrase[1], {}), phrase[2], scope)
    with pointing_at(statement):
        result.links = [*_conjuncts(scope.condition(_shape(statement)))]
    if any(each.op != "compare" for each in result.links):
        raise InputError(f"{statement}: is no inequality. Definitions and cases go in `given`.")
    if any(each.op == "landau" for each in result.terms) and not (
        for_large and not any(e.has("landau") for e in result.given)
    ):
        raise InputError(f'{statement}: an O(…) goes in the statement, with `for_large="n"`.')
    _quantify(result)
    result.given += [
        Term("compare", (Term("symbol", name=e), number(1)), ">=")
        for e in sorted(scope.naturals & result.wholes)
    ]
    return result


def _shape(text: str) -> Shape:
    with pointing_at(text):
        return shape_of(text)


def _with_letters_apart(text: str) -> str:
    """In LaTeX, ab is a product. A name of several letters is set in a font of its own."""
    if not re.search(r"\\[A-Za-z|]", text) or _CLASS.fullmatch(text):
        return text
    gaps = rf"({'|'.join(_WORDS)})|(?<=[A-Za-z])(?=[A-Za-z])(?<!\\.)"
    return re.sub(gaps, lambda found: found[1] or " ", text)


def _sequences_in(shapes: list[Shape], claimed: set[str]) -> set[str]:
    """The stems of names such as a_{t+1}; and of a_t, where t is the index of a sum or a usual
    counter that the claim does not name. Otherwise sigma_d is a name like any other."""
    indices = {
        each.parts[1].bare.parts[0].name
        for each in shapes
        if each.rule == "big" and each.parts[1].bare.parts
    }
    for each in shapes:
        for head, call in zip(each.parts, each.parts[1:], strict=False):
            indices |= {e.name for e in call.items[1:2] if head.name in ("sum", "prod")}
    parted = [each.name.rpartition("_") for each in shapes]
    stems, _, named = zip(*(each.rpartition("_") for each in claimed), strict=True)
    counted = {stem for stem, _, index in parted if stem in stems and index in {*"ijkt"} - {*named}}
    return (counted | {stem for stem, _, index in parted if index in (*indices, "")}) - {
        "",
        "log",
        "ln",
    }


def _declare(shape: Shape, text: str, scope: Scope, result: Statement) -> bool:
    if (
        shape.rule != "chain"
        or len(shape.parts) != 3
        or SIGNS.get(shape.parts[1].text, shape.parts[1].text) != "in"
    ):
        return False
    names, kind = [each.name for each in shape.parts[0].items], shape.parts[2]
    if not all(names) or kind.rule == "group":
        return False
    if {"e", "pi"} & {*names} or (
        any(name.rpartition("_")[0] in scope.sequences for name in names) and kind.name != "R"
    ):
        raise Slip(0, "Only a variable can be declared: no entry of a sequence, and not e or pi.")
    if kind.name in ("N", "Z"):
        result.wholes |= {*names}
        scope.naturals |= {*names} if kind.name == "N" else set()
    elif kind.rule == "power" and kind.parts[0].name == "R" and kind.parts[1].parts[-1].bare.name:
        scope.vectors |= {*names}
    elif kind.name != "R":
        raise Slip(kind.at, "The known sets are N, Z, R, R^d and intervals.")
    return True


def _define(shape: Shape, text: str, scope: Scope, result: Statement) -> bool:
    if (
        shape.rule != "chain"
        or len(shape.parts) != 3
        or SIGNS.get(shape.parts[1].text, shape.parts[1].text) != "="
    ):
        return False
    head, _, body = shape.parts
    if (
        head.rule == "product"
        and len(head.parts) == 2
        and head.parts[1].text[0] == "("
        and head.parts[1].at == head.parts[0].end
    ):
        name, names = head.parts[0].name, [each.name for each in head.parts[1].items]
        if name in scope.functions:
            raise Slip(
                0, f"{name} is already defined. Give its cases in one line: a if condition else b."
            )
        if (
            name
            and (name in ("W", "Gamma") or not scope.is_function(name))
            and all(names)
            and len({*names}) == len(names)
        ):
            scope.functions[name] = names, body
            return True
    is_free = head.name and head.name not in (
        "e",
        "pi",
        *scope.defined,
        *result.wholes,
        result.for_large,
    )
    is_plain = not any(e.name.rpartition("_")[0] in scope.sequences for e in (head,))
    if (
        is_free
        and is_plain
        and head.name not in _needed_by(body, scope)
        and not scope.functions.keys() & {head.name}
    ):
        scope.defined[head.name] = body
        return True
    return False


def _needed_by(shape: Shape, scope: Scope) -> set[str]:
    bodies = scope.defined | {name: body for name, (_, body) in scope.functions.items()}
    names, pending = set[str](), [shape]
    while pending:
        new = {each.name for each in pending.pop().walk()} - names
        names, pending = names | new, pending + [bodies[each] for each in new & bodies.keys()]
    return names


def _assume(shape: Shape, text: str, scope: Scope, result: Statement) -> bool:
    if (
        shape.rule == "chain"
        and len(shape.parts) == 3
        and shape.parts[1].text in ("in", "∈")
        and len(ends := shape.parts[2].items) == 2
    ):
        printed = text[shape.parts[2].at : shape.parts[2].end]
        if printed[0] not in "[(" or printed[-1] not in "])":
            raise Slip(shape.parts[2].at, "For one of two values, write x = a or x = b.")
        for each in map(scope.of, shape.parts[0].items):
            for end, sign in zip(
                ends,
                (">" + "=" * (printed[0] == "["), "<" + "=" * (printed[-1] == "]")),
                strict=True,
            ):
                result.given += (
                    [] if "∞" in end.text else [Term("compare", (each, scope.of(end)), sign)]
                )
    else:
        result.given += _conjuncts(scope.condition(shape))
    return True


def _classify(known: dict[str, Term], phrase: str, scope: Scope) -> None:
    for each in re.split(r",\s*(?:and\s+)?|\s+and\s+", phrase):
        if not (found := _PROPERTY.fullmatch(each.strip())):
            raise InputError(
                f"{each}: a function is convex, L-smooth, mu-strongly convex or G-Lipschitz."
            )
        kind = (found[2] or "strongly convex").lower().replace("-", " ")
        with pointing_at(found[1] or ""):
            constant = scope.of(_shape(found[1])) if found[1] else number(0)
        if kind in known and number(0) not in (constant, known[kind]):
            raise InputError(f"{each}: the function is already said to be {kind}.")
        known[kind] = known.get(kind, constant) if constant == number(0) else constant


def _conjuncts(condition: Term) -> Iterator[Term]:
    for part in condition.parts if condition.op == "and" else [condition]:
        yield from _conjuncts(part) if part.op == "and" else [part]


def _quantify(result: Statement) -> None:
    """An index stands for every value if the claim does not name it, or a recursion does."""

    def places(term: Term) -> set[Term]:
        return {
            e.parts[0] for e in term.walk() if e.op == "entry" and e.parts[0].symbols & term.symbols
        }

    def indices(term: Term) -> set[str]:
        return {name for each in places(term) for name in each.symbols} & term.symbols

    claimed = {name for link in result.links for name in link.symbols}
    unclaimed = {name for each in result.given for name in indices(each)} - claimed
    stepped = {name for each in result.given if len(places(each)) > 1 for name in indices(each)}
    limits = [each for each in result.given if each.symbols & unclaimed and not each.has("entry")]
    rules = [each for each in result.given if indices(each) & (unclaimed | stepped)]
    for each in rules:
        if len(names := indices(each)) > 1:
            raise InputError(f"{each}: a condition on a sequence may have one index.")
        own = [limit for limit in limits if limit.symbols & names & unclaimed]
        result.for_every.append(Rule(names.pop(), each, (*own,)))
    result.given = [each for each in result.given if each not in (*rules, *limits)]
    counted = (e.parts[: 1 + e.is_big] for e in result.terms if e.op == "entry" or e.is_big)
    result.wholes |= {n for ends in counted for each in ends for n in each.symbols if "#" not in n}
    result.wholes -= unclaimed
