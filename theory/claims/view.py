"""The scenario as one claim sees it: its paper's part, with one value for each constant."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from theory.claims.declaration import Claim
from theory.claims.run import Run
from theory.errors import ClaimError
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.orders.finite import ratio_at
from theory.results.records import Premise
from theory.results.scenario import Scenario, Section
from theory.scenarios.checking import parameters_of, values_of
from theory.scenarios.papers import Paper, Parameters

__tracebackhide__ = True


@dataclass
class View:
    claim: Claim
    run: Run
    on_reading: Callable[[set[str]], None]
    """Is told of the tables that the claim reads, since its verdict depends on those alone."""
    constants: str = ""
    """The values of those that have several, as in `q = 3`."""
    _stated: Assumptions | None = None

    @property
    def paper(self) -> Paper:
        return self.run.catalog.paper(self.claim.paper)

    @cached_property
    def scenario(self) -> Scenario:
        """The run's, with this value of each constant."""
        whole, paper = self.run.scenario, self.claim.paper
        return (
            whole.with_section(paper, whole.section(paper).cases()[self.constants])
            if self.constants
            else whole
        )

    def section(self, *tables: str) -> Section:
        """The paper's part of the scenario, of which these tables are to be read."""
        section = self.scenario.section(self.claim.paper)
        self.on_reading({*tables, *["constants"] * bool(tables and section.constants)})
        return section

    @cached_property
    def parameters(self) -> Any:
        self.section("parameters")
        return parameters_of(self.scenario, self.paper)

    @cached_property
    def family(self) -> Family:
        return self.section("family").parsed_family()

    @cached_property
    def assumptions(self) -> Assumptions:
        extra = {text: self.section().relation(text) for text in self.claim.assuming}
        return self.section("assumptions").parsed_assumptions().adding(extra)

    @cached_property
    def limits(self) -> Parameters | None:
        """The paper's parameters, if it declares their ranges and the scenario gives them."""
        is_given = self.paper.parameters and self.section().parameters
        return parameters_of(self.scenario, self.paper) if is_given else None

    def state(self, assumptions: Assumptions, family: Family) -> list[Premise]:
        """Take these as the claim's premises, and say whether the family meets each."""
        finite, self._stated = values_of(self.scenario, self.paper), assumptions
        for name, relation in assumptions.relations.items():
            if missing := set(relation.symbols) - set(family.formulas):
                raise ClaimError(f"The family does not say how {min(missing)} grows, in {name}.")
        return [
            Premise(
                name=name,
                statement=relation.text,
                met=relation.holds(family.orders),
                slack=str(relation.slack(family.orders)),
                ratio=ratio_at(relation, finite),
            )
            for name, relation in assumptions.relations.items()
        ]

    def premises_on(self, formulas: dict[str, str]) -> list[Premise]:
        """Those last stated, and otherwise the scenario's if it is a family of the paper's
        symbols."""
        relations = (self._stated or self.section().parsed_assumptions()).relations
        orders = Family(formulas).orders
        return [
            Premise(name=k, statement=e.text, met=e.holds(orders), slack=str(e.slack(orders)))
            for k, e in relations.items()
            if all({*each.symbols} <= {*orders} for each in relations.values())
        ]

    def missed_at(self, values: Mapping[str, Any]) -> list[str]:
        """The scenario's assumptions whose small side is the larger one at these values."""
        numbers = {k: float(each) for k, each in values.items() if isinstance(each, int | float)}
        relations = self.section().parsed_assumptions().relations.items()
        return [
            name for name, each in relations if each.strict and (ratio_at(each, numbers) or 0) > 1
        ]
