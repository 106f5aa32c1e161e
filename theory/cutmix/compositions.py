"""Subsets of a sample's patches, counted by how many they hold of each kind."""

import math
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from theory.cutmix.network import Array


@lru_cache(maxsize=256)
def compositions(copies: tuple[int, ...], size: int) -> tuple[Array, Array]:
    """The make-up of a uniform subset of this size, when there are `copies` of each kind.

    Returns the possible counts, (Q, kinds), and the chance of each.
    """
    if max(copies) == 1:
        cuts = combinations(range(len(copies)), len(copies) - size)
        kept = np.array([[p not in cut for p in range(len(copies))] for cut in cuts], dtype=float)
        return kept, np.full(len(kept), 1 / len(kept))
    heads = product(*(range(each + 1) for each in copies[:-1]))
    counts = [(*head, size - sum(head)) for head in heads if 0 <= size - sum(head) <= copies[-1]]
    ways = [math.prod(map(math.comb, copies, count)) for count in counts]
    total = math.comb(sum(copies), size)
    return np.array(counts, dtype=float), np.array([each / total for each in ways])
