"""A formula as it was understood: a tree whose parts are numbers, vectors and conditions."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

Operator = Literal[
    "number", "symbol", "constant", "add", "times", "over", "power", "call", "cases",
    "entry", "sum", "product", "inner", "norm", "apply", "gradient",
    "compare", "and", "or", "defined", "landau",
]  # fmt: skip
"""A `call` is of a known function, and `apply` and `gradient` are of one that belongs to a class.
An `entry` is a sequence's. A `sum` or `product` has its ends and its term, and names its index."""

_SIGNS = {"add": " + ", "times": " ", "over": "/", "power": "^", "and": " and ", "or": " or "}
_LOOSEST_FIRST = ("cases", "or", "and", "compare", "add", "times", "over", "power")


class Term(NamedTuple):
    op: Operator
    parts: tuple["Term", ...] = ()
    name: str = ""
    value: Fraction = Fraction(0)
    is_vector: bool = False

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def has(self, *operators: Operator) -> bool:
        return any(each.op in operators for each in self.walk())

    @property
    def symbols(self) -> set[str]:
        """The free ones."""
        inner = {name for part in self.parts for name in part.symbols}
        return {self.name} if self.op == "symbol" else inner - {self.name * self.is_big}

    @property
    def is_big(self) -> bool:
        return self.op in ("sum", "product")

    def replacing(self, values: Mapping[str, "Term"]) -> "Term":
        if self.op == "symbol":
            return values.get(self.name, self)
        return self._replace(parts=(*(each.replacing(values) for each in self.parts),))

    def __str__(self) -> str:
        """In plain text, with brackets wherever a reader could doubt."""
        name, parts = self.name.rstrip("#"), [*map(self._inner, self.parts)]
        match self.op:
            case "number":
                return str(self.value)
            case "symbol" | "constant":
                return name
            case "compare":
                return f" {name} ".join(parts)
            case "times" if self.parts[0] == MINUS_ONE:
                return "-" + " ".join(parts[1:])
            case "add" | "times" | "over" | "power" | "and" | "or":
                return _SIGNS[self.op].join(parts).replace("+ -", "- ")
            case "cases":
                return f"{parts[1]} if {parts[0]} else {parts[2]}"
            case "entry":
                return f"{name}_{{{parts[0]}}}"
            case "sum" | "product":
                return f"{self.op[:4]}({parts[2]}, {name}, {parts[0]}, {parts[1]})"
            case "inner":
                return f"<{parts[0]}, {parts[1]}>"
            case "norm":
                return f"||{parts[0]}||"
        return f"{'grad ' * (self.op == 'gradient')}{name or self.op}({', '.join(parts)})"

    def _inner(self, part: "Term") -> str:
        is_fraction = part.op == "number" and (part.value < 0 or part.value.denominator > 1)
        op = "times" if is_fraction or part.op == "over" == self.op else part.op
        if self.op not in _LOOSEST_FIRST or op not in _LOOSEST_FIRST:
            return str(part)
        is_loose = _LOOSEST_FIRST.index(op) <= _LOOSEST_FIRST.index(self.op)
        return f"({part})" if is_loose or (self.op, op) == ("times", "over") else str(part)


def number(value: int | Fraction) -> Term:
    return Term("number", value=Fraction(value))


MINUS_ONE = number(-1)
