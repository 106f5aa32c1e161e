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

from theory._workers import serve
from theory.experiments.audit.diagnosis import Diagnosis, Kind, Opinion, diagnose
from theory.experiments.data.examples import Dataset, Examples, Floats, Integers
from theory.experiments.presets import FINE_TUNING
from theory.experiments.scores import Scores, pooled
from theory.experiments.training.recipe import Model, Pretrained, Recipe, Schedule, Stages

# Forgetting takes steps, not epochs, so a small table gets small batches.
_STEPS_PER_EPOCH = 14
_BATCH_SIZES = (8, 256)
# The papers' rate, at the batch size for which we chose it. Smaller batches are noisier.
_RATE, _RATE_BATCH = 0.1, 64
_EPOCHS = 50
# A network that two cores train on a few thousand images in minutes.
_FOR_FILES = Recipe(
    model=Model.RESNET_9, width=8, schedule=Schedule.TRIANGULAR, batch_size=64, epochs=20
)
_THUMBNAIL = 8


def default_stages(
    data: Dataset, *, model: Model | Pretrained | None, epochs: int | None, rate: float | None
) -> Stages:
    """The paper's recipe, scaled to the table, with a second stage that never stops early.

    An easy second half is fitted within a few epochs, long before the first is forgotten.
    """
    if isinstance(model, Pretrained):
        usual = replace(FINE_TUNING, model=model)
    else:
        batch_size = int(np.clip(len(data.train) / 2 / _STEPS_PER_EPOCH, *_BATCH_SIZES))
        usual = Recipe(
            model=model or Model.MLP,
            rate=_RATE * min(1, batch_size / _RATE_BATCH),
            schedule=Schedule.TRIANGULAR,
            batch_size=batch_size,
            epochs=_EPOCHS,
        )
        if data.provenance.are_files and not model:
            usual = replace(_FOR_FILES, rate=usual.rate, batch_size=min(batch_size, _RATE_BATCH))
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
    stages[0].check_data(are_images=examples.are_images)
    if device:  # A wrong one is refused before anything starts.
        from theory.experiments.training.trainer import pick_device

        pick_device(device)
    with _second_process() as beside:
        opinion = beside.submit(_opinion, _for_the_panel(examples, stages[0]), examples.y, seed)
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
        panel, y = opinion.result(), examples.y
        return scores, diagnose(
            y, scores, panel.beside(scores, y) if stages[0].needs_images else panel
        )


def draw(scores: Scores, diagnosis: Diagnosis, path: Path) -> None:
    with _second_process() as beside:
        beside.submit(_draw, scores, diagnosis, path.absolute()).result()


def draw_suspects(data: Dataset, diagnosis: Diagnosis, path: Path) -> None:
    from theory.experiments.plots import suspects
    from theory.report.figures import save

    save(suspects(data, diagnosis.suspicion, diagnosis.suggested), path)


def features(examples: Examples, model: Model | Pretrained) -> Floats:
    """(n, features) for a simpler model: of a text, what `model` makes of it before training."""
    if isinstance(model, Pretrained):
        from theory.experiments.training.pretrained import embedded

        return embedded(model, examples.x)
    return examples.x.reshape(len(examples), -1)


def _for_the_panel(examples: Examples, recipe: Recipe) -> Floats:
    """Beside a convolutional network it gets thumbnails, which are quicker to judge."""
    if recipe.needs_images and examples.are_images:
        from theory.experiments.data.populations import shrunk

        examples = replace(examples, x=shrunk(examples.x, _THUMBNAIL))
    return features(examples, recipe.model)


@contextmanager
def _second_process() -> Iterator[Executor]:
    executor = get_reusable_executor(1, initializer=serve, initargs=(os.getpid(),))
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
