"""Find a manuscript's statements, their numbers and their proofs, and what those refer to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from theory.manuscripts.counters import Counters
from theory.manuscripts.kinds import ASIDES, CLAIMS, DECLARES, PREMISES, Kind, Kinds
from theory.manuscripts.references import REFERENCE, THROUGH, references, without_labels
from theory.manuscripts.source import NUMBER_AS, Source
from theory.notation.macros import expanded
from theory.notation.tex import Cursor

_NOT_CLAIMS = re.compile(
    "|".join((*PREMISES, *ASIDES, "proof", "algorithm", "setting", "case", "step", "convention")),
    re.IGNORECASE,
)
_COMMAND = re.compile(r"\\([A-Za-z]+)|\\.", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}")
_RESTATES = re.compile(r"restat|formal|repeat|full version", re.IGNORECASE)
_LEVELS = ("chapter", "section", "subsection", "subsubsection", "paragraph")
_COUNTING = ("numberwithin", "counterwithin", "newaliascnt", "setcounter", "addtocounter")


@dataclass(eq=False)
class Statement:
    kind: str
    """As printed, such as `Lemma`."""
    number: str
    note: str
    body: str
    in_appendix: bool
    cited: list["Statement"] = field(default_factory=list)
    """What its proof refers to."""

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}".strip()

    @property
    def is_claim(self) -> bool:
        return not _NOT_CLAIMS.search(self.kind)

    @property
    def is_premise(self) -> bool:
        return any(word in self.kind.casefold() for word in PREMISES)


@dataclass(eq=False)
class Part:
    """A stretch of the text that states something, or proves it, or is a section."""

    start: int
    end: int
    statement: Statement | None = None
    title: str = ""


@dataclass
class _Proof:
    """A proof environment, or a section that is headed as a proof."""

    part: Part
    of: list[str]
    """Labels, or names like `lemma 3`, of which the first that is a claim's counts."""
    cited: list[str] = field(default_factory=list)


