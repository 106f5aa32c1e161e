"""Claims that the scenario's assumptions imply the steps of a paper's proofs."""

import traceback
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from theory.claims.declaration import Claim, StepClaims, register
from theory.claims.evidence import Evidence
from theory.errors import Inconclusive, InputError
from theory.orders.audit import step_row
from theory.orders.relations import Relation
from theory.orders.steps import decide
from theory.orders.syntax.grammar import parse_step
from theory.orders.syntax.latex import relation_as_latex
from theory.results.records import Erratum
from theory.results.scenario import Scenario, Section


def step_claims(prefix: str, *, errata: Mapping[str, Erratum] | None = None) -> StepClaims:
    """One `exact` claim, `<prefix>.<name>`, for each entry of the paper's `steps` table.

    `errata` is keyed by step name.
    """
    caller = traceback.extract_stack(limit=2)[0]

    def expand(scenario: Scenario) -> list[Claim]:
        section = scenario.section(prefix.partition(".")[0])
        return [
            Claim(
                id=f"{prefix}.{name}",
                statement=f"The assumptions imply ${_typeset(section, text)}$.",
                check=partial(_check, name),
                file=Path(caller.filename),
                line=caller.lineno or 0,
                basis="exact",
                control="the opposite inequality",
                erratum=(errata or {}).get(name),
            )
            for name, text in section.steps.items()
        ]

    register(steps := StepClaims(prefix, expand))
    return steps


def _typeset(section: Section, text: str) -> str:
    """Claims are collected before the paper's macros are known, and the scenario is checked."""
    with suppress(InputError):
        return relation_as_latex(parse_step(text, section.parsed_constants()))
    return text


def _check(name: str, evidence: Evidence) -> None:
    attempt = evidence._attempt  # noqa: SLF001
    step, assumptions = attempt.view.section().parsed_steps()[name], attempt.view.assumptions
    step = evidence.choose(step, control=Relation(step.text, (step.comparisons[0].negated(),)))
    decision = decide(assumptions, step, near=evidence.family.orders)
    if decision.status == "undecided":
        raise Inconclusive("the assumptions cannot be met, so they imply nothing")
    row = step_row(step, decision, evidence.family)
    evidence.measure("status", row.status)
    if decision.status == "implied":
        evidence.measure("proof", row.explanation)
    if decision.witness:
        evidence.measure("witness", {name: str(order) for name, order in decision.witness.items()})
    if row.needs:
        evidence.note(f"It needs {'; and '.join(f'{e} in {k}' for k, e in row.needs.items())}.")
    evidence.require(decision.status == "implied", f"{step.text} {row.explanation}")
