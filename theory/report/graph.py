"""Lay out a paper's proof graph: one box for each numbered statement, with its parts inside."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from types import SimpleNamespace
from typing import NamedTuple

from grandalf.graphs import Edge, Vertex, graph_core
from grandalf.layouts import SugiyamaLayout

from theory.harness.catalog import reachable
from theory.harness.results import ClaimResult
from theory.report.outline import Statement, statement_of

_MARK, _PADDING, _TITLE = 15, 8, 20
_PIXELS_PER_CHARACTER = 7.5
_FLAG = 20
_MARKS_PER_ROW = 9
_ACROSS, _DOWN, _MARGIN, _TIP = 11, 40, 6, 5
_SWEEPS = 6

Point = tuple[float, float]
# From the statement that is used to the one that uses it: whether a refuted claim lies that way.
Links = dict[tuple[str, str], bool]


@dataclass
class Box:
    statement: Statement
    x: float = 0
    y: float = 0
    """Its centre."""

    @property
    def columns(self) -> int:
        parts = len(self.statement.claims)
        return min(parts, max(_MARKS_PER_ROW, math.ceil(parts / 3)))

    @property
    def width(self) -> float:
        title = _PIXELS_PER_CHARACTER * len(self.statement.title)
        marks = _MARK * self.columns + _FLAG * bool(self.statement.rests_on_refuted)
        return 2 * _PADDING + max(title, marks)

    @property
    def height(self) -> float:
        return _TITLE + _MARK * math.ceil(len(self.statement.claims) / self.columns) + 4

    def marks(self) -> Iterator[tuple[ClaimResult, int, int]]:
        """Each part, and its place from the box's upper left corner."""
        for index, claim in enumerate(self.statement.claims):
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
    """Statements that are connected by their proofs."""

    width: int
    height: int
    boxes: list[Box]
    arrows: list[Arrow]


class _Edge(NamedTuple):
    upper: str
    lower: str
    source: str
    target: str
    tainted: bool


class _Stop(NamedTuple):
    """Where an arrow crosses a layer."""

    x: float
    top: float
    bottom: float


def proof_graph(statements: Sequence[Statement]) -> list[Drawing]:
    """The graph's components, largest first. A statement that stands alone is one of them."""
    links = essential(_links(statements))
    by_id = {each.id: each for each in statements}
    downward: dict[str, list[str]] = {}
    edges: list[_Edge] = []
    for (source, target), tainted in links.items():
        # Parts of two statements may use each other, and the layout needs a graph without cycles.
        upward = source in reachable(downward, target)
        upper, lower = (target, source) if upward else (source, target)
        downward.setdefault(upper, []).append(lower)
        edges.append(_Edge(upper, lower, source, target, tainted))
    drawings = []
    for names in _components(list(by_id), links):
        members, own = [by_id[name] for name in names], [e for e in edges if e.upper in names]
        # A box may sit just under what it uses or just over what uses it. The narrower way wins.
        ways = (_draw(members, own, sink=sink) for sink in (False, True))
        drawings.append(min(ways, key=lambda drawing: drawing.width))
    return sorted(drawings, key=lambda drawing: -len(drawing.boxes))


def essential(links: Mapping[tuple[str, str], bool]) -> Links:
    """Drop each link that a longer path implies. Only a tainted path implies a tainted link."""
    kept = dict(links)
    for (source, target), tainted in links.items():
        others: dict[str, list[str]] = {}
        for (start, end), also_tainted in kept.items():
            if (start, end) != (source, target) and also_tainted >= tainted:
                others.setdefault(start, []).append(end)
        if target in reachable(others, source):
            del kept[source, target]
    return kept


def _links(statements: Sequence[Statement]) -> Links:
    claims = {claim.id: claim for statement in statements for claim in statement.claims}
    links: Links = {}
    for claim in claims.values():
        for used in (claims[name] for name in claim.uses if name in claims):
            source, target = statement_of(used.id), statement_of(claim.id)
            if source != target:
                tainted = used.verdict == "refuted" or bool(used.rests_on_refuted)
                links[source, target] = links.get((source, target), False) or tainted
    return links


def _components(names: list[str], links: Links) -> list[tuple[str, ...]]:
    """grandalf finds these too, but in an order that differs from run to run."""
    near = {name: [name] for name in names}
    for source, target in links:
        near[source].append(target)
        near[target].append(source)
    found = (tuple(sorted(reachable(near, name), key=names.index)) for name in names)
    return list(dict.fromkeys(found))


def _draw(statements: list[Statement], edges: list[_Edge], *, sink: bool) -> Drawing:
    vertices = {each.id: Vertex(Box(each)) for each in statements}
    component = graph_core(
        list(vertices.values()), [Edge(vertices[e.upper], vertices[e.lower], data=e) for e in edges]
    )
    for vertex in component.sV:
        vertex.view = SimpleNamespace(w=vertex.data.width, h=vertex.data.height)
    layout = SugiyamaLayout(component)
    layout.xspace, layout.yspace, layout.dw = _ACROSS, _DOWN, 0
    layout.init_all(inverted_edges=[], optimize=sink)
    layout.draw(_SWEEPS)
    for layer in layout.layers:  # grandalf lets boxes overlap in about one graph of 400.
        for before, view in pairwise(sorted((v.view for v in layer), key=lambda v: v.xy)):
            view.xy = max(view.xy[0], before.xy[0] + (before.w + view.w) / 2 + _ACROSS), view.xy[1]

    views = [vertex.view for layer in layout.layers for vertex in layer]
    left = min(view.xy[0] - view.w / 2 for view in views) - _MARGIN
    stops = {}
    for layer in layout.layers:
        reach = max(vertex.view.h for vertex in layer) / 2
        for vertex in layer:
            x, y = vertex.view.xy
            stops[vertex] = _Stop(round(x - left, 1), y + _MARGIN - reach, y + _MARGIN + reach)
    for vertex in component.sV:
        vertex.data.x, vertex.data.y = stops[vertex].x, vertex.view.xy[1] + _MARGIN

    arrows = []
    for edge in component.sE:
        upper, lower = (vertex.data for vertex in edge.v)
        by_rank = layout.ctrls.get(edge) or dict(enumerate(edge.v))
        points = _route(upper, lower, [stops[by_rank[rank]] for rank in sorted(by_rank)])
        _, _, source, target, tainted = edge.data
        path = _curve(points if source == upper.statement.id else points[::-1])
        arrows.append(Arrow(source, target, tainted, path))
    return Drawing(
        width=math.ceil(max(view.xy[0] + view.w / 2 for view in views) - left + _MARGIN),
        height=math.ceil(max(stop.bottom for stop in stops.values()) + _MARGIN),
        boxes=[vertex.data for vertex in component.sV],
        arrows=arrows,
    )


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
