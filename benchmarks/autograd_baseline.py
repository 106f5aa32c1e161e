"""The same training step as a PyTorch user would write it: autograd on the patch outputs.

It is vectorised, builds no augmented input and runs in float64.
"""

import torch
from torch.nn.functional import softplus

from theory.cutmix.data import Dataset
from theory.cutmix.objectives import subsets
from theory.cutmix.paper import Method


class Autograd:
    def __init__(self, data: Dataset, method: Method) -> None:
        self.setting, self.method = data.setting, method
        self.X, self.y = torch.tensor(data.X), torch.tensor(data.layout.y, dtype=torch.float64)
        self.W = torch.tensor(data.W0, requires_grad=True)
        self.masks, self.chances = map(torch.tensor, subsets(data.setting, method))

    def loss(self) -> torch.Tensor:
        beta, r, h = self.setting.beta, self.setting.r, self.X @ self.W
        ramp = (1 - beta) / (2 * r) * h**2 + beta * h
        phi = torch.where(h >= r, h - (1 - beta) * r / 2, torch.where(h >= 0, ramp, beta * h))
        z = phi[..., 0] - phi[..., 1]
        kept = self.masks @ z.T
        if self.method != "cutmix":
            return self.chances @ softplus(-self.y * kept).mean(dim=1)
        f = kept[:, :, None] + kept.flip(0)[:, None, :]
        share, t = self.masks.mean(dim=1)[:, None], (self.y + 1) / 2
        labelled = 2 * ((share * t + (1 - share) * t.mean()) * kept).mean(dim=1)
        return self.chances @ (softplus(f).mean(dim=(1, 2)) - labelled)

    def step(self) -> None:
        (gradient,) = torch.autograd.grad(self.loss(), self.W)
        with torch.no_grad():
            self.W -= self.setting.eta * gradient
