"""Find a manuscript's statements, their numbers, and what their proofs refer to."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from theory.drafting.counters import Counters
from theory.notation.macros import Cursor, Macro, expanded, macros_in

_STANDARD = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "conjecture")
_PREMISES = ("assumption", "condition", "hypothesis")
_ASIDES = ("definition", "remark", "example", "note", "notation", "exercise", "problem", "question")
_NOT_CLAIMS = re.compile(
    "|".join((*_PREMISES, *_ASIDES, "proof", "algorithm", "setting", "case", "step", "convention")),
    re.IGNORECASE,
)
_COMMAND = re.compile(r"\\([A-Za-z]+)|\\.", re.DOTALL)
_REFERENCE = re.compile(
    r"\\(?:[cCv]?ref|[aA]utoref|eqref|labelcref|thref)\*?\s*\{([^{}]*)\}|\\hyperref\s*\[([^\]]*)\]"
)
_LABEL = re.compile(r"\\label\s*(?:\[[^\]]*\])?\{([^{}]*)\}")
_RESTATES = re.compile(r"restat|formal|repeat|full version", re.IGNORECASE)
_STRUCTURE = re.compile(r"\\(begin|end|label|[cC]?ref|autoref|eqref)\b")


@dataclass(eq=False)
class Statement:
    kind: str
    """As printed, such as `Lemma`."""
    number: str
    note: str
    body: str
    in_appendix: bool
    cited: list[str] = field(default_factory=list)
    """The labels that its proof refers to."""

    @property
    def is_claim(self) -> bool:
        return not _NOT_CLAIMS.search(self.kind)

    @property
    def is_premise(self) -> bool:
        return any(word in self.kind.casefold() for word in _PREMISES)


@dataclass(frozen=True)
class _Kind:
    title: str
    is_numbered: bool = True


@dataclass
class _Proof:
    """A proof environment, or a section that is headed as a proof."""

    of: list[str]
    """Labels, or names like `lemma 3`, of which the first that is a claim's counts."""
    otherwise: Statement | None
    cited: list[str] = field(default_factory=list)


