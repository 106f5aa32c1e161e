"""A manuscript as one text: its files put together and its macros written out, less what TeX would
skip."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from theory._files import read_text
from theory.errors import InputError
from theory.manuscripts.switches import Switches
from theory.notation.macros import Expander, Macro
from theory.notation.tex import Place, Token, joined, lexed, spaced

MAX_BYTES = 10_000_000
HINT, NUMBER_AS = r"\lemmacheckhint", r"\lemmachecknumberas"
"""What stands in the text for a `% lemmacheck:` comment, and for a new way to print a counter."""

_DEEPEST = 50
_HIDDEN = re.compile(
    r"\\begin\s*\{(?P<verbatim>comment|verbatim\*?|Verbatim|lstlisting|minted)\}"
    r".*?(\\end\s*\{(?P=verbatim)\}|\Z)|\\verb\*?(?P<mark>[^A-Za-z\s])[^\n]*?(?P=mark)"
    r"|(?P<escape>\\[\\%])|%+[ \t]*(?i:lemmacheck)[ \t]*:(?P<hint>[^\n]*)|%[^\n]*",
    re.DOTALL,
)
_INCLUDES = ("input", "include", "subfile", "usepackage", "RequirePackage", "import", "subimport")
_STRUCTURE = re.compile(
    r"\\(begin|end|label|\w*[rR]ef(range)?|item|(sub)*section|chapter|appendix|input|include"
    r"|new\w+|renewcommand|\w+counter|if(?!f\b|mmode)\w+|\w+(true|false))(?![A-Za-z])"
)
# We know what these mean, whatever an author or a style has made of their looks.
_KNOWN = re.compile(
    r"(sub)*section|chapter|paragraph|appendix|title|label|(eq|auto|[cC])?ref|item|begin|end"
    r"|proof|newtheorem|[\[\]\\]|left|right|[dt]?frac|sqrt|sum|prod|int|[lg]eq?|log|ln|exp|min|max"
    r"|Pr|hat|tilde|bar|top|text|tag|cite\w*|maketitle|footnote|boldsymbol|math(bf|bb|cal|rm)"
)
_LAYOUT = re.compile(
    r"\\begin\s*\{(\w*list|quot\w+|center|minipage|\w*box|\w*framed|shaded|itemize|enumerate)\}"
)
_LABEL = re.compile(r"\\newlabel\{([^{}]+)\}\{\{\{?([\w.-]+)\}")


@dataclass(frozen=True)
class Source:
    text: str
    macros: Mapping[str, Macro]
    numbers: Mapping[str, str]
    """What pdfLaTeX has printed for each label, if its .aux file is there."""
    warnings: list[str]
    _starts: list[int]
    _places: list[Place]

    def place(self, offset: int) -> Place:
        return self._places[bisect_right(self._starts, offset) - 1]


def read_source(main: Path, *, keeps_notation: bool = False) -> Source:
    """If it `keeps_notation`, only the macros that shape the document are written out."""
    if main.suffix.casefold() == ".pdf" or main.is_dir():
        raise InputError(f"{main}: give the paper's main .tex file.")
    reader = _Reader(main, keeps_notation)
    tokens = [*reader.tokens()]
    texts = spaced(tokens)
    auxiliaries = filter(reader.is_ours, (each.with_suffix(".aux") for each in reader.files))
    return Source(
        "".join(texts),
        reader.macros,
        dict(pair for each in auxiliaries for pair in _LABEL.findall(read_text(each))),
        [*dict.fromkeys(reader.warnings)],
        [0, *accumulate(map(len, texts[:-1]))],
        [each.place for each in tokens] or [Place(str(main), 1)],
    )


class _Reader(Expander):
    def __init__(self, main: Path, keeps_notation: bool) -> None:
        super().__init__([])
        self.files: dict[Path, None] = {}
        self.warnings: list[str] = []
        self._main, self._keeps_notation, self._size = main, keeps_notation, 0
        self._chain: list[tuple[Path, int]] = []
        """The files that are being read, each with how much comes after it."""
        self._switches, self._shapes = Switches(self), dict[str, bool]()
        self.handlers |= {f"\\{name}": self._include for name in _INCLUDES}
        self.handlers |= {r"\endinput": self._end_file, r"\xspace": lambda _: None}
        self._open(main)

    def is_ours(self, file: Path) -> bool:
        try:
            return file.resolve().is_relative_to(self._main.resolve().parent) and file.is_file()
        except (OSError, ValueError, RuntimeError):
            return False

    def expands(self, macro: Macro) -> bool:
        if macro.is_program or _KNOWN.fullmatch(macro.name) or macro.is_a_counter:
            return False
        return not self._keeps_notation or self._shapes_the_document(macro)

    def defined(self, macro: Macro, at: Token) -> None:
        super().defined(macro, at)
        self._shapes.clear()
        if macro.is_a_counter:
            self._put_back(rf"{NUMBER_AS}{{{macro.name[3:]}}}{{{macro.text}}}", at, is_frozen=True)

    def passed(self, command: Token) -> Iterator[Token]:
        if command.text in (r"\begin", r"\end") and self.stream.starts_with("{"):
            yield from self._environment(command, self.stream.name())
        elif not self._switches.opens(command):
            yield command

    def _shapes_the_document(self, macro: Macro) -> bool:
        if macro.name not in self._shapes:
            self._shapes[macro.name] = False
            inner = (self.macros.get(each.text[1:]) for each in macro.body if each.is_word)
            self._shapes[macro.name] = bool(_STRUCTURE.search(macro.text)) or any(
                self._shapes_the_document(each) for each in inner if each
            )
        return self._shapes[macro.name]

    def _environment(self, command: Token, name: str) -> Iterator[Token]:
        if name == "document" and command.text == r"\end":
            self._end_file(command)
        elif halves := self._wrapping(name):
            is_end = command.text == r"\end"
            self._put_back(r"\endgroup " * is_end, command)
            self.call(halves[is_end], command)
            self._put_back(r"\begingroup " * (not is_end), command)
        else:
            yield from (command, command._replace(text=f"{{{name}}}"))

    def _wrapping(self, name: str) -> tuple[Macro, Macro] | None:
        """The halves of an environment of the author's, if it opens another that means
        something."""
        begin, end = self.macros.get(f"begin {name}"), self.macros.get(f"end {name}")
        if not (begin and end) or begin.is_program:
            return None
        opening, closing = begin.text, end.text
        for inner in re.findall(r"\\end(?!group)([A-Za-z]+)", closing):
            opening = re.sub(rf"\\{inner}(?![A-Za-z])", rf"\\begin{{{inner}}}", opening)
            closing = re.sub(rf"\\end{inner}(?![A-Za-z])", rf"\\end{{{inner}}}", closing)
        opened = re.findall(r"\\begin\s*\{([^{}]*)\}|\\\[|\$\$", _LAYOUT.sub("", opening))
        if not opened or name in opened or ("proof" in name and "proof" not in "".join(opened)):
            return None
        return Macro(name, (*lexed(opening),), begin.parameters), Macro(name, (*lexed(closing),))

    def _put_back(self, text: str, at: Token, *, is_frozen: bool = False) -> None:
        depth = -1 if is_frozen else at.depth
        self.stream.put_back([Token(each.text, at.place, depth) for each in lexed(text)])

    # Files

    def _open(self, file: Path) -> None:
        if file.resolve() in (each.resolve() for each, _ in self._chain):
            raise InputError(f"{file}: is read again from inside itself.")
        self._size += 100 + (file.stat().st_size if file.exists() else 0)
        if self._size > MAX_BYTES or len(self._chain) > _DEEPEST:
            raise InputError(
                f"{self._main}: with its inputs it is past {MAX_BYTES:,} bytes, or {_DEEPEST} deep."
            )
        text = _HIDDEN.sub(_shown, read_text(file))
        self._chain.append((file, len(self.stream)))
        self.files[file] = None
        self.allowance += 10 * len(text)
        self.stream.put_back(lexed(text + "\n", os.path.normpath(file)))
        self._floor = len(self.stream)

    def _forget_ended_files(self) -> None:
        self._chain = [each for each in self._chain if each[1] <= len(self.stream)]

    def _end_file(self, _: Token) -> None:
        self._forget_ended_files()
        while self._chain and len(self.stream) > self._chain[-1][1]:
            self.stream.take()

    def _include(self, command: Token) -> None:
        """As far as the files are in the paper's folder."""
        stream, folder, within = self.stream, self._main.parent, Path(command.place.file)
        self._forget_ended_files()
        stream.optional()
        if command.text.lower().endswith("package"):
            names = [each.strip() for each in self._file_name().split(",")]
            styles = filter(self.is_ours, (folder / f"{name}.sty" for name in names))
            self._open_each([each for each in styles if each not in self.files])
            for name in (e for e in names if "/" in e and not self.is_ours(folder / f"{e}.sty")):
                self._leave_out(f"{name}.sty")
            return self._put_back(rf"\usepackage{{{','.join(names)}}}", command, is_frozen=True)
        name = (self._file_name() + "/") if command.text.endswith("import") else ""
        name += self._file_name()
        places = (e / f"{name}{end}" for e in (folder, within.parent) for end in (".tex", ""))
        if file := next(filter(self.is_ours, places), None):
            self._open(file)
        elif "#" not in name and within.suffix != ".sty":
            self._leave_out(name)
        return None

    def _leave_out(self, name: str) -> None:
        self.warnings.append(f"{name} is not a file in the paper's folder, and was left out.")

    def _open_each(self, files: list[Path]) -> None:
        for each in reversed(files):
            self._open(each)

    def _file_name(self) -> str:
        if self.stream.starts_with("{") or not self.stream:
            inside = Expander(self.stream.argument(), self.macros)
            return joined(inside.tokens(defines=False)).strip().strip('"')
        return "".join(self.stream.take().text.split()[:1])


def _shown(found: re.Match[str]) -> str:
    """Every line stays where it is."""
    if (hint := found["hint"]) is not None:
        bare = re.sub(r"\\[{}]", "", hint)
        is_paired = bare.count("{") == bare.count("}")
        return f"{HINT}{{{hint if is_paired else re.sub('[{}]', '', hint)} }}"
    return found["escape"] or "\n" * found[0].count("\n")
