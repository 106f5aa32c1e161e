"""The geometry of the page's charts, which templates/charts.html turns into SVG.

matplotlib would take a tenth of a second and tens of kilobytes for each of some hundred charts, and
fix their colours for one theme.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeVar

from theory.harness.results import Ladder, Plot, Rate, Series
from theory.report.scales import Scale, Tick

WIDTH, HEIGHT = 420, 220
RATE_WIDTH = 180
_TOP, _RIGHT, _BOTTOM = 8, WIDTH - 14, HEIGHT - 24
_PIXELS_PER_CHARACTER = 7
_LINE = 14
_COLOURS = 7
_MARKERS_PER_CURVE = 8
_MOST_MARKERS = 1000

# Each is drawn from its centre. Shapes tell curves apart where colour cannot.
_CIRCLE = "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z"
_CROSS = "m-3.5-3.5l7 7m0-7l-7 7"
_SHAPES = (
    _CIRCLE,
    "m-2.7-2.7h5.4v5.4h-5.4z",
    "m0-3.6l3.4 6h-6.8z",
    "m0-3.8l3.8 3.8-3.8 3.8-3.8-3.8z",
    _CROSS,
    "m0 3.6l3.4-6h-6.8z",
    "m-4 0h8m-4-4v8",
    "m-3 0l6-3.4v6.8z",
)
_OUTCOME_SHAPES = {"holds": _CIRCLE, "refuted": _CROSS, "undecided": _SHAPES[3], "untried": _CIRCLE}
OUTCOMES = {
    "holds": "holds",
    "refuted": "refuted",
    "undecided": "not decided",
    "untried": "not tried",
}

Point = tuple[float, float]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Curve:
    """SVG paths, and the classes that style them."""

    label: str
    classes: str
    shape: str
    line: str
    band: str
    bars: str
    markers: str
    pinned: str
    """Markers at the edge, for values that the axis has no place for."""
    edges: set[float]


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    x: Scale
    y: Scale
    curves: list[Curve]
    legend: list[Curve]
    bound: float | None = None
    onset: float | None = None

    @property
    def y_ticks(self) -> list[Tick]:
        """The axis's ticks. An edge that stands for zero or infinity says so."""
        y, reached = self.y, {edge for curve in self.curves for edge in curve.edges}
        labels = {y.start: "0" if y.log else "−∞", y.end: "∞"}
        edges = [Tick(at, label) for at, label in labels.items() if at in reached]
        return edges + [t for t in y.ticks() if all(abs(t.at - e.at) > _LINE for e in edges)]


def plot_chart(plot: Plot) -> Chart:
    xs = [x for series in plot.series for x in series.x]
    ys = [y for each in plot.series for y in (*each.y, *(each.low or ()), *(each.high or ()))]
    x, y = _scales(xs, ys, log_x=plot.log_x, log_y=plot.log_y, margin=0.05)
    dashed = [series for series in plot.series if series.style == "dashed"]
    curves = []
    for index, series in enumerate(plot.series):
        # The only dashed curve is told apart by its dashes.
        bare = dashed == [series] and len(series.x) > 1
        shape = "" if bare else _SHAPES[index % len(_SHAPES)]
        curves.append(_curve(series, x, y, f"c{index % _COLOURS}", shape))
    legend = [curve for curve in curves if curve.label]
    return Chart(plot.title, plot.x_label, plot.y_label, x, y, curves, legend)


def ladder_groups(ladders: Sequence[Ladder]) -> list[list[Ladder]]:
    """The ladders that measure the same thing, and so share a chart. Refuted ones lead."""
    groups: dict[tuple[str, str], list[Ladder]] = {}
    for ladder in ladders:
        groups.setdefault((ladder.what, ladder.axis), []).append(ladder)
    return sorted(groups.values(), key=lambda group: all(e.outcome != "refuted" for e in group))


