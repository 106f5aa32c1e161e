"""The page's charts: matplotlib's SVG, with its look left to the style sheet and its two themes."""

import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast
from unicodedata import normalize

import matplotlib.style
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from theory.report.charts import HEIGHT, OUTCOMES, WIDTH, Picture
from theory.report.figures import MARKERS, Style, draw, styles_of
from theory.results.plots import Plot, Series
from theory.results.records import Ladder

_OUTCOME_MARKERS = {"holds": "o", "refuted": "X", "undecided": "D", "untried": "o"}
_POINTS_PER_INCH, _PIXELS_PER_CHARACTER = 72, 7


@dataclass(frozen=True)
class Chart:
    plot: Plot
    axes: Axes
    legend: dict[tuple[str, str], str]


@matplotlib.style.context("default")  # The page is the same whatever matplotlibrc says.
def picture(of: Plot | Sequence[Ladder]) -> Picture:
    axes = _wiped(_easel())
    chart = plot_chart(of, axes) if isinstance(of, Plot) else ladder_chart(of, axes)
    return Picture(chart.plot, _as_svg(chart.axes), chart.legend)


def plot_chart(plot: Plot, axes: Axes) -> Chart:
    styles = styles_of(plot)
    draw(axes, plot, styles)
    legend = {
        (series.label, f"{style.classes} {series.style}"): MARKERS.get(style.marker, "")
        for series, style in zip(plot.series, styles, strict=True)
        if series.label
    }
    return Chart(plot, axes, legend)


def ladder_chart(ladders: Sequence[Ladder], axes: Axes) -> Chart:
    """One curve a family. The first, which is the scenario's own, is drawn bold and on top."""
    first, styles, legend = ladders[0], [], {}
    for ladder in ladders:
        who, role = (
            (ladder.family or "the first", "own") if ladder is first else ("others", "other")
        )
        styles.append(
            style := Style(f"curve {ladder.outcome} {role}", _OUTCOME_MARKERS[ladder.outcome])
        )
        if ladder.sizes and len(ladders) > 1:
            legend[f"{who}: {OUTCOMES[ladder.outcome]}", style.classes] = MARKERS[style.marker]
    # Past the floats the powers of ten themselves span powers of ten.
    in_powers = any(each.sizes_log10 for each in ladders)
    plot = Plot(
        title=first.what,
        x_label=f"log₁₀ {first.axis}" if in_powers else first.axis,
        y_label="observed / allowed; the bound is broken where shaded",
        series=[
            Series(
                label="",
                x=each.log10s if in_powers else each.sizes,
                y=each.ratios,
                low=each.low,
                high=each.high,
            )
            for each in ladders[::-1]
        ],
        log_x=True,
        log_y=True,
    )
    draw(axes, plot, styles[::-1], including=[1])
    axes.axhspan(0, axes.get_ylim()[1], gid="broken", zorder=0)
    axes.axhline(0, gid="bound", zorder=1.9)
    if first.onset:
        at = math.log10(math.log10(first.onset) if in_powers else first.onset)
        axes.axvline(at, gid="onset", zorder=1.9)
        side, shift = ("right", -5) if 2 * at > sum(axes.get_xlim()) else ("left", 5)
        foot = at, axes.get_ylim()[0]
        axes.annotate("onset", foot, (shift, 5), textcoords="offset points", ha=side, gid="note")
    return Chart(plot, axes, legend)


def blank_axes() -> Axes:
    size = WIDTH / _POINTS_PER_INCH, HEIGHT / _POINTS_PER_INCH
    axes = Figure(figsize=size, frameon=False).add_subplot()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_label_coords(0, 0)  # Or it measures its ticks, to place a label that it lacks.
    return axes


_easel = cache(blank_axes)
"""Making axes and their ticks takes as long as drawing on them, so all charts share one."""


def _wiped(axes: Axes) -> Axes:
    for each in (*axes.lines, *axes.collections, *axes.patches, *axes.texts):
        each.remove()
    return axes


def _as_svg(axes: Axes) -> str:
    longest = max((len(each.get_text()) for each in axes.get_yticklabels()), default=0)
    left = (10 + _PIXELS_PER_CHARACTER * longest) / WIDTH
    axes.set_position((left, 0.11, 0.965 - left, 0.855))
    axes.patch.set_visible(False)
    axes.spines["bottom"].set_gid("frame")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "-"}):
        cast(Figure, axes.figure).savefig(text := io.StringIO(), format="svg")
    svg = text.getvalue()
    svg = svg[svg.index("<g ") : svg.rindex("</g>")] + "</g>"
    svg = re.sub(r'style="[^"]*(text-anchor): (\w+)[^"]*"', r'\1="\2"', svg)
    svg = re.sub(r' (style|clip-path)="[^"]*"| transform="rotate[^"]*"|xlink:', "", svg)
    svg = re.sub(r'<g id="([^"]*?)(_\d+)?"', r'<g class="\1"', svg)
    svg = re.sub(
        "[⁻⁰¹²³⁴-⁹]+", lambda p: f'<tspan dy="-4.5">{normalize("NFKC", p[0])}</tspan>', svg
    )
    return " ".join(re.sub(r"(?<=\d\.\d)\d{4,}(?=[\s\"])", "", svg).split())
