"""Everything that can be said of one paper's assumptions, in a form that JSON can hold."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from theory.errors import Inconclusive, did_you_mean
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Order, Relation, spell
from theory.orders.family import Family
from theory.orders.finite import least_sizes, onset_along, ratio_at
from theory.orders.steps import Decision, decide, follows_from

DEFAULT_LEVEL = 0.1

T = TypeVar("T")


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings", defer_build=True)


class AssumptionRow(_Record):
    relation: str
    reading: bool
    ratio: float | None
    """The small side over the large side, at the scenario's parameters."""
    follows_from: list[str] | None
    """Set if the assumption is redundant."""


class FamilyRow(_Record):
    holds: bool
    slack: str
    """The power of d to spare, as a fraction; negative where the assumption is missed."""
    log_slack: str


class CaseRow(_Record):
    given: list[str]
    weights: dict[str, str]


class Proof(_Record):
    assumptions: list[str]
    cases: list[CaseRow]


class StepRow(_Record):
    relation: str
    status: Literal["implied", "not-implied", "never", "undecided"]
    certificate: Proof | None
    witness: dict[str, dict[str, str]] | None
    explanation: str


class Audit(_Record):
    feasible: bool
    best_slack: str | None = None
    """None if the set is infeasible, or if its slack has no limit."""
    clash: list[str] = []
    assumptions: dict[str, AssumptionRow]
    family: dict[str, FamilyRow]
    steps: dict[str, StepRow]
    level: float
    least_log10: dict[str, float] | None = None
    """The least d, then n, at which any values put all ratios under `level`."""
    family_onset_log10: dict[str, float] | None = None
    warnings: list[str]


def audit(
    assumptions: Assumptions,
    steps: Mapping[str, Relation],
    family: Family,
    values: Mapping[str, float],
    level: float = DEFAULT_LEVEL,
) -> Audit:
    """Answer every question about the assumptions. `family` and `values` may be empty."""
    warnings = list(_lone_symbols([*assumptions.relations.values(), *steps.values()], family))

    def unless_too_hard(what: str, question: Callable[..., T], *arguments: object) -> T | None:
        try:
            return question(*arguments)
        except Inconclusive as reason:
            warnings.append(f"{what} is left open: {reason}.")
            return None

    def if_feasible(what: str, question: Callable[..., T], *arguments: object) -> T | None:
        return unless_too_hard(what, question, assumptions, *arguments) if feasible else None

    feasible = assumptions.feasible
    slack = if_feasible("The best slack", lambda each: each.best_slack)
    clash = None
    if not feasible:
        clash = unless_too_hard("Whether a smaller clash exists", assumptions.smallest_clash)
        clash = clash or unless_too_hard("The clash", assumptions.minimal_clash)
    followed = feasible and bool(family.formulas)
    return Audit(
        feasible=feasible,
        best_slack=None if slack is None else str(slack),
        clash=clash or [],
        assumptions={
            name: AssumptionRow(
                relation=relation.text,
                reading=name in assumptions.readings,
                ratio=ratio_at(relation, values),
                follows_from=if_feasible(f"Whether {name} is redundant", follows_from, name),
            )
            for name, relation in assumptions.relations.items()
        },
        family={
            name: family_row(relation, family)
            for name, relation in assumptions.relations.items()
            if family.formulas
        },
        steps={name: _decided(assumptions, step, family) for name, step in steps.items()},
        level=level,
        least_log10=if_feasible("The least size", least_sizes, level),
        family_onset_log10=onset_along(assumptions, family, level) if followed else None,
        warnings=warnings,
    )


def _decided(assumptions: Assumptions, step: Relation, family: Family) -> StepRow:
    try:
        return step_row(step, decide(assumptions, step, near=family.orders), family)
    except Inconclusive as reason:
        row = step_row(step, Decision("undecided"), family)
        return row.model_copy(update={"explanation": str(reason)})


def family_row(relation: Relation, family: Family) -> FamilyRow:
    slack = relation.slack(family.orders)
    return FamilyRow(
        holds=relation.holds(family.orders), slack=str(slack.d), log_slack=str(slack.log)
    )


def step_row(step: Relation, decision: Decision, family: Family) -> StepRow:
    cases = [
        CaseRow(given=list(case.given), weights={k: str(w) for k, w in case.weights.items()})
        for case in decision.proof
    ]
    witness = decision.witness
    return StepRow(
        relation=step.text,
        status=decision.status,
        certificate=Proof(assumptions=decision.assumptions_used, cases=cases) if cases else None,
        witness=None if witness is None else {s: _exponents(o) for s, o in witness.items()},
        explanation=_explain(step, decision, family),
    )


def _exponents(order: Order) -> dict[str, str]:
    return {"d": str(order.d), "log": str(order.log)}


def _explain(step: Relation, decision: Decision, family: Family) -> str:
    products = "; ".join(
        " · ".join(spell({name: w}) for name, w in case.weights.items())
        + (f" if {' and '.join(case.given)}" if case.given else "")
        for case in decision.proof
        if case.weights
    )
    if decision.status == "undecided":
        return "the assumptions cannot be met"
    if decision.status == "implied":
        return f"by {products}" if products else "true of every family"
    if decision.status == "never":
        return f"contradicts {products}" if products else "false of every family"
    assert decision.witness is not None
    moved = [f"{s} = {o}" for s, o in decision.witness.items() if o != family.orders.get(s)]
    where = " ".join(filter(None, ["on the family" * bool(family.formulas), "with" * bool(moved)]))
    gap = Order() - step.slack(decision.witness)
    return f"fails{f' by {gap}' * (gap != Order())} {where} {', '.join(moved)}".strip()


def _lone_symbols(relations: list[Relation], family: Family) -> Iterator[str]:
    counts = Counter(name for each in relations for name in each.symbols)
    known = ["d", *counts]
    for name, count in counts.items():
        if count == 1 and name not in family.formulas:
            products = (f"{a} {b}" for a, b in product(known, known) if a + b == name)
            hint = next((f" Did you mean {each!r}?" for each in products), "")
            yield f"{name} appears only once.{hint or did_you_mean(name, known)}"
