"""A step of ERM with orthogonal noise, as one would write it in plain PyTorch, in float64.

It keeps an (n, P, 2) tensor of inner products, and takes the gradient by hand.
"""

import torch

from theory.cutmix.data import Layout
from theory.cutmix.paper import Setting


class PlainTorch:
    def __init__(self, setting: Setting, layout: Layout, norms, on_features, on_noise) -> None:
        self.setting, self.y = setting, torch.tensor(layout.y, dtype=torch.float64)
        self.feature, self.feature_noise = map(torch.tensor, (layout.feature, layout.feature_noise))
        self.norms = torch.tensor(norms[1:].T.copy())[..., None]
        self.on_features = torch.tensor(on_features.T.copy())
        self.on_noise = torch.tensor(on_noise[:, 1:].T.copy())
        self.signs = torch.tensor([1.0, -1.0], dtype=torch.float64)

    def step(self) -> None:
        s = self.setting
        inner = torch.cat([self.on_features[self.feature][:, None], self.on_noise], dim=1)
        inner[:, 1] += s.alpha * self.on_features[self.feature_noise]
        ramp = inner.clamp(0, s.r)
        values = s.beta * inner + (1 - s.beta) * (ramp**2 / (2 * s.r) + (inner - s.r).clamp(min=0))
        pull = self.y * torch.sigmoid(-self.y * (values[..., 0] - values[..., 1]).sum(dim=1))
        change = (
            (s.beta + (1 - s.beta) / s.r * ramp) * pull[:, None, None] * (self.signs * s.eta / s.n)
        )
        self.on_features.index_add_(0, self.feature, change[:, 0])
        self.on_features.index_add_(0, self.feature_noise, s.alpha * change[:, 1])
        self.on_noise += self.norms * change[:, 1:]
