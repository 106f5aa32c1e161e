"""What `train` and `sweep` ask of a paper."""

from collections.abc import Callable
from typing import Protocol, Self

from theory.studies.sweep.course import Plan


class Model(Protocol):
    """A paper's simulation under a scenario. A function becomes one through `Simulation`.

    The keyword-only parameters of `train` and `sweep` are further options of those commands.
    """

    def at_size(self, d: float) -> Self:
        """On the scenario's family."""

    @property
    def train(self) -> Callable[..., None]:
        """Given a seed and whether to print JSON, it runs once and prints the outcome."""

    @property
    def sweep(self) -> Callable[..., Plan]:
        """Given the texts of `--vary` and any `--seeds`."""
