"""Typeset expressions and relations."""

from fractions import Fraction

from theory.notation.spelling import GREEK_NAMES
from theory.orders.expression import (
    Combination,
    Constant,
    Expression,
    Hidden,
    Logarithm,
    Number,
    Power,
    Symbol,
)
from theory.orders.relations import Relation

_GREEK = GREEK_NAMES - {"omicron"} | {"Gamma", "Delta", "Theta", "Lambda", "Sigma", "Phi", "Omega"}
_MARKS = {"_star": "%s^*", "_prime": "%s'", "_hat": r"\hat{%s}", "_bar": r"\bar{%s}"}
_MARKS |= {"_tilde": r"\tilde{%s}"}


def relation_as_latex(relation: Relation) -> str:
    """A chain is set as one, and what else it holds as a list."""
    text, last, seen = "", None, set()
    sides = [(as_latex(each.small), as_latex(each.large)) for each in relation.comparisons]
    for (small, large), each in zip(sides, relation.comparisons, strict=True):
        if (large, small) in seen:
            continue
        seen.add((small, large))
        if (large, small) in sides and len(sides) > 1:
            sign = "=" if each.is_literal else r"\asymp"
        else:
            sign = r"\ll" if each.strict else r"\le" if each.is_literal else r"\lesssim"
        text += (
            f" {sign} {large}"
            if small == last
            else r",\; " * bool(text) + f"{small} {sign} {large}"
        )
        last = large
    return text


def as_latex(expression: Expression) -> str:
    match expression:
        case Logarithm(inner):
            return rf"\log({as_latex(inner)})"
        case Hidden(kind, inner):
            name = rf"\tilde{{{_word(kind)}}}" if expression.is_tilde else _word(kind)
            return f"{name}({as_latex(inner)})"
        case Symbol(name, is_norm=True):
            return rf"\|{as_latex(Symbol(name))}\|"
        case Symbol(name) if name.endswith(tuple(_MARKS)):
            stem, _, mark = name.rpartition("_")
            return _MARKS[f"_{mark}"] % as_latex(Symbol(stem))
        case Power(base, _, written) if written:
            signs = written.replace("∨", r"\vee ").replace("∧", r"\wedge ").replace("⁄", r"\frac")
            return f"{{{_base(base)}}}^{{{signs}}}"
        case Number(value):
            return _fraction(value)
        case Symbol("log(d)"):
            return r"\log d"
        case Symbol(name) | Constant(name):
            stem, *subscripts = filter(None, name.split("_"))
            return _word(stem) + (f"_{{{','.join(map(_word, subscripts))}}}" if subscripts else "")
        case Power(base, exponent) if exponent == Fraction(1, 2):
            return rf"\sqrt{{{as_latex(base)}}}"
        case Power(base, exponent):
            return f"{_base(base)}^{{{_fraction(exponent)}}}"
        case Combination("product", factors):
            below = [f.base for f in factors if isinstance(f, Power) and f.exponent == -1]
            above = [f for f in factors if not (isinstance(f, Power) and f.exponent == -1)]
            return rf"\frac{{{_product(above)}}}{{{_product(below)}}}" if below else _product(above)
        case Combination("sum", terms):
            return " + ".join(map(as_latex, terms))
        case Combination(operator, operands):
            return rf"\{operator}({', '.join(map(as_latex, operands))})"


def _base(base: Expression) -> str:
    is_bare = isinstance(base, Symbol | Constant) and not base.name.endswith(("log(d)", "_star"))
    return as_latex(base) if is_bare else f"({as_latex(base)})"


def _product(factors: list[Expression]) -> str:
    text = ""
    for factor in factors:
        is_sum = isinstance(factor, Combination) and factor.operator == "sum"
        part = f"({as_latex(factor)})" if is_sum and len(factors) > 1 else as_latex(factor)
        text += (r" \cdot " if part[0].isdigit() else r"\,") * bool(text) + part
    return text or "1"


def _fraction(value: Fraction) -> str:
    decimal = f"{float(value):g}" if abs(value) < 10**6 else ""
    is_short = decimal and "e" not in decimal and value.denominator > 4
    return decimal if is_short and Fraction(decimal) == value else str(value)


def _word(word: str) -> str:
    if word in _GREEK:
        return rf"\{word}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"
