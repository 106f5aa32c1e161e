"""Put the claims' results together as the results of a run."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version

from theory.harness.catalog import reachable, reading_order
from theory.harness.results import ClaimResult

_PACKAGES = ("lemmacheck", "numpy", "scipy", "cvxpy", "hypothesis", "z3-solver")


def versions() -> dict[str, str]:
    return {name: version(name) for name in _PACKAGES} | {"python": platform.python_version()}


def linked(claims: Iterable[ClaimResult], graph: Mapping[str, Sequence[str]]) -> list[ClaimResult]:
    """The claims in reading order, each naming the refuted ones that it rests on."""
    ordered = sorted(claims, key=lambda claim: reading_order(claim.id))
    refuted = {claim.id for claim in ordered if claim.verdict == "refuted"}
    return [
        claim.model_copy(
            update={"rests_on_refuted": [u for u in reachable(graph, claim.id) if u in refuted]}
        )
        for claim in ordered
    ]
