"""A proposal for one paper's assumptions, from its steps and from the families that refute it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import Field

from theory.errors import Inconclusive, InputError
from theory.orders import choices
from theory.orders.assumptions import Assumptions
from theory.orders.audit import DEFAULT_LEVEL
from theory.orders.family import Family
from theory.orders.finite import least_sizes
from theory.results.plots import Record
from theory.results.records import ClaimResult, Proposal, Verdict
from theory.results.scenario import Section
from theory.studies.repair.additions import (
    Choice,
    adding,
    compatible,
    excludes,
    is_feasible,
    open_steps,
)
from theory.studies.repair.weakening import Obstacle, obstacles


class Cost(Record):
    best_slack: str | None
    least_log10_d: float | None


class Relations(Proposal):
    obstacles: dict[str, list[Obstacle]]
    """For each step that could never hold."""
    unexcluded: list[str]
    """The claims whose refuting families it does not exclude."""


class Repair(Relations):
    best_slack: str | None
    before: Cost
    after: Cost
    costs: dict[str, Cost]
    """With each addition alone."""
    family: dict[str, str]
    """The formulas that have to change, for the family to meet it all."""
    theorems: dict[str, Verdict] = Field(default={})
    """The main claims' verdicts under it."""

    def applied_to(self, section: Section) -> Section:
        family = {section.symbol(key): text for key, text in section.family.items()} | self.family
        return adding(section, self.weaken | self.add).model_copy(update={"family": family})


@dataclass(frozen=True)
class Refutation:
    claim: str
    family: Family
    remedies: tuple[str, ...]
    """Relations that the family breaks, the weakest first."""

    @classmethod
    def of(cls, result: ClaimResult, own: Family) -> "Refutation | None":
        if result.verdict != "refuted" or not (
            result.counterexample and result.counterexample.family
        ):
            return None
        family = Family(result.counterexample.family)
        found = [e.excluded_by for e in result.ladders if e.outcome == "refuted" and e.excluded_by]
        remedies = [*(each.replace("<<", "<~") for each in found), *found]
        return cls(result.id, family, tuple(remedies or _back_to(own, family)))


def propose(section: Section, refutations: Sequence[Refutation] = ()) -> Repair:
    chosen = choose(section, refutations)
    base = adding(section, chosen.weaken)
    mended = adding(base, chosen.add)
    return Repair(
        **dict(chosen),
        best_slack=(after := _cost(mended)).best_slack,
        before=_cost(section),
        after=after,
        costs={name: _cost(adding(base, {name: text})) for name, text in chosen.add.items()},
        family=_family(mended),
    )


def choose(section: Section, refutations: Sequence[Refutation]) -> Relations:
    if not is_feasible(section):
        raise InputError(
            "its assumptions cannot be met at all. `lemmacheck assumptions` names those that clash."
        )
    opened = open_steps(section)
    never = [name for name in opened if not is_feasible(adding(section, {"": section.steps[name]}))]
    in_the_way = {name: _obstacles(section, name) for name in never}
    weaken = _weakenings(section, in_the_way)
    base = adding(section, weaken)
    steps = {name: section.steps[name] for name in open_steps(base)}
    candidates = _named(base, compatible(base, steps))
    wanted = [name for name in steps if name not in open_steps(adding(base, candidates), [name])]
    excluded = []
    for each in refutations:
        if not any(excludes(base, text, each.family) for text in candidates.values()):
            remedies = (text for text in each.remedies if excludes(base, text, each.family))
            able = (text for text in remedies if is_feasible(adding(base, candidates | {"": text})))
            if (remedy := next(able, None)) is None:
                continue
            candidates |= _named(adding(base, candidates), {each.claim.partition(".")[2]: remedy})
        excluded.append(each)
    add = Choice(base, candidates, wanted, [each.family for each in excluded]).fewest()
    unmended = open_steps(adding(base, add), [*steps])
    return Relations(
        add=add,
        weaken=weaken,
        unmended=unmended,
        mended=[name for name in opened if name not in unmended],
        obstacles=in_the_way,
        excluded=[*dict.fromkeys(each.claim for each in excluded)],
        unexcluded=[*dict.fromkeys(each.claim for each in refutations if each not in excluded)],
    )


def _obstacles(section: Section, step: str) -> list[Obstacle]:
    cases = ((e.parsed_assumptions(), e.parsed_steps()[step]) for e in section.cases().values())
    return next((obstacles(each, it) for each, it in cases if not each.allow(*it.comparisons)), [])


def _weakenings(section: Section, in_the_way: Mapping[str, list[Obstacle]]) -> dict[str, str]:
    """Those that mend a step at the cost of no other step, and leave the little-os some slack."""
    chosen: dict[str, str] = {}
    within_reach = {name: text for name, text in section.steps.items() if name not in in_the_way}
    within_reach = (
        _named(section, compatible(section, within_reach)) if any(in_the_way.values()) else {}
    )
    had_slack = _cost(adding(section, within_reach), sizes=False).best_slack != "0"
    for step, options in in_the_way.items():
        asked = within_reach | _named(adding(section, within_reach), {step: section.steps[step]})
        for each in options:
            tried = adding(section, {**chosen, each.assumption: each.weakened, **asked})
            if is_feasible(tried) and not (
                had_slack and _cost(tried, sizes=False).best_slack == "0"
            ):
                chosen[each.assumption], within_reach = each.weakened, asked
                break
    return chosen


def _named(section: Section, relations: Mapping[str, str]) -> dict[str, str]:
    """Under names that are free, in any letter case."""
    named: dict[str, str] = {}
    for name, text in relations.items():
        name = "for-" + re.sub(r"[^\w' -]", "-", name)
        while name.casefold() in map(str.casefold, (*section.assumptions, *named)):
            name += "-too"
        named[name] = text
    return named


def _back_to(own: Family, family: Family) -> Iterator[str]:
    """Where no product of powers explains a failure: keep a symbol on the scenario's side."""
    for name, order in own.orders.items():
        if (other := family.orders.get(name, order)) != order:
            yield f"{name} {'<~' if other > order else '>~'} {order}"


def _cost(section: Section, *, sizes: bool = True) -> Cost:
    assumptions, least = section.parsed_assumptions(), None
    with suppress(Inconclusive):
        least = least_sizes(assumptions, DEFAULT_LEVEL) if sizes else None
    slack = assumptions.best_slack
    return Cost(
        best_slack=None if slack is None else str(slack),
        least_log10_d=least["d"] if least else None,
    )


def _family(section: Section) -> dict[str, str]:
    """One that meets the assumptions for every value of the constants, where there is one."""
    cases = [each.parsed_assumptions().in_free_symbols() for each in section.cases().values()]
    together = Assumptions(
        {
            name + "'" * i: each
            for i, case in enumerate(cases)
            for name, each in case.relations.items()
        },
        cases[0].readings,
    )
    own = section.parsed_family()
    if own.formulas and not together.broken_by(own.orders):
        return {}
    orders = (
        choices.strictest(together if together.feasible else cases[0]).nearest(own.orders) or {}
    )
    defined = section.parsed_assumptions().definitions
    unnamed = {
        s: "1"
        for step in section.parsed_steps().values()
        for s in step.symbols
        if s not in (*own.formulas, *defined)
    }
    return unnamed | {s: str(order) for s, order in orders.items() if order != own.orders.get(s)}
