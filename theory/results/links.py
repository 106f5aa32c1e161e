"""The order of claims, and which rest on which."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from theory.results.records import ClaimResult


def reading_order(claim_id: str) -> list[tuple[int, str]]:
    """A sort key under which lemma-9 comes before lemma-10."""
    parts = re.findall(r"\d+|\D+", claim_id)
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in parts]


def reachable(graph: Mapping[str, Iterable[str]], start: str) -> Iterator[str]:
    """Every node that can be reached from `start`, nearest first."""
    return (node for node, _ in _distances(graph, start))


def _distances(graph: Mapping[str, Iterable[str]], start: str) -> Iterator[tuple[str, int]]:
    queue, seen = [(start, 0)], set()
    for node, distance in queue:
        for each in graph.get(node, ()):
            if each not in seen:
                seen.add(each)
                queue.append((each, distance + 1))
                yield queue[-1]


def marked_below(graph: Mapping[str, Iterable[str]], marked: Iterable[str]) -> dict[str, list[str]]:
    """For each node that reaches marked ones, those, nearest first. Few marks take little time."""
    users: dict[str, list[str]] = defaultdict(list)
    for node, used in graph.items():
        for each in used:
            users[each].append(node)
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for mark in marked:
        for node, distance in _distances(users, mark):
            found[node][mark] = distance
    return {node: sorted(marks, key=marks.__getitem__) for node, marks in found.items()}


def linked(claims: Iterable[ClaimResult], graph: Mapping[str, Sequence[str]]) -> list[ClaimResult]:
    """The claims in reading order, each naming the refuted ones that it rests on."""
    ordered = sorted(claims, key=lambda claim: reading_order(claim.id))
    below = marked_below(graph, (claim.id for claim in ordered if claim.verdict == "refuted"))
    return [
        each.model_copy(update={"rests_on_refuted": below.get(each.id, [])}) for each in ordered
    ]
