"""What Lemma 8, Theorem 4 and the equations of its proof have in common."""

import numpy as np

from theory.forgetting.data import RARE, Example, M, first_split


def all_times(setting):
    """Log-times from the first steps to long after the start has been outgrown."""
    return np.geomspace(1e-2, 1e6 * setting.tau_flip, 60)


def from_a_rare_group(n):
    """A first split whose mislabeled example has nothing like it in the second."""
    first = first_split(n)
    first[M] = Example("mislabeled", RARE.group, -RARE.y)
    return first
