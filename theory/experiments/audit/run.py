"""Train the networks and the panel, side by side.

Importing PyTorch and scikit-learn takes as long as training on a small table. So each is imported
only by the process that needs it, and at the same time.
"""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_limits

from theory._workers import end_with
from theory.experiments.audit.diagnosis import Diagnosis, Kind, Opinion, diagnose
from theory.experiments.data.examples import Examples, Floats, Integers
from theory.experiments.presets import FINE_TUNING
from theory.experiments.scores import Scores, pooled
from theory.experiments.training.recipe import Model, Pretrained, Recipe, Schedule, Stages

# Forgetting takes steps, not epochs, so a small table gets small batches.
_STEPS_PER_EPOCH = 14
_BATCH_SIZES = (8, 256)
# The papers' rate, at the batch size for which we chose it. Smaller batches are noisier.
_RATE, _RATE_BATCH = 0.1, 64
_EPOCHS = 50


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
    examples: Examples,
    stages: Stages,
    *,
    seeds: int,
    seed: int,
    device: str | None = None,
    checkpoints: Path | None = None,
) -> tuple[Scores, Diagnosis]:
    model = stages[0].model
    with _second_process() as beside:
        opinion = beside.submit(_opinion, features(examples, model), examples.y, seed)
        beside.submit(_prepare_to_draw)

        from theory.experiments.second_split import second_split
        from theory.experiments.training.trainer import Runtime, replicates

        runtime = Runtime(device=device, checkpoints=checkpoints, title="forget")
        scores = pooled(
            [
                second_split(examples, stages, seed=drawn, runtime=titled)
                for drawn, titled in replicates(seed, seeds, runtime)
            ]
        )
        # An MLP adds nothing to the panel, nor does a transformer whose embeddings the panel has.
        weight = 0 if model == Model.MLP or isinstance(model, Pretrained) else 1 / 4
        return scores, diagnose(examples.y, scores, opinion.result(), network_weight=weight)


def draw(scores: Scores, diagnosis: Diagnosis, path: Path) -> None:
    with _second_process() as beside:
        beside.submit(_draw, scores, diagnosis, path.absolute()).result()


def features(examples: Examples, model: Model | Pretrained) -> Floats:
    """(n, features) for a simpler model: of a text, what `model` makes of it before training."""
    if isinstance(model, Pretrained):
        from theory.experiments.training.pretrained import embedded

        return embedded(model, examples.x)
    return examples.x.reshape(len(examples), -1)


@contextmanager
def _second_process() -> Iterator[Executor]:
    executor = get_reusable_executor(1, initializer=end_with, initargs=(os.getpid(),))
    try:
        yield executor
    except BaseException:
        executor.shutdown(kill_workers=True)
        raise


def _opinion(x: Floats, y: Integers, seed: int) -> Opinion:
    from theory.experiments.audit.panel import opinion

    with threadpool_limits(1):  # So that the rounding ignores the count of cores.
        return opinion(x, y, seed=seed)


def _prepare_to_draw() -> None:
    import_module("theory.experiments.plots")


def _draw(scores: Scores, diagnosis: Diagnosis, path: Path) -> None:
    from theory.experiments.plots import learning_against_forgetting
    from theory.report.figures import save

    kinds = {str(kind): diagnosis.kinds == kind for kind in Kind}
    save(learning_against_forgetting(scores, kinds), path)
