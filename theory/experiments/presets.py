"""The papers' recipes at full size, and analogues of them that two cores can run.

Where a paper is silent, a comment says what we chose.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Self

from theory.experiments.data.reduction import Reduction
from theory.experiments.training.recipe import (
    Model,
    Optimizer,
    Pretrained,
    Recipe,
    Schedule,
    Stages,
)


class Study(Enum):
    AUGMENTATION = auto()
    LABEL_NOISE = auto()
    GRID = auto()
    LONG_TAIL = auto()
    COMPLEXITY = auto()
    MISLABELED_GROUPS = auto()


@dataclass(frozen=True)
class Preset:
    about: str
    study: Study
    data: tuple[str, ...]
    variants: Mapping[str, Stages]
    """The recipes to compare. The first is the reference."""
    seeds: int
    reduction: Reduction = field(default_factory=Reduction)

    @property
    def reference(self) -> Recipe:
        return next(iter(self.variants.values()))[0]

    def changed(self, *, rate: float | None = None, **changes: Any) -> Self:
        """Change every recipe. `rate` is the reference's first; the others keep their ratios.

        None changes nothing.
        """
        changes = {name: value for name, value in changes.items() if value is not None}
        scale = 1 if rate is None else rate / self.reference.rate
        variants = {
            name: tuple(replace(stage, rate=scale * stage.rate, **changes) for stage in stages)
            for name, stages in self.variants.items()
        }
        return replace(self, variants=variants)


def _methods(erm: Recipe, *, cutout: int) -> dict[str, Stages]:
    return {
        "ERM": (erm,),
        "Cutout": (replace(erm, cutout=cutout),),
        "CutMix": (replace(erm, cutmix=0.5),),
    }


def _twice(recipe: Recipe, **changes: Any) -> Stages:
    return (replace(recipe, **changes),) * 2


def _ablations(base: Recipe, *models: Model, adam_rate: float) -> dict[str, Stages]:
    """Appendix C.1, changing one thing at a time. Schedules and rates are the second stage's."""
    return {
        "reference": _twice(base),
        **{str(model): _twice(base, model=model) for model in models},
        "adam": _twice(base, optimizer=Optimizer.ADAM, rate=adam_rate),
        **{
            str(schedule): (base, replace(base, schedule=schedule))
            for schedule in (Schedule.COSINE, Schedule.LINEAR, Schedule.STEP)
        },
        "rate / 10": (base, replace(base, rate=base.rate / 10)),
        "rate / 1000": (base, replace(base, rate=base.rate / 1000)),
    }


def _grid(*bases: Recipe) -> dict[str, Stages]:
    """Figure 8: each network, with each schedule and peak rate in the second stage."""
    return {
        f"{base.model}, {schedule}, {rate:g}": (base, replace(base, schedule=schedule, rate=rate))
        for base in bases
        for schedule in (Schedule.TRIANGULAR, Schedule.COSINE, Schedule.LINEAR)
        for rate in (0.1, 0.01, 0.0001)
    }


# Oh and Yun, C.2. Ours: the cosine schedule, and the usual crop of 4 pixels.
_OH = Recipe(
    model=Model.RESNET_18, schedule=Schedule.COSINE, batch_size=128, epochs=200, crop=4, flip=True
)
# A mirrored digit is no digit, so there is no flip.
_OH_SMALL = replace(
    _OH, model=Model.RESNET_9, width=8, batch_size=64, epochs=30, crop=1, flip=False
)
_OH_FASHION = replace(_OH_SMALL, epochs=60, crop=2, flip=True)

