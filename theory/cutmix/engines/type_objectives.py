"""The three losses when all samples of a type have the same outputs.

`z` has shape (3, J): the output of the feature, the dominant and a background patch, for each type
of the positive class. The negative class mirrors it. Pulls are multiplied by the time τ, since the
flow runs in log τ.
"""

import numpy as np
from scipy.special import expit, log_expit

from theory.cutmix.compositions import compositions
from theory.cutmix.network import Array
from theory.cutmix.objectives import kept_patches
from theory.cutmix.paper import Method, Setting

# A trial step of the solver may overshoot. This keeps what it sees there finite.
_LARGEST_EXPONENT = 300.0


class MaskedTypes:
    """ERM and Cutout."""

    def __init__(self, setting: Setting, method: Method) -> None:
        copies = (1, 1, setting.P - 2)
        self._counts, chances = compositions(copies, kept_patches(setting, method))
        self._spread = (self._counts / copies).T * chances

    def pull(self, z: Array, log_tau: float) -> Array:
        return self._spread @ self._weights(self._counts @ z, log_tau)

    def pull_jacobian(self, z: Array, log_tau: float) -> Array:
        margins = self._counts @ z
        bends = self._weights(margins, log_tau) * expit(margins)
        return -_within_types(self._spread, bends, self._counts)

    @staticmethod
    def _weights(margins: Array, log_tau: float) -> Array:
        """τ g, formed in logarithms: τ may be 1e200 where g is 1e-200."""
        return np.exp(np.minimum(log_tau + log_expit(-margins), _LARGEST_EXPONENT))


class MixedTypes:
    """CutMix, which takes 0 to P patches with these chances. `masses` are the types' shares of the
    training set, and sum to one half."""

    def __init__(self, size_law: Array, masses: Array) -> None:
        P = len(size_law) - 1
        copies = (1, 1, P - 2)
        by_size = [compositions(copies, size) for size in range(P + 1)]
        self._counts = np.concatenate([counts for counts, _ in by_size])
        chances = np.concatenate([chances for _, chances in by_size])
        sizes = self._counts.sum(axis=1).astype(int)
        self._spread = 2 * (self._counts / copies).T * chances * size_law[sizes]
        self._labels = (1 + sizes[:, None] / P) / 2
        # Each pair of compositions that fill an input together, and the second one's chance.
        self._own, self._other = np.nonzero(sizes[:, None] + sizes == P)
        self._over_pairs = (np.arange(len(sizes))[:, None] == self._own) * chances[self._other]
        self._masses = masses

    def pull(self, z: Array, log_tau: float) -> Array:
        same, opposite = self._predictions(z)
        predicted = self._over_pairs @ ((same + opposite) @ self._masses)
        return np.exp(log_tau) * (self._spread @ (self._labels - predicted))

    def pull_jacobian(self, z: Array, log_tau: float) -> Array:
        same, opposite = (p * (1 - p) * self._masses for p in self._predictions(z))
        spread = self._spread @ self._over_pairs
        own = _within_types(spread, (same + opposite).sum(axis=2), self._counts[self._own])
        other = np.einsum("xq,qjl,qw->xjwl", spread, same - opposite, self._counts[self._other])
        return -np.exp(log_tau) * (own + other.reshape(own.shape))

    def _predictions(self, z: Array) -> tuple[Array, Array]:
        """(pairs, J, J) each: with a partner of the same class, and of the opposite one."""
        outputs = self._counts @ z
        own, other = outputs[self._own, :, None], outputs[self._other, None, :]
        return expit(own + other), expit(own - other)


def _within_types(spread: Array, bends: Array, counts: Array) -> Array:
    """The (3J, 3J) derivative of pulls that depend on their own type's outputs alone."""
    blocks = np.einsum("xq,qj,qw->xjw", spread, bends, counts)
    J = bends.shape[1]
    return (blocks[..., None] * np.eye(J)[:, None, :]).reshape(3 * J, 3 * J)
