"""All the claims of a set of checks, and the graph of which uses which."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from inspect import signature

from theory.claims.declaration import Claim, StepClaims
from theory.errors import ClaimError, InputError, did_you_mean
from theory.results.links import reachable, reading_order
from theory.results.scenario import Scenario
from theory.scenarios.papers import Paper


@dataclass(frozen=True)
class Catalog:
    claims: Mapping[str, Claim] = field(default_factory=dict)
    papers: Mapping[str, Paper] = field(default_factory=dict)
    step_names: Mapping[str, str] = field(default_factory=dict)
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
        return [
            self.step_names[name]
            for name in reachable(self._foundations, claim.id)
            if name in self.step_names and self.claims[name].paper == claim.paper
        ]

    @cached_property
    def _foundations(self) -> dict[str, list[str]]:
        return {id: [*c.uses, *filter(None, [c.corrects])] for id, c in self.claims.items()}


def matches(claim_id: str, globs: Sequence[str]) -> bool:
    """Whether a glob matches the id, or the statement that the id is a part of."""
    return not globs or any(
        fnmatchcase(claim_id, glob) or fnmatchcase(claim_id, f"{glob}.*") for glob in globs
    )


def build_catalog(
    declared: Iterable[Claim | StepClaims],
    papers: Mapping[str, Paper],
    scenario: Scenario,
    collected: Iterable[Claim] = (),
) -> Catalog:
    """Gather the claims, and raise `ClaimError` if they do not form a proof graph.

    Those that pytest has `collected` stand in for the declared ones, with a part for each case.
    """
    claims: dict[str, Claim] = {}
    step_names: dict[str, str] = {}
    parts: dict[str, list[str]] = {}
    for entry in declared:
        found = [entry] if isinstance(entry, Claim) else entry.expand(scenario)
        if isinstance(entry, StepClaims):
            step_names |= {each.id: each.id.removeprefix(f"{entry.prefix}.") for each in found}
            section = scenario.section(entry.prefix.partition(".")[0])
            dropped = set(section.dropped_steps) - section.steps.keys()
            parts |= {f"{entry.prefix}.{name}": [] for name in dropped}
        for claim in found:
            _add(claims, claim)
    collected = list({claim.id: claim for claim in collected}.values())
    for claim in collected:
        parts.setdefault(claim.part_of or claim.id, []).append(claim.id)
    claims = {id: claim for id, claim in claims.items() if not parts.get(id)}
    for claim in collected:
        _add(claims, claim)
    claims = {id: _linked(claims[id], claims, parts) for id in sorted(claims, key=reading_order)}
    _check_for_cycles(claims)
    return Catalog(claims, papers, step_names)


def _add(claims: dict[str, Claim], claim: Claim) -> None:
    if claims.setdefault(claim.id, claim) is not claim:
        raise ClaimError(
            f"{_place(claim)}: duplicate claim id {claim.id}, which is also declared at "
            f"{_place(claims[claim.id])}. Rename one of them."
        )


def _linked(claim: Claim, claims: Mapping[str, Claim], parts: Mapping[str, list[str]]) -> Claim:
    """A link to a parametrized claim leads to all its parts, and one to a dropped step nowhere."""

    def resolved(link: str, name: str) -> list[str]:
        if name in parts or name in claims:
            return parts.get(name) or [name] * (name in claims)
        whole = claims.get(name.rpartition(".")[0])
        if whole and not whole.test_file and len(signature(whole.check).parameters) > 1:
            return [whole.id]  # Its file was not collected, so its cases are not known.
        raise ClaimError(
            f"{_place(claim)}: {claim.id} {link} the unknown claim {name}."
            + did_you_mean(name, claims)
        )

    uses = dict.fromkeys(part for name in claim.uses for part in resolved("uses", name))
    corrected = resolved("corrects", claim.corrects) if claim.corrects else []
    same_case = f"{claim.corrects}{claim.id.removeprefix(claim.part_of or claim.id)}"
    corrects = same_case if same_case in corrected else next(iter(corrected), None)
    return replace(claim, uses=tuple(uses), corrects=corrects)


def _check_for_cycles(claims: Mapping[str, Claim]) -> None:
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
