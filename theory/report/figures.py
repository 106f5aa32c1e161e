"""Draw a `Plot` with matplotlib, for an image file or for the page."""

import io
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from matplotlib.ticker import LogLocator, MaxNLocator

from theory import outputs
from theory._files import check_picture_suffix
from theory.outputs.seals import Format
from theory.results.plots import Plot, Series

MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "X": "✖", "v": "▼", "P": "✚", "<": "◀"}
"""Shapes tell curves apart where colour cannot. Each has its character, for a legend."""

_PANEL_INCHES, _DPI = (4.8, 3.6), 150
_MARKERS_PER_CURVE, _MOST_POINTS = 8, 2000
# Differences of larger values would overflow.
_LARGEST = 1e300
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Style(NamedTuple):
    classes: str
    """For the page's style sheet."""
    marker: str


def save(figure: Figure, path: Path) -> None:
    check_picture_suffix(path)
    format = cast(Format, path.suffix[1:].lower())
    # With its seal removed, as by an editor, it must not pass for an earlier release's.
    creator = {"Software" if format == "png" else "Creator": "Lemmacheck"}
    producer = {"Producer": None} if format == "pdf" else {}
    figure.savefig(image := io.BytesIO(), dpi=_DPI, format=format, metadata=creator | producer)
    outputs.write(outputs.Output(path, format, image.getvalue()))


def side_by_side(*plots: Plot) -> Figure:
    width, height = _PANEL_INCHES
    figure = Figure(figsize=(width * len(plots), height), layout="constrained")
    for axes, plot in zip(figure.subplots(1, len(plots), squeeze=False)[0], plots, strict=True):
        draw(axes, plot, styles_of(plot))
        axes.set(title=_text(plot.title), xlabel=_text(plot.x_label), ylabel=_text(plot.y_label))
        if any(series.label for series in plot.series):
            handles, labels = axes.get_legend_handles_labels()
            axes.legend(handles, map(_text, labels), frameon=False, fontsize="small")
    return figure


def styles_of(plot: Plot) -> list[Style]:
    """The only dashed curve is told apart by its dashes, and has no marker."""
    dashed = [series for series in plot.series if series.style == "dashed"]
    return [
        Style(f"curve c{colour}", "" if dashed == [series] and len(series.x) > 1 else marker)
        for series, colour, marker in zip(plot.series, cycle(range(7)), cycle(MARKERS))
    ]


def places(values: Any, log: bool) -> Any:
    """Where values fall on an axis. A log axis is a plain one of powers, which cannot overflow."""
    values = np.asarray(values, dtype=float)
    with np.errstate(all="ignore"):
        if log:
            return np.log10(np.maximum(values, 0))
        return np.where(abs(values) > _LARGEST, values * np.inf, values)


def draw(axes: Axes, plot: Plot, styles: Sequence[Style], including: Sequence[float] = ()) -> None:
    """The curves and their frame, without any words. `including` widens the range of y."""
    xs = [x for series in plot.series for x in series.x]
    ys = [y for each in plot.series for y in (*each.y, *(each.low or ()), *(each.high or ()))]
    axes.set_xticks(*_ruler(xs, plot.log_x, 0.03, axes.set_xlim, edges=False))
    axes.set_yticks(*_ruler([*ys, *including], plot.log_y, 0.1, axes.set_ylim, edges=True))
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False, pad=5)
    axes.grid(axis="y", color="0.9")
    for index, (series, (name, marker)) in enumerate(zip(plot.series, styles, strict=True)):
        _curve(axes, plot, series, marker, color=f"C{index}", gid=name, clip_on=False)


