"""Set the adversary on a `@given` check. It only proposes: what it finds is judged like any
input."""

import math
import warnings
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from theory._seeds import seeded
from theory.claims.attempt import Attempt
from theory.errors import Inconclusive
from theory.judging.comparisons import Score
from theory.results.records import WOULD_BREAK
from theory.search import shapes
from theory.search.adversary import Adversary, effort_for
from theory.search.candidates import Candidate
from theory.search.inputs import Inputs
from theory.search.spaces import Rejected, Space, Unknown
from theory.search.tidying import tidied

__tracebackhide__ = True

# A tidier counterexample keeps this much of the excess, so that it is plainly no rounding.
_CLEAR = 1e-2
_MOST_UNCONFIRMED = 20


@dataclass
class LongInputs:
    attempt: Attempt
    body: Callable[..., object]
    judge: Callable[[Inputs], None]
    deadline: float

    def search(self, space: Space, examples: int) -> None:
        attempt, found = self.attempt, self.attempt.findings
        self._adversary = Adversary(
            space, self._probe, seeded(attempt.run.seed, attempt.claim.id, "long")
        )
        adversary, self._crashes = self._adversary, list[str]()
        try:
            if (largest := adversary.largest()) is None:
                return
        except (Unknown, UnsatisfiedAssumption):
            return
        adversary.budget = effort_for(largest.variables, examples)
        try:
            for tried, (goal, candidate) in enumerate(adversary.violations()):
                self._confirm(goal, candidate)
                if tried >= _MOST_UNCONFIRMED:
                    break
            for _, candidate in adversary.best.values():
                self._judged(candidate)
        finally:
            found.effort["long examples"] += adversary.calls
        found.notes += filter(None, map(self._rise, adversary.best_pattern))
        if self._crashes:
            found.notes.append(
                f"{len(self._crashes):,} long examples gave no result: {self._crashes[0]}."
            )

    def _probe(self, inputs: Inputs) -> Mapping[Hashable, Score]:
        attempt, sizes = self.attempt, shapes.of(inputs)
        if monotonic() > self.deadline and not attempt.findings.is_cut_short:
            attempt.findings.notes.append("The search was cut short, to end within the time limit.")
            attempt.findings.is_cut_short, self._adversary.budget = True, 0
        try:
            with (
                attempt.set_aside("scoring") as scores,
                np.errstate(all="ignore"),
                warnings.catch_warnings(action="ignore"),
            ):
                self.body(**inputs)
        except (UnsatisfiedAssumption, Inconclusive):
            return {}
        except Exception as error:  # The check may never have met such an input.
            self._crashes.append(f"{type(error).__name__}: {str(error).strip('.')[:200]}")
            return {}
        attempt.findings.reach(sizes)
        return scores

    def _confirm(self, goal: Hashable, candidate: Candidate) -> None:
        adversary = self._adversary
        excess = adversary.height_of(candidate, goal)
        if not self.attempt.control:
            least = min(excess / 2, _CLEAR)
            self._judged(tidied(candidate, lambda each: adversary.height_of(each, goal) > least))
        self._judged(candidate)
        adversary.excess = max(adversary.excess, 2 * excess if excess < _CLEAR else 0)

    def _judged(self, candidate: Candidate) -> None:
        with suppress(UnsatisfiedAssumption, Rejected):
            self.judge(candidate.inputs(self._adversary.space))

    def _rise(self, goal: Hashable) -> str:
        """Of the best pattern at the largest size allowed, what it does at a half and a quarter."""
        adversary, (_, best) = self._adversary, self._adversary.best_pattern[goal]
        lengths, ratios = [], []
        for share in (1 / 4, 1 / 2, 1):
            smaller = best.copy()
            smaller.sizes = [share if each > 0.9 else each for each in best.sizes]
            ratios.append(1 + adversary.height_of(smaller, goal))
            lengths.append(
                max((len(e.entries) for e in smaller.blocks if e.entries.ndim), default=0)
            )
        if not (
            0 < lengths[0] < lengths[1] < lengths[2]
            and 0 < ratios[0] < ratios[1] < ratios[2] / 1.005
        ):
            return ""
        seen = ", ".join(
            f"{ratio:.3g} at {size:,}" for ratio, size in zip(ratios, lengths, strict=True)
        )
        text = f"The ratio is still rising at the largest size tried: it is {seen}."
        first, last = np.diff(np.log(ratios)) / np.diff(np.log(lengths))
        # The rise for each doubling, and the share of it that the next one keeps.
        left, rise, kept = -math.log(ratios[2]), last * math.log(2), min(last / first, 1)
        if kept < 1 and rise * kept / (1 - kept) < 1.5 * left:
            return f"{text} At that pace it levels off at about the bound or under it."
        doublings = (
            left / rise
            if kept > 0.999
            else math.log1p(-left * (1 - kept) / (rise * kept)) / math.log(kept)
        )
        size = lengths[2] * 2 ** min(doublings, 900)
        return f"{text} {WOULD_BREAK} at a size of about {size:.2g}."
