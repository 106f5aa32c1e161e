"""Maini et al.'s learning and forgetting curves, as plots for the report."""

import numpy as np

from theory import Plot, Series
from theory.experiments.second_split import cumulative


def plot_curves(evidence, runs, stages):
    """`runs` has, for each seed, the scores of each kind of example."""
    first, second = stages
    kinds = list(runs[0])
    learned = [cumulative([run[kind].fslt for run in runs], first.epochs) for kind in kinds]
    kept = [1 - cumulative([run[kind].ssft for run in runs], second.epochs) for kind in kinds]
    for title, stage, curves in [("Learned", "first", learned), ("Not forgotten", "second", kept)]:
        evidence.plot(
            Plot(
                title=f"{title}, on digits",
                x_label=f"epoch of the {stage} stage",
                y_label="share of examples",
                series=[
                    Series(label=kind, x=np.arange(len(curve)), y=curve)
                    for kind, curve in zip(kinds, curves, strict=True)
                ],
            )
        )
