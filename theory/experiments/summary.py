"""A study's numbers with their intervals, for people and for scripts."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from theory.experiments.data.datasets import DIGITS
from theory.experiments.data.examples import Dataset
from theory.experiments.presets import Preset
from theory.experiments.studies import Samples
from theory.judging import means

FORMAT = 1
ANALOGUE = "Digits is an analogue: it can never confirm or refute a figure measured on CIFAR."
_COVERAGE = 0.95


def summarise(
    name: str, preset: Preset, data: Sequence[Dataset], samples: Samples, *, seed: int
) -> dict[str, Any]:
    """Strict JSON: a quantity that is undefined, as a constant's correlation is, becomes null."""
    return {
        "format": FORMAT,
        "preset": name,
        "data": [source.name for source in data],
        "seed": seed,
        "seeds": preset.seeds,
        "reduction": asdict(preset.reduction),
        "recipes": {key: list(map(asdict, stages)) for key, stages in preset.variants.items()},
        "results": {
            row: {quantity: _estimate(values) for quantity, values in quantities.items()}
            for row, quantities in samples.items()
        },
    }


def as_text(summary: dict[str, Any]) -> str:
    lines = [f"{summary['preset']} on {' and '.join(summary['data'])}; seeds: {summary['seeds']}"]
    width = max(len(quantity) for row in summary["results"].values() for quantity in row)
    for row, quantities in summary["results"].items():
        lines += ["", row]
        for quantity, estimate in quantities.items():
            mean = "undefined" if estimate["mean"] is None else f"{estimate['mean']:.3f}"
            bounds = " [{:.3f}, {:.3f}]".format(*ends) if (ends := estimate["interval"]) else ""
            lines.append(f"  {quantity:<{width}}  {mean:>7}{bounds}")
    if summary["seeds"] > 1:
        lines += ["", f"In brackets: Student's {_COVERAGE:.0%} interval for the mean over seeds."]
    if summary["data"] == [DIGITS]:
        lines += ["", ANALOGUE]
    return "\n".join(lines)


def _estimate(values: Sequence[float]) -> dict[str, Any]:
    mean, interval = float(np.mean(values)), None
    if len(values) > 1 and math.isfinite(mean):
        interval = list(means.interval(values, _COVERAGE))
    mean_or_null, *values_or_null = (v if math.isfinite(v) else None for v in (mean, *values))
    return {"mean": mean_or_null, "interval": interval, "values": values_or_null}
