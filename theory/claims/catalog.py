"""All the claims of a set of checks, and the graph of which uses which."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from graphlib import CycleError, TopologicalSorter

from theory.claims.declaration import Claim, StepClaims
from theory.errors import ClaimError, InputError, did_you_mean
from theory.results.links import reachable, reading_order
from theory.results.scenario import Scenario
from theory.scenarios.papers import Paper


@dataclass(frozen=True)
class Catalog:
    claims: Mapping[str, Claim]
    papers: Mapping[str, Paper]
    step_names: Mapping[str, str]
    """For each claim that stands for a scenario's step, the step's name."""

    def paper(self, name: str) -> Paper:
        return self.papers.get(name) or Paper(name, title=name)

    def find(self, claim_id: str) -> Claim:
        if claim_id not in self.claims:
            parts = [each for each in self.claims if each.startswith(f"{claim_id}.")]
            hint = f" Its parts are {', '.join(parts)}." if parts else ""
            whole = [each for each in self.claims if each.endswith(f".{claim_id}")]
            hint = hint or (f" Did you mean {' or '.join(whole)}?" if whole else "")
            hint = hint or did_you_mean(claim_id, self.claims) or " See `lemmacheck list`."
            raise InputError(f"{claim_id}: no such claim.{hint}")
        return self.claims[claim_id]

    def steps_under(self, claim: Claim) -> list[str]:
        """The steps that the claim rests on, directly or not, or that what it repairs did."""
        graph = {
            name: [*each.uses, *filter(None, [each.corrects])] for name, each in self.claims.items()
        }
        return [
            self.step_names[name]
            for name in reachable(graph, claim.id)
            if name in self.step_names and self.claims[name].paper == claim.paper
        ]


def matches(claim_id: str, globs: Sequence[str]) -> bool:
    """Whether a glob matches the id, or the statement that the id is a part of."""
    return not globs or any(
        fnmatchcase(claim_id, glob) or fnmatchcase(claim_id, f"{glob}.*") for glob in globs
    )


def build_catalog(
    declared: Iterable[Claim | StepClaims], papers: Mapping[str, Paper], scenario: Scenario
) -> Catalog:
    """Gather the claims, and raise `ClaimError` if they do not form a proof graph."""
    claims: dict[str, Claim] = {}
    step_names: dict[str, str] = {}
    dropped: set[str] = set()
    for entry in declared:
        found = [entry] if isinstance(entry, Claim) else entry.expand(scenario)
        if isinstance(entry, StepClaims):
            step_names |= {each.id: each.id.removeprefix(f"{entry.prefix}.") for each in found}
            section = scenario.section(entry.prefix.partition(".")[0])
            dropped |= {f"{entry.prefix}.{name}" for name in section.dropped_steps}
        for claim in found:
            if claims.setdefault(claim.id, claim) is not claim:
                raise ClaimError(
                    f"{_place(claim)}: duplicate claim id {claim.id}, which is also declared at "
                    f"{_place(claims[claim.id])}. Rename one of them."
                )
    dropped -= claims.keys()
    claims = {
        name: replace(claims[name], uses=tuple(u for u in claims[name].uses if u not in dropped))
        for name in sorted(claims, key=reading_order)
    }
    _check_graph(claims)
    return Catalog(claims, papers, step_names)


def _check_graph(claims: Mapping[str, Claim]) -> None:
    for claim in claims.values():
        links = [("uses", name) for name in claim.uses]
        for field, name in links + ([("corrects", claim.corrects)] if claim.corrects else []):
            if name not in claims:
                raise ClaimError(
                    f"{_place(claim)}: {claim.id} {field} the unknown claim {name}."
                    + did_you_mean(name, claims)
                )
    try:
        TopologicalSorter({name: claim.uses for name, claim in claims.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise ClaimError(
            f"{_place(claims[cycle[0]])}: `uses` has a cycle: {' → '.join(cycle)}. "
            "A proof cannot rest on itself."
        ) from None


def _place(claim: Claim) -> str:
    return f"{claim.file}:{claim.line}"
