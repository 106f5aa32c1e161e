"""Everything that can be said of one paper's assumptions, in a form that JSON can hold."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict

from theory.errors import did_you_mean
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Order, Relation
from theory.orders.family import Family
from theory.orders.finite import least_sizes, onset_along, ratio_at
from theory.orders.steps import Decision, decide, redundant

DEFAULT_LEVEL = 0.1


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
    feasible = assumptions.feasible
    spare = redundant(assumptions) if feasible else {}
    slack = assumptions.best_slack if feasible else None
    followed = feasible and bool(family.formulas)
    return Audit(
        feasible=feasible,
        best_slack=None if slack is None else str(slack),
        clash=[] if feasible else assumptions.smallest_clash(),
        assumptions={
            name: AssumptionRow(
                relation=relation.text,
                reading=name in assumptions.readings,
                ratio=ratio_at(relation, values),
                follows_from=spare.get(name),
            )
            for name, relation in assumptions.relations.items()
        },
        family={
            name: family_row(relation, family)
            for name, relation in assumptions.relations.items()
            if family.formulas
        },
        steps={
            name: step_row(step, decide(assumptions, step, near=family.orders), family)
            for name, step in steps.items()
        },
        level=level,
        least_log10=least_sizes(assumptions, level) if feasible else None,
        family_onset_log10=onset_along(assumptions, family, level) if followed else None,
        warnings=_lone_symbols([*assumptions.relations.values(), *steps.values()], family),
    )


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
        " · ".join(name if w == 1 else f"{name}^{w}" for name, w in case.weights.items())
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


def _lone_symbols(relations: list[Relation], family: Family) -> list[str]:
    counts = Counter([*family.formulas, *(name for each in relations for name in each.symbols)])
    hints = {name: did_you_mean(name, counts) for name, count in counts.items() if count == 1}
    return [
        f"{name} appears only once.{hint}"
        for name, hint in hints.items()
        if hint and name not in family.formulas
    ]
