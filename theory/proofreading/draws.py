"""Random values that depend on nothing but their names, for many trials at once.

Every array has the shape (trials, rows, columns).
"""

import zlib
from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from theory.judging.judge import Array

_POOL = 2**18


@cache
def _pool() -> Array:
    return np.random.default_rng(0).standard_normal(_POOL)


@lru_cache(maxsize=2**15)
def _scrambled(seed: int, key: Hashable) -> int:
    return zlib.crc32(repr((seed, key)).encode()) * 2654435761 // 2**16


class Draws:
    def __init__(self, seed: int, trials: int, *, is_wide: bool, is_round: bool) -> None:
        """Round ones are small whole numbers and simple fractions, for a reader to check."""
        self.seed, self.trials, self.is_round = seed, trials, is_round
        spreads = [0.15, 0.6, 1.2, 2.5] if is_wide else [0.5]
        self._spread = np.resize(spreads, trials).reshape(-1, 1, 1)

    def whole(self, key: Hashable, count: int) -> int:
        return _scrambled(self.seed, key) % count

    def normal(self, key: Hashable, rows: int = 1, columns: int = 1) -> Array:
        size = self.trials * rows * columns
        start = self.whole(key, _POOL - size)
        return _pool()[start : start + size].reshape(-1, rows, columns)

    def share(self, key: Hashable, rows: int = 1) -> Array:
        """From 0 to 1, and often at an end."""
        found = np.clip(0.5 + 0.5 * self.normal(("share", key), rows), 1e-3, 1)
        return np.ceil(found * 4) / 4 if self.is_round else found

    def of(self, key: Hashable, arguments: Sequence[Array], rows: int, columns: int) -> Array:
        """Like a normal draw, and a smooth function of the arguments."""
        found = self.normal(key, rows, columns)
        if not arguments:
            return found
        total: Any = 0
        for index, each in enumerate(arguments):
            weights = self.normal(("weights", key, index), *each.shape[1:])
            total = total + (weights * np.arcsinh(each)).sum((1, 2), keepdims=True)
        return 2 * np.sin(total * (2 + self.normal(("speed", key), rows, columns)) + 9 * found)

    def size(self, normal: Array) -> Array:
        if self.is_round:
            return np.clip(np.round(2 + normal), 1, 4)
        return np.exp(self._spread * normal)

    def entries(self, normal: Array, key: Hashable) -> Array:
        if self.is_round:
            return np.round(1.5 * normal)
        return normal * self.size(self.normal(("length", key)))
