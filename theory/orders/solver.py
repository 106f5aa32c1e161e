"""Put SMT-LIB scripts to Z3."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache

import z3

from theory._interrupts import uninterrupted
from theory.errors import Inconclusive

# Z3's own deterministic measure of work. Decisions about a paper need under a thousandth of it.
_WORK_LIMIT = 50_000_000
_series = ContextVar[z3.Context | None]("series", default=None)


@uninterrupted()
def is_satisfiable(standing: str, also: str) -> bool:
    solver = _solver_given(standing)
    solver.push()
    try:
        solver.add(z3.parse_smt2_string(also))
        return _check(solver)
    finally:
        solver.pop()


@contextmanager
def as_a_series() -> Iterator[None]:
    """Within it, `model_of` pays for one context. An answer may then depend on those before it."""
    token = _series.set(z3.Context())
    try:
        yield
    finally:
        _series.reset(token)


@uninterrupted()
def model_of(script: str, *, has_objectives: bool) -> dict[str, Fraction] | None:
    # A fresh context, or earlier questions would decide between equal answers.
    context = _series.get() or z3.Context()
    solver = z3.Optimize(ctx=context) if has_objectives else z3.SimpleSolver(ctx=context)
    solver.set("rlimit", _WORK_LIMIT)
    solver.from_string(script)
    if not _check(solver):
        return None
    model = solver.model()
    return {each.name(): Fraction(model.get_interp(each).as_string()) for each in model.decls()}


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
