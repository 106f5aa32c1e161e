"""The bound that Lemmas 35 and 36 share."""

import numpy as np

from theory.cutmix.lemmas.smoothness import summed_over

from ._common import lemmas, steps
from ._strategies import BOUNDED, data_in_e_init, weights

USES = [*lemmas("9.norms"), *steps("dominant-norm", "feature-noise-norm")]
CONTROL = r"$\sigma_b$ in place of $\sigma_d$"


def gradient_is_bounded_by_loss(evidence, method, setting, scale, key):
    evidence.premise(BOUNDED, True)
    data = data_in_e_init(evidence, setting, key)
    W, norm = weights(evidence, data, scale, key), evidence.choose(setting.D, control=setting.B)
    for feature in range(2 * setting.K):
        loss, gradient, size = summed_over(data, method, feature, W)
        allowed = 8 * setting.P**2 * norm * size * loss
        evidence.at_most(np.sum(gradient**2), allowed, "the squared gradient")
