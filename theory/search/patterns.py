"""Sequences and matrices of any size, each given by a few numbers between 0 and 1.

A pattern fills T rows of k coordinates. What decays does so toward `zero`, the coordinate of 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from theory.judging.judge import Array

_NUMBERS = 48
_Fill = Callable[[Array, int, int, float], Array]


def _rows(u: Array, count: int, k: int) -> Array:
    return np.resize(u, (count, k))


def _period(length: int, u: Array, T: int, k: int, _: float) -> Array:
    """The first row is free, which breaks ties."""
    return _rows(u, length + 1, k)[np.r_[0, 1 + np.arange(T - 1) % length]]


def _swings(u: Array, T: int, k: int, _: float) -> Array:
    """Between a row and its opposite, after a part of one swing."""
    rows = np.abs(np.arange(T)[:, None] % 2 - _rows(u[1:], 1, k))
    rows[0] = 0.5 + (rows[0] - 0.5) * (0.25 + u[0] / 2)
    return rows


def _settling(u: Array, T: int, k: int, _: float) -> Array:
    """Swings keep a learner undecided, and then one row takes over."""
    is_late = np.arange(T)[:, None] >= T * (1 - u[0] ** 2 / 2)
    row = _rows(u[1:], 1, k)
    return np.where(is_late, row, np.abs(np.arange(T)[:, None] % 2 - row))


def _blocks(count: int, u: Array, T: int, k: int, _: float) -> Array:
    cuts = np.sort(u[: count - 1] ** 2) * T
    return _rows(u[count - 1 :], count, k)[np.searchsorted(cuts, np.arange(T), side="right")]


def _growing_blocks(u: Array, T: int, k: int, _: float) -> Array:
    phases = np.log(np.arange(1, T + 1)) / np.log(1.2 + 3 * u[0])
    return _rows(u[1:], 2, k)[phases.astype(int) % 2]


def _spikes(u: Array, T: int, k: int, _: float) -> Array:
    """So far apart that there may be only one."""
    gap = 2 + round(T ** u[0])
    return _rows(u[2:], 2, k)[1 * (np.arange(T) % gap == round(u[1] * (min(gap, T) - 1)))]


def _decay(is_power: bool, is_alternating: bool, u: Array, T: int, k: int, zero: float) -> Array:
    t, (rates, ends) = np.arange(1, T + 1)[:, None], _rows(u, 2, k)
    logs = np.log(t) * (4 * rates - 2) if is_power else t * 3 * (2 * rates - 1) ** 5
    return zero + np.exp(logs - logs.max(axis=0)) * (ends - zero) * (-1.0) ** (t * is_alternating)


def _knee(u: Array, T: int, k: int, zero: float) -> Array:
    """Level at first, and then a power law."""
    knees, powers, ends = _rows(u, 3, k)
    t = np.arange(1, T + 1)[:, None]
    return zero + (ends - zero) / (1 + (t / T**knees) ** (4 * powers))


def _wave(u: Array, T: int, k: int, _: float) -> Array:
    phases, sizes = _rows(u[1:], 2, k)
    angles = np.pi * (np.arange(T)[:, None] * T ** (1.2 * u[0] - 1.2) + 2 * phases)
    return 0.5 + sizes * np.cos(angles) / 2


def _signed(matrix: Array, size: float, zero: float) -> Array:
    return zero + matrix / (np.abs(matrix).max() or 1) * max(zero, 1 - zero) * size


def _low_rank(rank: int, u: Array, T: int, k: int, zero: float) -> Array:
    factors = np.resize(u[1:], (rank, T + k)) - zero
    return _signed(factors[:, :T].T @ factors[:, T:], u[0] ** 0.5, zero)


def _conditioned(is_turned: bool, u: Array, T: int, k: int, zero: float) -> Array:
    """Its singular values fall geometrically."""
    rank = min(T, k)
    rng = np.random.default_rng(int(u[2] * 8))
    left = np.linalg.qr(rng.standard_normal((T, rank)))[0] if is_turned else np.eye(T, rank)
    values = np.logspace(0, -8 * u[1] ** 2, rank)[:: 1 if u[3] < 0.5 else -1]
    return _signed((left * values) @ (left.T if T == k else np.eye(rank, k)), u[0] ** 0.5, zero)


def _banded(u: Array, T: int, k: int, _: float) -> Array:
    """One value on each of the three middle diagonals, one above them and one below."""
    return u[np.clip(np.arange(k) - np.arange(T)[:, None], -2, 2) + 2]


def _triangles(u: Array, T: int, k: int, zero: float) -> Array:
    """One value under the diagonal, one on it and one over it. A border may have its own, and
    the rows may shrink geometrically."""
    matrix = u[np.sign(np.arange(k) - np.arange(T)[:, None]) + 1]
    if u[3] > 0.5:
        (matrix if u[5] > 0.3 else matrix.T)[:, -int(u[6] > 0.3)] = u[4]
    return zero + (matrix - zero) * min(2 * u[7], 1) ** (np.arange(T)[:, None] / 4)


_SEQUENCES: list[_Fill] = [
    *(partial(_period, each) for each in (1, 2, 2, 3, 4, 6)),
    *(partial(_blocks, each) for each in (2, 3)),
    *(partial(_decay, is_power, False) for is_power in (True, True, True, False, False)),
    partial(_decay, True, True),
    *(_swings, _settling, _growing_blocks, _spikes, _spikes, _knee, _wave),
]
_MATRICES: list[_Fill] = [
    *(partial(_low_rank, each) for each in (1, 1, 2)),
    *(partial(_conditioned, each) for each in (True, False)),
    *(_banded, _banded, _triangles, _triangles),
]


@dataclass(frozen=True)
class Pattern:
    fill: _Fill
    numbers: Array

    @classmethod
    def drawn(cls, rng: np.random.Generator, shape: tuple[int, ...], zero: float) -> Self:
        is_square = len(shape) == 2 and 1 < min(shape) >= max(shape) / 2
        chance = 0.6 if is_square else 0.2 * (len(shape) == 2)
        fills = _MATRICES if rng.random() < chance else _SEQUENCES
        numbers = rng.random(_NUMBERS)
        is_corner = rng.random(_NUMBERS) < rng.choice([0, 0.5, 0.8, 1])
        numbers[is_corner] = rng.choice([0, 1, zero, 1], is_corner.sum())
        return cls(fills[rng.integers(len(fills))], numbers)

    def at(self, shape: tuple[int, ...], zero: float) -> Array:
        if 0 in shape:
            return np.zeros(shape)
        T, k = shape[0], int(np.prod(shape[1:]))
        return np.clip(self.fill(self.numbers, T, k, zero), 0, 1).reshape(shape)

    def moved(self, rng: np.random.Generator, zero: float, step: float) -> Self:
        """Few patterns read more than their first numbers, so those move most often."""
        is_moved = rng.random(_NUMBERS) < np.where(np.arange(_NUMBERS) < 8, 0.3, 0.15)
        near = np.clip(self.numbers + step * rng.standard_normal(_NUMBERS), 0, 1)
        others = np.where(rng.random(_NUMBERS) < 0.25, rng.choice([0, 1, zero], _NUMBERS), near)
        return replace(self, numbers=np.where(is_moved, others, self.numbers))
