"""The fewest relations to add, so that steps follow and families are excluded."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, islice

from theory.errors import Inconclusive
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.orders.steps import follows
from theory.results.scenario import Section

Names = frozenset[str]

MOST_SUBSETS = 600
"""Past so many, nothing can be dropped from the answer, but it may not be the smallest."""


@dataclass(frozen=True)
class Choice:
    """Among `candidates`, which are relations as text, and for each value of the constants."""

    section: Section
    candidates: Mapping[str, str]
    steps: Sequence[str]
    families: Sequence[Family] = ()
    _known: dict[Names, bool] = field(default_factory=dict)

    def fewest(self) -> dict[str, str]:
        """Of the smallest sets that serve, a weakest, and of those one with the most slack.
        All the candidates together have to serve."""
        every = frozenset(self.candidates)
        needed = frozenset(name for name in every if not self._serves(every - {name}))
        others = [name for name in self.candidates if name not in needed]
        tried, found = 0, list[Names]()
        for size in range(len(others) + 1):
            subsets = [
                needed.union(each)
                for each in islice(combinations(others, size), MOST_SUBSETS - tried)
            ]
            tried += len(subsets)
            if found := [*filter(self._serves, subsets)]:
                break
        found = found or [self._irredundant()]
        weakest = [
            each for each in found if not any(self._is_stronger(each, other) for other in found)
        ]
        best = max(weakest, key=self._slack)
        return {name: text for name, text in self.candidates.items() if name in best}

    def _irredundant(self) -> Names:
        kept = frozenset(self.candidates)
        for name in reversed([*self.candidates]):
            kept = kept - {name} if self._serves(kept - {name}) else kept
        return kept

    def _serves(self, names: Names) -> bool:
        if names not in self._known:
            added = [self.section.relation(self.candidates[name]) for name in names]
            self._known[names] = all(
                any(excludes(self.section, each.text, family) for each in added)
                for family in self.families
            ) and not open_steps(self._with(names), self.steps, first_only=True)
        return self._known[names]

    def _is_stronger(self, one: Names, other: Names) -> bool:
        return one != other and self._imply(one, other) and not self._imply(other, one)

    def _imply(self, names: Names, others: Names) -> bool:
        assumptions = self._with(names).parsed_assumptions()
        return all(
            assumptions.imply(self.section.relation(self.candidates[e])) for e in others - names
        )

    def _slack(self, names: Names) -> Fraction:
        return self._with(names).parsed_assumptions().best_slack or Fraction(0)

    def _with(self, names: Names) -> Section:
        return adding(self.section, {k: text for k, text in self.candidates.items() if k in names})


def adding(section: Section, relations: Mapping[str, str]) -> Section:
    return section.model_copy(update={"assumptions": {**section.assumptions, **relations}})


def is_feasible(section: Section) -> bool:
    return all(each.feasible for each in _cases(section))


def compatible(section: Section, candidates: Mapping[str, str]) -> dict[str, str]:
    """Each candidate that can be met together with those that were taken before it."""
    taken: dict[str, str] = {}
    for name, text in candidates.items():
        taken |= {name: text} if is_feasible(adding(section, taken | {name: text})) else {}
    return taken


def open_steps(
    section: Section, among: Sequence[str] | None = None, *, first_only: bool = False
) -> list[str]:
    cases = [(case.parsed_assumptions(), case.parsed_steps()) for case in section.cases().values()]

    def is_open(name: str) -> bool:
        try:
            return not all(follows(assumptions, steps[name]) for assumptions, steps in cases)
        except Inconclusive:
            return True

    return [
        *islice(
            filter(is_open, section.steps if among is None else among), 1 if first_only else None
        )
    ]


def excludes(section: Section, text: str, family: Family) -> bool:
    relation = section.relation(text)
    return {*relation.symbols} <= {*family.orders} and not relation.holds(family.orders)


def _cases(section: Section) -> Iterator[Assumptions]:
    return (case.parsed_assumptions() for case in section.cases().values())
