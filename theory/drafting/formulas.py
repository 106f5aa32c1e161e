"""Turn a statement into the arguments of `evidence.prove`, if every word of it is understood."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from theory.errors import InputError
from theory.notation.statements import read
from theory.proofreading.chains import formulas_in

_ASSUMES = {
    *["let", "for", "if", "suppose", "assume", "given", "where", "with", "whenever", "provided"]
}
_CONCLUDES = {*["then", "have", "holds", "hold"]}
_IDLE = {
    *[
        "a",
        "all",
        "an",
        "and",
        "any",
        "be",
        "is",
        "are",
        "each",
        "every",
        "it",
        "that",
        "the",
        "we",
        "such",
        "following",
    ]
}
_IDLE |= {*["inequality", "identity", "function", "differentiable", "number", "numbers"]}
_KINDS = {
    "positive": "{} > 0",
    "nonnegative": r"{} \ge 0",
    "real": r"{} \in \mathbb{{R}}",
    "integer": r"{} \in \mathbb{{Z}}",
    "natural": r"{} \in \mathbb{{N}}",
    "vector": r"{} \in \mathbb{{R}}^d",
    "convex": "{} is convex",
}
_CLASS = re.compile(r"\$([^$]+)\$-(smooth|strongly[ -]convex|Lipschitz)")
_NAME = r"(?:\\(?!in\b|[lg]eq?\b)[A-Za-z]+|[A-Za-z])(?:_\w|_\{\w+\})?"
_NAMES = re.compile(rf"\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*(?P<rest>$|:|\\colon|\\in\b|[<>]|\\[lg]e)")
_NOISE = re.compile(
    r"\\(label|tag\*?)\s*\{[^{}]*\}|\\(nonumber|notag|q?quad|emph)\b|&|\\\\|\\[,;!]"
)
_VECTORS = re.compile(r"(?:\\\||\\lVert|\\langle)(.*?)(?:\\\||\\rVert|\\rangle)|f\(([^()]*)\)")


@dataclass
class Formula:
    statement: str = ""
    given: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    """What the statement takes for granted, and we have supplied."""


def formula_of(body: str) -> Formula | str:
    """Or why it is none. The body has no macros left."""
    try:
        return _completed(_Wording(body).formula())
    except InputError as error:
        return f"A formula cannot be read: {error}"
    except _Unknown as reason:
        return str(reason)


class _Unknown(Exception):
    def __init__(self, reason: str = "It is not one formula with its conditions.") -> None:
        super().__init__(reason)


class _Wording:
    def __init__(self, body: str) -> None:
        self._body, self._found = body, Formula()
        self._is_premise = False
        self._kinds: list[str] = []
        """Adjectives that wait for their names."""
        self._names, self._is_described = "", False

    def formula(self) -> Formula:
        parts, found = [*self._parts()], self._found
        for index, (is_formula, text) in enumerate(parts):
            if not is_formula:
                self._word(text)
                continue
            # As in "For x > 0, log x < x."
            is_last = not any(each for each, _ in parts[index + 1 :])
            is_apart = index and parts[index - 1][1] in ",:"
            if self._is_premise and not (is_apart and is_last and not found.statement):
                self._premise(text)
            elif found.statement or self._kinds:
                raise _Unknown
            else:
                found.statement = text
        if not found.statement or self._kinds:
            raise _Unknown
        return found

    def _parts(self) -> Iterator[tuple[bool, str]]:
        body, end = _CLASS.sub(lambda e: f" <{e[1].encode().hex()}-{e[2]}> ", self._body), 0
        for each in [*formulas_in(body), None]:
            prose = _NOISE.sub(" ", body[end : each and each.start]).replace("non-n", "nonn")
            yield from ((False, word) for word in re.findall(r"<[^>]*>|[A-Za-z]+|[^\s~{}]", prose))
            if each:
                text = " ".join(_NOISE.sub(" ", body[slice(*each.inside)]).split())
                yield from [(False, ":")] * each.is_display
                yield True, text.rstrip(",.; ")
                yield from [(False, ".")] * text.endswith(".")
                end = each.end

    def _word(self, word: str) -> None:
        if found := re.fullmatch(r"<(\w+)-(.*)>", word):
            constant = bytes.fromhex(found[1]).decode()
            self._found.guessed.append(f"{constant} > 0")
            self._describe(f"{{}} is {constant.replace('{', '{{').replace('}', '}}')}-{found[2]}")
        elif (word := word.lower()).removesuffix("s") in _KINDS:
            self._describe(_KINDS[word.removesuffix("s")])
        elif word in (*_ASSUMES, *_CONCLUDES, "."):
            self._is_premise, self._is_described = word in _ASSUMES, False
        elif word in ("be", "is", "are"):
            self._is_described = bool(self._names)
        elif word not in (*_IDLE, ",", ":"):
            raise _Unknown(f"Its words say more than a formula does, from {word!r} on.")

    def _describe(self, kind: str) -> None:
        if self._is_described and self._is_premise:
            self._found.given.append(kind.format(self._names))
        else:
            self._kinds.append(kind)

    def _premise(self, text: str) -> None:
        named = _NAMES.match(text)
        if self._kinds and not named:
            raise _Unknown
        self._names, self._is_described = named[1] if named else "", False
        self._found.given += [each.format(self._names) for each in self._kinds]
        self._kinds = []
        if not named or named["rest"] not in ("", ":", r"\colon"):
            self._found.given.append(text)


def _completed(formula: Formula) -> Formula:
    """With a guess for each symbol that no premise names."""
    named = {*re.findall(_NAME, " ".join(formula.given))}
    formula.guessed = [each for each in formula.guessed if not _is_limited(each, formula.given)]
    inside = (each for found in _VECTORS.findall(formula.statement) for each in found)
    vectors = {name for each in inside for name in re.findall(r"(?<![\\\w])[a-z]\b", each)}
    try:
        understood = read(formula.statement, [*formula.given, *formula.guessed])
    except InputError:
        if not (vectors := vectors - named - {"f"}):
            raise
        formula.guessed.append(rf"{', '.join(sorted(vectors))} \in \mathbb{{R}}^d")
        understood = read(formula.statement, [*formula.given, *formula.guessed])
    if any(each.op == "entry" for each in understood.terms) and not understood.for_every:
        raise _Unknown("It has a sequence that is defined elsewhere.")
    terms = (each for link in understood.links for each in link.walk())
    counts = Counter(e.name for e in terms if e.op == "symbol" and "#" not in e.name)
    plain = {re.sub(r"[\\{}]", "", each).replace("var", "") for each in named | vectors}
    for name in sorted(counts.keys() - plain):
        if counts[name] == 1:
            raise _Unknown(f"It does not say what {name} stands for.")
        formula.guessed.append(f"{name} in {'N' if name in understood.wholes else 'R'}")
    return formula


def _is_limited(guess: str, given: list[str]) -> bool:
    name = guess.removesuffix(" > 0")
    return name.isdecimal() or any(name in each and " is " not in each for each in given)
