"""Decide whether a step of a proof follows from the assumptions."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from theory.orders.assumptions import Assumptions
from theory.orders.certificate import Certificate, cases, refute
from theory.orders.expression import Order, Relation
from theory.orders.linear import clauses_of

# The source of the step's own clauses. No assumption has an empty name.
_STEP = ""


@dataclass(frozen=True)
class Case:
    """Where `given` holds, the product of the assumptions to these powers settles the step."""

    given: tuple[str, ...]
    weights: Mapping[str, Fraction]


@dataclass(frozen=True)
class Decision:
    """`implied` and `never` come with a proof; `not-implied` and `never` with a witness.

    The witness is a family that meets the assumptions and breaks the step. Assumptions that
    cannot be met leave every step `undecided`.
    """

    status: Literal["implied", "not-implied", "never", "undecided"]
    proof: tuple[Case, ...] = ()
    witness: Mapping[str, Order] | None = None

    @property
    def assumptions_used(self) -> list[str]:
        return list(dict.fromkeys(name for case in self.proof for name in case.weights))


def decide(assumptions: Assumptions, step: Relation, *, near: Mapping[str, Order]) -> Decision:
    """Decide the step. A witness differs as little as it can from the family `near`."""
    if not assumptions.feasible:
        return Decision("undecided")
    witness = find_witness(assumptions, step, near=near)
    if witness is None:
        return _implied(assumptions, step)
    if assumptions.allow(*step.comparisons):
        return Decision("not-implied", witness=witness)
    clash = refute(assumptions.clauses + clauses_of(_STEP, *step.comparisons))
    return Decision("never", _proof([clash]), witness)


def find_witness(
    assumptions: Assumptions, step: Relation, *, near: Mapping[str, Order]
) -> dict[str, Order] | None:
    """A family that meets the assumptions and breaks the step by a wide margin, if any does."""
    found = (assumptions.nearest(near, meeting=[each.negated()]) for each in step.comparisons)
    return next((orders for orders in found if orders is not None), None)


def follows_from(assumptions: Assumptions, name: str) -> list[str] | None:
    """Other assumptions that imply the named one; None if it is not redundant."""
    others, relation = assumptions.without(name), assumptions.relations[name]
    if any(others.allow(each.negated()) for each in relation.comparisons):
        return None
    return _implied(others, relation).assumptions_used


def _implied(assumptions: Assumptions, step: Relation) -> Decision:
    opposites = [clauses_of(_STEP, each.negated()) for each in step.comparisons]
    return Decision("implied", _proof([refute(assumptions.clauses + each) for each in opposites]))


def _proof(certificates: list[Certificate]) -> tuple[Case, ...]:
    proof = []
    for certificate in certificates:
        for given, clash in cases(certificate):
            weights: dict[str, Fraction] = {}
            for clause, weight in clash.weights:
                weights[clause.source] = weights.get(clause.source, 0) + weight
            unit = weights.pop(_STEP, None) or min(weights.values())
            scaled = {name: weight / unit for name, weight in weights.items()}
            proof.append(Case(tuple(map(str, given)), scaled))
    return tuple(proof)
