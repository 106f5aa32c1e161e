"""Arrange an acyclic graph in layers with few crossings, by Sugiyama's method."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, count, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
import scipy

Edge = tuple[int, int]

_SWEEPS = 12


class Layout(NamedTuple):
    layers: list[list[int]]
    """From the top, each from the left. A number past the nodes' is where an edge crosses it."""
    hops: list[Edge]
    """The edges, cut at each layer."""


def layouts(size: int, edges: Sequence[Edge]) -> list[Layout]:
    """One for each component of the graph on so many nodes. Every edge points down."""
    if not edges:
        return [Layout([[node]], []) for node in range(size)]
    ends = np.array(edges, dtype=int).reshape(-1, 2)
    adjacency = scipy.sparse.coo_array((np.ones(len(ends)), ends.T), shape=(size, size))
    components, component = scipy.sparse.csgraph.connected_components(adjacency, directed=False)
    depth, bends = _depths(size, ends), count(size)
    layers: list[dict[int, list[int]]] = [defaultdict(list) for _ in range(components)]
    hops: list[list[Edge]] = [[] for _ in range(components)]
    for node in range(size):
        layers[component[node]][depth[node]].append(node)
    for source, target in edges:
        crossed = {level: next(bends) for level in range(depth[source] + 1, depth[target])}
        for level, bend in crossed.items():
            layers[component[source]][level].append(bend)
        hops[component[source]] += pairwise([source, *crossed.values(), target])
    return [
        Layout(_untangled([each[level] for level in sorted(each)], cut), cut)
        for each, cut in zip(layers, hops, strict=True)
    ]


def _depths(size: int, ends: np.ndarray) -> list[int]:
    """Those that make the edges shortest in all. The program's corners are whole numbers."""
    rows, signs = np.arange(len(ends)).repeat(2), np.tile([1.0, -1.0], len(ends))
    rises = scipy.sparse.coo_array((signs, (rows, ends.ravel())), shape=(len(ends), size))
    solved = scipy.optimize.linprog(
        -rises.sum(axis=0), rises, -np.ones(len(ends)), method="highs-ds"
    )
    return [round(each) for each in solved.x]


def _untangled(layers: list[list[int]], hops: list[Edge]) -> list[list[int]]:
    """Sweep down and up, sorting each layer by the mean place of its neighbours in the last."""
    above, below = defaultdict(list), defaultdict(list)
    for upper, lower in hops:
        above[lower].append(upper)
        below[upper].append(lower)
    place = {node: index / len(layer) for layer in layers for index, node in enumerate(layer)}

    def crossings() -> int:
        between = ([(place[a], place[b]) for a in layer for b in below[a]] for layer in layers)
        return sum((a - c) * (b - d) < 0 for e in between for (a, b), (c, d) in combinations(e, 2))

    tried = []
    for near, way in ((above, 1), (below, -1)) * _SWEEPS:
        for layer in layers[::way]:
            layer.sort(key=lambda node: fmean(place[each] for each in near[node] or [node]))
            place |= {node: (index + 0.5) / len(layer) for index, node in enumerate(layer)}
        tried.append((crossings(), [[*layer] for layer in layers]))
        if not tried[-1][0]:
            break
    return min(tried, key=lambda each: each[0])[1]
