"""Read an inequality into SymPy. The text is parsed, never evaluated as Python."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import sympy as sp
from lark import Lark, Token, Tree, UnexpectedInput

from theory.errors import InputError, did_you_mean
from theory.orders.syntax.grammar import MAX_LENGTH
from theory.orders.syntax.notation import Slip, latin, unadorned
from theory.orders.syntax.powers import MAX_POWER

Expr = Any
"""An expression or a condition of SymPy's."""

_GRAMMAR = r"""
?condition: both ("or" both)*
?both: chain (_AND chain)*
chain: value (COMPARATOR value | EQUALS value)+

?value: sum | sum "if" condition ","? _ELSE value -> piecewise
?sum: signed | sum "+" signed -> plus | sum "-" signed -> minus
?signed: product | "-" signed -> negative | "+" signed
?product: quotient | product quotient -> times | product "*" (quotient | negated) -> times
?quotient: power | quotient "/" (power | negated) -> over
negated: "-" power -> negative
?power: atom | atom _RAISE (power | negated) -> raised | atom SUPERSCRIPT -> superscript
?atom: NUMBER -> number
     | NAME -> symbol
     | group
     | "⁄" group group -> over
     | "√" atom -> root
     | CALL value ("," value)* ")" -> call
?group: "(" value ")" | "{" value "}"

COMPARATOR: "<=" | ">=" | "!=" | /[<>≤≥≠]/
EQUALS: "="
_RAISE: "^" | "**"
_AND: "and"
_ELSE: "else"
CALL.2: /(?!(if|else|and|or)\b)([A-Za-z][A-Za-z0-9_]*|[α-ωΑ-Ω])'?\(/
NAME: /([A-Za-z][A-Za-z0-9_]*|[α-ωΑ-Ωµϵϕ](_[A-Za-z0-9]+)?)[₀-₉]*/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?(?![0-9.])/
SUPERSCRIPT: /⁻?[⁰¹²³⁴-⁹]+/
%ignore /\s+/
"""

_ONE_ARGUMENT: dict[str, Callable[[Expr], Expr]] = {
    "exp": sp.exp,
    "log": sp.log,
    "ln": sp.log,
    "sqrt": sp.sqrt,
    "abs": sp.Abs,
    "sin": sp.sin,
    "cos": sp.cos,
    "sinh": lambda x: (sp.exp(x) - sp.exp(-x)) / 2,
    "cosh": lambda x: (sp.exp(x) + sp.exp(-x)) / 2,
    "tanh": lambda x: 1 - 2 / (1 + sp.exp(2 * x)),
}
_EXTREMES = {"max": sp.Max, "min": sp.Min}
_FUNCTIONS = [*_ONE_ARGUMENT, *_EXTREMES]
_COMPARATORS = {"<=": sp.Le, "≤": sp.Le, ">=": sp.Ge, "≥": sp.Ge, "<": sp.Lt, ">": sp.Gt}
_COMPARATORS |= {"=": sp.Eq, "!=": sp.Ne, "≠": sp.Ne}
_MOST_BITS, _MOST_PARTS = 20_000, 5000

_NAMES = "|".join(_FUNCTIONS)
# What the grammar would accept but misread.
_TRAPS = (
    (r"/\s*[0-9.]+(?![eE][-+]?[0-9])(?P<at>[A-Za-zα-ω√(])", "Write 1/(2 x) or x/2."),
    (r"[0-9](?P<at>,)[0-9]", "Write decimals with a point, and a space after a comma."),
    (rf"\b(?P<at>{_NAMES})\b(?!\()", "Put the function's argument in brackets."),
    (r"(?P<at><<|>>|~)", "Compare real numbers with <=, >=, < or >."),
)


@dataclass(frozen=True)
class Comparison:
    left: Expr
    right: Expr
    relation: type


@dataclass(frozen=True)
class Problem:
    comparisons: list[Comparison]
    given: list[Expr]
    needs: list[tuple[Expr, str]]
    """What the statement takes for granted, each with what is wrong otherwise. SymPy cancels x/x,
    so these are noted while it is read."""


def read(statement: str, given: Sequence[str]) -> Problem:
    reader, conditions = _Reader(), []
    for text in given:
        if (condition := reader.line(text)) is not None:
            conditions += sp.And.make_args(condition)
    tree = _parsed(statement)
    chains = tree.children if tree.data == "both" else [tree]
    if any(each.data != "chain" for each in chains):
        raise InputError(f"{statement}: is no inequality. Definitions and cases go in `given`.")
    comparisons = [each for chain in chains for each in reader.comparisons(chain)]
    return Problem(comparisons, [each for each in conditions if each is not sp.true], reader.needs)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="condition", parser="earley", lexer="basic")


def _parsed(text: str) -> Any:
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise InputError(f"An inequality is a text of at most {MAX_LENGTH} characters.")
    try:
        plain = _with_calls(unadorned(text).replace("==", "= "))
        for pattern, problem in _TRAPS:
            if trap := re.search(pattern, plain):
                raise Slip(trap.start("at"), problem)
        return _parser().parse(plain)
    except Slip as slip:
        position, problem = slip.position, slip.problem
    except UnexpectedInput as error:
        position, problem = error.pos_in_stream or 0, "This cannot be read as an inequality."
    position = min(position, len(text)) if position >= 0 else len(text)
    raise InputError(f"{problem}\n  {text}\n  {' ' * position}^")


def _with_calls(text: str) -> str:
    r"""Write |x| as abs(x), and \sqrt{x} or log (x) as calls. A bar opens where a value is due."""
    pieces: list[str] = []
    depth = 0
    for character in text.replace("{", "(").replace("}", ")"):
        if character == "|":
            is_due = not depth or not re.search(r"[\w).']\s*$", "".join(pieces))
            character, depth = (" abs(", depth + 1) if is_due else (")", depth - 1)
        pieces.append(character)
    return re.sub(rf"\b({_NAMES})(\s+)\(", r"\2\1(", "".join(pieces))


