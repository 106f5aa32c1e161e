"""Hold probabilities and expectations against their bounds, over independent trials."""

import math

import numpy as np

from theory.claims.attempt import Attempt
from theory.errors import ClaimError
from theory.judging import operands
from theory.judging.comparisons import ratio, score
from theory.judging.expectations import Sample, estimate_mean
from theory.judging.rates import Event, can_reject, count_both, count_events, interval
from theory.results.records import Observation, Rate

__tracebackhide__ = True

# The ratio that is reported uses the near end of so many standard errors.
_ERRORS = 5


def test_rate(
    attempt: Attempt, event: Event, least: float, most: float, what: str, trials: int
) -> None:
    if not 0 <= most <= 1:
        raise ClaimError(f"{most} is no probability.")
    trials, key = _effort(attempt, what, trials)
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
    is_lower = rate < least
    seen = Observation(
        what=what,
        observed=rate,
        allowed=least if is_lower else most,
        ratio=closeness,
        is_lower=is_lower,
    )
    site = attempt.site(what)
    site.has_size |= count.events > 0
    found.readings.take(what, rate, most, place=site.place)
    if count.sides:
        found.readings.take(f"{what}, its sides", *count.sides, place=(*site.place, ("sides", 0)))
    attempt.aim(site, max(score(count.smoothed, most), score(least, high)))
    if count.rejected:
        attempt.refute(seen, site)
    attempt.keep_if_tightest(seen)


def test_ratio(
    attempt: Attempt, event: Event, other: Event, factor: float, plus: float, what: str, trials: int
) -> None:
    if not (factor >= 0 and plus >= 0):
        raise ClaimError(
            f"{what or 'A ratio of probabilities'}: needs a factor and a `plus` of 0 or more."
        )
    found, (trials, key) = attempt.findings, _effort(attempt, what, trials)
    if factor == math.inf or plus >= 1:
        return found.excuses.append("the bound on the probability never falls below 1")
    first, second = count_both(event, other, lambda p: factor * p + plus, trials, key)
    (low, high), most = (
        interval(first.events, first.trials),
        factor * second.events / second.trials + plus,
    )
    found.effort["trials"] += 2 * first.trials
    if first.rejected or factor * interval(0, trials)[1] + plus < 1:
        found.judged += 1
    else:
        found.excuses.append("the factor is too large for these trials to break the bound")
    rate = Rate(
        what=what,
        setting=attempt.setting,
        events=first.events,
        trials=first.trials,
        low=low,
        high=high,
        bound=most,
    )
    found.rates.append(rate)
    closeness = ratio(low, factor * interval(second.events, second.trials)[1] + plus)
    seen = Observation(
        what=what, observed=first.events / first.trials, allowed=most, ratio=closeness
    )
    site = attempt.site(what)
    site.has_size |= first.events > 0
    found.readings.take(what, seen.observed, most, place=site.place)
    # The far ends of the intervals keep the search from chasing events too rare to count.
    attempt.aim(
        site,
        score(low + 0.5 / first.trials, factor * interval(second.events, second.trials)[1] + plus),
    )
    if first.rejected:
        attempt.refute(seen, site)
    return attempt.keep_if_tightest(seen)


def test_mean(
    attempt: Attempt, sample: Sample, bound: float, what: str, trials: int, sign: int
) -> None:
    """With a `sign` of −1 the bound is a lower one."""
    found, (trials, key) = attempt.findings, _effort(attempt, what, trials)
    if np.ndim(bound) or not callable(sample):
        raise ClaimError(
            "A mean takes a function `sample(rng, trials)`, and one number as its bound."
        )
    if (limit := sign * float(operands.reals(bound))) == math.inf:
        return found.excuses.append("the bound is infinite, so every value meets it")
    mean = estimate_mean(
        lambda rng, n: sign * operands.reals(sample(rng, n)).astype(float), limit, trials, key
    )
    found.judged, found.is_exact = found.judged + 1, False
    found.effort["trials"] += mean.trials
    near_end = mean.mean - _ERRORS * mean.error
    closeness = ratio(mean.mean if mean.rejected else min(near_end, limit), limit)
    what = f"the mean of {what}" if what else "the mean"
    setting = "; ".join(
        filter(None, [attempt.setting, f"± {mean.error:.2g} over {mean.trials:,} trials"])
    )
    seen = Observation(
        what=what,
        observed=sign * mean.mean,
        allowed=bound,
        ratio=closeness,
        setting=setting,
        is_lower=sign < 0,
    )
    site = attempt.site(what)
    site.has_size |= bool(mean.mean or mean.error)
    found.readings.take(what, seen.observed, bound, place=site.place)
    attempt.aim(site, score(mean.mean, limit))
    if mean.rejected:
        attempt.refute(seen, site)
    return attempt.keep_if_tightest(seen)


def _effort(attempt: Attempt, what: str, trials: int) -> tuple[int, object]:
    """The number of trials under the run's profile, and the key of their draws."""
    if trials < 1:
        raise ClaimError(f"trials = {trials}: give 1 or more.")
    key = (attempt.run.seed, attempt.claim.id, what, attempt.case)
    return max(trials, attempt.run.profile.scaled(trials)), key
