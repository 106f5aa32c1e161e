"""Which parts of a paper rest on which, in as few boxes and arrows as tell no lie."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from theory.report.outline import Statement, worst
from theory.results.links import reachable
from theory.results.records import ClaimResult, Status

# From the node that is used to the one that uses it: whether a refuted claim lies that way.
Links = dict[tuple[str, str], bool]


@dataclass(frozen=True)
class Node:
    """Parts of one statement that all rest on the same nodes. So no path is a false dependency."""

    statement: Statement
    claims: list[ClaimResult]

    @property
    def id(self) -> str:
        return self.claims[0].id

    @property
    def anchor(self) -> str:
        return self.statement.id if self.claims == self.statement.claims else self.id

    @property
    def caption(self) -> str:
        """What tells it from the statement's other nodes."""
        if self.claims[0].corrects:
            return "repaired"
        printed = [each for each in self.statement.claims if not each.corrects]
        is_one_part = len(self.claims) == 1 < len(printed)
        return self.id.removeprefix(self.statement.id).rpartition(".")[2] * is_one_part

    @property
    def verdict(self) -> Status:
        return worst(self.claims)

    @property
    def main(self) -> bool:
        return any(each.main for each in self.claims)

    @property
    def rests_on_refuted(self) -> set[str]:
        return {name for each in self.claims for name in each.rests_on_refuted}


def dependencies(statements: Sequence[Statement]) -> tuple[list[Node], Links]:
    claims = {claim.id: (each, claim) for each in statements for claim in each.claims}
    uses = {id: [e for e in claim.uses if e in claims] for id, (_, claim) in claims.items()}
    try:
        order = [*TopologicalSorter(uses).static_order()]
    except CycleError:  # No run gives one, but a file may have been edited.
        order, uses = [*claims], {id: [] for id in claims}
    # A set of nodes is an integer, with a bit for each.
    bits: dict[tuple[str, bool, int], int] = {}
    bit_of: dict[str, int] = {}
    with_below: dict[str, int] = {}
    for id in order:
        (statement, claim), below = claims[id], 0
        for used in uses[id]:
            below |= with_below[used]
        bit_of[id] = bits.setdefault((statement.id, bool(claim.corrects), below), len(bits))
        with_below[id] = below | 1 << bit_of[id]
    nodes: dict[int, Node] = {}
    for id, (statement, claim) in claims.items():
        nodes.setdefault(bit_of[id], Node(statement, [])).claims.append(claim)
    links: Links = {}
    for id in claims:
        for _, source in map(claims.__getitem__, uses[id]):
            link = nodes[bit_of[source.id]].id, nodes[bit_of[id]].id
            links[link] = (
                links.get(link) or source.verdict == "refuted" or bool(source.rests_on_refuted)
            )
    return [*nodes.values()], essential(links)


def users(nodes: Sequence[Node], links: Links) -> list[tuple[Node, list[Node]]]:
    """Each node that uses others, and those."""
    by_id, used = {node.id: node for node in nodes}, defaultdict(list)
    for source, target in links:
        used[target].append(by_id[source])
    return [(node, used[node.id]) for node in nodes if node.id in used]


def essential(links: Mapping[tuple[str, str], bool]) -> Links:
    """Drop each link that a longer path implies. Only a tainted path implies a tainted link."""
    # By whether a path has to be tainted, the links that it may take.
    onward: dict[bool, dict[str, dict[str, None]]] = {False: {}, True: {}}
    for (source, target), tainted in links.items():
        for must in {False, tainted}:
            onward[must].setdefault(source, {})[target] = None
    kept, arriving = dict(links), Counter(target for _, target in links)
    for (source, target), tainted in links.items():
        if arriving[target] > 1:
            del onward[tainted][source][target]
            if target in reachable(onward[tainted], source):
                onward[not tainted].get(source, {}).pop(target, None)
                del kept[source, target]
            else:
                onward[tainted][source][target] = None
    return kept
