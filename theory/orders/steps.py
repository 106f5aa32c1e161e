"""Decide whether a step of a proof follows from the assumptions."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from theory.errors import Inconclusive
from theory.orders import choices, logarithms
from theory.orders.assumptions import Assumptions
from theory.orders.certificate import Certificate, cases, refute
from theory.orders.expression import Expression, Hidden, Order
from theory.orders.linear import clauses_of
from theory.orders.relations import Relation
from theory.orders.witness import find_witness

# The source of the step's own clauses. No assumption has an empty name.
_STEP = ""

Implication = Literal["implied", "not-implied", "never", "undecided"]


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

    status: Implication
    proof: tuple[Case, ...] = ()
    witness: Mapping[str, Order] | None = None
    needs: Mapping[choices.Place, choices.Need] = field(default_factory=dict)
    """The hidden powers that the author has to choose, for it to be implied."""

    @property
    def assumptions_used(self) -> list[str]:
        return list(
            dict.fromkeys(
                name for case in self.proof for name in case.weights if name != logarithms.LAWS
            )
        )


def decide(assumptions: Assumptions, step: Relation, *, near: Mapping[str, Order]) -> Decision:
    """Decide the step. A witness stays close to the family `near`."""
    if not assumptions.feasible:
        return Decision("undecided")
    if not assumptions.allow(*logarithms.premises(step.comparisons)):
        raise Inconclusive("it takes the logarithm of something that shrinks")
    decision = _up_to_constants(assumptions, step, near)
    strict = [
        replace(c, strict=True)
        for c in step.comparisons
        if c.is_literal and choices.asks_for_a_constant(c)
    ]
    if decision.status != "implied" or not strict:
        return decision
    growing = choices.with_growing_constants(assumptions)
    if not growing.feasible:  # The constant of some O(…) has to follow C, and so may the step's.
        return decision
    wanted = [each for each in step.comparisons if replace(each, strict=True) not in strict]
    return _up_to_constants(growing, Relation(step.text, (*strict, *wanted)), near)


def follows(assumptions: Assumptions, step: Relation) -> bool:
    """Whether `decide` would find the step implied. This is quicker, and has no proof."""
    if choices.needs(assumptions, step) is None:
        return False
    if not any(each.is_literal for each in step.comparisons):
        return True
    return decide(assumptions, step, near={}).status == "implied"


def _up_to_constants(
    assumptions: Assumptions, step: Relation, near: Mapping[str, Order]
) -> Decision:
    if (needs := choices.needs(assumptions, step)) is not None:
        chosen = choices.at_strengths(assumptions, {p: each.strength for p, each in needs.items()})
        return replace(_implied(chosen, step), needs=needs)
    witness = _witness_whatever_is_chosen(assumptions, step, near)
    if step.rewritten(_weaker_still).holds(witness):
        raise Inconclusive("no family breaks it, but nothing fixes the power that it hides")
    if assumptions.allow(*step.comparisons):
        return Decision("not-implied", witness=witness)
    laws = assumptions.laws(*step.comparisons)
    clash = refute(assumptions.clauses + clauses_of(_STEP, *step.comparisons) + laws)
    return Decision("never", _proof([clash]), witness)


def _witness_whatever_is_chosen(
    assumptions: Assumptions, step: Relation, near: Mapping[str, Order]
) -> dict[str, Order]:
    with suppress(Inconclusive):
        if (found := find_witness(choices.strictest(assumptions), step, near=near)) is not None:
            return found
    found = find_witness(assumptions, step, near=near)
    assert found is not None
    return found


def _weaker_still(part: Expression, _: bool) -> Expression:
    return replace(part, power=part.power * abs(part.power)) if isinstance(part, Hidden) else part


def follows_from(assumptions: Assumptions, name: str) -> list[str] | None:
    """Other assumptions that imply the named one; None if it is not redundant."""
    strictest = choices.strictest(assumptions)
    # One that leaves its author a choice has to follow whatever is chosen.
    has_choice = strictest.relations[name] != assumptions.relations[name]
    assumptions = strictest if has_choice else assumptions
    others, relation = assumptions.without(name), assumptions.relations[name]
    if any(others.allow(each.negated()) for each in relation.comparisons):
        return None
    return _implied(others, relation).assumptions_used


def _implied(assumptions: Assumptions, step: Relation) -> Decision:
    opposites = [
        clauses_of(_STEP, each.negated()) + assumptions.laws(each) for each in step.comparisons
    ]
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
