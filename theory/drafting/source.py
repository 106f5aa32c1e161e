"""A manuscript as one text: its files put together, less what TeX would skip."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from theory._files import read_text
from theory.errors import InputError
from theory.notation.macros import Cursor, without_comments

MAX_BYTES = 10_000_000

_VERBATIM = re.compile(
    r"\\begin\s*\{(comment|verbatim\*?|Verbatim|lstlisting|minted)\}.*?\\end\s*\{\1\}"
    r"|\\verb\*?([^A-Za-z\s]).*?\2|\\[\\%]|%[^\n]*",
    re.DOTALL,
)
_CONDITIONALS = re.compile(
    r"\\newif\s*\\if\w+|\\let\s*\\if\w+\s*=?\s*\\if\w+|\\(if(?!f\b|thenelse)[a-zA-Z]*|else|fi)\b"
)
_INCLUDES = re.compile(
    r"\\(input|include|subfile|usepackage|RequirePackage|import|subimport)(?![A-Za-z@])"
)
_DOCUMENT = re.compile(r"\\begin\s*\{document\}(.*)\\end\s*\{document\}", re.DOTALL)


@dataclass
class Source:
    main: Path
    warnings: list[str] = field(default_factory=list)
    _size: int = 0

    def text(self) -> str:
        if self.main.suffix.casefold() == ".pdf" or self.main.is_dir():
            raise InputError(f"{self.main}: give the paper's main .tex file.")
        return re.split(r"\\end\s*\{document\}", self._read(self.main, ()))[0]

    def _read(self, file: Path, chain: tuple[Path, ...]) -> str:
        if file.resolve() in chain:
            raise InputError(f"{file}: is read again from inside itself.")
        self._size += 100 + (file.stat().st_size if file.exists() else 0)
        if self._size > MAX_BYTES or len(chain) > 50:
            raise InputError(
                f"{self.main}: with its inputs it is past {MAX_BYTES:,} bytes, or 50 deep."
            )
        text = re.split(r"^\\endinput\b", _visible(read_text(file)), flags=re.MULTILINE)[0]
        if chain and (subfile := _DOCUMENT.search(text)):
            text = subfile[1]
        parts, end = [], 0
        while found := _INCLUDES.search(text, end):
            cursor = Cursor(text, found.end())
            files = self._named(found[1], cursor, file)
            parts += [
                text[end : found.start()],
                *(self._read(e, (*chain, file.resolve())) for e in files),
            ]
            end = cursor.at
        return "\n".join([*parts, text[end:]])

    def _named(self, command: str, cursor: Cursor, within: Path) -> list[Path]:
        """The files that a command reads, as far as they are in the paper's folder."""
        folder = self.main.resolve().parent
        cursor.optional()
        if command in ("usepackage", "RequirePackage"):
            styles = (folder / f"{name.strip()}.sty" for name in cursor.argument().split(","))
            return [each for each in styles if self._is_ours(each)]
        prefix = cursor.argument() if command.endswith("import") else ""
        name = (cursor.word() or cursor.argument()).strip().strip('"')
        places = [
            base / prefix / f"{name}{end}"
            for base in (folder, within.parent)
            for end in (".tex", "")
        ]
        if file := next(filter(self._is_ours, places), None):
            return [file]
        if "#" not in name and within.suffix != ".sty":
            self.warnings.append(
                f"{prefix}{name} is not a file in the paper's folder, and was left out."
            )
        return []

    def _is_ours(self, file: Path) -> bool:
        try:
            return file.resolve().is_relative_to(self.main.resolve().parent) and file.is_file()
        except (OSError, ValueError, RuntimeError):
            return False


def _visible(text: str) -> str:
    """Without comments, verbatim text, and what `\\iffalse` hides."""
    text = without_comments(_VERBATIM.sub(lambda m: "" if m[1] or m[2] else m[0], text))
    kept, start, depth = [], 0, 0
    for found in _CONDITIONALS.finditer(text):
        if not depth and found[1] == "iffalse":
            kept.append(text[start : found.start()])
            depth, start = 1, found.start()
        elif depth and found[1]:
            depth += found[1].startswith("if") - (
                found[1] == "fi" or (found[1], depth) == ("else", 1)
            )
            start = start if depth else found.end()
    return "".join([*kept, text[start:]])
