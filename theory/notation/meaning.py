"""From the shape of a formula to a term. What could be read in two ways is refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import Any

from theory.errors import did_you_mean
from theory.notation.grammar import Shape, check_quotients
from theory.notation.spelling import GREEK_NAMES, Slip, latin
from theory.notation.terms import MINUS_ONE, Operator, Term, number
from theory.notation.values import FUNCTIONS

SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "=", ":=": "=", "∈": "in"}

_ALIASES = {"arctan": "atan", "Γ": "Gamma"}
_BIG: dict[str, Operator] = {"sum": "sum", "∑": "sum", "prod": "product", "∏": "product"}
_GRADIENT = ("∇", "grad", "nabla")
# These are also the names of variables, so they are functions only right before a bracket.
_IF_CALLED = ("W", "Gamma", "sum", "prod", "floor", "ceil")
_MOST_PARTS = 5000


@dataclass
class Scope:
    """What the names stand for."""

    vectors: set[str] = field(default_factory=set)
    naturals: set[str] = field(default_factory=set)
    sequences: set[str] = field(default_factory=set)
    of_a_class: set[str] = field(default_factory=set)
    functions: dict[str, tuple[list[str], Shape]] = field(default_factory=dict)
    defined: dict[str, Shape] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    """All that occur anywhere."""
    _bound: dict[str, Term] = field(default_factory=dict)
    _depth: int = 0
    _parts: int = 0

    def is_function(self, name: str) -> bool:
        is_builtin = _ALIASES.get(name, name) in (*FUNCTIONS, *_BIG, "binom")
        return is_builtin or name in self.of_a_class or name in self.functions

    def condition(self, shape: Shape) -> Term:
        if (shape := shape.bare).rule in ("both", "condition"):
            return Term(
                "and" if shape.rule == "both" else "or", (*map(self.condition, shape.parts),)
            )
        if shape.rule != "chain":
            raise Slip(shape.end, "This cannot be read as an inequality.")
        links = [
            self._compared(one, sign, other)
            for (left, right), sign in zip(
                pairwise(shape.parts[::2]), shape.parts[1::2], strict=True
            )
            for one in left.items
            for other in right.items
        ]
        if listed := next((each for each in shape.parts[2:-1] if each.rule == "list"), None):
            raise Slip(listed.at, "This may be one list or two relations. Give each a line.")
        return Term("and", (*links,)) if links[1:] else links[0]

    def _compared(self, left: Shape, token: Shape, right: Shape) -> Term:
        sign = SIGNS.get(token.text, token.text)
        if right.rule == "landau" and sign in ("=", "in"):
            kind = right.parts[0].text.replace("Õ", "˜O").replace("⍵", "ω").rstrip("(").strip()
            name = latin(kind.removeprefix("˜")) + "tilde" * kind.startswith("˜")
            return Term(
                "compare",
                (self._scalar(left), Term("landau", (self._scalar(right.parts[1]),), name)),
                "=",
            )
        if sign not in ("<", "<=", ">", ">=", "=", "!="):
            raise Slip(token.at, "Compare real numbers with <=, >=, < or >.")
        one, other = self.of(left), self.of(right)
        if one.is_vector and other == number(0):
            other = Term("times", (other, one), is_vector=True)
        if one.is_vector != other.is_vector or (one.is_vector and sign not in ("=", "!=")):
            raise Slip(token.at, "A vector can only be equal to another. Compare its norm.")
        if (
            not (one.symbols | other.symbols)
            and {one.op, other.op} == {"constant", "number"}
            and 0 in (one.value + other.value,)
        ):
            raise Slip(token.at, "e and pi are the constants. Call a variable eps, or the like.")
        return Term("compare", (one, other), sign)

    def of(self, shape: Shape) -> Term:
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise Slip(0, "With its definitions written out, the inequality is too long.")
        parts = (shape := shape.bare).parts
        match shape.rule:
            case "number":
                return number(shape.number)
            case "product":
                return self._product(parts)
            case "symbol" | "big":
                return self._product([shape])
            case "terms" | "negative":
                signed = zip((shape, *parts), parts, strict=False)
                terms = [_signed(sign.text, self.of(each)) for sign, each in signed if each.parts]
                if len({each.is_vector for each in terms}) > 1:
                    raise Slip(shape.at, "This adds a vector and a number.")
                return (
                    Term("add", (*terms,), is_vector=terms[0].is_vector) if terms[1:] else terms[0]
                )
            case "power":
                return self._raised(self._scalar(parts[0]), parts[1])
            case "factorial":
                return _factorial(self._scalar(parts[0]))
            case "sqrt" | "sqrt_power":
                root = Term("power", (self._scalar(parts[0]), number(Fraction(1, 2))))
                return self._raised(root, parts[1]) if parts[1:] else root
            case "fraction":
                return _over(self.of(parts[0]), self._scalar(parts[1]))
            case "logarithm" | "logarithm_power":
                of, *power = sorted(parts[1:], key=lambda each: each.rule == "exponent")
                log = Term("call", (self._scalar(of),), "log")
                return self._raised(log, power[0]) if power else log
            case "extreme_of":
                return Term("call", (*map(self._scalar, parts[1].items),), parts[0].text.lower())
            case "largest" | "smallest":
                return Term(
                    "call",
                    (*map(self._scalar, parts),),
                    "max" if shape.rule == "largest" else "min",
                )
            case "cases":
                return Term("cases", (self.condition(parts[1]), *map(self._scalar, parts[::2])))
            case "inner":
                return Term("inner", (*map(self._vector, parts),))
            case "abs" | "norm" if not parts[1:] or parts[1].text.strip("_ ") in ("2", "₂"):
                if shape.rule == "abs" and not (inside := self.of(parts[0])).is_vector:
                    return Term("call", (inside,), "abs")
                return Term("norm", (self._vector(parts[0]),))
            case "abs" | "norm":
                raise Slip(parts[1].at, "Only the Euclidean norm is known.")
            case "landau":
                raise Slip(shape.at, "An O(…) has to be the whole right side of an =.")
        raise Slip(shape.at, "This cannot be read as a number.")

    def _scalar(self, shape: Shape) -> Term:
        if (term := self.of(shape)).is_vector:
            raise Slip(shape.at, "This is a vector, where a number is due.")
        return term

    def _vector(self, shape: Shape) -> Term:
        if not (term := self.of(shape)).is_vector:
            raise Slip(shape.at, "A vector is due here. Declare its names, as in x, y in R^d.")
        return term

    def _raised(self, base: Term, exponent: Shape) -> Term:
        return Term("power", (base, self._exponent(exponent)))

    def _exponent(self, shape: Shape) -> Term:
        token, *rest = shape.parts
        if not rest:
            return number(token.number)
        sign, (first, *higher) = rest[0].text, [each for each in rest if each.parts]
        return _signed(
            sign, self._raised(self._scalar(first), higher[0]) if higher else self._scalar(first)
        )

    # Juxtaposition, which is a product or a call

    def _product(self, shapes: Sequence[Shape]) -> Term:
        factors = [*self._factors([*shapes])]
        check_quotients([shape for shape, _ in factors])
        terms: list[Term] = []
        for (before, _), (shape, term) in zip([factors[0], *factors], factors, strict=False):
            if term and before.rule == "OVER" and terms and not term.is_vector:
                terms = [_over(_times(terms), term)]
            elif term and (
                before.rule == "OVER" or (term.is_vector and any(e.is_vector for e in terms))
            ):
                raise Slip(shape.at, "Vectors have only an inner product. Write <x, y>.")
            elif term:
                terms.append(term)
        return _times(terms)

    def _factors(self, shapes: list[Shape]) -> Iterator[tuple[Shape, Term | None]]:
        """Each takes from the list what it needs. A sign has no term."""
        while shapes:
            shape = shapes.pop(0)
            head, *power = shape.parts if shape.rule == "power" else [shape]
            name, is_called = head.name, bool(shapes) and _base(shapes[0]).rule == "group"
            is_glued = is_called and shapes[0].at == shape.end and shapes[0].text[0] == "("
            if not shape.parts:
                yield shape, None
                continue
            if shape.rule == "big":
                yield shape, self._big(shape, shapes)
                return
            if (
                name in _GRADIENT
                or name.endswith("_")
                or name.startswith(("log_", "ln_"))
                or (
                    self.is_function(name)
                    and name not in self._bound
                    and (
                        is_glued
                        or (shapes and name not in _IF_CALLED and name not in self.functions)
                    )
                )
            ):
                term = self._applied(head, shapes)
            elif name and is_glued and not power:
                hint = did_you_mean(name, [*FUNCTIONS, "sqrt", *self.functions])
                raise Slip(
                    shape.at, f"{name} is no function.{hint} For a product, put a space before (."
                )
            elif name:
                term = self._symbol(head)
            else:
                term, power = self.of(shape), []
            is_open = shape.rule == "logarithm" and shape.parts[-1].rule in ("symbol", "number")
            if (
                is_open
                and shapes
                and _base(shapes[0]).name
                and not self.is_function(_base(shapes[0]).name)
            ):
                raise Slip(shape.at, "This is ambiguous. Put the function's argument in brackets.")
            if power and term.is_vector:
                raise Slip(shape.at, "A vector has no power. Write ||x||^2.")
            yield shape, self._raised(term, power[0]) if power else term

    def _applied(self, head: Shape, shapes: list[Shape]) -> Term:
        name = head.name
        if name in _GRADIENT and shapes and shapes[0].name in self.of_a_class:
            return self._applied(shapes.pop(0), shapes)._replace(op="gradient", is_vector=True)
        if name in _GRADIENT or not shapes or not shapes[0].parts:
            raise Slip(
                head.at,
                "This needs its argument. A gradient's function needs a class, as in: f is convex.",
            )
        shape = shapes.pop(0)
        argument, *power = shape.parts if shape.rule == "power" else [shape]
        if argument.rule != "group" and (
            power
            or (shapes and _base(shapes[0]).name and not self.is_function(_base(shapes[0]).name))
        ):
            raise Slip(head.at, "This is ambiguous. Put the function's argument in brackets.")
        arguments = [
            *argument.items,
            *([shapes.pop(0)] if name == "binom" and shapes and not argument.items[1:] else []),
        ]
        term = self._call(_ALIASES.get(name, name), arguments, head.at)
        return self._raised(term, power[0]) if power else term

    def _call(self, name: str, shapes: list[Shape], at: int) -> Term:
        count = (
            len(self.functions[name][0])
            if name in self.functions
            else 4
            if name in _BIG
            else 1 + (name == "binom")
        )
        if len(shapes) != count:
            raise Slip(at, f"{name} takes {count} argument{'s' * (count > 1)}.")
        if name in self.functions:
            # A definition is out of sight within itself, so none is circular.
            values, (names, body) = [*map(self.of, shapes)], self.functions.pop(name)
            term = self._within(dict(zip(names, values, strict=True)), body, at)
            self.functions[name] = names, body
            return term
        if name in _BIG:
            return self._folded(_BIG[name], shapes[1], shapes[2:], lambda: self._scalar(shapes[0]))
        if name in self.of_a_class:
            return Term("apply", (self._vector(shapes[0]),), name)
        first, *others = map(self._scalar, shapes)
        if name == "binom":
            rest = Term("add", (first, _signed("-", others[0])))
            return _over(_factorial(first), _times([_factorial(others[0]), _factorial(rest)]))
        if base := re.fullmatch(r"(?:log|ln)_(\w+)", name):
            of = number(int(base[1])) if base[1].isdecimal() else self._named(base[1])
            return _over(Term("call", (first,), "log"), Term("call", (of,), "log"))
        return (
            Term("entry", (first,), name[:-1])
            if name.endswith("_")
            else Term("call", (first,), name)
        )

    def _big(self, shape: Shape, rest: list[Shape]) -> Term:
        token, start, top = shape.parts
        if (
            start.bare.rule != "chain"
            or [each.text for each in start.bare.parts[1::2]] != ["="]
            or not rest
        ):
            raise Slip(
                shape.at, r"Write a sum with its two ends and its term, as in \sum_{t=1}^T a_t."
            )
        index, _, low = start.bare.parts
        return self._folded(_BIG[token.text], index, [low, top], lambda: self._product(rest))

    def _folded(self, op: Operator, index: Shape, ends: list[Shape], body: Any) -> Term:
        low, high = (self._exponent(e) if e.rule == "exponent" else self._scalar(e) for e in ends)
        # Marks keep its index apart from every other name.
        outer, self._depth = self._bound, self._depth + 1
        name = index.name + "#" * self._depth
        self._bound = outer | {index.name: Term("symbol", name=name)}
        term, self._bound, self._depth = body(), outer, self._depth - 1
        if not index.name or term.is_vector or term.has("apply"):
            raise Slip(index.at, "A sum needs a name as its index, and numbers as its terms.")
        return Term(op, (low, high, term), name)

    def _symbol(self, shape: Shape) -> Term:
        name = shape.name
        if name in ("∞", *_GRADIENT) or (
            self.is_function(name) and name not in (*_IF_CALLED, *self._bound)
        ):
            raise Slip(shape.at, f"{name} is no number. Put a function's argument in brackets.")
        is_joined = re.fullmatch("[A-Za-z]{2,3}", name) and name.lower() not in GREEK_NAMES
        if is_joined and {*name} <= self.names and name not in (*self._bound, *self.defined):
            raise Slip(
                shape.at,
                f"{name} may be a product. Write {' '.join(name)}, or give it another name.",
            )
        stem, _, index = name.rpartition("_")
        if stem in self.sequences and name not in self._bound:
            return Term(
                "entry", (number(int(index)) if index.isdecimal() else self._named(index),), stem
            )
        return self._named(name, shape.at)

    def _named(self, name: str, at: int = 0) -> Term:
        if name in self._bound:
            return self._bound[name]
        if name in self.defined:
            return self._within({}, self.defined[name], at)
        return Term(
            "constant" if name in ("e", "pi") else "symbol",
            name=name,
            is_vector=name in self.vectors,
        )

    def _within(self, bound: dict[str, Term], body: Shape, at: int) -> Term:
        outer, self._bound = self._bound, bound
        try:
            return self.of(body)
        except Slip as slip:
            raise Slip(at, f"In its definition: {slip.problem}") from None
        finally:
            self._bound = outer


def _base(shape: Shape) -> Shape:
    return shape.parts[0] if shape.rule == "power" else shape


def _signed(sign: str, term: Term) -> Term:
    if sign != "-":
        return term
    if term.op == "number":
        return number(-term.value)
    return _times(
        [MINUS_ONE, *(term.parts if term.op == "times" and str(term)[0] != "-" else [term])]
    )


def _times(terms: Sequence[Term]) -> Term:
    return (
        Term("times", (*terms,), is_vector=any(e.is_vector for e in terms))
        if terms[1:]
        else terms[0]
    )


def _over(above: Term, below: Term) -> Term:
    if above.op == below.op == "number" and below.value:
        return number(above.value / below.value)
    return Term("over", (above, below), is_vector=above.is_vector)


def _factorial(of: Term) -> Term:
    return Term("call", (Term("add", (of, number(1))),), "Gamma")
