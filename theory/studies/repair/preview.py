"""The proposal that `repair` would start from, for a run's report."""

from collections.abc import Sequence

from theory.errors import Inconclusive, InputError
from theory.results.records import ClaimResult, Proposal
from theory.results.scenario import Section
from theory.store.work import Store
from theory.studies.repair.additions import open_steps
from theory.studies.repair.proposal import Refutation, choose


def first_proposal(
    section: Section, claims: Sequence[ClaimResult], store: Store
) -> Proposal | None:
    """None if there is nothing to mend, or no way to."""
    if not (section.assumptions or section.steps):
        return None
    own = section.parsed_family()
    refutations = [*filter(None, (Refutation.of(each, own) for each in claims))]
    return store.call(_proposal, section, refutations)


def _proposal(section: Section, refutations: Sequence[Refutation]) -> Proposal | None:
    try:
        return choose(section, refutations) if refutations or open_steps(section) else None
    except (Inconclusive, InputError):
        return None
