"""Draw trials until a bound is established or broken, or the effort is spent."""

from collections.abc import Callable
from typing import Protocol

from theory.judging.judge import Error, Outcome, judge

LEVEL = 1e-6
"""The chance that one test refutes a true claim. A thousand tests stay under 1e-3."""
SUSPICION = 1e-4
"""That of suspecting one. A search makes a hundred tests."""
CONFIDENCE = 1e-3
"""That of missing an excess that is said to be excluded."""

# At this level a first look only decides whether more trials are worth drawing.
_SCREENING = 1e-2
# Each look has four times the trials of the last, so ten reach past any effort.
_GROWTH, _LOOKS = 4, 10
# Drawing stops once an excess of 1% is excluded. With the effort spent, or in a search that comes
# back to the worst inputs, 10% has to do.
_AIM, _RESOLUTION = 0.01, 0.1


class Tally(Protocol):
    """Trials so far, of observed ≤ allowed."""

    @property
    def trials(self) -> int: ...

    @property
    def sides(self) -> tuple[float, float]: ...

    @property
    def scale(self) -> float:
        """What an excess is a share of."""

    def draw(self, trials: int) -> None: ...

    def too_large(self, level: float, *, rigorously: bool = False) -> float:
        """By how much the excess may be overestimated, but with this chance."""

    def too_small(self, level: float) -> float: ...


def settle(tally: Tally, first: int, most: Callable[..., int], *, is_alone: bool) -> Outcome:
    """`most(looks_broken=…)` is the number of trials that it may have."""
    tally.draw(first)
    while (outcome := _look(tally, _AIM if is_alone else _RESOLUTION)) not in ("holds", "refuted"):
        observed, allowed = tally.sides
        limit = most(looks_broken=observed - allowed > tally.too_large(_SCREENING))
        if (more := min(_GROWTH * tally.trials, limit) - (before := tally.trials)) > 0:
            tally.draw(more)
        if tally.trials == before:
            return _look(tally, _RESOLUTION)
    return outcome


def _look(tally: Tally, resolution: float) -> Outcome:
    observed, allowed = tally.sides
    likely = utmost = tally.too_large(SUSPICION)
    if observed - allowed > likely:
        utmost = tally.too_large(LEVEL / _LOOKS, rigorously=True)
    error = Error(likely, utmost, tally.too_small(CONFIDENCE))
    return judge(observed, allowed, error, resolution * tally.scale)
