"""Trainings on data with 10% of the labels wrong, and our reading of the paper's adjectives."""

from dataclasses import dataclass

import numpy as np

from theory.experiments import analogues, plots
from theory.experiments.measures import auc
from theory.experiments.presets import PRESETS
from theory.experiments.scores import quadrants

from ._seeds import show, trainings

SEEDS = 8
STRONG_AUC = 0.9
CHANCE_AUC = 0.6
"""Below this, a score is hardly better than a coin."""
STRONG_CORRELATION = 0.5
LEARNED = 0.9
"""A label that was never learned counts as forgotten at once, which would flatter SSFT."""

SHUFFLED = "The forgetting times are dealt out to the examples at random."


@dataclass(frozen=True)
class Runs:
    """One variant, with an entry for each seed."""

    wrong: list
    fslt: list
    ssft: list

    @property
    def ssft_auc(self):
        pairs = zip(self.wrong, self.ssft, strict=True)
        return np.array([auc(wrong, -times.restricted_mean) for wrong, times in pairs])

    @property
    def fslt_auc(self):
        pairs = zip(self.wrong, self.fslt, strict=True)
        return np.array([auc(wrong, times.restricted_mean) for wrong, times in pairs])


def trained(evidence, preset, *variants, repeat=0, shuffle=True, seeds=SEEDS):
    """The runs of each variant. With `shuffle`, the control is the one that SHUFFLED states."""
    runs = trainings(evidence, seeds, analogues.label_noise, preset, variants, repeat)
    wrong, by_variant = [run.mislabeled for run in runs], []
    for name in variants:
        scores = [run.scores[name] for run in runs]
        learned = np.mean([run.scores[name].fslt.share[run.mislabeled] for run in runs])
        premise = f"the premise that the first stage learns {LEARNED:.0%} of the wrong labels"
        evidence.premise(premise, learned > LEARNED)
        rng, ssft = evidence.rng("shuffle", name, repeat), [each.ssft for each in scores]
        shuffled = [times[rng.permutation(len(times.share))] for times in ssft]
        fslt = [each.fslt for each in scores]
        by_variant.append(
            Runs(wrong, fslt, evidence.choose(ssft, control=shuffled if shuffle else ssft))
        )
    return by_variant


def ssft_detects(evidence, preset, seeds=SEEDS):
    (runs,) = trained(evidence, preset, "reference", seeds=seeds)
    plot_curves(evidence, preset, seeds)
    show(evidence, "AUC of FSLT", runs.fslt_auc)
    evidence.over_seeds(runs.ssft_auc, "AUC of SSFT", above=STRONG_AUC, normal=True)


def late_and_kept_are_true(evidence, preset, seeds=SEEDS):
    (runs,) = trained(evidence, preset, "reference", seeds=seeds)
    among_kept, caught = [], []
    for wrong, fslt, ssft in zip(runs.wrong, runs.fslt, runs.ssft, strict=True):
        quadrant = quadrants(fslt, ssft)
        among_kept.append(wrong[quadrant["learned late, kept"]].mean())
        caught.append(quadrant["learned late, forgotten"][wrong].mean())
    show(evidence, "share of wrong labels that are late and forgotten", caught)
    evidence.over_seeds(among_kept, "share wrong among the late and kept", below=0.05, normal=True)
    evidence.over_seeds(
        caught, "share of wrong labels that are late and forgotten", above=0.5, normal=True
    )


def plot_curves(evidence, preset, seeds=SEEDS):
    runs = trainings(evidence, seeds, analogues.label_noise, preset, ("reference",), 0)
    by_kind = [
        {
            "clean": run.scores["reference"][~run.mislabeled],
            "mislabeled": run.scores["reference"][run.mislabeled],
        }
        for run in runs
    ]
    for plot in plots.curves(by_kind, PRESETS[preset].variants["reference"]):
        evidence.plot(plot)
