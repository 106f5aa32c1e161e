"""One side of a link as a tree, and that tree in LaTeX."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from theory.proofreading.signs import written

Operator = Literal[
    "number", "symbol", "call", "opaque", "add", "minus", "times", "over", "power", "transposed",
    "inner", "norm", "function", "fold", "range", "mean", "compare",
]  # fmt: skip
"""
- A `symbol`'s parts are its indices, and a `call`'s are a symbol and the arguments.
- What is `opaque` has only its text, and as parts the symbols that occur in it.
- A `function` is a known one. A `norm`'s name is its kind, and a second part its matrix.
- A `fold`, such as a sum, has its variable, its `range` or an opaque set, and its term.
- A `mean` is an expectation, variance or probability: what it is taken over, and of what.
"""
# How many of its first parts only name something.
_NO_VALUES = {"symbol": 99, "opaque": 99, "call": 1, "mean": 1, "fold": 2}


class Node(NamedTuple):
    op: Operator
    name: str = ""
    parts: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.parts)

    def values(self) -> Iterator["Node"]:
        """Its parts and theirs, without indices and the heads of calls."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.parts[_NO_VALUES.get(node.op, 0) :])

    def has(self, *operators: Operator) -> bool:
        return any(each.op in operators for each in self.walk())

    @property
    def size(self) -> int:
        return sum(1 for _ in self.walk())

    @property
    def head(self) -> "Node":
        return self.parts[0] if self.op == "call" else self

    @property
    def key(self) -> str:
        """What all values of one sequence or function have in common. Nothing else has one."""
        if self.op == "symbol":
            return self.name + "_" * len(self.parts)
        return f"{self.parts[0].key}()" if self.op == "call" else ""

    @property
    def keys(self) -> set[str]:
        return {each.key for each in self.values()} - {""}

    @property
    def names(self) -> set[str]:
        return {each.name for each in self.walk() if each.op == "symbol"}

    def with_part(self, index: int, part: "Node") -> "Node":
        return self._replace(parts=(*self.parts[:index], part, *self.parts[index + 1 :]))

    def with_labels(self, labels: Mapping[str, object]) -> str:
        """Its text, with what these names stand for in their place."""
        return _NAME.sub(lambda found: str(labels.get(found[0], found[0])), self.name)

    def __str__(self) -> str:
        return _printed(self)


def number(value: int | Fraction) -> Node:
    return Node("number", str(value))


def symbol(name: str) -> Node:
    return Node("symbol", name)


def made(op: Operator, *parts: Node) -> Node:
    return parts[0] if op in ("add", "times") and len(parts) == 1 else Node(op, "", parts)


ZERO, ONE, TWO = map(number, range(3))
_NAME = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})?|[A-Za-z]")
_BRACKETS = {"abs": "||", "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}


def _printed(node: Node) -> str:
    name, parts = node.name, [*map(_printed, node.parts)]
    match node.op:
        case "symbol" if parts and name[0] != "{":
            return f"{name}_{_script(','.join(parts))}"
        case "number" | "symbol" | "opaque":
            return name
        case "call":
            return f"{parts[0]}({', '.join(parts[1:])})"
        case "add":
            return " + ".join(_within(each, "add") for each in node.parts).replace("+ -", "- ")
        case "minus":
            return f"-{_within(node.parts[0], 'add', 'minus')}"
        case "times":
            factors = [_within(each, "add", "minus") for each in node.parts]
            return " ".join(r"\cdot " * (k and e[0].isdigit()) + e for k, e in enumerate(factors))
        case "over":
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "power" | "transposed":
            base = _within(node.parts[0], "add", "minus", "times", "over", "power", "fold")
            base = f"({base})" if "^" in node.parts[0].name else base
            return f"{base}^{_script(parts[1]) if parts[1:] else _TOP}"
        case "inner":
            return rf"\langle {parts[0]}, {parts[1]}\rangle"
        case "norm":
            return rf"\|{parts[0]}\|" + (f"_{_script(name)}" if name else "")
        case "function" if name in _BRACKETS:
            return f"{_BRACKETS[name][0]}{parts[0]}{_BRACKETS[name][1]}"
        case "function" if name in ("sqrt", "binom"):
            return f"\\{name}{{{'}{'.join(parts)}}}"
        case "function" if name == "!":
            return f"{_within(node.parts[0], 'add', 'times', 'over')}!"
        case "function":
            return f"{_NAMES.get(name, chr(92) + name)}({', '.join(parts)})"
        case "range":
            return f"{parts[0]}}}^{{{parts[1]}"
        case "fold":
            is_plain = node.parts[1].op != "range"
            under = parts[1] if is_plain else f"{parts[0]}=" * (name != "int") + parts[1]
            tail = rf"\,d{parts[0]}" * (name == "int")
            return f"\\{name}_{{{under}}} {_within(node.parts[2], 'add', 'minus')}{tail}"
        case "mean":
            return f"{_NAMES[name]}{f'_{{{parts[0]}}}' * bool(parts[0])}[{parts[1]}]"
    return written([parts[0], name, parts[1]])


_TOP = r"\top"
_NAMES = {"E": r"\mathbb{E}", "Pr": r"\Pr", "Var": r"\mathrm{Var}", "tr": r"\mathrm{tr}"}
_NAMES |= {"indicator": r"\mathbb{1}"}


def _within(node: Node, *loose: Operator) -> str:
    return f"({node})" if node.op in loose else str(node)


def _script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"