# Maini et al., B.1. Ours: the batch size, which they give for CIFAR-100 alone.
_MAINI = Recipe(
    model=Model.RESNET_9, schedule=Schedule.TRIANGULAR, batch_size=128, epochs=100, perfect_epochs=5
)
_MAINI_100 = replace(_MAINI, model=Model.RESNET_18, schedule=Schedule.WARMUP_STEP)  # C.3
_MAINI_SMALL = replace(_MAINI, model=Model.MLP, width=32, batch_size=64, epochs=50)
# Enough epochs for each network to learn nearly all of the wrong labels.
_MAINI_FASHION = replace(_MAINI, width=8, batch_size=64, epochs=30)
_LENET_FASHION = replace(_MAINI_FASHION, model=Model.LENET, epochs=100)
_SIDE = 14

# Ours: the paper gives no recipe for BERT. Its SGD at a rate of 0.1 would wreck the weights.
FINE_TUNING = Recipe(
    model=Pretrained("sentence-transformers/all-MiniLM-L6-v2"),
    optimizer=Optimizer.ADAM,
    rate=2e-4,
    weight_decay=0,
    schedule=Schedule.TRIANGULAR,
    batch_size=16,
    epochs=4,
)

_FASHION = {"reference": _twice(_MAINI_FASHION)}
_FULL, _SMALL = {"reference": _twice(_MAINI)}, {"reference": _twice(_MAINI_SMALL)}
# Ours: the paper gives no rate for Adam. Its usual one leaves too many wrong labels unlearned in
# the analogues, and then there is nothing to forget.
_FULL_ABLATIONS = _ablations(_MAINI, Model.LENET, Model.RESNET_50, adam_rate=1e-3)
_SMALL_ABLATIONS = _ablations(_MAINI_SMALL, Model.LENET, adam_rate=1e-2)
_FASHION_ABLATIONS = {
    **_ablations(_MAINI_FASHION, Model.RESNET_18, adam_rate=1e-2),
    "lenet": _twice(_LENET_FASHION),
}