class Manuscript:
    def __init__(self, text: str) -> None:
        self.statements: list[Statement] = []
        self.labels: dict[str, Statement] = {}
        self.names: dict[str, str] = {}
        """What a reference to each label would print, as in `Lemma 3`."""
        self.title, self.undeclared = "", set[str]()
        defined = macros_in(text)
        self.macros = {each.name: each for each in defined if "@" not in each.name + each.body}
        self.preamble = "\n".join(
            text[slice(*e.span)]
            for e in self.macros.values()
            if not e.name.startswith("the") or e.name == "theta"
        )
        self._counters = Counters.of_a_document(
            has_chapters=bool(re.search(r"\\chapter\s*[\[{]", text))
        )
        self._kinds: dict[str, _Kind] = {}
        self._restatable: dict[str, Statement] = {}
        self._proofs: list[_Proof] = []
        self._open: list[_Proof] = []
        self._heading: _Proof | None = None
        self._heading_level = 0
        self._last: Statement | None = None
        self._section, self._in_appendix = "", False
        self._scan(_with_structure_spelled_out(text, defined))
        for proof in self._proofs:
            if proved := self._claim_among(proof.of) or proof.otherwise:
                proved.cited += proof.cited

    def _scan(self, text: str) -> None:
        cursor = Cursor(text, 0)
        while found := _COMMAND.search(text, cursor.at):
            cursor.at, name = found.end(), found[1] or ""
            if reference := _REFERENCE.match(text, found.start()):
                for proof in self._open[-1:] or filter(None, [self._heading]):
                    proof.cited += references(reference[0])
            elif name in self._restatable:
                self._last = self._restatable[name]
            elif handler := self._handler(name):
                handler(name, cursor)

    def _handler(self, name: str) -> Callable[[str, Cursor], None] | None:
        if name in ("chapter", "section", "subsection", "subsubsection", "paragraph"):
            return self._head
        if name in ("newtheorem", "spnewtheorem", "declaretheorem", "newreptheorem"):
            return self._declare
        if name in ("begin", "end"):
            return self._environment
        return self._set if name in _SETTERS else None

    def _head(self, level: str, cursor: Cursor) -> None:
        is_starred, _, title = cursor.star(), cursor.optional(), cursor.argument()
        if not is_starred and level != "paragraph":
            self._section = self._counters.step(level)
        depth = ("chapter", "section", "subsection", "subsubsection", "paragraph").index(level)
        if re.search(r"(?i)\bproof\b", title) and (subjects := _subjects(title)):
            self._heading, self._heading_level, self._last = _Proof(subjects, None), depth, None
            self._proofs.append(self._heading)
        elif depth <= self._heading_level:
            self._heading = None

    def _set(self, command: str, cursor: Cursor) -> None:
        counters = self._counters
        if command == "appendix":
            counters.start_appendix()
            self._in_appendix = True
        elif command in ("title", "icmltitle"):
            self.title = (cursor.optional(), cursor.argument())[1]
        elif command == "label":
            self.names.setdefault(cursor.argument(), self._section)
        else:
            first, second = (cursor.star(), cursor.argument().strip())[1], cursor.argument().strip()
            if command in ("numberwithin", "counterwithin"):
                counters.number_within(first, second)
            elif command == "newaliascnt":
                counters.share(first, second)
            elif command == _NUMBER_AS:
                counters.formats[first] = second
            elif re.fullmatch(r"-?\d{1,6}", second):
                before = counters.values[counters.real(first)] * (command == "addtocounter")
                counters.values[counters.real(first)] = before + int(second)

    def _declare(self, command: str, cursor: Cursor) -> None:
        is_starred, before, name = cursor.star(), cursor.optional(), cursor.argument().strip()
        if command == "newreptheorem":
            self._kinds[f"rep{name}"] = _Kind(cursor.argument(), is_numbered=False)
            return
        if command == "declaretheorem":
            pairs = (
                each.partition("=")
                for each in f"{before or ''},{cursor.optional() or ''}".split(",")
            )
            keys = {key.strip(): value.strip(" \n{}") for key, _, value in pairs}
            title, shared, parent = (
                next(filter(None, map(keys.get, spellings)), None)
                for spellings in (
                    ("name", "title", "heading"),
                    ("sibling", "numberlike", "sharenumber"),
                    ("parent", "numberwithin", "within"),
                )
            )
            is_starred = keys.get("numbered") == "no"
        else:
            shared, title, parent = cursor.optional(), cursor.argument(), cursor.optional()
        self._kinds[name] = _Kind(expanded(title or name.capitalize(), self.macros), not is_starred)
        if shared:
            self._counters.share(name, shared.strip())
        if parent:
            self._counters.number_within(name, parent.strip())

    def _environment(self, command: str, cursor: Cursor) -> None:
        name = cursor.argument().strip()
        if name not in self._kinds and re.search(r"proof|^pf", name):
            self._open = (
                self._open[:-1] if command == "end" else [*self._open, self._proof(name, cursor)]
            )
        elif command == "begin" and name == "appendices":
            self._set("appendix", cursor)
        elif command == "begin" and (
            name in self._kinds
            or name.rstrip("*") in (*_STANDARD, *_PREMISES, *_ASIDES, "restatable")
        ):
            self._statement(name, cursor)

    def _proof(self, name: str, cursor: Cursor) -> _Proof:
        title = cursor.optional() or (cursor.argument() if name == "proofof" else "")
        heading = self._heading.of if self._heading and not self._last else []
        self._proofs.append(proof := _Proof(_subjects(title) or heading, self._last))
        # The statement is done with, so a further proof under this heading is the heading's.
        self._last = None if self._heading else self._last
        return proof

    def _statement(self, environment: str, cursor: Cursor) -> None:
        note, name, macro = cursor.optional() or "", environment, ""
        if environment.startswith("restatable"):
            name, macro = cursor.argument().strip(), cursor.argument().strip()
        elif name.startswith("rep") and name[3:] in (*self._kinds, *_STANDARD):
            note = rf"restated \ref{{{cursor.argument()}}}"
        if name not in self._kinds:
            self._kinds[name] = _Kind(name.rstrip("*").capitalize(), not name.endswith("*"))
            self.undeclared |= {name} if name in _STANDARD else set()
        kind = self._kinds[name]
        end = re.compile(rf"\\end\s*\{{{re.escape(environment)}\}}").search(cursor.text, cursor.at)
        body, cursor.at = (
            (cursor.text[cursor.at : end.start()], end.end()) if end else ("", cursor.at)
        )
        number = self._counters.step(name) if kind.is_numbered else ""
        said = f"{kind.title} {note}"
        is_repeat = not kind.is_numbered or not _REFERENCE.sub("", number) or _RESTATES.search(said)
        original = (
            self._claim_among([*references(number), *_subjects(said)])
            if is_repeat or references(number)
            else None
        )
        same = (
            e
            for e in self.statements
            if number and (e.kind, e.number, _words(e.body)) == (kind.title, number, _words(body))
        )
        statement = (
            original
            or next(same, None)
            or Statement(kind.title, number, note, body, self._in_appendix)
        )
        if statement not in self.statements:
            self.statements.append(statement)
            if statement.is_claim and (inside := self._open[-1] if self._open else self._heading):
                inside.cited.append(key := f"\n{len(self.statements)}")
                self.labels[key] = statement
        for index, label in enumerate(_LABEL.findall(note + body)):
            self.labels.setdefault(label, statement)
            self.names.setdefault(
                label, f"{statement.kind} {statement.number}".strip() if not index else ""
            )
        if macro:
            self._restatable[macro] = statement
        self._last = statement if statement.is_claim else self._last

    def _claim_among(self, keys: list[str]) -> Statement | None:
        by_name = {
            f"{each.kind} {each.number}".casefold(): each for each in reversed(self.statements)
        }
        found = (self.labels.get(key) or by_name.get(key) for key in keys)
        return next((each for each in found if each and each.is_claim), None)


