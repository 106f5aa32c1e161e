"""How much of its data a preset takes. `--help` loads this module, so it does without NumPy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reduction:
    """The most that an experiment takes of its data."""

    examples: int | None = None
    side: int | None = None
    """Of an image, in pixels."""
    classes: int | None = None
    group: int | None = None
    """The examples of one class."""