PRESETS: Mapping[str, Preset] = {
    "cutmix-cifar10": Preset(
        "Oh and Yun, C.2: ERM, Cutout and CutMix with ResNet-18, and Figure 4",
        Study.AUGMENTATION, ("cifar-10",), _methods(_OH, cutout=16), seeds=1,
    ),
    "cutmix-cifar10-small": Preset(
        "The same for two cores: an eighth of the width, on a tenth of the images",
        Study.AUGMENTATION, ("cifar-10",),
        _methods(replace(_OH, width=8, batch_size=64, epochs=32), cutout=16), seeds=3,
        reduction=Reduction(5000),
    ),
    "cutmix-fashion": Preset(
        "Its analogue on Fashion-MNIST, with a narrow ResNet-9",
        Study.AUGMENTATION, ("fashion-mnist",), _methods(_OH_FASHION, cutout=_SIDE // 2), seeds=3,
        reduction=Reduction(2000, _SIDE),
    ),
    "cutmix-digits": Preset(
        "The same on digits",
        Study.AUGMENTATION, ("digits",), _methods(_OH_SMALL, cutout=4), seeds=3,
    ),
    "forgetting-cifar10": Preset(
        "Maini et al., B.1: find 10% of wrong labels with ResNet-9",
        Study.LABEL_NOISE, ("cifar-10",), _FULL, seeds=5,
    ),
    "forgetting-cifar10-small": Preset(
        "The same for two cores: an eighth of the width, on 6,000 images",
        Study.LABEL_NOISE, ("cifar-10",), {"reference": _twice(_MAINI_FASHION, epochs=25)}, seeds=3,
        reduction=Reduction(6000),
    ),
    "forgetting-mnist": Preset(
        "B.1 on MNIST",
        Study.LABEL_NOISE, ("mnist",), _FULL, seeds=5,
    ),
    "forgetting-emnist": Preset(
        "C.3: the same on the first ten classes of EMNIST",
        Study.LABEL_NOISE, ("emnist",), _FULL, seeds=5, reduction=Reduction(classes=10),
    ),
    "forgetting-cifar100": Preset(
        "C.3: the same with ResNet-18, and a tenth of the rate in the second stage",
        Study.LABEL_NOISE, ("cifar-100",),
        {"reference": (_MAINI_100, replace(_MAINI_100, rate=0.01))}, seeds=5,
    ),
    "forgetting-fashion": Preset(
        "Their analogue on Fashion-MNIST, with a narrow ResNet-9",
        Study.LABEL_NOISE, ("fashion-mnist",), _FASHION, seeds=3, reduction=Reduction(1000, _SIDE),
    ),
    "forgetting-digits": Preset(
        "Their analogue on digits, with an MLP",
        Study.LABEL_NOISE, ("digits",), _SMALL, seeds=3,
    ),
    "forgetting-text": Preset(
        "B.1: the same on a table of texts, with MiniLM in place of BERT",
        Study.LABEL_NOISE, ("text",), {"reference": _twice(FINE_TUNING)}, seeds=2,
        reduction=Reduction(300),
    ),
    "stability-cifar10": Preset(
        "C.1: SSFT across architectures, optimisers, schedules and rates",
        Study.LABEL_NOISE, ("cifar-10",), _FULL_ABLATIONS, seeds=5,
    ),
    "stability-fashion": Preset(
        "Its analogue on Fashion-MNIST, with LeNet and narrow ResNets",
        Study.LABEL_NOISE, ("fashion-mnist",), _FASHION_ABLATIONS, seeds=2,
        reduction=Reduction(1000, _SIDE),
    ),
    "stability-digits": Preset(
        "Its analogue on digits, with an MLP and LeNet",
        Study.LABEL_NOISE, ("digits",), _SMALL_ABLATIONS, seeds=3,
    ),
    "grid-cifar10": Preset(
        "C.1, Figure 8: SSFT's AUC by architecture, schedule and rate",
        Study.GRID, ("cifar-10",),
        _grid(_MAINI, replace(_MAINI, model=Model.LENET), replace(_MAINI, model=Model.RESNET_50)),
        seeds=5,
    ),
    "grid-fashion": Preset(
        "Its analogue on Fashion-MNIST, with LeNet and a narrow ResNet-9",
        Study.GRID, ("fashion-mnist",), _grid(_MAINI_FASHION, _LENET_FASHION), seeds=2,
        reduction=Reduction(1000, _SIDE),
    ),
    "long-tail-cifar100": Preset(
        "C: groups of 500 down to 31 examples within each superclass",
        Study.LONG_TAIL, ("cifar-100",), _FULL, seeds=20,
    ),
    "long-tail-fashion": Preset(
        "Its analogue: Fashion-MNIST's five tops against its five other classes",
        Study.LONG_TAIL, ("fashion-mnist",), _FASHION, seeds=10,
        reduction=Reduction(side=_SIDE, group=500),
    ),
    "long-tail-digits": Preset(
        "Its analogue: digits within odd and even",
        Study.LONG_TAIL, ("digits",), _SMALL, seeds=20,
    ),
    "complex-mnist-cifar10": Preset(
        "C: simple digits and complex objects under the same four labels",
        Study.COMPLEXITY, ("mnist", "cifar-10"), _FULL, seeds=5,
    ),
    "complex-fashion": Preset(
        "Its analogue: simple digits and Fashion-MNIST's first four classes",
        Study.COMPLEXITY, ("digits", "fashion-mnist"), _FASHION, seeds=5,
        reduction=Reduction(side=_SIDE),
    ),
    "complex-digits": Preset(
        "Its analogue: upright digits and turned ones",
        Study.COMPLEXITY, ("digits",), _SMALL, seeds=5,
    ),
    "rare-mislabeled-fashion": Preset(
        "C.2 on Fashion-MNIST: wrong labels in common groups and in rare ones",
        Study.MISLABELED_GROUPS, ("fashion-mnist",), _FASHION, seeds=20,
        reduction=Reduction(side=_SIDE, group=125),
    ),
    "rare-mislabeled-digits": Preset(
        "The same on digits",
        Study.MISLABELED_GROUPS, ("digits",), _SMALL, seeds=20,
    ),
}  # fmt: skip
