"""Try a claim about large sizes on its families, and weigh their ladders."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from theory.claims.attempt import Attempt
from theory.errors import ClaimError
from theory.judging.ladders import Climb, climb
from theory.judging.rungs import Measure
from theory.orders import polytope
from theory.orders.family import Family
from theory.results.records import Observation
from theory.search import families
from theory.search.region import FamilyMeasure, Hunt

__tracebackhide__ = True


def on_every_family(
    attempt: Attempt,
    measure: FamilyMeasure,
    what: str,
    *,
    growth: str | None,
    fit_constant: bool,
    variants: Sequence[Mapping[str, str]],
    search: bool,
) -> None:
    run, own, assumptions = attempt.run, attempt.family, attempt.assumptions
    if not own.formulas:
        raise ClaimError(f"The scenario has no [{attempt.paper.name}.family] to follow.")
    attempt.state_order_premises()

    climbs: list[Climb] = []

    def follow(along: Measure, sizes: Sequence[float], family: Family, hint: str | None) -> Climb:
        predicted = float(family.order(hint).d) if hint else None
        labels = {"what": what, "family": family.name, "formulas": family.formulas}
        # Once one family refutes the claim, the others are not worth fresh rungs.
        is_free = all(each.ladder.outcome != "refuted" for each in climbs)
        return climb(
            along, sizes, is_free=is_free, predicted=predicted, fit_constant=fit_constant, **labels
        )

    rungs = run.profile.rungs
    hunt = partial(Hunt, measure, partial(follow, hint=None), assumptions, own, rungs=rungs)
    if (stored := attempt.only_family) and search and stored != own and not growth:
        return weigh(attempt, [hunt(corners=()).ladder_on(stored)])
    is_alone = attempt.only_family or run.only_own_family or assumptions.broken_by(own.orders)
    for family in [attempt.only_family or own] if is_alone else _named(attempt, variants):
        climbs.append(follow(partial(_within_floats, measure, family), rungs, family, growth))
        if attempt.is_control and climbs[-1].ladder.outcome == "refuted":
            break
    if search and not is_alone and all(each.ladder.outcome != "refuted" for each in climbs):
        hunter = hunt(corners=run.store.call(polytope.corners, assumptions, run.profile.corners))
        climbs += hunter.run(shrink=not attempt.is_control)
        attempt.findings.effort["families probed"] += sum(map(bool, hunter.readings.values()))
    return weigh(attempt, climbs)


def _within_floats(measure: FamilyMeasure, family: Family, d: float) -> tuple[float, float]:
    """A NaN that comes of a symbol's overflow marks the end of the ladder, and is no error."""
    sides = measure(family, d)
    if any(each != each for each in sides) and {0, math.inf} & {*family.at(d).values()}:
        raise OverflowError
    return sides


def _named(attempt: Attempt, variants: Sequence[Mapping[str, str]]) -> Iterator[Family]:
    """The scenario's family, and those that the proof or the check gives reason to try."""
    run, assumptions, own = attempt.run, attempt.assumptions, attempt.family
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
    if first.outcome in ("undecided", "untried"):
        found.doubts.append(first.reason)
    for each in climbs:
        ladder = each.ladder
        if each.is_ominous:
            found.doubts.append(": ".join(filter(None, [ladder.family, ladder.reason])))
        if ladder.onset_log10 is not None:
            found.notes.append("An onset lies past the top rung, and is extrapolated.")
        elif ladder.outcome in ("holds", "refuted"):
            top = f"{ladder.axis} = {ladder.sizes[-1]:.3g}"
            seen = Observation(
                what=ladder.what,
                observed=each.observed,
                allowed=each.allowed,
                ratio=ladder.ratios[-1],
                setting="; ".join(filter(None, [ladder.family, top, ladder.reason])),
            )
            if ladder.outcome == "refuted":
                attempt.refute(seen, family=ladder.formulas or None)
            attempt.keep_if_tightest(seen)
