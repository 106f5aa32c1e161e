"""What the page needs to lay out its charts. `drawing` makes them, and loads matplotlib."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from theory.results.plots import Plot
from theory.results.records import Ladder, Rate

WIDTH, HEIGHT, RATE_WIDTH = 420, 220, 180
OUTCOMES = {
    "holds": "holds",
    "refuted": "refuted",
    "undecided": "not decided",
    "untried": "not tried",
}


@dataclass(frozen=True)
class Picture:
    """A chart as text. Its words are set in HTML, so that they wrap and can hold maths."""

    plot: Plot
    drawn: str
    legend: dict[tuple[str, str], str]
    """By a curve's label and classes, the character of its marker."""

    def svg(self, name: str) -> Markup:
        """What is inside the `svg` element. `name` keeps its ids apart from other charts'."""
        return Markup(re.sub(r' id="| href="#', rf"\g<0>c{name}-", self.drawn))


def ladder_groups(ladders: Sequence[Ladder]) -> list[list[Ladder]]:
    """The ladders that measure the same thing, and so share a chart. Refuted ones lead."""
    groups: dict[tuple[str, str], list[Ladder]] = {}
    for ladder in ladders:
        groups.setdefault((ladder.what, ladder.axis), []).append(ladder)
    return sorted(groups.values(), key=lambda group: all(e.outcome != "refuted" for e in group))


def rate_scale(rates: Sequence[Rate]) -> Callable[[float], float]:
    """The pixel of a probability, on one log axis for all of a claim's rates."""
    ends = [math.log(end) for each in rates for end in (each.low, each.high, each.bound) if end > 0]
    low, high = min(ends, default=0), max(ends, default=0)
    low -= (high - low) / 8 or 1
    span = (high - low) * 9 / 8
    return lambda p: round(8 + (RATE_WIDTH - 16) * max(math.log(p or 1e-323) - low, 0) / span, 1)
