"""How hard a run tries."""

import math
from dataclasses import dataclass

TIME_SHARE = 1 / 20
"""Of a claim's time limit, what may go on draws that its author did not ask for."""


@dataclass(frozen=True)
class Profile:
    name: str
    effort: float
    """Multiplies the number of examples, trials and replicates."""
    rungs: tuple[float, ...]
    drawn_families: int
    corners: int
    """How many corners of the admissible region are probed."""
    timeout: float
    """Seconds that one claim may take."""

    def scaled(self, count: int) -> int:
        return math.ceil(count * self.effort)


# A ladder is judged by its top rungs, and by fresh ones. Every profile has the same.
_TOP = (1e120, 1e160, 1e200)

PROFILES = {
    profile.name: profile
    for profile in (
        Profile("quick", 0.3, (1e40, *_TOP), 0, 8, 300),
        Profile("default", 1, (1e20, 1e40, 1e80, *_TOP), 0, 24, 600),
        Profile("thorough", 8, (1e12, 1e20, 1e30, 1e40, 1e60, 1e80, 1e100, *_TOP), 8, 96, 1800),
    )
}