_NUMBER_AS = "lemmachecknumberas"
_SETTERS = (
    *("appendix", "title", "icmltitle", "label", "numberwithin", "counterwithin", "newaliascnt"),
    *("setcounter", "addtocounter", _NUMBER_AS),
)


def references(text: str) -> list[str]:
    lists = (found[1] or found[2] or "" for found in _REFERENCE.finditer(text))
    return [label.strip() for each in lists for label in each.split(",")]


def without_labels(text: str, names: dict[str, str]) -> str:
    """With each reference as it would be printed, where that is known."""

    def printed(found: re.Match[str]) -> str:
        known = [names.get(label, "") for label in references(found[0])]
        if found[2] is not None or not all(known):
            return "" if found[2] is not None else found[0]
        is_named = re.match(r"\\([cC]ref|[aA]utoref|thref)", found[0])
        return " and ".join(each if is_named else each.rpartition(" ")[2] for each in known)

    return " ".join(_REFERENCE.sub(printed, _LABEL.sub("", text)).split())


def _subjects(title: str) -> list[str]:
    by_number = re.findall(r"([A-Za-z]+)[~\s]+([A-Z]?\.?\d+(?:\.\d+)*)", title)
    return [*references(title), *(f"{kind} {number}".casefold() for kind, number in by_number)]


def _words(body: str) -> list[str]:
    return _LABEL.sub("", body).split()


def _with_structure_spelled_out(text: str, macros: list[Macro]) -> str:
    """Without the definitions of macros, but with what those do that open an environment, refer to
    a label or change how a counter is printed."""
    parts, end = [], 0
    for macro in macros:
        parts.append(text[end : macro.span[0]])
        if macro.name.startswith("the") and macro.name != "theta":
            parts.append(rf"\{_NUMBER_AS}{{{macro.name[3:]}}}{{{macro.body}}}")
        end = macro.span[1]
    text = "".join([*parts, text[end:]])
    while found := re.search(r"\\(re)?newenvironment\*?", text):
        cursor = Cursor(text, found.end())
        for read in (
            cursor.argument,
            cursor.optional,
            cursor.optional,
            cursor.argument,
            cursor.argument,
        ):
            read()
        text = text[: found.start()] + text[cursor.at :]
    structural = {
        each.name: each
        for each in macros
        if _STRUCTURE.search(each.body)
        and "@" not in each.body
        and not each.name.startswith("the")
        and each.name not in (*_SETTERS, "ref", "eqref", "cref")
    }
    return "\n\n".join(expanded(paragraph, structural) for paragraph in text.split("\n\n"))
