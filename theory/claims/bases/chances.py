"""Hold probabilities and expectations against their bounds, over independent trials."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike

from theory._seeds import seeded
from theory.claims.attempt import Attempt
from theory.claims.sites import Site
from theory.errors import ClaimError
from theory.judging import means, operands
from theory.judging.comparisons import ratio, score
from theory.judging.judge import Outcome
from theory.judging.means import Mean, Sample
from theory.judging.rates import Count, Event, Rates
from theory.judging.sampling import CONFIDENCE, LEVEL, Tally, settle
from theory.results.records import Observation, Rate
from theory.search.profiles import TIME_SHARE

__tracebackhide__ = True

Range = Sequence[float] | None

_BATCH = 2000
# A test may draw so many batches. A check that names its `trials` is taken to find them dear.
_MOST_BATCHES, _IF_NAMED = 1024, 16
# Over all its inputs a comparison may draw as much again as so many tests. After that, what looks
# broken still gets the second number of batches.
_PURSE, _TO_CONFIRM = 4, 5
_DECLARE = "A mean is refuted only on what you declare: give `within=(low, high)`"


@dataclass
class _Draws:
    """The trials of one test: their seeds, and how many it may have."""

    attempt: Attempt
    site: Site
    named: int | None
    calls: int = 0

    def __post_init__(self) -> None:
        if self.named is not None and self.named < 1:
            raise ClaimError(f"trials = {self.named}: give 1 or more.")
        self.batch = max(
            self.named or _BATCH, self.attempt.run.profile.scaled(self.named or _BATCH)
        )
        self.most = self.batch * (_IF_NAMED if self.named else _MOST_BATCHES)

    def batches(self, trials: int) -> Iterator[tuple[np.random.Generator, int]]:
        attempt, found = self.attempt, self.attempt.findings
        rng = seeded(
            attempt.run.seed, attempt.claim.id, self.site.what, attempt.case.encoded, self.calls
        )
        for _ in range(trials // self.batch):
            is_late = found.seconds_sampling > TIME_SHARE * attempt.run.profile.timeout
            if is_late and self.calls >= _TO_CONFIRM and attempt.phase == "searching":
                found.is_cut_short = True
                found.notes.append("The trials were cut short, to end within the time limit.")
                return
            started = monotonic()
            yield rng, self.batch
            found.seconds_sampling += (monotonic() - started) * bool(self.calls)
            self.calls += 1

    def settle(self, tally: Tally, needed: float) -> Outcome:
        """About `needed` trials would establish the bound. In a search, once a comparison has held
        somewhere, only what looks broken or is being followed down gets more than a batch."""
        attempt, site, found = self.attempt, self.site, self.attempt.findings
        left = min(self.most, max(_PURSE * self.most - site.trials, 0))
        is_alone = not (site.tests or found.effort["examples"] or found.effort["settings"])

        def most(*, looks_broken: bool) -> int:
            if attempt.phase != "searching":  # It must fail again as it did.
                return site.refuted_at or self.most
            if looks_broken:
                return max(left, _TO_CONFIRM * self.batch)
            is_in_reach = needed < left and tally.scale > 0
            return left if is_alone or (is_in_reach and site.tests == len(site.blind)) else 0

        first = self.batch
        if site.events_sought and needed < left:
            first = max(first, int(min(site.events_sought / tally.scale, left / 2)))
        outcome = settle(tally, first, most, is_alone=is_alone)
        site.tests, site.trials = site.tests + 1, site.trials + tally.trials - self.batch
        site.refuted_at = max(site.refuted_at, tally.trials * (outcome == "refuted"))
        found.effort["trials"] += tally.trials
        found.judged += 1
        return outcome


def check_rate(
    attempt: Attempt,
    event: Event,
    what: str,
    trials: int | None,
    *,
    plus: float,
    other: Event | None = None,
    factor: float = 0.0,
    is_equality: bool = False,
) -> None:
    """P(event) ≤ factor · P(other) + plus, or P(event) = plus."""
    found, site = attempt.findings, attempt.site(what)
    plus, factor = operands.single(plus), operands.single(factor)
    if not (factor >= 0 and plus >= 0 and (plus <= 1 or not is_equality)):
        raise ClaimError(f"{factor if plus >= 0 and other else plus} is no probability or factor.")
    if factor == math.inf or (plus >= 1 and not is_equality):
        return found.excuses.append("the bound on the probability never falls below 1")
    is_a_tail = plus > 0 and not (other or is_equality)
    if attempt.aside == "scoring":  # No trial is drawn: only the size of the bound is asked for.
        return attempt.aim(site, score(1, plus)) if is_a_tail else None
    draws, count = _Draws(attempt, site, trials), Count(event)
    tally = Rates(draws.batches, count, plus, other and Count(other), factor, is_equality)
    # With no event, log(1/level)/p trials show a chance under p. An equality takes 100 times more.
    needed = -math.log(CONFIDENCE) * (100 if is_equality else 1) / max(plus, 1e-300) * (not other)
    outcome, bound = draws.settle(tally, needed), tally.bound
    low, high = count.low(LEVEL / 2), count.high(LEVEL / 2)
    tried = {"events": count.events, "trials": count.trials, "low": low, "high": high}
    rate = Rate(what=what, setting=attempt.setting, bound=bound, level=LEVEL, **tried)
    if outcome == "refuted":
        rate = rate.model_copy(update={"typical": count.typical})
    found.rates.append(rate)
    if is_a_tail:
        site.chances.append((rate, attempt.case))
    # The near end of the interval keeps chance alone from taking the ratio past 1.
    most = plus + factor * (tally.other.high(LEVEL / 2) if tally.other else 0)
    closeness = max(ratio(low, most) if low else 0, ratio(plus * is_equality, high))
    seen = Observation(
        what=what, observed=count.rate, allowed=bound, ratio=closeness, is_lower=tally.is_under
    )
    site.has_size |= count.events > 0
    found.readings.take(what, count.rate, bound, place=site.place)
    if count.first:
        found.readings.take(f"{what}, its sides", *count.first, place=(*site.place, ("sides", 0)))
    # A search is kept from chasing a ratio of events too rare to count.
    aimed = score(low + 0.5 / count.trials, most) if other else score(count.smoothed, plus)
    attempt.aim(site, max(aimed, score(plus * is_equality, high)))
    if outcome == "inconclusive":
        least = f"over {count.low(CONFIDENCE):.2g} and " * is_equality
        site.blind.append(
            f"{what or 'the probability'} is {least}under {count.high(CONFIDENCE):.2g}, where "
            f"{bound:.2g} is claimed. {count.trials:,} trials cannot tell more"
        )
        attempt.keep_if_tightest(seen)
    return attempt.record(
        outcome, seen, site, f"{count.trials:,} trials do not refute it. Raise `trials`"
    )


def check_mean(
    attempt: Attempt,
    sample: Sample,
    bound: float,
    what: str,
    trials: int | None,
    within: Range,
    sign: int,
) -> None:
    """With a `sign` of −1 the bound is a lower one."""
    if np.ndim(bound) or not callable(sample):
        raise ClaimError(
            "A mean takes a function `sample(rng, trials)`, and one number as its bound."
        )
    if attempt.aside == "scoring":
        return None
    if (limit := sign * operands.single(bound)) == math.inf:
        return attempt.findings.excuses.append("the bound is infinite, so every value meets it")
    draws = _Draws(
        attempt, attempt.site(what := f"the mean of {what}" if what else "the mean"), trials
    )
    mean = Mean(
        limit,
        *_ends(within, sign),
        draws.batches,
        lambda *e: sign * means.checked(sample(*e), e[1]),
    )
    outcome, doubt = draws.settle(mean, 0), "Raise `trials`" if mean.low > -math.inf else _DECLARE
    if outcome == "inconclusive" and mean.too_small(CONFIDENCE) == math.inf:
        doubt = "Values too rare to be drawn could change it. Bound them by `within=(low, high)`"
    elif outcome == "inconclusive":
        doubt = "Raise `trials`" if mean.scale else "No sample can show a bound that has no room"
    return _record(attempt, draws.site, mean, outcome, sign, f"{mean.trials:,} trials", doubt)


def check_seeds(
    attempt: Attempt,
    values: ArrayLike,
    bound: float,
    what: str,
    within: Range,
    sign: int,
    *,
    normal: bool,
) -> None:
    mean = Mean(sign * operands.single(bound), *_ends(within, sign))
    site = attempt.site(what or "the mean")
    mean.add(sign * means.checked(values))
    attempt.findings.judged, attempt.findings.is_exact = attempt.findings.judged + 1, False
    site.tests += 1
    outcome = mean.over_seeds(is_normal=normal)
    is_bare = outcome == "suspect" and not normal and mean.low == -math.inf
    doubt = f"{_DECLARE} or `normal=True`" if is_bare else "Run more seeds"
    _record(attempt, site, mean, outcome, sign, f"{mean.trials:,} runs", doubt)


def _record(
    attempt: Attempt, site: Site, mean: Mean, outcome: Outcome, sign: int, effort: str, doubt: str
) -> None:
    (observed, limit), error = mean.sides, mean.standard_error
    near_end = observed if outcome in ("refuted", "suspect") else min(observed, limit)
    seen = Observation(
        what=site.what,
        observed=sign * observed + 0.0,
        allowed=sign * limit,
        ratio=ratio(near_end, limit),
        setting="; ".join(filter(None, [attempt.setting, f"± {error:.2g} over {effort}"])),
        is_lower=sign < 0,
    )
    site.has_size |= bool(observed or error)
    attempt.findings.readings.take(site.what, seen.observed, seen.allowed, place=site.place)
    attempt.aim(site, score(observed, limit))
    if outcome == "inconclusive":
        site.blind.append(f"{seen}: it cannot be told. {doubt}")
    attempt.record(outcome, seen, site, f"that is no refutation. {doubt}")


def _ends(within: Range, sign: int) -> tuple[float, float]:
    ends = operands.reals((-math.inf, math.inf) if within is None else within).astype(float)
    if ends.shape != (2,) or ends[0] > ends[1]:
        raise ClaimError("`within` takes the range of the values, as in (0, 1) or (0, math.inf).")
    low, high = (sign * ends)[::sign].tolist()
    return low, high
