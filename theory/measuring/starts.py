"""Where the generators of random numbers stood when a piece of a check began."""

import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


class Start:
    """Of these generators, and of the global ones.

    To copy the state of NumPy's takes longer than most checks do on one input. So if the global
    ones have just been seeded, their `seed` stands for it.
    """

    def __init__(self, generators: Sequence[Any], seed: int | None = None) -> None:
        torch = getattr(sys.modules.get("torch"), "default_generator", None)
        copied = [*generators, *filter(None, [torch]), *[random, np.random] * (seed is None)]
        self.generators, self._seed = generators, seed
        self._kept = [(get, put, get()) for get, put in map(_accessors, copied)]

    def restore(self) -> None:
        if self._seed is not None:
            seed_globals(self._seed)
        for _, put, state in self._kept:
            put(state)

    def is_left(self) -> bool:
        """Whether anything has drawn since. After that, seeded ones have to be seeded again."""
        if not all(_are_equal(get(), state) for get, _, state in self._kept):
            return True
        if self._seed is None:
            return False
        upcoming = random.random(), np.random.random()
        seed_globals(self._seed)
        return upcoming != (random.random(), np.random.random())


def _accessors(generator: Any) -> tuple[Callable[[], Any], Callable[[Any], object]]:
    if isinstance(generator, np.random.Generator):
        bits = generator.bit_generator
        return partial(getattr, bits, "state"), partial(setattr, bits, "state")
    if generator is np.random or isinstance(generator, np.random.RandomState):
        return partial(generator.get_state, legacy=False), generator.set_state
    if hasattr(generator, "getstate"):
        return generator.getstate, generator.setstate
    return generator.get_state, generator.set_state


def _are_equal(first: Any, second: Any) -> bool:
    """Of two states. NumPy's and PyTorch's hold arrays, which `==` does not compare."""
    if isinstance(first, dict):
        return all(map(_are_equal, first.values(), second.values()))
    return np.array_equal(first, second) if hasattr(first, "shape") else first == second
