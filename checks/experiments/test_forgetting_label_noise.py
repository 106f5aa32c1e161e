"""Maini et al., C.1 and C.3: SSFT finds wrong labels, however the network is trained.

The paper trains ResNet-9 on CIFAR-10 with 10% of the labels wrong. The analogue trains an MLP on
900 of the 8×8 digits, with the same share wrong. Where the paper says "strong" or "stable", the
numbers below are our reading.
"""

import numpy as np

from theory import Plot, claim
from theory.experiments import analogues, plots
from theory.experiments.measures import auc, correlation

from ._seeds import replicates, show, with_intervals

SEEDS = 8
STRONG_AUC = 0.9
CHANCE_AUC = 0.6
"""Below this, a score is hardly better than a coin."""
STRONG_CORRELATION = 0.5
LEARNED = 0.9
"""A label that was never learned counts as forgotten at once, which would flatter SSFT."""

SHUFFLED = "The forgetting times are dealt out to the examples at random."


@claim(
    "forgetting.experiment-c3.detection",
    statement="""With an MLP on digits with 10% of the labels wrong, an early SSFT tells the wrong
    labels from the rest with an AUC above 0.9.""",
    basis="statistical",
    where="C.1 (Figure 8), C.3",
    control=SHUFFLED,
)
def test_detection(evidence):
    runs = noisy_runs(evidence, "reference")
    ssft, fslt = ssft_auc(evidence, runs, "reference"), fslt_auc(runs, "reference")
    baseline = np.array([auc(run.mislabeled, run.baseline) for run in runs])
    evidence.note(
        f"""Beside it, FSLT has an AUC of {show(evidence, "AUC of FSLT", fslt)}, and a
        cross-validated logistic model has {show(evidence, "AUC of the baseline", baseline)}.
        SSFT's minus the logistic model's is
        {show(evidence, "AUC of SSFT minus the baseline's", ssft - baseline)}."""
    )
    by_kind = [
        {
            "clean": run.scores["reference"][~run.mislabeled],
            "mislabeled": run.scores["reference"][run.mislabeled],
        }
        for run in runs
    ]
    for plot in plots.curves(by_kind, analogues.VARIANTS["reference"]):
        evidence.plot(plot)
    evidence.over_seeds(ssft, "AUC of SSFT", above=STRONG_AUC)


@claim(
    "forgetting.experiment-c1.seeds",
    statement="""With an MLP on digits with 10% of the labels wrong, the SSFTs of two seeds have a
    correlation above 0.5.""",
    basis="statistical",
    where="C.1, stability across seeds",
    control=SHUFFLED,
)
def test_seeds(evidence):
    runs = noisy_runs(evidence, "reference", "reseeded")
    ssft = agreement(evidence, runs, "reseeded")
    fslt = [correlation(run.scores["reference"].fslt, run.scores["reseeded"].fslt) for run in runs]
    evidence.note(
        f"""The paper has 0.83 for SSFT and 0.56 for FSLT. Here FSLT has
        {show(evidence, "correlation of FSLT", fslt)}, and SSFT's minus FSLT's is
        {show(evidence, "correlation of SSFT minus FSLT's", ssft - fslt)}."""
    )
    evidence.over_seeds(ssft, "correlation of SSFT", above=STRONG_CORRELATION)


@claim(
    "forgetting.experiment-c1.architectures",
    statement="""On digits with 10% of the labels wrong, the SSFTs of an MLP and of LeNet have a
    correlation above 0.5, and LeNet's too have an AUC above 0.9.""",
    basis="statistical",
    where="C.1, stability across architectures",
    control=SHUFFLED,
)
def test_architectures(evidence):
    runs = noisy_runs(evidence, "reference", "lenet")
    evidence.note("The paper has a correlation of 0.62 between ResNet-9 and ResNet-50.")
    correlations = agreement(evidence, runs, "lenet")
    evidence.over_seeds(ssft_auc(evidence, runs, "lenet"), "AUC with LeNet", above=STRONG_AUC)
    evidence.over_seeds(correlations, "correlation of SSFT", above=STRONG_CORRELATION)


