"""Linear arithmetic over the rationals, by Z3. Callers recheck what it finds.

Problems are written as SMT-LIB text, which is several times quicker to build than Z3's Python
terms, and each gets a fresh context so that no answer depends on earlier questions.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import z3

from theory.errors import Inconclusive
from theory.orders.expression import Order
from theory.orders.linear import Atom, Clause, Monomial

# Z3's own deterministic measure of work. Decisions about a paper need under a thousandth of it.
_WORK_LIMIT = 50_000_000


def number(value: Fraction | int) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


def linear(terms: Iterable[tuple[str, Fraction]], constant: Fraction | int = 0) -> str:
    products = " ".join(f"(* {number(factor)} {name})" for name, factor in terms)
    return f"(+ 0.0 {number(constant)} {products})"


def any_of(formulas: Iterable[str]) -> str:
    return f"(or false {' '.join(formulas)})"


def exponent(monomial: Monomial, part: str) -> str:
    """The monomial's power of d (`part` is "d") or of log d (`part` is "log")."""
    terms = ((f"{part}.{name}", power) for name, power in monomial.powers)
    return linear(terms, getattr(monomial.order, part))


def _formula(atom: Atom) -> str:
    d, log = exponent(atom.monomial, "d"), exponent(atom.monomial, "log")
    return f"(or (< {d} 0.0) (and (= {d} 0.0) ({'<' if atom.strict else '<='} {log} 0.0)))"


def holds(clause: Clause) -> str:
    return any_of(map(_formula, clause.atoms))


def holds_by(clause: Clause, margin: str) -> str:
    """The clause holds with at least `margin` to spare in the power of d."""
    return any_of(f"(<= (+ {exponent(a.monomial, 'd')} {margin}) 0.0)" for a in clause.atoms)


def solve(
    variables: Sequence[str], formulas: Iterable[str], *, minimise: Sequence[str] = ()
) -> dict[str, Fraction] | None:
    """Values that satisfy the formulas and minimise each objective in turn, if any exist."""
    context = z3.Context()
    solver = z3.Optimize(ctx=context) if minimise else z3.SimpleSolver(ctx=context)
    solver.set("rlimit", _WORK_LIMIT)
    solver.from_string(
        "".join(f"(declare-const {name} Real)" for name in variables)
        + "".join(f"(assert {formula})" for formula in formulas)
        + "".join(f"(minimize {objective})" for objective in minimise)
    )
    outcome = solver.check()
    if outcome == z3.unknown:
        raise Inconclusive("the assumptions have too many cases of max and min to be decided")
    if outcome == z3.unsat:
        return None
    model = solver.model()
    found = {each.name(): Fraction(model[each].as_string()) for each in model.decls()}
    return {name: found.get(name, Fraction(0)) for name in variables}


def solve_orders(
    symbols: Sequence[str],
    formulas: Iterable[str],
    *,
    helpers: Sequence[str] = (),
    minimise: Sequence[str] = (),
) -> dict[str, Order] | None:
    """Like `solve`, for the two exponents of each symbol."""
    exponents = [f"{part}.{name}" for name in symbols for part in ("d", "log")]
    values = solve([*exponents, *helpers], formulas, minimise=minimise)
    if values is None:
        return None
    return {name: Order(values[f"d.{name}"], values[f"log.{name}"]) for name in symbols}
