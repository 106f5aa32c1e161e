"""Lay out a paper's proof graph: a box for each node, with its parts inside."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
import scipy

from theory.report.layers import Layout, layouts
from theory.report.proofs import Links, Node, users
from theory.results.links import reachable
from theory.results.records import ClaimResult

_MARK, _PADDING, _TITLE = 15, 8, 20
_PIXELS_PER_CHARACTER, _CAPTION_PIXELS = 8.5, 6.6  # Enough for a font as wide as DejaVu Sans.
_FLAG = 20
_MARKS_PER_ROW = 9
_ACROSS, _DOWN, _MARGIN, _TIP = 11, 40, 6, 5
_SWEEPS = 8
_WIDEST = 1400

Point = tuple[float, float]


@dataclass
class Box:
    node: Node
    x: float = 0
    y: float = 0
    """Its centre."""

    @property
    def columns(self) -> int:
        parts = len(self.node.claims)
        return min(parts, max(_MARKS_PER_ROW, math.ceil(parts / 3)))

    @property
    def width(self) -> float:
        title = _PIXELS_PER_CHARACTER * len(self.node.statement.title)
        marks = _MARK * self.columns + _FLAG * bool(self.node.rests_on_refuted)
        return 2 * _PADDING + max(title, marks + _CAPTION_PIXELS * len(self.node.caption))

    @property
    def height(self) -> float:
        return _TITLE + _MARK * math.ceil(len(self.node.claims) / self.columns) + 4

    @property
    def caption_x(self) -> int:
        return _PADDING + _MARK * self.columns + 1

    def marks(self) -> Iterator[tuple[ClaimResult, int, int]]:
        """Each part, and its place from the box's upper left corner."""
        for index, claim in enumerate(self.node.claims):
            row, column = divmod(index, self.columns)
            yield claim, _PADDING + _MARK * column, _TITLE + _MARK * row


@dataclass(frozen=True)
class Arrow:
    source: str
    target: str
    tainted: bool
    path: str


@dataclass(frozen=True)
class Drawing:
    """Nodes that are connected by their proofs."""

    width: int
    height: int
    boxes: list[Box]
    arrows: list[Arrow]


class _Stop(NamedTuple):
    """Where an arrow crosses a layer."""

    x: float
    top: float
    bottom: float


@dataclass(frozen=True)
class View:
    """The whole graph, or all that one theorem rests on."""

    top: Node | None
    drawings: list[Drawing]


def views(nodes: Sequence[Node], links: Links) -> list[View]:
    """A graph that is too wide to read is shown a main theorem at a time."""
    whole, tops = proof_graph(nodes, links), [node for node in nodes if node.main]
    if not tops or all(each.width <= _WIDEST for each in whole):
        return [View(None, whole)]
    below = {node.id: [each.id for each in used] for node, used in users(nodes, links)}
    found = []
    for top in tops:
        ids = {top.id, *reachable(below, top.id)}
        inside = {link: tainted for link, tainted in links.items() if link[1] in ids}
        found.append(View(top, proof_graph([each for each in nodes if each.id in ids], inside)))
    return found


def proof_graph(nodes: Sequence[Node], links: Links) -> list[Drawing]:
    """The graph's components, largest first. A node that stands alone is one of them."""
    number = {node.id: index for index, node in enumerate(nodes)}
    edges = [(number[source], number[target]) for source, target in links]
    drawings = (_draw(nodes, links, each) for each in layouts(len(nodes), edges))
    return sorted(drawings, key=lambda drawing: -len(drawing.boxes))


def _draw(nodes: Sequence[Node], links: Links, layout: Layout) -> Drawing:
    placed = sorted(node for layer in layout.layers for node in layer)
    boxes = {node: Box(nodes[node]) for node in placed if node < len(nodes)}
    hops, stops = layout.hops, _spread(layout, boxes)
    for node, box in boxes.items():
        box.x, box.y = stops[node].x, (stops[node].top + stops[node].bottom) / 2

    onward, arrows = dict(hops), []
    for route in ([*hop] for hop in hops if hop[0] in boxes):
        while route[-1] not in boxes:
            route.append(onward[route[-1]])
        upper, lower = boxes[route[0]], boxes[route[-1]]
        points = _route(upper, lower, [stops[node] for node in route])
        link = upper.node.id, lower.node.id
        arrows.append(Arrow(*link, links[link], _curve(points)))
    right = max(stop.x + (boxes[n].width / 2 if n in boxes else 0) for n, stop in stops.items())
    bottom = max(stop.bottom for stop in stops.values())
    return Drawing(
        math.ceil(right + _MARGIN), math.ceil(bottom + _MARGIN), [*boxes.values()], arrows
    )


def _spread(layout: Layout, boxes: Mapping[int, Box]) -> dict[int, _Stop]:
    """The layout takes nodes to be points. Keep its order in each layer, and give boxes room."""
    layers, hops = layout
    places = [node for layer in layers for node in layer]
    half = {node: boxes[node].width / 2 if node in boxes else 0 for node in places}
    x, near = dict.fromkeys(places, 0.0), {node: [node] for node in places}
    for one, other in hops:
        near[one].append(other)
        near[other].append(one)
    for layer in (layers + layers[::-1]) * _SWEEPS:
        wanted = [fmean([x[each] for each in near[node][1:] or [node]]) for node in layer]
        if len(layer) > 1:  # As near to their neighbours as they can be without overlapping.
            least = np.cumsum([0, *(half[a] + _ACROSS + half[b] for a, b in pairwise(layer))])
            wanted = (least + scipy.optimize.isotonic_regression(wanted - least).x).tolist()
        x.update(zip(layer, wanted, strict=True))
    left, top = min(x[node] - half[node] for node in x) - _MARGIN, float(_MARGIN)
    stops: dict[int, _Stop] = {}
    for layer in layers:
        height = max((boxes[node].height for node in layer if node in boxes), default=0)
        stops |= {node: _Stop(round(float(x[node] - left), 1), top, top + height) for node in layer}
        top += height + _DOWN
    return stops


def _route(upper: Box, lower: Box, stops: list[_Stop]) -> list[Point]:
    """An arrow runs straight through each layer, and bends only between layers."""
    first, *between, last = stops
    start, end = _port(upper, stops[1].x), _port(lower, stops[-2].x)
    return [
        (start, upper.y + upper.height / 2),
        (start, first.bottom),
        *((stop.x, y) for stop in between for y in (stop.top, stop.bottom)),
        (end, last.top - _TIP),
        (end, lower.y - lower.height / 2),
    ]


def _port(box: Box, towards: float) -> float:
    """Where on its edge an arrow meets the box: off centre on the side that it comes from."""
    return round(box.x + 0.4 * box.width * math.tanh((towards - box.x) / box.width / 1.5), 1)


def _curve(points: list[Point]) -> str:
    path = "M{:g} {:g}".format(*points[0])
    for (x0, y0), (x1, y1) in pairwise(points):
        middle = (y0 + y1) / 2
        if x0 != x1:
            path += f"C{x0:g} {middle:g} {x1:g} {middle:g} {x1:g} {y1:g}"
        elif y0 != y1:
            path += f"V{y1:g}"
    return path
