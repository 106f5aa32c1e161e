"""Typeset expressions and relations."""

from fractions import Fraction

from theory.orders.expression import Combination, Expression, Number, Power, Relation, Symbol
from theory.orders.notation import GREEK_NAMES

_GREEK = GREEK_NAMES - {"omicron"} | {"Gamma", "Delta", "Theta", "Lambda", "Sigma", "Phi", "Omega"}


def relation_as_latex(relation: Relation) -> str:
    first = relation.comparisons[0]
    sign = r"\asymp" if len(relation.comparisons) > 1 else r"\ll" if first.strict else r"\lesssim"
    return f"{as_latex(first.small)} {sign} {as_latex(first.large)}"


def as_latex(expression: Expression) -> str:
    match expression:
        case Number(value):
            return _fraction(value)
        case Symbol("log(d)"):
            return r"\log d"
        case Symbol(name):
            stem, *subscripts = filter(None, name.split("_"))
            return _word(stem) + (f"_{{{','.join(map(_word, subscripts))}}}" if subscripts else "")
        case Power(base, exponent) if exponent == Fraction(1, 2):
            return rf"\sqrt{{{as_latex(base)}}}"
        case Power(base, exponent):
            bare = isinstance(base, Symbol) and base.name != "log(d)"
            inner = as_latex(base) if bare else f"({as_latex(base)})"
            return f"{inner}^{{{_fraction(exponent)}}}"
        case Combination("product", factors):
            below = [f.base for f in factors if isinstance(f, Power) and f.exponent == -1]
            above = [f for f in factors if not (isinstance(f, Power) and f.exponent == -1)]
            return rf"\frac{{{_product(above)}}}{{{_product(below)}}}" if below else _product(above)
        case Combination("sum", terms):
            return " + ".join(map(as_latex, terms))
        case Combination(operator, operands):
            return rf"\{operator}({', '.join(map(as_latex, operands))})"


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