def _curve(axes: Axes, plot: Plot, series: Series, marker: str, *, gid: str, **look: Any) -> None:
    def points(values: Sequence[float]) -> tuple[Any, Any, Any]:
        """Those that can be drawn, and which of them are pinned to an edge of the frame."""
        count = min(len(series.x), len(values))
        x, y = places(series.x[:count], plot.log_x), places(values[:count], plot.log_y)
        kept = np.isfinite(x) & ~np.isnan(y)
        return x[kept], np.clip(y[kept], *axes.get_ylim()), np.isinf(y[kept])

    (x, y, pinned), scatter = points(series.y), series.style == "points"
    thinned = slice(None, None, len(x) // _MOST_POINTS + 1)
    marked = np.zeros(len(x), bool)
    marked[thinned if scatter or len(x) <= 2 * _MARKERS_PER_CURVE else _one_per_stretch(x)] = True
    look |= {"marker": marker, "markersize": 5.5}
    axes.plot(
        *(x, y),
        linestyle={"points": "", "dashed": "--"}.get(series.style, "-"),
        drawstyle="steps-post" if series.style == "steps" else "default",
        markevery=marked & ~pinned,
        label=series.label,
        gid=f"{gid} {series.style}",
        **look,
    )
    if (hollow := marked & pinned).any():
        axes.plot(x[hollow], y[hollow], linestyle="", mfc="white", gid=f"{gid} pinned", **look)
    (x, low, _), (also_x, high, _) = points(series.low or ()), points(series.high or ())
    if len(x) and np.array_equal(x, also_x):
        spread, kind, alpha = (
            (axes.vlines, "bars", 0.7) if scatter else (axes.fill_between, "band", 0.15)
        )
        ends = x[thinned], low[thinned], high[thinned]
        spread(*ends, color=look["color"], alpha=alpha, gid=f"{gid} {kind}", clip_on=False)


def _one_per_stretch(x: Any) -> Any:
    borders = np.linspace(x.min(), x.max(), _MARKERS_PER_CURVE)
    return np.unique(np.searchsorted(borders, x), return_index=True)[1]


def _ruler(
    values: Sequence[float], log: bool, margin: float, set_limits: Any, *, edges: bool
) -> tuple[list[float], list[str]]:
    """Frame the values, and return round ticks. An edge that stands for 0 or ∞ says so."""
    at = places(values, log)
    shown = at[np.isfinite(at)]
    low, high = (shown.min(), shown.max()) if shown.size else (0, 0)
    size = max(abs(low), abs(high), 1 if log else 1e-250)
    room = (
        margin * (high - low) if high - low > 1e-9 * size else 1 if log else size / 2 + (low == 0)
    )
    low, high = set_limits(low - room, high + room)

    if log and (high - low > 2.5 or max(-low, high) > 300):
        powers = np.round(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(low, high))
        plain = low > -3 and high < 4
        ticks = {p: _number(10**p) if plain else _power("", p) for p in powers}
    else:
        sparse = log and high - low > 0.9
        locator = LogLocator(subs=(1, 2, 5)) if sparse else MaxNLocator(6, steps=[1, 2, 5, 10])
        round_ones = np.asarray(locator.tick_values(*((10**low, 10**high) if log else (low, high))))
        ticks = dict(zip(places(round_ones, log), map(_number, round_ones), strict=True))
    ticks = {place: label for place, label in ticks.items() if low <= place <= high}
    for edge, beyond, label in ((low, -np.inf, "0" if log else "−∞"), (high, np.inf, "∞")):
        if edges and beyond in at:
            ticks = {p: t for p, t in ticks.items() if abs(p - edge) > (high - low) / 14}
            ticks[edge] = label
    return list(ticks), list(ticks.values())


def _number(value: float) -> str:
    digits, _, exponent = format(value + 0, ".9e" if abs(value) >= 1e5 else ".10g").partition("e")
    text = f"{float(digits):.10g}".replace("-", "−")
    factor = {"1": "", "−1": "−"}.get(text, f"{text}·")
    return _power(factor, int(exponent)) if exponent else text


def _power(factor: str, exponent: float) -> str:
    return f"{factor}10{str(int(exponent)).translate(_RAISED)}" if exponent else "1"


def _text(text: str) -> str:
    """The text as it is, unless it has LaTeX that matplotlib cannot set."""
    try:
        MathTextParser("path").parse(text)
    except ValueError:
        return text.replace("$", r"\$")
    return text
