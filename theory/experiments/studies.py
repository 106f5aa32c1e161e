"""Run a preset over its seeds, and tabulate what it measures. Judging is left to the checks."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from theory.experiments import measures, mixed_images, plots
from theory.experiments.audit.panel import logistic
from theory.experiments.audit.run import features
from theory.experiments.data import populations
from theory.experiments.data.examples import Dataset
from theory.experiments.data.populations import Population
from theory.experiments.presets import Preset, Study
from theory.experiments.scores import Scores, pooled
from theory.experiments.second_split import compared, second_split
from theory.experiments.training.trainer import Runtime, replicates
from theory.report.figures import side_by_side

LABEL_NOISE = 0.1
MIXTURES = 100
"""Oh and Yun mix each dog 100 times for each λ."""

FIGURES = ("figure.png", "examples.png", "grid.png")
"""All that a study may draw."""

Samples = Mapping[str, Mapping[str, Sequence[float]]]
"""By row and by quantity: a value per seed, or a single value drawn from all the seeds."""


@dataclass(frozen=True)
class Findings:
    samples: Samples
    figures: Mapping[str, Figure]
    """By the names of their files."""


def run(preset: Preset, data: Sequence[Dataset], *, seed: int, runtime: Runtime) -> Findings:
    """`data` stands for the preset's own data sets, in their order."""
    match preset.study:
        case Study.AUGMENTATION:
            return _augmentation(preset, data[0], seed, runtime)
        case Study.LABEL_NOISE | Study.GRID:
            return _label_noise(preset, data[0], seed, runtime)
        case _:
            return _kinds(preset, data, seed, runtime)


def scores_by_kind(
    preset: Preset, data: Sequence[Dataset], seed: int, runtime: Runtime | None = None
) -> dict[str, Scores]:
    """Each seed plants its own population, so that no class's difficulty sticks to one kind."""
    (stages,) = preset.variants.values()
    planted = population(preset, data, seed)
    scores = second_split(planted.examples, stages, seed=seed, runtime=runtime)
    return {kind: scores[members] for kind, members in planted.kinds.items()}


def population(preset: Preset, data: Sequence[Dataset], seed: int) -> Population:
    """Plant the kinds of example that a forgetting study compares."""
    rng = np.random.default_rng(seed)
    match preset.study, [populations.reduced(each, preset.reduction, rng) for each in data]:
        case Study.LABEL_NOISE | Study.GRID, [source]:
            return populations.label_noise(source.train, LABEL_NOISE, rng)
        case Study.LONG_TAIL, [source]:
            return populations.long_tail(source, rng)
        case Study.MISLABELED_GROUPS, [source]:
            return populations.mislabeled_groups(source, rng)
        case Study.COMPLEXITY, [source]:
            return populations.upright_and_turned(source, rng)
        case Study.COMPLEXITY, [digits, objects]:
            return populations.digits_and_objects(digits, objects, rng)
    raise ValueError(f"{preset.study} has no population on {len(data)} data sets")


def _augmentation(preset: Preset, data: Dataset, seed: int, runtime: Runtime) -> Findings:
    data = populations.reduced(data, preset.reduction, np.random.default_rng(seed))
    outcomes = {
        name: [
            mixed_images.run(data, recipe, seed=drawn, mixtures=MIXTURES, runtime=titled)
            for drawn, titled in replicates(seed, preset.seeds, runtime.within(name))
        ]
        for name, (recipe,) in preset.variants.items()
    }
    clean, *mixed = mixed_images.RATIOS
    samples = {
        name: {
            "test accuracy": [run.accuracy for run in runs],
            "mean output, λ = 1": [float(run.margins[clean].mean()) for run in runs],
            **{f"98% width, λ = {ratio}": [run.tail(ratio) for run in runs] for ratio in mixed},
        }
        for name, runs in outcomes.items()
    }
    pair = mixed_images.class_pair(data)
    panels = (plots.histograms(outcomes, ratio, pair) for ratio in mixed_images.RATIOS)
    return Findings(samples, {"figure.png": side_by_side(*panels)})


def _label_noise(preset: Preset, data: Dataset, seed: int, runtime: Runtime) -> Findings:
    """One draw of wrong labels serves every run, so that times can be averaged and correlated."""
    noisy = population(preset, [data], seed)
    wrong = noisy.kinds["mislabeled"]
    by_seed = [
        compared(noisy.examples, preset.variants, seed=drawn, runtime=titled)
        for drawn, titled in replicates(seed, preset.seeds, runtime)
    ]
    runs = {name: [scores[name] for scores in by_seed] for name in preset.variants}
    reference = next(iter(runs.values()))
    samples: dict[str, dict[str, list[float]]] = {}
    for name, scores in runs.items():
        row = samples[name] = defaultdict(list)
        for one, beside in zip(scores, reference, strict=True):
            row["wrong labels learned"].append(float(one.fslt.share[wrong].mean()))
            for score, auc in measures.detection(one, wrong).items():
                row[f"AUC of {score}"].append(auc)
            if scores is not reference:
                agreement = measures.correlation(one.ssft, beside.ssft)
                row["correlation of SSFT with the reference"].append(agreement)
                agreement = measures.correlation_of_the_first(beside.ssft, one.ssft)
                row["the same, among its first 10% forgotten"].append(agreement)
        if len(scores) > 1:
            row["AUC of SSFT, seeds averaged"] = [measures.detection(pooled(scores), wrong)["SSFT"]]
            for time in ("ssft", "fslt"):
                pairs = itertools.combinations([getattr(one, time) for one in scores], 2)
                row[f"correlation of {time.upper()} between seeds"] = [
                    float(np.mean([measures.correlation(*pair) for pair in pairs]))
                ]
    x, y = features(noisy.examples, preset.reference.model), noisy.examples.y
    doubt = 1 - logistic(x, y, np.random.default_rng(seed))[np.arange(len(y)), y]
    samples["cross-validated logistic model"] = {"AUC": [measures.auc(wrong, doubt)]}
    figures = {"figure.png": plots.learning_against_forgetting(pooled(reference), noisy.kinds)}
    if noisy.examples.are_images:
        figures["examples.png"] = plots.examples_by_quadrant(
            noisy.examples, pooled(reference), wrong
        )
    if preset.study is Study.GRID:
        aucs = {name: measures.detection(pooled(runs[name]), wrong)["SSFT"] for name in runs}
        figures["grid.png"] = plots.grid(preset.variants, aucs)
    return Findings(samples, figures)


def _kinds(preset: Preset, data: Sequence[Dataset], seed: int, runtime: Runtime) -> Findings:
    (stages,) = preset.variants.values()
    runs = [
        scores_by_kind(preset, data, drawn, titled)
        for drawn, titled in replicates(seed, preset.seeds, runtime)
    ]
    by_kind = {kind: [run[kind] for run in runs] for kind in runs[0]}
    samples = {
        kind: {
            "mean FSLT": [float(one.fslt.epoch.mean()) for one in scores],
            "share forgotten": [float(one.ssft.share.mean()) for one in scores],
        }
        for kind, scores in by_kind.items()
    }
    return Findings(samples, {"figure.png": side_by_side(*plots.curves(runs, stages))})
