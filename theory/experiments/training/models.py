"""The networks. Each takes images of any size, so the same code serves 8×8 and 32×32."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from theory.experiments.training.recipe import Model, Pretrained, Recipe


def build(recipe: Recipe, shape: Sequence[int], classes: int, *, seed: int) -> nn.Module:
    """A fresh network for examples of `shape`: (features,) or (channels, height, width)."""
    # Layers draw their weights from the global generator, so borrow it and put it back.
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        match recipe.model:
            case Pretrained():
                from theory.experiments.training.pretrained import Classifier

                return Classifier(recipe.model, classes)
            case Model.MLP:
                return _dense(math.prod(shape), 4 * recipe.width, 4 * recipe.width, classes)
            case Model.LENET:
                return _lenet(shape, classes)
            case Model.RESNET_9:
                return _resnet_9(shape[0], recipe.width, classes)
            case Model.RESNET_18:
                return _resnet(_basic, 1, (2, 2, 2, 2), shape[0], recipe.width, classes)
            case Model.RESNET_50:
                return _resnet(_bottleneck, 4, (3, 4, 6, 3), shape[0], recipe.width, classes)


def _dense(inputs: int, first: int, second: int, classes: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Flatten(),
        nn.Linear(inputs, first),
        nn.ReLU(),
        nn.Linear(first, second),
        nn.ReLU(),
        nn.Linear(second, classes),
    )


def _lenet(shape: Sequence[int], classes: int) -> nn.Sequential:
    channels, *sides = shape
    # LeNet-5 pads nothing, and then an image of under 16 pixels a side runs out of them.
    padding = 0 if min(sides) >= 16 else 2
    for _ in range(2):
        sides = [math.ceil((side + 2 * padding - 4) / 2) for side in sides]
    return nn.Sequential(
        nn.Conv2d(channels, 6, 5, padding=padding),
        nn.ReLU(),
        _halve(),
        nn.Conv2d(6, 16, 5, padding=padding),
        nn.ReLU(),
        _halve(),
        _dense(16 * math.prod(sides), 120, 84, classes),
    )


class _Sum(nn.Module):
    """A residual connection."""

    def __init__(self, branch: nn.Module, shortcut: nn.Module) -> None:
        super().__init__()
        self.branch = branch
        self.shortcut = shortcut

    def forward(self, x: Tensor) -> Tensor:
        return self.branch(x) + self.shortcut(x)


class _Scale(nn.Module):
    def __init__(self, factor: float) -> None:
        super().__init__()
        self.factor = factor

    def forward(self, x: Tensor) -> Tensor:
        return self.factor * x


class _Pointwise(nn.Conv2d):
    """A 1×1 convolution that takes its stride by dropping pixels first.

    With a stride, the channels last and fewer of them than a vector register holds, oneDNN's
    backward pass writes out of bounds: https://github.com/uxlfoundation/oneDNN/issues/6035
    """

    def forward(self, x: Tensor) -> Tensor:
        down, across = self.stride
        return nn.functional.conv2d(x[..., ::down, ::across], self.weight, self.bias)


def _halve() -> nn.Module:
    return nn.MaxPool2d(2, ceil_mode=True)


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    layer = _Pointwise if size == 1 else nn.Conv2d
    return nn.Sequential(
        layer(inputs, outputs, size, stride, padding=size // 2, bias=False),
        nn.BatchNorm2d(outputs),
    )


def _conv_relu(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return _conv(inputs, outputs, size, stride).append(nn.ReLU())


def _resnet_9(channels: int, width: int, classes: int) -> nn.Sequential:
    def residual(size: int) -> nn.Module:
        return _Sum(nn.Sequential(_conv_relu(size, size), _conv_relu(size, size)), nn.Identity())

    return nn.Sequential(
        _conv_relu(channels, width),
        _conv_relu(width, 2 * width),
        _halve(),
        residual(2 * width),
        _conv_relu(2 * width, 4 * width),
        _halve(),
        _conv_relu(4 * width, 8 * width),
        _halve(),
        residual(8 * width),
        nn.AdaptiveMaxPool2d(1),
        nn.Flatten(),
        nn.Linear(8 * width, classes, bias=False),
        _Scale(1 / 8),  # Pooled maxima are large: unscaled, a rate of 0.1 overshoots.
    )


def _basic(inputs: int, outputs: int, stride: int) -> nn.Module:
    return nn.Sequential(_conv_relu(inputs, outputs, 3, stride), _conv(outputs, outputs))


def _bottleneck(inputs: int, outputs: int, stride: int) -> nn.Module:
    neck = outputs // 4
    return nn.Sequential(
        _conv_relu(inputs, neck, 1), _conv_relu(neck, neck, 3, stride), _conv(neck, outputs, 1)
    )


def _resnet(
    branch: Callable[[int, int, int], nn.Module],
    expansion: int,
    depths: Sequence[int],
    channels: int,
    width: int,
    classes: int,
) -> nn.Sequential:
    """He et al.'s ResNet with the stem for small images: one 3×3 convolution, no pooling."""
    network, inputs = _conv_relu(channels, width), width
    for stage, depth in enumerate(depths):
        outputs = expansion * width * 2**stage
        for block in range(depth):
            stride = 2 if stage > 0 and block == 0 else 1
            shortcut = nn.Identity() if inputs == outputs else _conv(inputs, outputs, 1, stride)
            network.extend([_Sum(branch(inputs, outputs, stride), shortcut), nn.ReLU()])
            inputs = outputs
    return network.extend([nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(inputs, classes)])
