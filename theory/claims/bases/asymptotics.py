"""Try a claim about large sizes on its families, and weigh their ladders."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Literal

from theory.claims.attempt import Attempt, observation
from theory.errors import ClaimError
from theory.judging.ladders import Climb, climb
from theory.judging.rungs import Measure
from theory.judging.sizes import PAST_FLOATS
from theory.orders import polytope
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.orders.grammar import parse_relation
from theory.search import families
from theory.search.constants import Constants
from theory.search.probes import FamilyMeasure, Probes
from theory.search.region import BRIEF, FULL, Hunt

__tracebackhide__ = True


def on_every_family(
    attempt: Attempt,
    measure: FamilyMeasure,
    what: str,
    *,
    given: Sequence[str],
    growth: str | None,
    fit_constant: bool,
    variants: Sequence[Mapping[str, str]],
    search: bool | Literal["brief"],
    past_floats: bool,
) -> None:
    run = attempt.run
    if not attempt.family.formulas:
        raise ClaimError(f"The scenario has no [{attempt.paper.name}.family] to follow.")
    assumptions, own = _narrowed(attempt, given)
    climbs: list[Climb] = []

    def follow(along: Measure, sizes: Sequence[float], family: Family, hint: str | None) -> Climb:
        return climb(
            along,
            sizes,
            # Once one family refutes the claim, the others are not worth fresh rungs.
            is_free=not is_refuted(),
            predicted=float(family.order(hint).d) if hint else None,
            fit_constant=fit_constant,
            beyond=PAST_FLOATS if past_floats else (),
            what=what,
            family=family.name,
            formulas=family.formulas,
        )

    def is_refuted() -> bool:
        return any(each.ladder.outcome == "refuted" for each in climbs)

    rungs, plan = run.profile.rungs, BRIEF if search == "brief" else FULL
    probes, free = (
        Probes(measure, rungs[-plan.rungs :], past_floats),
        Constants(assumptions, own, attempt.limits),
    )
    hunt = partial(Hunt, probes, partial(follow, hint=None), assumptions, own, plan=plan, free=free)
    if (stored := attempt.only_family) and search and stored != own and not growth:
        return weigh(attempt, [hunt(corners=()).ladder_on(stored)])
    is_alone = attempt.only_family or run.only_own_family or assumptions.broken_by(own.orders)
    for family in [stored or own] if is_alone else _named(attempt, assumptions, own, variants):
        climbs.append(follow(partial(_within_floats, measure, family), rungs, family, growth))
        if is_refuted():
            break
    if search and not is_alone and not is_refuted():
        region = run.store.call(
            polytope.tightened, attempt.section().parsed_assumptions(), assumptions
        )
        corners = run.store.call(polytope.corners, region, run.profile.corners, plan.gaps)
        hunter = hunt(corners=corners)
        climbs += hunter.run(shrink=not attempt.is_control)
        attempt.findings.effort["families probed"] += sum(map(bool, probes.readings.values()))
        attempt.findings.effort += Counter({"families out of reach": len(hunter.out_of_reach)})
    return weigh(attempt, climbs)


def _narrowed(attempt: Attempt, given: Sequence[str]) -> tuple[Assumptions, Family]:
    """The assumptions with these relations, and the scenario's family moved to meet them."""
    if isinstance(given, str):
        raise ClaimError("`given` takes a list of relations.")
    attempt.state_order_premises()
    narrower = attempt.assumptions.adding({text: parse_relation(text) for text in given})
    family = attempt.family
    may_move = not attempt.run.only_own_family and not attempt.assumptions.broken_by(family.orders)
    if may_move and {*narrower.symbols} <= {*family.orders} and narrower.broken_by(family.orders):
        orders = attempt.run.store.call(narrower.nearest, family.orders) or {}
        family = family.moved_to("the nearest family that meets the premises", orders)
    attempt.state(narrower, family)
    return narrower, family


def _within_floats(measure: FamilyMeasure, family: Family, d: float) -> tuple[float, float]:
    """A NaN that comes of a symbol's overflow marks the end of the ladder, and is no error."""
    sides = measure(family, d)
    if any(each != each for each in sides) and {0, math.inf} & {*family.at(d).values()}:
        raise OverflowError
    return sides


def _named(
    attempt: Attempt, assumptions: Assumptions, own: Family, variants: Sequence[Mapping[str, str]]
) -> Iterator[Family]:
    """The scenario's family, and those that the proof or the check gives reason to try."""
    run = attempt.run
    yield own
    steps = attempt.section().parsed_steps()
    others: list[Family | None] = [
        run.store.call(families.witness_family, assumptions, name, steps[name], own)
        for name in run.catalog.steps_under(attempt.claim)
    ]
    others += families.admissible_variants(assumptions, own, variants)
    if count := run.profile.drawn_families:
        others += run.store.call(families.drawn_families, assumptions, own, count, run.seed)
    yield from (family for family in dict.fromkeys(others) if family and family != own)


def weigh(attempt: Attempt, climbs: Sequence[Climb]) -> None:
    """The first ladder has to hold. Another may be open, unless its bound looks broken."""
    found, first = attempt.findings, climbs[0].ladder
    found.ladders += [each.ladder for each in climbs]
    found.effort["rungs"] += sum(len(each.ladder.sizes) for each in climbs)
    found.judged += 1
    site = attempt.site(first.what)
    site.has_size |= any(any(each.ladder.ratios) for each in climbs)
    if first.outcome in ("undecided", "untried"):
        found.doubts.append(first.reason)
    for each in climbs:
        ladder = each.ladder
        if each.is_ominous:
            found.doubts.append(": ".join(filter(None, [ladder.family, ladder.reason])))
        if ladder.is_extrapolated:
            found.notes.append("An onset lies past the top rung, and is extrapolated.")
        elif ladder.outcome in ("holds", "refuted"):
            setting = "; ".join(
                filter(None, [ladder.family, ladder.place(each.rung), ladder.reason])
            )
            seen = observation(
                ladder.what, each.observed, each.allowed, ladder.ratios[each.rung], setting
            )
            if ladder.outcome == "refuted":
                attempt.refute(seen, site, family=ladder.formulas or None)
            attempt.keep_if_tightest(seen)