@dataclass
class _Reader:
    needs: list[tuple[Expr, str]] = field(default_factory=list)
    _functions: dict[str, tuple[list[str], Any]] = field(default_factory=dict)
    _bound: dict[str, Expr] = field(default_factory=dict)
    _guard: Expr = sp.true
    """The case of a piecewise value that is being read."""
    _parts: int = 0

    def line(self, text: str) -> Expr | None:
        """A condition, or None for a definition."""
        if head := re.match(
            r"\s*(\S+?)\((\s*\w+\s*(?:,\s*\w+\s*)*)\)\s*=(?!=)(.*)", unadorned(text), re.S
        ):
            name = latin(head[1])
            if name not in _FUNCTIONS and re.fullmatch(r"\w+'?", name):
                body = _parsed(f"0 = {head[3]}").children[2]
                self._functions[name] = [latin(each.strip()) for each in head[2].split(",")], body
                return None
        return self._given(_parsed(text))

    def _given(self, tree: Any) -> Expr:
        """Where a comparison is not defined, it is not met."""
        if tree.data != "chain":
            return (sp.And if tree.data == "both" else sp.Or)(*map(self._given, tree.children))
        condition, needs, self.needs = self.of(tree), self.needs, []
        return sp.And(condition, *(need for need, _ in needs))

    def comparisons(self, chain: Any) -> list[Comparison]:
        sides = pairwise(map(self.of, chain.children[::2]))
        signs = chain.children[1::2]
        return [
            Comparison(*pair, _COMPARATORS[sign]) for pair, sign in zip(sides, signs, strict=True)
        ]

    def of(self, tree: Tree[Token]) -> Expr:
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise InputError("With its definitions written out, the inequality is too long.")
        parts: list[Any] = tree.children
        match tree.data:
            case "number":
                return sp.Rational(Fraction(parts[0]))
            case "symbol":
                return self._symbol(latin(parts[0]))
            case "call":
                return self._call(latin(parts[0][:-1]), [*map(self.of, parts[1:])])
            case "superscript":
                power = unicodedata.normalize("NFKC", parts[1]).replace("−", "-")
                return self._power(self.of(parts[0]), sp.Integer(power))
            case "piecewise":
                condition = self.of(parts[1])
                cases = self._under(condition, parts[0]), self._under(~condition, parts[2])
                return sp.Piecewise((cases[0], condition), (cases[1], True))
            case "chain":
                return sp.And(
                    *(each.relation(each.left, each.right) for each in self.comparisons(tree))
                )
        values = [*map(self.of, parts)]
        operations: dict[str, Callable[..., Expr]] = {
            "plus": sp.Add,
            "minus": lambda a, b: a - b,
            "negative": lambda a: -a,
            "times": sp.Mul,
            "over": lambda a, b: a * self._power(b, -sp.S.One),
            "raised": self._power,
            "root": lambda a: self._power(a, sp.S.Half),
            "both": sp.And,
            "condition": sp.Or,
        }
        return operations[tree.data](*values)

    def _symbol(self, name: str) -> Expr:
        return self._bound.get(name, {"e": sp.E, "pi": sp.pi}.get(name, sp.Symbol(name, real=True)))

    def _call(self, name: str, arguments: list[Expr]) -> Expr:
        if name in _EXTREMES:
            return _EXTREMES[name](*arguments)
        names, body = self._functions.get(name, (["x"], None))
        if len(arguments) != len(names):
            raise InputError(f"{name} takes {len(names)} argument{'s' * (len(names) > 1)}.")
        if body is not None:
            # A definition is out of sight within itself, so none is circular.
            outer, definition = self._bound, self._functions.pop(name)
            self._bound = dict(zip(names, arguments, strict=True))
            value = self.of(body)
            self._bound, self._functions[name] = outer, definition
            return value
        if name not in _ONE_ARGUMENT:
            hint = did_you_mean(name, [*_FUNCTIONS, *self._functions])
            raise InputError(f"{name} is no function.{hint} For a product, put a space before (.")
        (argument,) = arguments
        if name == "sqrt":
            return self._power(argument, sp.S.Half)
        if name in ("log", "ln") and not self._need(argument > 0, f"{argument} is not positive"):
            return sp.S.Zero
        return _ONE_ARGUMENT[name](argument)

    def _power(self, base: Expr, power: Expr) -> Expr:
        if not power.is_Rational:
            is_defined = self._need(base > 0, f"{base} is not positive")
            return sp.exp(power * sp.log(base)) if is_defined else sp.S.Zero
        numbers = (max(abs(each.p), each.q) for each in base.atoms(sp.Rational))
        bits = max(numbers, default=1).bit_length() * abs(power)
        if max(abs(power.p), power.q) > MAX_POWER or bits > _MOST_BITS:
            raise InputError(f"The power {power} is too large to work with exactly.")
        is_defined = power.is_Integer or self._need(base >= 0, f"{base} is negative")
        is_defined &= bool(power >= 0) or self._need(sp.Ne(base, 0), f"{base} is 0")
        return base**power if is_defined else sp.S.Zero

    def _under(self, condition: Expr, tree: Tree[Token]) -> Expr:
        outer, self._guard = self._guard, self._guard & condition
        value, self._guard = self.of(tree), outer
        return value

    def _need(self, condition: Expr, otherwise: str) -> bool:
        """Return whether it can be met at all. If not, any value may stand in."""
        if condition is not sp.true:
            self.needs.append((~self._guard | condition, otherwise))
        return condition is not sp.false
