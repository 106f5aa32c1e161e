"""The figures of `lemmacheck experiment` and `lemmacheck forget`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from theory._files import replacing
from theory.experiments.examples import Flags
from theory.experiments.mixed_images import RATIOS, Outcome
from theory.experiments.recipe import Stages
from theory.experiments.second_split import Onsets, Scores, cumulative

_BINS = 50
# A strip holds the examples for which an event never happened, as shares of the axis's length.
_STRIP_CENTRE, _STRIP_HALF_WIDTH = 1.12, 0.05


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=150)


def histograms(outcomes: Mapping[str, Sequence[Outcome]], pair: tuple[str, str]) -> Figure:
    """Oh and Yun's Figure 4, with the seeds pooled."""
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    for axes, ratio in zip(figure.subplots(1, len(RATIOS)), RATIOS, strict=True):
        margins = {
            name: np.concatenate([run.margins[ratio] for run in runs])
            for name, runs in outcomes.items()
        }
        edges = np.histogram_bin_edges(np.concatenate(list(margins.values())), _BINS)
        for name, values in margins.items():
            axes.hist(values, edges, density=True, histtype="stepfilled", alpha=0.5, label=name)
        axes.set_title(f"λ = {ratio:g}")
    figure.axes[0].set_ylabel("density")
    figure.axes[0].legend()
    figure.supxlabel("output for {} minus output for {}".format(*pair), parse_math=False)
    return figure


def learning_against_forgetting(scores: Scores, kinds: Mapping[str, Flags] | None = None) -> Figure:
    """One point per example, coloured by its kind or, without kinds, by suspicion."""
    figure = Figure(figsize=(7, 5.2), layout="constrained")
    axes = figure.subplots()
    jitter = np.random.default_rng(0)  # Only spreads points that would hide each other.

    def place(onsets: Onsets, axis: str) -> np.ndarray:
        latest = float(np.nanmax(onsets.mean, initial=1))
        ticks = MaxNLocator(6, steps=[1, 2, 5], integer=True).tick_values(0, latest)
        top = ticks[-1]
        strip, half = _STRIP_CENTRE * top, _STRIP_HALF_WIDTH * top
        span = axes.axvspan if axis == "x" else axes.axhspan
        span(strip - half, strip + half, color="0.93", zorder=0)
        getattr(axes, f"set_{axis}ticks")([*ticks, strip], [*(f"{t:g}" for t in ticks), "never"])
        getattr(axes, f"set_{axis}lim")(-half, strip + 1.5 * half)
        never = strip + jitter.uniform(-half, half, onsets.share.shape)
        return np.where(onsets.share > 0, onsets.mean, never)

    x, y = place(scores.fslt, "x"), place(scores.ssft, "y")
    if kinds:
        for kind, members in kinds.items():
            axes.scatter(x[members], y[members], s=10, alpha=0.6, linewidths=0, label=kind)
        figure.legend(loc="outside upper center", ncols=len(kinds), frameon=False, markerscale=2)
    else:
        order = np.argsort(scores.suspicion)  # The suspects are drawn last, on top.
        points = axes.scatter(x[order], y[order], 12, scores.suspicion[order], vmin=0, vmax=1)
        points.set_cmap("coolwarm")
        figure.colorbar(points, label="suspicion")
    axes.set(xlabel="FSLT: learned in epoch", ylabel="SSFT: forgotten in epoch")
    return figure


def curves(by_kind: Mapping[str, Sequence[Scores]], stages: Stages) -> Figure:
    """For each kind of example, the share learned so far and the share not yet forgotten."""
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    learning, forgetting = figure.subplots(1, 2, sharey=True)
    first, second = stages
    for kind, runs in by_kind.items():
        learning.plot(cumulative([run.fslt for run in runs], first.epochs), label=kind)
        forgetting.plot(1 - cumulative([run.ssft for run in runs], second.epochs))
    learning.set(title="Learned", xlabel="epoch of the first stage", ylabel="share of examples")
    forgetting.set(title="Not yet forgotten", xlabel="epoch of the second stage")
    figure.legend(loc="outside right center", frameon=False)
    return figure
