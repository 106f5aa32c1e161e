"""TeX as tokens that know where they stand, and the arguments of its commands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_LEXEME = re.compile(r"\\[A-Za-z@]+|\\.|#+\d?|[{}\[\]*\n]|[^\\#{}\[\]*\n]+|\\", re.DOTALL)
_COMMENT = re.compile(r"(\\.)|%[^\n]*", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z@]+|\\.|[^\s}])", re.DOTALL)
_BRACKETS = re.compile(r"\\.|[{}\]]", re.DOTALL)


class Place(NamedTuple):
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Token(NamedTuple):
    """A command, a bracket, or a run of other characters within one line."""

    text: str
    place: Place = Place()
    depth: int = 0
    """How many macros it came out of."""

    @property
    def is_word(self) -> bool:
        """Whether it is a command that a letter after it would run into."""
        return self.text[0] == "\\" and self.text[-1].isalpha()


def without_comments(text: str) -> str:
    """Every line stays where it is."""
    return _COMMENT.sub(r"\1", text)


def lexed(text: str, file: str = "") -> list[Token]:
    tokens, place = [], Place(file, 1)
    for each in _LEXEME.findall(text):
        tokens.append(Token(each, place))
        if each[-1] == "\n":
            place = Place(file, place.line + 1)
    return tokens


def spaced(tokens: Iterable[Token]) -> list[str]:
    """The text of each, with a space where it would otherwise join the command before it."""
    texts, is_after_a_word = [], False
    for each in tokens:
        texts.append(" " * (is_after_a_word and each.text[0].isalpha()) + each.text)
        is_after_a_word = each.is_word
    return texts


def joined(tokens: Iterable[Token] | None) -> str:
    return "".join(spaced(tokens or ()))


class Stream:
    """Tokens that are yet to be read. What a macro stands for is put back in front."""

    def __init__(self, tokens: list[Token]) -> None:
        self._stack = tokens[::-1]
        self.scanned = 0
        """How many tokens have been passed over in the search for a closing bracket."""

    def __len__(self) -> int:
        return len(self._stack)

    def take(self) -> Token:
        return self._stack.pop()

    def put_back(self, tokens: list[Token]) -> None:
        self._stack += reversed(tokens)

    def starts_with(self, text: str) -> bool:
        ahead = (each.text for each in self._stack[:-4:-1] if not each.text.isspace())
        return next(ahead, "") == text

    def skips(self, text: str) -> bool:
        return self.starts_with(text) and bool(self.character())

    def character(self) -> Token | None:
        """The next command or character that is no space."""
        while self._stack:
            token = self.take()
            if token.text[0] in "\\#":
                return token
            if text := token.text.lstrip():
                self.put_back([token._replace(text=text[1:])] * (len(text) > 1))
                return token._replace(text=text[0])
        return None

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.skips("[") else None

    def argument(self) -> list[Token]:
        if self.starts_with("}") or not (token := self.character()):
            return []
        return self.until("}") if token.text == "{" else [token]

    def name(self) -> str:
        return joined(self.argument()).strip()

    def until(self, closer: str) -> list[Token]:
        """Nothing is taken if it never comes."""
        depth = 0
        for count, token in enumerate(reversed(self._stack), 1):
            if token.text == closer and not depth:
                found = self._stack[:-count:-1]
                del self._stack[-count:]
                return found
            depth += (token.text == "{") - (token.text == "}")
        self.scanned += len(self._stack)
        return []


@dataclass
class Cursor:
    """Reads the arguments of commands from a text that has no macros left."""

    text: str
    at: int

    def star(self) -> bool:
        return bool(self._take(r"\s*\*"))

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
