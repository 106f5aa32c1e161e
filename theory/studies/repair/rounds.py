"""Propose, search the theorems under the proposal, and propose again for what still refutes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from joblib import delayed

from theory._workers import parallel
from theory.claims.run import Run
from theory.errors import InputError
from theory.results.records import ClaimResult
from theory.results.scenario import Scenario
from theory.store.work import Store
from theory.studies.repair.proposal import Refutation, Repair, propose

MOST_ROUNDS = 6


@dataclass(frozen=True)
class Subject:
    """A paper's claims, each as a function that checks it under a run."""

    theorems: Mapping[str, Callable[[Run], ClaimResult]]
    lemmas: Mapping[str, Callable[[Run], ClaimResult]]
    """Those on which families are searched for too."""
    known: Sequence[ClaimResult]
    """From an earlier run under the same assumptions."""


def repair(
    scenario: Scenario, subjects: Mapping[str, Subject], seed: int, store: Store, jobs: int
) -> dict[str, Repair]:
    seen = {name: _refutations(scenario, name, each.known) for name, each in subjects.items()}
    repairs: dict[str, Repair] = {}
    unsettled = [*subjects]
    for _ in range(MOST_ROUNDS):
        proposed = {name: _proposal(scenario, name, seen[name]) for name in unsettled}
        tasks = []
        for name, each in proposed.items():
            if (before := repairs.get(name)) and (before.add, before.weaken) == (
                each.add,
                each.weaken,
            ):
                repairs[name] = each.model_copy(update={"theorems": before.theorems})
                continue
            repairs[name] = each
            run = Run(
                scenario.with_section(name, each.applied_to(scenario.section(name))),
                seed=seed,
                store=store,
                explains=True,
            )
            tasks += [
                delayed(check)(run)
                for check in {**subjects[name].theorems, **subjects[name].lemmas}.values()
            ]
        results = [*parallel(min(jobs, len(tasks)) or 1, ordered=True)(tasks)]
        unsettled = []
        for name in dict.fromkeys(each.paper for each in results):
            own = [each for each in results if each.paper == name]
            verdicts = {each.id: each.verdict for each in own if each.main}
            repairs[name] = repairs[name].model_copy(update={"theorems": verdicts})
            if new := [e for e in _refutations(scenario, name, own) if e not in seen[name]]:
                seen[name] += new
                unsettled.append(name)
    return repairs


def _proposal(scenario: Scenario, paper: str, refutations: Sequence[Refutation]) -> Repair:
    try:
        return propose(scenario.section(paper), refutations)
    except InputError as error:
        raise InputError(f"{scenario.source}: [{paper}] {error}") from None


def _refutations(
    scenario: Scenario, paper: str, results: Sequence[ClaimResult]
) -> list[Refutation]:
    own = scenario.section(paper).parsed_family()
    return [*filter(None, (Refutation.of(each, own) for each in results))]
