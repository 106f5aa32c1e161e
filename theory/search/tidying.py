"""Make a long counterexample one that can be read: as short and as round as it can be."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from theory.judging.judge import Array
from theory.search.candidates import Candidate

_HALVINGS = 10
_MOST_ONE_BY_ONE = 40
# Coordinates are rounded to so many parts. Twenty make tenths of the range from −1 to 1.
_PARTS = (1, 2, 4, 10, 20, 200, 2000)


def tidied(candidate: Candidate, is_broken: Callable[[Candidate], bool]) -> Candidate:
    """A pattern stays one: its numbers are rounded, and not its entries."""
    for _ in range(2):
        candidate = _shortened(candidate, is_broken)
        for index in range(len(candidate.blocks)):
            candidate = _rounded(candidate, index, is_broken)
    return candidate


def _shortened(candidate: Candidate, is_broken: Callable[[Candidate], bool]) -> Candidate:
    for index in range(len(candidate.sizes)):
        low, high = 0.0, candidate.sizes[index] if index < len(candidate.sizes) else 0
        for _ in range(_HALVINGS * (high > 0)):
            shorter = candidate.copy()
            shorter.sizes[index : index + 1] = [middle := (low + high) / 2]
            low, high, candidate = (
                (low, middle, shorter) if is_broken(shorter) else (middle, high, candidate)
            )
    return candidate


def _rounded(candidate: Candidate, index: int, is_broken: Callable[[Candidate], bool]) -> Candidate:
    if index >= len(candidate.blocks):
        return candidate
    block = candidate.blocks[index]
    numbers = block.pattern.numbers if block.pattern and block.entries.ndim else block.entries

    def with_numbers(values: Array) -> Candidate:
        changed = candidate.copy()
        if block.pattern and block.entries.ndim:
            changed.blocks[index].pattern = replace(block.pattern, numbers=values)
        else:
            changed.blocks[index].entries = values
        return changed

    def rounder(at: slice) -> Iterator[Array]:
        for parts in _PARTS:
            values = np.array(numbers)
            values.flat[at] = np.round(values.flat[at] * parts) / parts
            yield values

    singles = (
        slice(k, k + 1) for k in range(numbers.size if numbers.size <= 2 * _MOST_ONE_BY_ONE else 0)
    )
    for at in (slice(None), *singles):
        numbers = next(
            (e for e in rounder(at) if np.array_equal(e, numbers) or is_broken(with_numbers(e))),
            numbers,
        )
    return with_numbers(numbers)
