"""Put SMT-LIB scripts to Z3."""

from collections.abc import Iterator, Mapping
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
def model_of(script: str, *, has_objectives: bool) -> Mapping[str, Fraction] | None:
    if context := _series.get():
        return _model_in(context, script, has_objectives)
    return _model_alone(script, has_objectives)


@lru_cache(maxsize=256)
def _model_alone(script: str, has_objectives: bool) -> Mapping[str, Fraction] | None:
    # A fresh context, or earlier questions would decide between equal answers.
    return _model_in(z3.Context(), script, has_objectives)


def _model_in(context: z3.Context, script: str, has_objectives: bool) -> dict[str, Fraction] | None:
    solver = z3.Optimize(ctx=context) if has_objectives else z3.SimpleSolver(ctx=context)
    solver.set("rlimit", _WORK_LIMIT)
    solver.from_string(script)
    return dict(_values(solver.model())) if _check(solver) else None


def _values(model: z3.ModelRef) -> Iterator[tuple[str, Fraction]]:
    # Through the C interface, since wrapping each value in Python takes as long as the solving.
    context = model.ctx.ref()
    for index in range(z3.Z3_model_get_num_consts(context, model.model)):
        variable = z3.Z3_model_get_const_decl(context, model.model, index)
        name = z3.Z3_get_symbol_string(context, z3.Z3_get_decl_name(context, variable))
        value = z3.Z3_model_get_const_interp(context, model.model, variable)
        yield name, Fraction(z3.Z3_get_numeral_string(context, value))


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
    try:
        return int(solver.statistics().get_key_value("rlimit count"))
    except z3.Z3Exception:  # A count of 0 is left out.
        return 0
