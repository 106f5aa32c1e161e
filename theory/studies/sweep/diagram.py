"""Draw a sweep: accuracies over one axis as curves, over two as maps, with predicted boundaries."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import NDArray

from theory.report.figures import save
from theory.studies.sweep.grid import Axis, Cell
from theory.studies.sweep.store import Row

Floats = NDArray[np.float64]
Point = tuple[float, ...]
Prediction = Callable[[Point], Mapping[tuple[str, str], Sequence[float]]]
"""For a method and a measure, a number per boundary. A boundary lies where its number is 0."""

_SAMPLES = {1: 400, 2: 41}
_INK = "#1a1a1a"
_CHANCE = 0.5
_PANELS_ACROSS = 3
_LINES = ("-", "--", ":", "-.")
_CURVES = (("#0072b2", "o", 8), ("#d55e00", "s", 5.5), ("#009e73", "^", 4))
_HATCHES = ("////", "xxxx", "....", "\\\\\\\\")
# From chance to perfect, and light enough throughout for black lines to show.
_SHADES = ScalarMappable(
    Normalize(_CHANCE, 1), ListedColormap(colormaps["YlGnBu"](np.linspace(0.02, 0.62, 64)))
)


@dataclass(frozen=True)
class Diagram:
    title: str
    axes: Sequence[Axis]
    rows: Mapping[Cell, Row]
    methods: Mapping[str, str]
    """The label of each, as are `measures` and `statuses`."""
    measures: Mapping[str, str]
    statuses: Mapping[str, str]
    boundaries: Sequence[str]
    predict: Prediction

    def save(self, path: Path) -> None:
        save(self.figure(), path)

    def figure(self) -> Figure:
        flat, columns = len(self.axes) == 1, len(self.methods)
        size = (max(3.1 * columns + 1, 7.2), 4.2 if flat else 2.1 * len(self.measures) + 1.5)
        figure = Figure(figsize=size, layout="constrained")
        panels = figure.subplots(
            1 if flat else len(self.measures), columns, sharex=True, sharey=True, squeeze=False
        )
        for column, (method, label) in zip(panels.T, self.methods.items(), strict=True):
            column[0].set_title(label)
            column[-1].set_xlabel(self.axes[0].name)
            if flat:
                self._curves(column[0], method, [*self.measures])
                column[0].update_datalim([(self.axes[0].values[0], y) for y in (_CHANCE, 1)])
            else:
                for panel, measure in zip(column, self.measures, strict=True):
                    self._map(panel, method, measure, _SHADES.norm)
        if flat:
            panels[0, 0].set_ylabel("test accuracy (mean and range)")
        else:
            for panel, label in zip(panels[:, 0], self.measures.values(), strict=True):
                panel.set_ylabel(f"{label}\n{self.axes[1].name}")
            label = "mean test accuracy"
            figure.colorbar(_SHADES, ax=panels, label=label, extend="min", shrink=0.6, aspect=28)
        figure.suptitle(self.title, fontsize="medium", parse_math=False)
        figure.legend(
            handles=self._legend(flat),
            loc="outside lower center",
            ncols=2,
            frameon=False,
            fontsize="small",
        )
        return figure

    def _curves(self, panel: Axes, method: str, measures: Sequence[str]) -> None:
        (axis,) = self.axes
        for measure, (colour, marker, size) in zip(measures, _CURVES, strict=False):
            seeds = [self._values(method, measure, (x,)) for x in axis.values]
            low, mean, high = ([f(each) for each in seeds] for f in (np.min, np.mean, np.max))
            panel.plot(axis.values, mean, color=colour, marker=marker, markersize=size, zorder=3)
            panel.fill_between(axis.values, low, high, color=colour, alpha=0.15, linewidth=0)
            for style, field in zip(_LINES, self._fields(method, measure), strict=False):
                for x in _zeros(_samples(axis, 1), field):
                    panel.axvline(x, color=colour, linestyle=style, linewidth=1.2)
        edges = _edges(axis)
        for x, left, right in zip(axis.values, edges, edges[1:], strict=False):
            if status := self._trouble(method, (x,)):
                panel.axvspan(left, right, **self._hatching(status))
        _scale(panel, "x", axis)
        panel.spines[["top", "right"]].set_visible(False)

    def _map(self, panel: Axes, method: str, measure: str, norm: Any) -> ScalarMappable:
        across, up = self.axes
        xs, ys = _edges(across), _edges(up)
        means = [
            [np.mean(self._values(method, measure, (x, y))) for x in across.values]
            for y in up.values
        ]
        mesh = panel.pcolormesh(xs, ys, means, cmap=_SHADES.cmap, norm=norm)
        for (i, x), (j, y) in product(enumerate(across.values), enumerate(up.values)):
            if status := self._trouble(method, (x, y)):
                size = xs[i + 1] - xs[i], ys[j + 1] - ys[j]
                panel.add_patch(Rectangle((xs[i], ys[j]), *size, **self._hatching(status)))
        for style, field in zip(_LINES, self._fields(method, measure), strict=False):
            if (field < 0).any() and (field > 0).any():
                at = _samples(across, 2), _samples(up, 2)
                panel.contour(*at, field.T, [0], colors=_INK, linestyles=style, linewidths=1.3)
        _scale(panel, "x", across)
        _scale(panel, "y", up)
        return mesh

    def _legend(self, flat: bool) -> list[Artist]:
        curves = zip(self.measures.values(), _CURVES, strict=False) if flat else ()
        lines: Any = zip(self.boundaries, _LINES, strict=False)
        seen = {row.status for row in self.rows.values()}
        drawn = any(method in self.methods for method, _ in self._predictions)
        left = [Line2D([], [], color=_INK, linestyle=s, label=text) for text, s in lines if drawn]
        right = [
            *(Line2D([], [], color=c, marker=m, label=label) for label, (c, m, _) in curves),
            *(Patch(label=v, **self._hatching(k)) for k, v in self.statuses.items() if k in seen),
        ]
        # Matplotlib fills columns evenly, so blanks keep each kind in a column of its own.
        blanks = [Patch(visible=False, label=" ")] * abs(len(left) - len(right))
        return [*left, *blanks, *right] if len(left) < len(right) else [*left, *right, *blanks]

    def _hatching(self, status: str) -> dict[str, Any]:
        hatch = _HATCHES[[*self.statuses].index(status) % len(_HATCHES)]
        return {"facecolor": "0.94", "edgecolor": "0.65", "hatch": hatch, "linewidth": 0}

    @cached_property
    def _replicates(self) -> Mapping[tuple[str, Point], list[Row]]:
        grouped = defaultdict(list)
        for cell, row in self.rows.items():
            grouped[cell.method, cell.point].append(row)
        return grouped

    def _trouble(self, method: str, point: Point) -> str | None:
        """One bad seed marks the point, since a mean over the others would flatter it."""
        rows = self._replicates[method, point]
        return next((row.status for row in rows if row.status in self.statuses), None)

    def _values(self, method: str, measure: str, point: Point) -> list[float]:
        return [row.measures.get(measure, np.nan) for row in self._replicates[method, point]]

    @cached_property
    def _predictions(self) -> Mapping[tuple[str, str], Floats]:
        """On a grid finer than the sweep's: (boundaries, *axes), with NaN where there is none."""
        samples = [_samples(axis, len(self.axes)).tolist() for axis in self.axes]
        shape = (len(self.boundaries), *map(len, samples))
        fields: dict[tuple[str, str], Floats] = defaultdict(lambda: np.full(shape, np.nan))
        for index, point in zip(np.ndindex(shape[1:]), product(*samples), strict=True):
            for key, numbers in self.predict(point).items():
                fields[key][:, *index] = numbers
        return dict(fields)

    def _fields(self, method: str, measure: str) -> Floats:
        return self._predictions.get((method, measure), np.empty(0))


