"""The order of claims, and which rest on which."""

import re
from collections.abc import Iterable, Mapping, Sequence

from theory.results.records import ClaimResult


def reading_order(claim_id: str) -> list[tuple[int, str]]:
    """A sort key under which lemma-9 comes before lemma-10."""
    parts = re.findall(r"\d+|\D+", claim_id)
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in parts]


def reachable(graph: Mapping[str, Sequence[str]], start: str) -> list[str]:
    """Every node that can be reached from `start`, nearest first."""
    queue = list(dict.fromkeys(graph.get(start, ())))
    for node in queue:
        queue += [each for each in dict.fromkeys(graph.get(node, ())) if each not in queue]
    return queue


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
