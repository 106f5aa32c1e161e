"""One training loop for both papers."""

import copy
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from theory._terminal import progress
from theory.errors import Inconclusive, InputError
from theory.experiments.data.examples import Examples, Floats, Integers
from theory.experiments.training import checkpoint, models
from theory.experiments.training.augment import augment
from theory.experiments.training.recipe import Optimizer, Recipe
from theory.experiments.training.sgd import Sgd

# Evaluation keeps no activations, so this many images fit wherever a training batch does.
_EVALUATION_BATCH = 1024
# With fewer weights than this, threads spend longer waiting for each other than working.
_WEIGHTS_WORTH_THREADS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Runtime:
    """Where a training runs. Beyond rounding, nothing here changes its result."""

    device: str | None = None
    """By default a GPU, if there is one."""
    checkpoints: Path | None = None
    """A folder in which to save after every epoch, and from which to resume."""
    title: str = "training"

    def within(self, *parts: str) -> Self:
        """The same, with the progress bar's title saying which part is running."""
        return replace(self, title=", ".join(filter(None, (self.title, *parts))))


@dataclass(frozen=True)
class Training:
    """A trained network and its history. Row 0 of each array is from before the first epoch."""

    network: nn.Module
    predictions: Integers
    """(epochs + 1, watched): the class predicted for each watched example."""
    confidence: Floats
    """(epochs + 1, watched): the probability given to each watched example's label."""


def train(
    recipe: Recipe,
    data: Examples,
    *,
    watch: Examples,
    seed: int,
    start: nn.Module | None = None,
    runtime: Runtime | None = None,
    only_last: bool = False,
) -> Training:
    """Train a fresh network, or a copy of `start`, and predict `watch` after every epoch.

    With `only_last`, the history has just the first and the last of those rows.
    """
    runtime = runtime or Runtime()
    recipe.check_data(are_images=data.are_images)
    device = pick_device(runtime.device)
    if start is None:
        network = models.build(recipe, data.x.shape[1:], len(data.classes), seed=seed).to(device)
    else:
        network = copy.deepcopy(start).to(device)
    optimizer = _optimizer(recipe, network)
    x, y, watched_x, watched_y = (
        torch.as_tensor(array, device=device) for array in (data.x, data.y, watch.x, watch.y)
    )
    targets = nn.functional.one_hot(y, len(data.classes)).float()
    state = checkpoint.State(
        network=network.state_dict(), optimizer=None, predictions=[], confidence=[], errors=[]
    )

    def observe() -> None:
        probabilities = outputs(network, watched_x).softmax(dim=1)
        if not probabilities.isfinite().all():
            raise Inconclusive(f"Training diverged at the rate {recipe.rate:g}. Try a lower one.")
        state["predictions"].append(probabilities.argmax(dim=1).cpu())
        state["confidence"].append(probabilities.gather(1, watched_y[:, None])[:, 0].cpu())

    path = None
    if runtime.checkpoints:
        weights = [tensor.cpu().numpy() for tensor in network.state_dict().values()]
        arrays = [data.x, data.y, watch.x, watch.y, *weights]
        path = runtime.checkpoints / checkpoint.file_name(recipe, seed, arrays)
    if path and path.exists():
        state = checkpoint.load(path)
        network.load_state_dict(state["network"])
        if state["optimizer"]:
            optimizer.load_state_dict(state["optimizer"])

    errors = state["errors"]
    with _threads(network), progress(runtime.title, recipe.epochs, done=len(errors)) as advance:
        if not errors:
            observe()
        while not _finished(recipe, errors):
            errors.append(_epoch(network, optimizer, x, targets, recipe, len(errors), seed))
            if not only_last or _finished(recipe, errors):
                observe()
            if path:
                state["network"] = network.state_dict()
                state["optimizer"] = None if _finished(recipe, errors) else optimizer.state_dict()
                checkpoint.save(path, state)
            advance(1)
    return Training(network, np.stack(state["predictions"]), np.stack(state["confidence"]))


@torch.no_grad()
def outputs(network: nn.Module, x: Tensor) -> Tensor:
    """(n, classes): the network's outputs before the softmax."""
    network.eval()
    device = next(network.parameters()).device
    batches = x.split(_EVALUATION_BATCH)
    with _threads(network):
        return torch.cat([network(_laid_out(batch.to(device))) for batch in batches])


def replicates(seed: int, count: int, runtime: Runtime) -> Iterator[tuple[int, Runtime]]:
    """Independent seeds. A larger count begins with the same ones, so it reuses checkpoints."""
    for number, drawn in enumerate(np.random.SeedSequence(seed).generate_state(count), start=1):
        yield int(drawn), runtime.within(f"seed {number} of {count}")


def pick_device(name: str | None) -> torch.device:
    if name is None:
        gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        return torch.device(next((kind for kind, there in gpus.items() if there), "cpu"))
    try:
        probe = torch.zeros(1, device=name)
        probe.item()  # Some devices hold shapes and no numbers.
    except (RuntimeError, AssertionError, ImportError):  # Each backend fails in its own way.
        raise InputError(f"PyTorch cannot use the device {name!r} here. Try 'cpu'.") from None
    return probe.device


def _epoch(
    network: nn.Module,
    optimizer: torch.optim.Adam | Sgd,
    x: Tensor,
    targets: Tensor,
    recipe: Recipe,
    epoch: int,
    seed: int,
) -> int:
    """Pass over the data once, and return the number of examples misclassified on the way."""
    # A generator per epoch leaves no random state for a checkpoint to keep.
    rng = np.random.default_rng([seed, epoch])
    order = torch.as_tensor(rng.permutation(len(x)), device=x.device)
    # Batches of even size: a last one with a single example would break batch normalisation.
    batches = order.tensor_split(math.ceil(len(x) / recipe.batch_size))[: recipe.steps_per_epoch]
    errors = x.new_zeros((), dtype=torch.int64)
    network.train()
    for step, rows in enumerate(batches):
        # The middle of the step, since several schedules are zero at either end.
        done = (epoch + (step + 0.5) / len(batches)) / recipe.epochs
        optimizer.param_groups[0]["lr"] = recipe.rate * recipe.schedule.factor(done)
        inputs, wanted = augment(x[rows], targets[rows], recipe, rng)
        logits = network(_laid_out(inputs))
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits, wanted).backward()
        optimizer.step()
        errors += (logits.argmax(dim=1) != wanted.argmax(dim=1)).sum()
    return int(errors)


def _laid_out(x: Tensor) -> Tensor:
    """Convolutions and pooling are faster with the channels of a pixel side by side."""
    return torch.empty_like(x, memory_format=torch.channels_last).copy_(x) if x.ndim == 4 else x


def _finished(recipe: Recipe, errors: list[int]) -> bool:
    return len(errors) == recipe.epochs or errors.count(0) == recipe.perfect_epochs


def _optimizer(recipe: Recipe, network: nn.Module) -> torch.optim.Adam | Sgd:
    weights, decay = [w for w in network.parameters() if w.requires_grad], recipe.weight_decay
    if recipe.optimizer == Optimizer.ADAM:
        return torch.optim.Adam(weights, recipe.rate, weight_decay=decay, fused=True)
    return Sgd(weights, recipe.momentum, decay)


@contextmanager
def _threads(network: nn.Module) -> Iterator[None]:
    """Run small networks on one thread, which also makes their rounding ignore the core count."""
    before = torch.get_num_threads()
    if sum(weights.numel() for weights in network.parameters()) < _WEIGHTS_WORTH_THREADS:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
