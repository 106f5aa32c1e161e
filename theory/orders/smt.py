"""Linear arithmetic over the rationals, by Z3. Callers recheck what it finds.

Problems are written as SMT-LIB text, which is several times quicker to build than Z3's Python
terms. Z3 is loaded with the first question.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from theory.orders.expression import Order
from theory.orders.linear import Atom, Clause, Monomial

_EXPONENT = re.compile(r"(?<= )(?:d|log)\.[^ ()]+")


def number(value: Fraction | int) -> str:
    top, bottom = value.as_integer_ratio()
    size = f"{abs(top)}.0" if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
    return size if top >= 0 else f"(- {size})"


def linear(terms: Iterable[tuple[str, Fraction]], constant: Fraction | int = 0) -> str:
    products = " ".join(f"(* {number(factor)} {name})" for name, factor in terms if factor)
    return f"(+ {number(constant)} {products or '0.0'})"


def any_of(formulas: Iterable[str]) -> str:
    return f"(or false {' '.join(formulas)})"


def all_of(formulas: Iterable[str]) -> str:
    return f"(and true {' '.join(formulas)})"


def exponent(monomial: Monomial, part: str) -> str:
    """The monomial's power of d (`part` is "d") or of log d (`part` is "log")."""
    terms = ((f"{part}.{name}", power) for name, power in monomial.powers)
    return linear(terms, getattr(monomial.order, part))


def _formula(atom: Atom) -> str:
    d, log = exponent(atom.monomial, "d"), exponent(atom.monomial, "log")
    # With d ≤ 0 outside the `or`, Z3 need not try each of 2^n choices to find a clash.
    return f"(and (<= {d} 0.0) (or (< {d} 0.0) ({'<' if atom.strict else '<='} {log} 0.0)))"


@lru_cache(maxsize=4096)
def holds(clause: Clause) -> str:
    return any_of(map(_formula, clause.atoms))


@lru_cache(maxsize=4096)
def holds_by(clause: Clause, margin: str) -> str:
    """The clause holds with at least `margin` to spare in the power of d."""
    return any_of(f"(<= (+ {exponent(a.monomial, 'd')} {margin}) 0.0)" for a in clause.atoms)


def holds_by_a_log(clause: Clause, gap: Fraction = Fraction(1)) -> str:
    """The clause holds by a round gap, if it is strict: log(d)^`gap`, or d^(1/1000)."""
    options = []
    for atom in clause.atoms:
        d, log = exponent(atom.monomial, "d"), exponent(atom.monomial, "log")
        by_a_power = f"(<= {d} {number(-Fraction(1, 1000))})"
        by_a_log = f"(<= {log} {number(-gap * atom.strict)})"
        options.append(f"(and (<= {d} 0.0) (or {by_a_power} {by_a_log}))")
    return any_of(options)


def exponents(symbols: Iterable[str]) -> list[str]:
    """The two variables of each symbol."""
    return [f"{part}.{name}" for name in symbols for part in ("d", "log")]


def asserting(formulas: Iterable[str]) -> str:
    """A script for formulas on the symbols' exponents. It declares only those that they name."""
    whole = all_of(formulas)
    return _script([*dict.fromkeys(_EXPONENT.findall(whole))], [whole])


def satisfiable(formulas: Iterable[str], *, given: str = "") -> bool:
    """Whether they can all hold. `given` is a script from `asserting`, which Z3 reads only once."""
    from theory.orders import solver

    return solver.is_satisfiable(given, asserting(formulas))


def solve(
    variables: Sequence[str], formulas: Iterable[str], *, minimise: Sequence[str] = ()
) -> dict[str, Fraction] | None:
    """Values that satisfy the formulas and minimise each objective in turn, if any exist."""
    from theory.orders import solver

    objectives = "".join(f"(minimize {objective})" for objective in minimise)
    found = solver.model_of(
        _script(variables, formulas) + objectives, has_objectives=bool(minimise)
    )
    return None if found is None else {name: found.get(name, Fraction(0)) for name in variables}


def solve_orders(
    symbols: Sequence[str],
    formulas: Iterable[str],
    *,
    helpers: Sequence[str] = (),
    minimise: Sequence[str] = (),
) -> dict[str, Order] | None:
    """Like `solve`, for the two exponents of each symbol."""
    values = solve([*exponents(symbols), *helpers], formulas, minimise=minimise)
    if values is None:
        return None
    return {name: Order(values[f"d.{name}"], values[f"log.{name}"]) for name in symbols}


def _script(variables: Sequence[str], formulas: Iterable[str]) -> str:
    declarations = "".join(f"(declare-const {name} Real)" for name in variables)
    return declarations + "".join(f"(assert {formula})" for formula in formulas)