@claim(
    "forgetting.experiment-c1.optimizers",
    statement="""With an MLP on digits with 10% of the labels wrong, SSFT keeps an AUC above 0.9
    when Adam replaces SGD.""",
    basis="statistical",
    where="C.1, Figure 7",
    control=SHUFFLED,
)
def test_optimizers(evidence):
    runs = noisy_runs(evidence, "reference", "adam")
    adam, sgd = fslt_auc(runs, "adam"), fslt_auc(runs, "reference")
    evidence.note(
        f"""On CIFAR-10 the paper sees FSLT fail under Adam. Here FSLT's AUC is
        {show(evidence, "AUC of FSLT with Adam", adam)} with Adam, and
        {show(evidence, "AUC of FSLT with SGD", sgd)} with SGD."""
    )
    evidence.over_seeds(ssft_auc(evidence, runs, "adam"), "AUC of SSFT with Adam", above=STRONG_AUC)


@claim(
    "forgetting.experiment-c1.schedules",
    statement="""With an MLP on digits with 10% of the labels wrong, SSFT keeps an AUC above 0.9
    when the second stage has a cosine or a rising linear schedule for the triangular one.""",
    basis="statistical",
    where="C.1, Figure 8",
    control=SHUFFLED,
)
def test_schedules(evidence):
    schedules = ("cosine", "linear")
    runs = noisy_runs(evidence, *schedules)
    for name in schedules:
        aucs = ssft_auc(evidence, runs, name)
        evidence.over_seeds(aucs, f"AUC with the {name} schedule", above=STRONG_AUC)


@claim(
    "forgetting.experiment-c1.rates",
    statement="""With an MLP on digits with 10% of the labels wrong, SSFT needs a large rate in the
    second stage: its AUC is higher at 0.1 than at 0.01, and is below 0.6 at 0.0001.""",
    basis="statistical",
    where="C.1, Figure 8",
    control="The largest and the smallest rate change places.",
)
def test_rates(evidence):
    names = ("rate / 1000", "rate / 10", "reference")
    runs = noisy_runs(evidence, *names)
    aucs = [
        np.array([auc(run.mislabeled, -run.scores[name].ssft.restricted_mean) for run in runs])
        for name in names
    ]
    rates = [analogues.VARIANTS[name][1].rate for name in names]
    evidence.plot(
        Plot(
            title="Finding wrong labels in digits",
            x_label="peak rate of the second stage",
            y_label="AUC of SSFT",
            series=[with_intervals("MLP", rates, aucs)],
            log_x=True,
        )
    )
    smallest, middle, largest = evidence.choose(aucs, control=aucs[::-1])
    evidence.over_seeds(smallest, "AUC at 0.0001", below=CHANCE_AUC)
    evidence.over_seeds(largest - middle, "AUC at 0.1 minus AUC at 0.01", above=0)


def noisy_runs(evidence, *variants):
    runs = replicates(evidence, SEEDS, analogues.label_noise)
    for name in variants:
        learned = np.mean([run.scores[name].fslt.share[run.mislabeled] for run in runs])
        evidence.premise(f"the first stage learns {LEARNED:.0%} of wrong labels", learned > LEARNED)
    return runs


def forgetting_times(evidence, runs, variant):
    """Each run's SSFTs or, for the controls, the same times in a random order."""
    rng = evidence.rng("shuffle", variant)
    times = [run.scores[variant].ssft for run in runs]
    return evidence.choose(
        times, control=[each[rng.permutation(analogues.NOISY_DIGITS)] for each in times]
    )


def ssft_auc(evidence, runs, variant):
    pairs = zip(runs, forgetting_times(evidence, runs, variant), strict=True)
    return np.array([auc(run.mislabeled, -times.restricted_mean) for run, times in pairs])


def fslt_auc(runs, variant):
    return np.array([auc(run.mislabeled, run.scores[variant].fslt.restricted_mean) for run in runs])


def agreement(evidence, runs, variant):
    pairs = zip(runs, forgetting_times(evidence, runs, variant), strict=True)
    return np.array([correlation(run.scores["reference"].ssft, times) for run, times in pairs])
