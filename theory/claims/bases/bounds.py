"""Hold numbers, and the rates of events, against their bounds."""

import math
from numbers import Rational
from typing import Any

import numpy as np

from theory.claims.attempt import Attempt, observation
from theory.errors import ClaimError
from theory.judging import operands
from theory.judging.comparisons import Score, Worst, ratio, score, worst_entry
from theory.judging.rates import Event, can_reject, count_events, interval
from theory.results.records import Observation, Rate

__tracebackhide__ = True


def compare(
    attempt: Attempt, small: Any, large: Any, what: str, scale: Any, *, flipped: bool
) -> None:
    if attempt.claim.basis == "exact" and not all(isinstance(e, Rational) for e in (small, large)):
        raise ClaimError(
            "A claim of basis `exact` compares one int or Fraction with another. "
            "For floats or arrays, use basis `search`."
        )
    try:
        low, high, scale = map(operands.reals, (small, large, scale))
    except ClaimError as error:
        error.args = (": ".join(filter(None, [what, str(error)])),)
        raise
    if not (size := np.broadcast(low, high).size):
        return
    if (high == math.inf).all():
        attempt.findings.excuses.append("the bound is infinite, so every value meets it")
        return
    worst = worst_entry(low, high, scale)
    sides = (worst.large, worst.small) if flipped else (worst.small, worst.large)
    seen = observation(what, *sides, ratio(worst.small, worst.large))
    attempt.findings.judged += 1
    attempt.findings.effort["comparisons"] += size
    are_exact = all(map(operands.are_exact, (low, high)))
    attempt.findings.is_exact &= are_exact
    site = attempt.site(what)
    site.note(worst, measured=sides[0])
    attempt.worsts[site.place] = max(worst, attempt.worsts.get(site.place, worst), key=_closeness)
    if worst.broken and site.explains(worst):
        attempt.put_down_to_rounding(site, seen)
    elif worst.broken:
        is_finite = math.isfinite(worst.excess)
        attempt.refute(seen, site, floats=worst if is_finite and not are_exact else None)
    else:
        attempt.aim(site, score(worst.small, worst.large))
        # An excess that rounding explains is no sign that the bound is tight.
        if worst.small <= worst.large:
            attempt.keep_if_tightest(seen)


def _closeness(worst: Worst) -> Score:
    return score(worst.small, worst.large)


def test_rate(
    attempt: Attempt, event: Event, least: float, most: float, what: str, trials: int
) -> None:
    if not 0 <= most <= 1:
        raise ClaimError(f"{most} is no probability.")
    trials = max(trials, attempt.run.profile.scaled(trials))
    key = (attempt.run.seed, attempt.claim.id, what, attempt.case)
    count = count_events(event, least, most, trials, key)
    low, high = interval(count.events, count.trials)
    found, rate = attempt.findings, count.events / count.trials
    if least == 0 and not can_reject(most, trials):
        found.excuses.append("the bound is too near 1 for these trials to break it")
    else:
        found.judged += 1
    found.effort["trials"] += count.trials
    found.rates.append(
        Rate(
            what=what,
            setting=attempt.setting,
            events=count.events,
            trials=count.trials,
            low=low,
            high=high,
            bound=most,
        )
    )
    # The ratio uses the near end of the interval, so that chance alone keeps it under 1.
    closeness = max(ratio(low, most) if low else 0, ratio(least, high))
    seen = Observation(what=what, observed=rate, allowed=most, ratio=closeness)
    site = attempt.site(what)
    site.has_size |= count.events > 0
    # Half an event keeps the slope toward a small bound where none has happened yet.
    attempt.aim(site, max(score((count.events + 0.5) / count.trials, most), score(least, high)))
    if count.rejected:
        attempt.refute(seen, site)
    attempt.keep_if_tightest(seen)