def ladder_chart(ladders: Sequence[Ladder]) -> Chart:
    """One curve a family. The first, which is the scenario's own, is drawn bold and on top."""
    first = ladders[0]
    sizes = [size for ladder in ladders for size in ladder.sizes]
    ratios = [ratio for ladder in ladders for ratio in ladder.ratios]
    x, y = _scales(sizes, [1, *ratios], log_x=True, log_y=True, margin=0.14)
    curves, legend = [], {}
    for ladder in ladders:
        series = Series(label=ladder.family, x=ladder.sizes, y=ladder.ratios)
        classes = f"{ladder.outcome} {'own' if ladder is first else 'other'}"
        curves.append(curve := _curve(series, x, y, classes, _OUTCOME_SHAPES[ladder.outcome]))
        who = (ladder.family or "the first") if ladder is first else "others"
        if ladder.sizes and len(ladders) > 1:
            legend[classes] = replace(curve, label=f"{who}: {OUTCOMES[ladder.outcome]}")
    return Chart(
        title=first.what,
        x_label=first.axis,
        y_label="observed / allowed; the bound is broken where shaded",
        x=x,
        y=y,
        curves=curves[::-1],
        legend=list(legend.values()),
        bound=y(1),
        onset=x(first.onset) if first.onset else None,
    )


def rate_scale(rates: Sequence[Rate]) -> Scale:
    """One axis for all of a claim's rates, so that their rows can be compared."""
    ends = [end for rate in rates for end in (rate.low, rate.high, rate.bound)]
    return Scale.around(ends, 8, RATE_WIDTH - 8, log=True, margin=0.12)


def _scales(
    xs: list[float], ys: list[float], *, log_x: bool, log_y: bool, margin: float
) -> tuple[Scale, Scale]:
    y = Scale.around(ys, _BOTTOM, _TOP, log=log_y, margin=margin)
    longest = max((len(tick.label + tick.exponent) for tick in y.ticks()), default=0)
    left = round(10 + _PIXELS_PER_CHARACTER * longest)
    return Scale.around(xs, left, _RIGHT, log=log_x, margin=0.03), y


def _curve(series: Series, x: Scale, y: Scale, colour: str, shape: str) -> Curve:
    def pixels(values: Sequence[float] | None) -> list[Point]:
        pairs = zip(series.x, values or (), strict=False)
        return [(x(a), y(b)) for a, b in pairs if x.shows(a) and not math.isnan(b)]

    points, low, high = pixels(series.y), pixels(series.low), pixels(series.high)
    off = set(pixels([math.nan if y.shows(value) else value for value in series.y]))
    scatter, banded = series.style == "points", bool(low and high)
    marked = _spaced(points, _MOST_MARKERS) if scatter else _sparse(points) if shape else []
    bars = _spaced(list(zip(low, high, strict=False)), _MOST_MARKERS) if scatter else []
    return Curve(
        label=series.label,
        classes=f"{colour} {series.style}",
        shape=shape,
        line="" if scatter else _path(_thinned(points), steps=series.style == "steps"),
        band=f"{_path(_thinned(low) + _thinned(high)[::-1])}Z" if banded and not scatter else "",
        bars="".join(map(_path, bars)),
        markers="".join(_path([point]) + shape for point in marked if point not in off),
        pinned="".join(_path([point]) + shape for point in marked if point in off),
        edges={edge for _, edge in off},
    )


def _spaced(items: list[_T], most: int) -> list[_T]:
    """Evenly spaced items, `most` of them, unless there are hardly more than that."""
    return items[:: math.ceil(len(items) / most) or 1] if len(items) > 2 * most else items


def _sparse(points: list[Point]) -> list[Point]:
    """The points that get a marker: all of a few, or one for each stretch of the x-axis."""
    if len(points) <= 2 * _MARKERS_PER_CURVE:
        return points
    return list({x * _MARKERS_PER_CURVE // WIDTH: (x, y) for x, y in points}.values())


def _thinned(points: list[Point]) -> list[Point]:
    """Of each run of points within one column of pixels, keep the lowest and the highest."""
    kept = []
    for _, run in groupby(points, key=lambda point: round(point[0])):
        column = list(run)
        ends = {extreme(column, key=lambda point: point[1]) for extreme in (min, max)}
        kept += [point for point in dict.fromkeys(column) if point in ends]
    return _spaced(kept, _MOST_MARKERS)


def _path(points: Sequence[Point], *, steps: bool = False) -> str:
    onward = "H{:g}V{:g}" if steps else "L{:g} {:g}"
    return "".join((onward if i else "M{:g} {:g}").format(*p) for i, p in enumerate(points))
