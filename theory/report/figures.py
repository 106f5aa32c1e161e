"""Save plots as an image file. The page draws its own, in `charts`."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser

from theory._files import replacing
from theory.errors import InputError
from theory.harness.results import Plot

_SUFFIXES = (".png", ".svg", ".pdf")
_PANEL_INCHES = (4.8, 3.6)
_MARKERS = "os^Dv"
_MARKERS_PER_CURVE = 8


def check_suffix(path: Path) -> None:
    """Raise `InputError` unless `save_plots` can write this kind of file."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: is no known kind of image. End it in {', '.join(_SUFFIXES)}.")


def save_plots(plots: Plot | Sequence[Plot], path: Path) -> None:
    """Write the plots side by side, as PNG, SVG or PDF according to the suffix."""
    check_suffix(path)
    plots = [plots] if isinstance(plots, Plot) else plots
    width, height = _PANEL_INCHES
    figure = Figure(figsize=(width * len(plots), height), layout="constrained")
    for axes, plot in zip(figure.subplots(1, len(plots), squeeze=False)[0], plots, strict=True):
        _draw(axes, plot)
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=150, format=path.suffix[1:].lower())


def _draw(axes: Axes, plot: Plot) -> None:
    for series, marker in zip(plot.series, cycle(_MARKERS)):
        x, points = np.array(series.x), series.style == "points"
        (line,) = axes.plot(
            x,
            series.y,
            label=_label(series.label),
            linestyle="" if points else "--" if series.style == "dashed" else "-",
            drawstyle="steps-post" if series.style == "steps" else "default",
            marker="" if series.style == "dashed" else marker,
            markersize=4,
            markevery=1 if points else max(1, len(x) // _MARKERS_PER_CURVE),
        )
        if series.low and series.high:
            band = axes.vlines if points else axes.fill_between
            band(x, series.low, series.high, color=line.get_color(), alpha=0.7 if points else 0.15)
    if plot.log_x:
        axes.set_xscale("log", nonpositive="mask")
    if plot.log_y:
        axes.set_yscale("log", nonpositive="mask")
    axes.set(title=_label(plot.title), xlabel=_label(plot.x_label), ylabel=_label(plot.y_label))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    if any(series.label for series in plot.series):
        axes.legend(frameon=False, fontsize="small")


def _label(text: str) -> str:
    """The text as it is, unless it has LaTeX that matplotlib cannot set."""
    try:
        MathTextParser("path").parse(text)
    except ValueError:
        return text.replace("$", r"\$")
    return text
