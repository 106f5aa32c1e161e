"""Supply what the first release's results left unsaid, so that no reader has to guess."""

import math
from collections.abc import Iterator

from theory.results.records import ClaimResult, Observation, Results


def migrated(results: Results) -> Results:
    source = results.scenario.source
    is_own = source == "default" or source.endswith("scenario.toml")
    papers = {
        name: each.model_copy(update={"edited": []})
        if is_own and "edited" not in each.model_fields_set
        else each
        for name, each in results.papers.items()
    }
    claims = [each.model_copy(update=dict(_lower_bounds(each))) for each in results.claims]
    return results.model_copy(update={"papers": papers, "claims": claims})


def _lower_bounds(claim: ClaimResult) -> Iterator[tuple[str, object]]:
    if claim.basis != "statistical":
        for name in ("counterexample", "tightest", "rounding"):
            if seen := getattr(claim, name):
                yield name, _with_its_side(seen)


def _with_its_side(seen: Observation) -> Observation:
    """The ratio of a lower bound was stored turned."""
    if "is_lower" in seen.model_fields_set or not (seen.observed and seen.allowed and seen.ratio):
        return seen
    turned = seen.allowed / seen.observed
    is_lower = seen.observed > 0 and turned != 1 and math.isclose(seen.ratio, turned)
    return seen.model_copy(update={"is_lower": is_lower})
