"""Read the arguments of LaTeX commands, and the macros that a preamble defines."""

import re
from dataclasses import dataclass
from functools import lru_cache

_COMMENT = re.compile(r"(\\.)|%[^\n]*(\n[ \t]*(?!\n))?", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z@]+|\\.|[^\s}])", re.DOTALL)
_BRACKETS = re.compile(r"\\.|[{}\]]", re.DOTALL)
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_DEFINER = re.compile(
    r"\\((?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator"
    r"|DeclarePairedDelimiter|[gex]?def)(?![A-Za-z@])(\*?)"
)
_MOST_EXPANSIONS, _LONGEST = 2000, 100_000


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or (" " if found[2] else ""), text)


@dataclass
class Cursor:
    text: str
    at: int

    def star(self) -> bool:
        return bool(self._take(r"\s*\*"))

    def word(self) -> str:
        """A file's name that has no braces around it."""
        return self._take(r"[ \t]+[^\s{}\\]+").strip()

    def optional(self) -> str | None:
        return self._until("]") if self._take(r"[ \t]*\n?[ \t]*\[") else None

    def argument(self) -> str:
        if not (found := _TOKEN.match(self.text, self.at)):
            return ""
        self.at = found.end()
        return self._until("}") if found[1] == "{" else found[1]

    def _take(self, pattern: str) -> str:
        found = re.compile(pattern).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _until(self, closer: str) -> str:
        start, depth = self.at, 0
        for found in _BRACKETS.finditer(self.text, start):
            if found[0] == closer and not depth:
                self.at = found.end()
                return self.text[start : found.start()]
            depth += (found[0] == "{") - (found[0] == "}")
        return ""


@dataclass(frozen=True)
class Macro:
    name: str
    body: str
    arguments: int
    default: str | None
    """Of the first argument, if that is optional."""
    span: tuple[int, int]
    """Where the text defines it."""


def macros_in(text: str) -> list[Macro]:
    """In a text that has no comments."""
    macros, end = [], 0
    while found := _DEFINER.search(text, end):
        cursor, count, default = Cursor(text, found.end()), "0", None
        name = cursor.argument().strip().removeprefix("\\")
        if found[1] == "DeclareMathOperator":
            body = rf"\operatorname{found[2]}{{{cursor.argument()}}}"
        elif found[1] == "DeclarePairedDelimiter":
            count, body = "1", rf"\left{cursor.argument()} #1 \right{cursor.argument()} "
        elif found[1].endswith("def"):
            pattern = re.compile(r"[^{]{0,200}").match(text, cursor.at)
            cursor.at += len(parameters := pattern[0] if pattern else "")
            count, body = str(parameters.count("#")), cursor.argument()
        else:
            count, default, body = cursor.optional() or "0", cursor.optional(), cursor.argument()
        if count.strip().isdecimal():
            macros.append(
                Macro(name, body, min(int(count), 9), default, (found.start(), cursor.at))
            )
        end = cursor.at
    return macros


def written_out(text: str, preamble: str) -> str:
    """A formula without the macros that a preamble defines."""
    return expanded(text, _defined_in(preamble)) if "\\" in text else text


@lru_cache(maxsize=16)
def _defined_in(preamble: str) -> dict[str, Macro]:
    return {each.name: each for each in macros_in(without_comments(preamble))}


def expanded(text: str, macros: dict[str, Macro]) -> str:
    """With the macros replaced by their bodies. Those that never end are left as they are."""
    original, at = text, 0
    for _ in range(_MOST_EXPANSIONS):
        found = next((each for each in _COMMAND.finditer(text, at) if each[1] in macros), None)
        if found is None:
            return text
        macro, cursor = macros[found[1]], Cursor(text, found.end())
        values = []
        if macro.body.startswith(r"\left"):
            cursor.star()
        if macro.default is not None:
            values.append(macro.default if (given := cursor.optional()) is None else given)
        values += [cursor.argument() for _ in range(macro.arguments - len(values))]
        body = macro.body
        for number, value in enumerate(values, start=1):
            body = body.replace(f"#{number}", f" {value} ")
        # A space keeps a command at the body's end from running into a letter after it.
        gap = " " * bool(re.search(r"\\[A-Za-z]+$", body))
        lead = " " * bool(
            re.search(r"\\[A-Za-z]+$", text[max(found.start() - 40, 0) : found.start()])
        )
        text, at = f"{text[: found.start()]}{lead}{body}{gap}{text[cursor.at :]}", found.start()
        if len(text) > _LONGEST:
            break
    return original
