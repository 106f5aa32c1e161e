"""Linear arithmetic over the rationals, by Z3. Callers recheck what it finds.

Problems are written as SMT-LIB text, which is several times quicker to build than Z3's Python
terms.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache

import z3

from theory._interrupts import uninterrupted
from theory.errors import Inconclusive
from theory.orders.expression import Order
from theory.orders.linear import Atom, Clause, Monomial

# Z3's own deterministic measure of work. Decisions about a paper need under a thousandth of it.
_WORK_LIMIT = 50_000_000
_series = ContextVar[z3.Context | None]("series", default=None)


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


@uninterrupted()
def satisfiable(variables: Sequence[str], standing: Iterable[str], also: Iterable[str]) -> bool:
    """Whether the formulas can all hold. Many questions about the same `standing` are cheap."""
    solver = _solver_given(_script(variables, standing))
    solver.push()
    try:
        solver.add(z3.parse_smt2_string(_script(variables, also)))
        return _check(solver)
    finally:
        solver.pop()


@contextmanager
def as_a_series() -> Iterator[None]:
    """Within it, `solve` pays for one context. An answer may then depend on those before it."""
    token = _series.set(z3.Context())
    try:
        yield
    finally:
        _series.reset(token)


@uninterrupted()
def solve(
    variables: Sequence[str], formulas: Iterable[str], *, minimise: Sequence[str] = ()
) -> dict[str, Fraction] | None:
    """Values that satisfy the formulas and minimise each objective in turn, if any exist."""
    # A fresh context, or earlier questions would decide between equal answers.
    context = _series.get() or z3.Context()
    solver = z3.Optimize(ctx=context) if minimise else z3.SimpleSolver(ctx=context)
    solver.set("rlimit", _WORK_LIMIT)
    objectives = "".join(f"(minimize {objective})" for objective in minimise)
    solver.from_string(_script(variables, formulas) + objectives)
    if not _check(solver):
        return None
    model = solver.model()
    found = {each.name(): Fraction(model.get_interp(each).as_string()) for each in model.decls()}
    return {name: found.get(name, Fraction(0)) for name in variables}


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


@lru_cache(maxsize=4)
def _solver_given(script: str) -> z3.Solver:
    solver = z3.SimpleSolver()
    solver.set("rlimit", _WORK_LIMIT)
    solver.add(z3.parse_smt2_string(script))
    return solver


def _check(solver: z3.Solver | z3.Optimize) -> bool:
    before = _work(solver)
    outcome = solver.check()
    if outcome != z3.unknown:
        return outcome == z3.sat
    # Z3 catches Ctrl-C itself, and gives the same reason for it as for having run out of work.
    is_cancelled = solver.reason_unknown().startswith(("cancel", "interrupt"))
    if is_cancelled and _work(solver) - before < _WORK_LIMIT:
        raise KeyboardInterrupt
    raise Inconclusive("the assumptions have too many cases of max and min to be decided")


def _work(solver: z3.Solver | z3.Optimize) -> int:
    return dict(iter(solver.statistics())).get("rlimit count", 0)