class MeasureDiagram(Diagram):
    """Of one method, and of measures that each have a panel and a scale of their own."""

    def figure(self) -> Figure:
        (method,), count = self.methods, len(self.measures)
        across = min(count, _PANELS_ACROSS)
        down = math.ceil(count / across)
        figure = Figure(figsize=(max(3.9 * across, 5.5), 3 * down + 0.9), layout="constrained")
        for index, (measure, label) in enumerate(self.measures.items(), start=1):
            panel = figure.add_subplot(down, across, index)
            panel.set_title(label, parse_math=False)
            panel.set_xlabel(self.axes[0].name)
            if len(self.axes) == 1:
                self._curves(panel, method, [measure])
                panel.set_ylabel("mean and range")
            else:
                figure.colorbar(self._map(panel, method, measure, Normalize()), ax=panel)
                panel.set_ylabel(self.axes[1].name)
        figure.suptitle(self.title, fontsize="medium", parse_math=False)
        if handles := self._legend(flat=False):
            legend = figure.legend(
                handles=handles, loc="outside lower center", ncols=2, frameon=False
            )
            for text in legend.get_texts():
                text.set_parse_math(False)
        return figure


def _edges(axis: Axis) -> Floats:
    """The borders of the axis's cells: halfway between values, on the axis's scale."""
    at = np.log(axis.values) if axis.log else np.array(axis.values)
    halves = np.diff(at) / 2 if len(at) > 1 else np.abs(at) / 10 + (at == 0)
    edges = np.array([at[0] - halves[0], *(at[1:] - halves), at[-1] + halves[-1]])
    return np.exp(edges) if axis.log else edges


def _samples(axis: Axis, dimensions: int) -> Floats:
    edges = _edges(axis)
    return (np.geomspace if axis.log else np.linspace)(edges[0], edges[-1], _SAMPLES[dimensions])


def _zeros(x: Floats, y: Floats) -> Floats:
    (at,) = np.nonzero((y[:-1] < 0) & (y[1:] >= 0) | (y[:-1] >= 0) & (y[1:] < 0))
    return x[at] - y[at] * np.diff(x)[at] / np.diff(y)[at]


def _scale(panel: Axes, which: str, axis: Axis) -> None:
    edges = _edges(axis)
    panel.set(**{f"{which}scale": "log" if axis.log else "linear"})
    panel.set(**{f"{which}lim": (edges[0], edges[-1])})
    ruler = panel.xaxis if which == "x" else panel.yaxis
    ruler.set_major_formatter("{x:g}")
    if axis.log:
        ruler.set_minor_formatter(NullFormatter())
        if (span := edges[-1] / edges[0]) < 200:
            ruler.set_major_locator(LogLocator(subs=(1, 3) if span > 15 else (1, 2, 5)))
    else:
        panel.locator_params(axis="x" if which == "x" else "y", nbins=5)
