"""Train the networks and the panel, side by side."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from theory.experiments.audit import panel
from theory.experiments.audit.diagnosis import Diagnosis, diagnose, isolation
from theory.experiments.data.examples import Examples, Flags, Floats, Integers
from theory.experiments.presets import FINE_TUNING
from theory.experiments.second_split import Scores, pooled, second_split
from theory.experiments.training.pretrained import features
from theory.experiments.training.recipe import Model, Pretrained, Recipe, Schedule, Stages
from theory.experiments.training.trainer import Runtime, replicates

# Forgetting takes steps, not epochs, so a small table gets small batches.
_STEPS_PER_EPOCH = 14
_BATCH_SIZES = (8, 256)
# The papers' rate, at the batch size for which we chose it. Smaller batches are noisier.
_RATE, _RATE_BATCH = 0.1, 64
_EPOCHS = 50
# The panel is the better judge of a table. Of images and texts, a network made for them knows more.
_WEIGHT_OF_MLP, _WEIGHT_OF_OTHERS = 0.1, 0.5


def default_stages(
    rows: int, *, model: Model | Pretrained, epochs: int | None, rate: float | None
) -> Stages:
    """The paper's recipe, scaled to the table, with a second stage that never stops early.

    An easy second half is fitted within a few epochs, long before the first is forgotten.
    """
    if isinstance(model, Pretrained):
        usual = replace(FINE_TUNING, model=model)
    else:
        batch_size = int(np.clip(rows / 2 / _STEPS_PER_EPOCH, *_BATCH_SIZES))
        usual = Recipe(
            model=model,
            rate=_RATE * min(1, batch_size / _RATE_BATCH),
            schedule=Schedule.TRIANGULAR,
            batch_size=batch_size,
            epochs=_EPOCHS,
        )
    second = replace(
        usual, epochs=epochs or usual.epochs, rate=usual.rate if rate is None else rate
    )
    return replace(second, perfect_epochs=5), second


def audit(
    examples: Examples, stages: Stages, *, seeds: int, seed: int, runtime: Runtime
) -> tuple[Scores, Diagnosis]:
    model = stages[0].model
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(1) as beside:
        judged = beside.submit(_judged, features(examples, model), examples.y, seed)
        scores = pooled(
            [
                second_split(examples, stages, seed=drawn, runtime=titled)
                for drawn, titled in replicates(seed, seeds, runtime)
            ]
        )
    weight = _WEIGHT_OF_MLP if model == Model.MLP else _WEIGHT_OF_OTHERS
    return scores, diagnose(examples.y, scores, *judged.result(), network_weight=weight)


def _judged(x: Floats, y: Integers, seed: int) -> tuple[panel.Opinion, Flags]:
    return panel.opinion(x, y, seed=seed), isolation(x, seed=seed)