class Outline:
    def __init__(self, source: Source) -> None:
        self.statements: list[Statement] = []
        self.labels: dict[str, Statement] = {}
        self.names: dict[str, str] = {}
        """What a reference to each label would print, as in `Lemma 3`."""
        self.stated: list[Part] = []
        self.sections = [Part(0, len(source.text))]
        self.title, self._source, text = "", source, source.text
        has_chapters = bool(re.search(r"\\chapter\s*[\[{]", text))
        self._counters = Counters.of_a_document(has_chapters=has_chapters)
        self._kinds, self._ends = Kinds(self._counters), _ends_of_environments(text)
        self._restatable: dict[str, Statement] = {}
        self._by_name: dict[str, list[Statement]] = defaultdict(list)
        self._proofs: list[_Proof] = []
        self._open: list[_Proof] = []
        self._inside: list[tuple[Part, str]] = []
        """The statements that are being read, each with its counter until it has a label."""
        self._formats: list[dict[str, str]] = []
        self._heading: _Proof | None = None
        self._heading_level = 0
        self._last: Statement | None = None
        self._section, self._in_appendix = "", False
        self._scan(text)
        for proof in self._proofs:
            if proved := self._claim_among(proof.of) or proof.part.statement:
                proof.part.statement = proved
                proved.cited += (each for label in proof.cited for each in self.referred_to(label))

    @property
    def proofs(self) -> list[Part]:
        return [each.part for each in self._proofs]

    @property
    def warnings(self) -> Iterator[str]:
        yield from self._source.warnings
        if kinds := ", ".join(sorted(self._kinds.undeclared)):
            yield f"The source does not declare {kinds}. Each is counted apart: check the numbers."
        for name in sorted(self._kinds.unread):
            yield (
                f"The environment {name} looks like a statement, but was not understood. What it "
                "says is left out, and later numbers may be off."
            )

    def referred_to(self, label: str) -> list[Statement]:
        ends = [self.labels[each] for each in label.split(THROUGH) if each in self.labels]
        if len(ends) != 2:
            return ends
        between = self.statements[self.statements.index(ends[0]) : self.statements.index(ends[1])]
        return [*(each for each in between if each.kind == ends[0].kind), ends[1]]

    def _scan(self, text: str) -> None:
        cursor = Cursor(text, 0)
        while found := _COMMAND.search(text, cursor.at):
            cursor.at, name = found.end(), found[1] or ""
            while self._inside and self._inside[-1][0].end <= found.start():
                self._inside.pop()
            if reference := REFERENCE.match(text, found.start()):
                for proof in self._open[-1:] or filter(None, [self._heading]):
                    is_its_own = not self._inside or self._inside[-1][0].start < proof.part.start
                    proof.cited += references(reference[0]) * is_its_own
            elif name in self._restatable:
                self._last = self._restatable[name]
            elif name in _LEVELS:
                self._head(name, cursor, found.start())
            elif DECLARES.fullmatch(name):
                self._kinds.declare(name, cursor)
            elif name in ("begin", "end"):
                self._environment(name, cursor, found.start())
            else:
                self._set(name, cursor)

    def _head(self, level: str, cursor: Cursor, start: int) -> None:
        is_starred, _, title = cursor.star(), cursor.optional(), cursor.argument()
        if level != "paragraph":
            self._section = self._section if is_starred else self._counters.step(level)
            self.sections[-1].end = start
            self.sections.append(Part(cursor.at, len(cursor.text), title=title))
        subjects = _subjects(title) if re.search(r"(?i)\bproof\b", title) else []
        if self._heading and (subjects or _LEVELS.index(level) <= self._heading_level):
            self._heading.part.end, self._heading = start, None
        if subjects:
            self._heading = _Proof(Part(cursor.at, len(cursor.text)), subjects)
            self._heading_level, self._last = _LEVELS.index(level), None
            self._proofs.append(self._heading)

    def _set(self, command: str, cursor: Cursor) -> None:
        counters = self._counters
        if command == "appendix":
            counters.start_appendix()
            self._in_appendix = True
        elif command in ("title", "icmltitle"):
            self.title = (cursor.optional(), cursor.argument())[1]
        elif command in ("documentclass", "usepackage"):
            for each in (cursor.optional(), cursor.argument())[1].split(","):
                self._kinds.load(each)
        elif command == "label":
            self._label((cursor.optional(), cursor.argument())[1].strip(), cursor.at)
        elif command == "begingroup":
            self._formats.append(dict(counters.formats))
        elif command == "endgroup" and self._formats:
            counters.formats = self._formats.pop()
        elif command in ("stepcounter", "refstepcounter"):
            counters.step(cursor.argument().strip())
        elif command in (*_COUNTING, NUMBER_AS[1:]):
            first, second = (cursor.star(), cursor.argument().strip())[1], cursor.argument().strip()
            if command.endswith("within"):
                counters.number_within(first, second)
            elif command == "newaliascnt":
                counters.share(first, second)
            elif command not in _COUNTING:
                counters.formats[first] = second
            elif re.fullmatch(r"-?\d{1,6}", second):
                before = counters.values[counters.real(first)] * (command == "addtocounter")
                counters.values[counters.real(first)] = before + int(second)

    def _label(self, label: str, at: int) -> None:
        printed = self._source.numbers.get(label)
        if not (self._inside and (statement := self._inside[-1][0].statement)):
            self.names.setdefault(label, printed or self._section)
            return
        part, counter = self._inside[-1]
        # One in an equation or a list numbers that.
        begun = _ENVIRONMENT.findall(self._source.text, part.start, at)
        is_its_own = counter and 2 * sum(each == "begin" for each, _ in begun) == len(begun)
        if is_its_own:
            self._inside[-1] = part, ""
            if printed and statement.number not in ("", printed):
                statement.number = self._counters.printed_as(counter, printed)
                self._by_name[statement.name.casefold()].insert(0, statement)
        self.labels.setdefault(label, statement)
        self.names.setdefault(label, statement.name if is_its_own else printed or "")

    def _environment(self, command: str, cursor: Cursor, start: int) -> None:
        name = cursor.argument().strip()
        if name not in self._kinds.known and re.search(r"(?i)proof|^pf", name):
            if command == "begin":
                self._open.append(self._proof(name, cursor, start))
            del self._open[len(self._open) - (command == "end") :]
        elif command == "begin" and name == "appendices":
            self._set("appendix", cursor)
        elif command == "begin" and name.startswith("restatable"):
            note, name, macro = cursor.optional(), cursor.argument().strip(), cursor.argument()
            if kind := self._kinds.of(name, is_one=True):
                self._restatable[macro.strip()] = self._state(kind, name, note, cursor, start)
        elif command == "begin":
            is_repeat = name.startswith("rep") and name[3:] in (*self._kinds.known, *CLAIMS)
            if kind := self._kinds.of(name, is_one=is_repeat):
                note, label = cursor.optional(), ""
                if kind.label_prefix is not None:
                    note, label = cursor.argument(), cursor.argument() if kind.is_numbered else ""
                elif is_repeat:
                    note = rf"restated \ref{{{cursor.argument()}}}"
                self._state(kind, name, note, cursor, start)
                if label:
                    self._label(f"{kind.label_prefix}{label}", cursor.at)

    def _proof(self, name: str, cursor: Cursor, start: int) -> _Proof:
        title = cursor.optional() or (cursor.argument() if name == "proofof" else "")
        heading = self._heading.of if self._heading and not self._last else []
        part = Part(cursor.at, self._ends.get(start, cursor.at), self._last)
        self._proofs.append(proof := _Proof(part, _subjects(title) or heading))
        # The statement is done with, so a further proof under this heading is the heading's.
        self._last = None if self._heading else self._last
        return proof

    def _state(
        self, kind: Kind, counter: str, note: str | None, cursor: Cursor, start: int
    ) -> Statement:
        part = Part(cursor.at, max(self._ends.get(start, 0), cursor.at))
        number = self._counters.step(counter) if kind.is_numbered else ""
        title, body = expanded(kind.title, self._source.macros), cursor.text[part.start : part.end]
        fresh = Statement(title, number, note or "", body, self._in_appendix)
        part.statement = statement = self._restated_by(fresh) or fresh
        if statement is fresh:
            self.statements.append(fresh)
            self._by_name[fresh.name.casefold()].append(fresh)
            if fresh.is_claim and (inside := self._open[-1] if self._open else self._heading):
                inside.cited.append(key := f"\n{len(self.statements)}")
                self.labels[key] = fresh
        self.stated.append(part)
        self._inside.append((part, counter * (statement is fresh)))
        for label in re.findall(r"\\label\s*\{([^{}]*)\}", note or ""):
            self._label(label, part.start)
        self._last = statement if statement.is_claim else self._last
        return statement

    def _restated_by(self, fresh: Statement) -> Statement | None:
        said, pointed = f"{fresh.kind} {fresh.note}", references(fresh.number)
        if (not fresh.number or pointed or _RESTATES.search(said)) and (
            original := self._claim_among([*pointed, *_subjects(said)])
        ):
            return original
        alike = self._by_name[fresh.name.casefold()][:3] if fresh.number else []
        words = without_labels(fresh.body, {}) if alike else ""
        return next((each for each in alike if without_labels(each.body, {}) == words), None)

    def _claim_among(self, keys: list[str]) -> Statement | None:
        found = (self.labels.get(key) or next(iter(self._by_name[key]), None) for key in keys)
        return next((each for each in found if each and each.is_claim), None)


def _subjects(title: str) -> list[str]:
    by_number = re.findall(r"([A-Za-z]+)[~\s]+([A-Z]?\.?\d+(?:\.\d+)*)", title)
    return [*references(title), *(f"{kind} {number}".casefold() for kind, number in by_number)]


def _ends_of_environments(text: str) -> dict[int, int]:
    r"""For the offset of each `\begin`, that of its `\end`."""
    ends, begun = {}, defaultdict(list)
    for found in _ENVIRONMENT.finditer(text):
        if found[1] == "begin":
            begun[found[2]].append(found.start())
        elif begun[found[2]]:
            ends[begun[found[2]].pop()] = found.start()
    return ends
