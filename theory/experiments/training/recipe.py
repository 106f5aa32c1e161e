"""What to train and how: everything that decides a training, apart from its data and seed."""

import math
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from theory.errors import InputError, did_you_mean


class Model(StrEnum):
    MLP = "mlp"
    LENET = "lenet"
    RESNET_9 = "resnet-9"
    RESNET_18 = "resnet-18"
    RESNET_50 = "resnet-50"


class Pretrained(str):
    """A transformer that reads text: its name on Hugging Face, or its folder."""


def model_named(name: str) -> Model | Pretrained:
    if name in [*Model]:
        return Model(name)
    if "/" not in name and not Path(name).is_dir() and (hint := did_you_mean(name, [*Model])):
        raise InputError(f"There is no model {name!r}.{hint} For Hugging Face, write OWNER/NAME.")
    return Pretrained(name)


class Optimizer(StrEnum):
    SGD = "sgd"
    ADAM = "adam"


class Schedule(StrEnum):
    CONSTANT = "constant"
    TRIANGULAR = "triangular"
    COSINE = "cosine"
    LINEAR = "linear"
    STEP = "step"
    WARMUP_STEP = "warmup-step"

    def factor(self, done: float) -> float:
        """The share of the peak rate in use when the share `done` of the training is over."""
        match self:
            case Schedule.CONSTANT:
                return 1.0
            case Schedule.TRIANGULAR:  # Maini et al., C.1: the peak is at epoch 10 of 100.
                return min(done / 0.1, (1 - done) / 0.9)
            case Schedule.COSINE:
                return (1 + math.cos(math.pi * done)) / 2
            case Schedule.LINEAR:  # Maini et al., C.1: this one rises.
                return done
            case Schedule.STEP:  # The paper gives neither the milestones nor the factor.
                return 0.2 ** sum(done >= milestone for milestone in (0.3, 0.6, 0.8))
            case Schedule.WARMUP_STEP:
                return min(done / 0.01, Schedule.STEP.factor(done))


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """One training. The optimiser's defaults are those of both papers."""

    model: Model | Pretrained
    width: int = 64
    """Channels of a ResNet's first stage. The MLP's layers are four times as wide."""

    optimizer: Optimizer = Optimizer.SGD
    rate: float = 0.1
    """The peak learning rate."""
    momentum: float = 0.9
    weight_decay: float = 5e-4
    schedule: Schedule
    batch_size: int

    epochs: int
    perfect_epochs: int | None = None
    """Stop early after this many epochs without a training error."""
    steps_per_epoch: int | None = None
    """Cut each epoch short, to try a recipe out."""

    crop: int = 0
    """Shift each image by up to this many pixels each way."""
    flip: bool = False
    cutout: int = 0
    """The side of Cutout's square."""
    cutmix: float = 0.0
    """CutMix draws its ratio from Beta(cutmix, cutmix)."""

    def __post_init__(self) -> None:
        for name in ("width", "rate", "batch_size", "epochs"):
            if not 0 < (value := getattr(self, name)) < math.inf:
                raise InputError(f"{name} must be a positive number, not {value}.")

    def check_data(self, *, are_images: bool) -> None:
        if self.needs_images and not are_images:
            raise InputError(
                "Convolutions and augmentations need images, and this data is a table. "
                "Give an npz file whose X has the shape (n, height, width)."
            )

    @property
    def needs_images(self) -> bool:
        convolves = isinstance(self.model, Model) and self.model != Model.MLP
        return convolves or any((self.crop, self.flip, self.cutout, self.cutmix))


Stages = tuple[Recipe, ...]
"""Trainings of one network in turn: one for Oh and Yun, one per split for Maini et al."""
