"""Which steps of a run to keep, and how many to take as one."""

from collections.abc import Iterator

import numpy as np


def spaced_steps(steps: int, count: int = 150) -> list[int]:
    """0, and steps up to `steps` that are evenly spaced in the logarithm."""
    spaced = np.geomspace(1, float(steps or 1), count)[:-1]
    return sorted({0, steps, *(min(int(each), steps) for each in spaced)})


def strides(start: int, stop: int, growth: float) -> Iterator[int]:
    """From one step to another, in strides of `growth` times the steps so far, and at least 1."""
    while start < stop:
        yield (stride := min(max(1, int(growth * start)), stop - start))
        start += stride
