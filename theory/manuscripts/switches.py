r"""Follow a manuscript's conditionals, such as `\iflong … \fi`, as TeX would."""

import re
from functools import partial

from theory.notation.macros import Expander
from theory.notation.tex import Token, joined

_FUNCTIONS = (r"\iff", r"\ifthenelse", r"\iftoggle", r"\ifbool")


class Switches:
    """Of a conditional that cannot be decided, both branches are read."""

    def __init__(self, expander: Expander) -> None:
        self._expander, self._stream = expander, expander.stream
        self._values = {"true": True, "false": False, "mmode": True}
        self._open: list[bool | None] = []
        expander.handlers |= {
            r"\newif": lambda _: self._declare(self._stream.name().removeprefix(r"\if")),
            r"\else": self._otherwise,
            r"\fi": self._close,
            r"\ifthenelse": self._if_then_else,
            **dict.fromkeys((r"\iftoggle", r"\ifbool"), self._if_toggle),
            **dict.fromkeys((r"\newtoggle", r"\newboolean", r"\newbool"), self._new_toggle),
            **dict.fromkeys((r"\settoggle", r"\setboolean", r"\setbool"), self._set_toggle),
            **dict.fromkeys((r"\toggletrue", r"\togglefalse", r"\booltrue"), self._set_toggle),
        }

    def opens(self, command: Token) -> bool:
        """Whether it is a conditional, which has then been followed."""
        if not self._is_conditional(command):
            return False
        name = command.text.removeprefix(r"\if")
        value = self._values.get(name)
        if name == "defined":
            value = self._stream.name()[1:] in self._expander.macros
        elif name == "num":
            value = self._compared()
        self._open.append(value)
        if value is False and self._skip(stops_at_else=True) == r"\fi":
            self._open.pop()
        return True

    def _is_conditional(self, token: Token) -> bool:
        if not token.text.startswith(r"\if") or token.text in _FUNCTIONS:
            return False
        return token.text[3:] in self._values or not self._stream.starts_with("{")

    def _declare(self, name: str) -> None:
        self._values[name] = False
        for word in ("true", "false"):
            self._expander.handlers[f"\\{name}{word}"] = partial(self._set, name, word == "true")

    def _set(self, name: str, value: bool, _: Token) -> None:
        self._values[name] = value

    def _new_toggle(self, _: Token) -> None:
        self._declare(self._stream.name())

    def _set_toggle(self, command: Token) -> None:
        name = self._stream.name()
        word = self._stream.name() if command.text.startswith(r"\set") else command.text
        self._values[name] = word.endswith("true")

    def _if_toggle(self, _: Token) -> None:
        self._choose(self._values.get(self._stream.name()))

    def _if_then_else(self, _: Token) -> None:
        test = "".join(joined(self._stream.argument()).split())
        if named := re.fullmatch(r"\\boolean\{(\w+)\}", test):
            return self._choose(self._values.get(named[1]))
        if pair := re.fullmatch(r"\\equal\{(.*)\}\{(.*)\}|\\isempty\{(.*)\}()", test):
            one, other = (self._value_of(each) for each in pair.groups() if each is not None)
            return self._choose(one == other)
        return self._choose(None)

    def _choose(self, value: bool | None) -> None:
        first, second = self._stream.argument(), self._stream.argument()
        self._stream.put_back(first * (value is not False) + second * (not value))

    def _compared(self) -> bool | None:
        r"""The `\draft=1` after `\ifnum`."""
        taken: list[Token] = []
        while len(taken) < 4 and self._stream:
            taken.append(self._stream.take())
            if found := re.fullmatch(r"\s*(\S+?)\s*([<=>])\s*(\d{1,9})(.*)", joined(taken)):
                self._stream.put_back([taken[-1]._replace(text=found[4])] * bool(found[4]))
                if not re.fullmatch(r"\d{1,9}", left := self._value_of(found[1])):
                    return None
                gap = int(left) - int(found[3])
                return {"<": gap < 0, "=": gap == 0, ">": gap > 0}[found[2]]
        self._stream.put_back(taken)
        return None

    def _value_of(self, text: str) -> str:
        macro = self._expander.macros.get(text[1:]) if text.startswith("\\") else None
        return macro.text.strip() if macro else text

    def _otherwise(self, _: Token) -> None:
        if self._open[-1:] == [True]:
            self._skip(stops_at_else=False)
            self._open.pop()

    def _close(self, _: Token) -> None:
        del self._open[-1:]

    def _skip(self, *, stops_at_else: bool) -> str:
        depth = 0
        while self._stream:
            token = self._stream.take()
            if token.text == r"\newif":
                self._stream.name()
            elif not depth and token.text in (r"\fi", r"\else" * stops_at_else):
                return token.text
            depth += self._is_conditional(token) - (token.text == r"\fi")
        return r"\fi"
