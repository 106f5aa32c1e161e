"""The object through which a check reads its scenario and reports what it sees."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from theory.errors import ClaimError, Inconclusive
from theory.harness import cases, families
from theory.harness.claims import Claim
from theory.harness.comparisons import are_exact, as_floats, worst_entry
from theory.harness.findings import Findings, Refuted
from theory.harness.ladders import Climb, Measure, climb, ratio
from theory.harness.results import Counterexample, Observation, Plot, Premise, Rate
from theory.harness.run import Run
from theory.harness.seeds import derive_seed, seeded
from theory.harness.statistics import Event, can_reject, count_events, interval
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Order
from theory.orders.family import Family
from theory.orders.finite import ratio_at
from theory.orders.grammar import parse_relation

T = TypeVar("T")


class Evidence:
    """Handed to each check by `@claim`. A comparison that fails ends the check."""

    def __init__(
        self, claim: Claim, run: Run, *, control: bool = False, family: Family | None = None
    ) -> None:
        self._claim, self._run, self._is_control, self._only_family = claim, run, control, family
        self._paper = run.catalog.paper(claim.paper)
        self._section = run.scenario.section(claim.paper)
        self._findings = Findings()
        self._inputs: Mapping[str, Any] = {}
        self._closest_in_case: float | None = None

    # The setting

    @cached_property
    def parameters(self) -> Any:
        """The scenario's finite parameters for this claim's paper."""
        return self._run.scenario.parameters(self._paper)

    @cached_property
    def family(self) -> Family:
        """The scenario's family for this claim's paper."""
        return self._section.parsed_family()

    @property
    def seed(self) -> int:
        """The run's seed, to pass to a shared simulation."""
        return self._run.seed

    def rng(self, *key: object) -> np.random.Generator:
        """A generator fixed by the run's seed and the key. Claims that share a key share draws."""
        return seeded(self.seed, *key)

    def scaled(self, count: int) -> int:
        """A number of replicates, scaled for the run's profile."""
        return math.ceil(count * self._run.profile.effort)

    def shared(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a pure function once per run, however many claims and workers ask."""
        return self._run.store.call(function, *arguments)

    def choose(self, real: T, *, control: T) -> T:
        """`real`, except while the claim's control is being run."""
        return control if self._is_control else real

    def ratios(
        self, values: Mapping[str, float], *, strict: bool | None = None
    ) -> dict[str, float | None]:
        """Each of the scenario's assumptions at these values: its small over its large side.

        `strict=True` keeps only the little-o relations, and `strict=False` only the others.
        """
        return {
            name: ratio_at(relation, values)
            for name, relation in self._assumptions.relations.items()
            if strict in (None, relation.strict)
        }

    def admissible_family(self) -> Family | None:
        """A family that meets the scenario's assumptions, rechecked exactly; None if none does."""
        orders = self._assumptions.nearest(self.family.orders)
        return None if orders is None else self.family.moved_to("an admissible family", orders)

    def missed_by(self, family: Family) -> dict[str, str]:
        """The scenario's assumptions that the family breaks, each with the order of its miss."""
        relations = self._assumptions.relations
        if missing := set(self._assumptions.symbols) - set(family.formulas):
            raise Inconclusive(f"{family.name} does not say how {min(missing)} grows")
        return {
            name: str(Order() - relations[name].slack(family.orders))
            for name in self._assumptions.broken_by(family.orders)
        }

    def premise(self, statement: str, met: bool) -> None:
        """State a finite premise. If it is not met, the verdict is `outside`."""
        earlier = self._findings.premises.get(statement)
        met = bool(met) and (earlier is None or earlier.met)
        self._findings.premises[statement] = Premise(name=statement, statement=statement, met=met)

    # Comparisons

    def at_most(
        self, observed: ArrayLike, allowed: ArrayLike, what: str = "", *, scale: ArrayLike = 0
    ) -> None:
        """Require `observed` ≤ `allowed`, entry by entry, up to rounding.

        Where a side is a difference of larger numbers, pass their size as `scale`. Fractions and
        integers are compared exactly.
        """
        self._compare(observed, allowed, what, scale, flipped=False)

    def at_least(
        self, observed: ArrayLike, needed: ArrayLike, what: str = "", *, scale: ArrayLike = 0
    ) -> None:
        """Require `observed` ≥ `needed`. See `at_most`."""
        self._compare(needed, observed, what, scale, flipped=True)

    def close(
        self, observed: ArrayLike, expected: ArrayLike, what: str = "", *, within: ArrayLike
    ) -> None:
        """Require the two to differ by at most `within`, entry by entry."""
        difference = np.abs(np.subtract(observed, expected))
        self.at_most(difference, within, f"error in {what}" if what else "error")

    def require(self, condition: object, what: str) -> None:
        """Require something that has no size, such as an exact identity."""
        self._findings.judged += 1
        self._findings.effort["comparisons"] += 1
        if not condition:
            self._refute(Observation(what=what))

    def probability_at_most(
        self, event: Event, bound: float, what: str = "", *, trials: int = 2000
    ) -> None:
        """Require P(event) ≤ `bound`. `event(rng, trials)` returns one boolean per trial.

        A bound of 1 or more is vacuous, and counts as no evidence.
        """
        if bound >= 1:
            self._findings.excuses.append("the bound on the probability never falls below 1")
        else:
            self._test_rate(event, 0, bound, what, trials)

    def probability_equals(
        self, event: Event, probability: float, what: str = "", *, trials: int = 2000
    ) -> None:
        """Require P(event) = `probability`. See `probability_at_most`."""
        self._test_rate(event, probability, probability, what, trials)

    def ladder(
        self,
        measure: Measure,
        what: str = "",
        *,
        sizes: Sequence[float] | None = None,
        axis: str = "d",
        growth: float | None = None,
        fit_constant: bool = False,
    ) -> None:
        """Require observed ≤ allowed for all large sizes, where `measure(size)` returns the two.

        `growth` is the power of the size with which you predict their ratio to grow. A growing
        violation refutes only if it was predicted. With `fit_constant` the bound is an O(…): its
        constant is fitted on the lower rungs and judged on the upper ones.
        """
        climbed = climb(
            measure,
            sizes or self._run.profile.rungs,
            predicted=growth,
            fit_constant=fit_constant,
            what=what,
            family=cases.describe(self._inputs),
            axis=axis,
        )
        self._weigh([climbed])

    def for_every_family(
        self,
        measure: Callable[[Family, float], tuple[float, float]],
        what: str = "",
        *,
        growth: str | None = None,
        fit_constant: bool = False,
        variants: Sequence[Mapping[str, str]] = (),
    ) -> None:
        """Climb a `ladder` of d on every admissible family that there is reason to try.

        Those are the scenario's family, its `variants` (changed formulas), a witness of each
        unimplied step that the claim rests on, and under `thorough` families drawn at random.
        `growth` is an expression in the family's symbols.
        """
        if not self.family.formulas:
            raise ClaimError(f"The scenario has no [{self._paper.name}.family] to follow.")
        climbs = []
        for family in self._families(tuple(variants)):
            climbs.append(
                climb(
                    partial(measure, family),
                    self._run.profile.rungs,
                    predicted=float(family.order(growth).d) if growth else None,
                    fit_constant=fit_constant,
                    what=what,
                    family=family.name,
                    formulas=family.formulas,
                )
            )
            if self._is_control and climbs[-1].ladder.outcome == "refuted":
                break
        self._weigh(climbs)

    # What is shown, and never judged

    def measure(self, name: str, value: object) -> None:
        """Record a number, a list or a table of them."""
        self._findings.measurements[name] = cases.plain(value)

    def at_parameters(self, observed: float, allowed: float, what: str = "") -> None:
        """Record an asymptotic claim's two sides at the scenario's finite parameters."""
        observed, allowed = float(observed), float(allowed)
        seen = Observation(
            what=what, observed=observed, allowed=allowed, ratio=ratio(observed, allowed)
        )
        self._findings.at_parameters.append(seen)

    def plot(self, plot: Plot) -> None:
        """Add a plot to the report. It replaces an earlier one with the same title."""
        self._findings.plots[plot.title] = plot

    def note(self, text: str) -> None:
        """Add a remark to the report. LaTeX goes between dollar signs."""
        self._findings.notes.append(" ".join(text.split()))

    @cached_property
    def _assumptions(self) -> Assumptions:
        extra = {text: parse_relation(text) for text in self._claim.assuming}
        return self._section.parsed_assumptions().adding(extra)

    def _state_order_premises(self) -> None:
        if not self.family.formulas:
            return
        ratios = self.ratios(self._run.scenario.values(self._paper))
        for name, relation in self._assumptions.relations.items():
            if missing := set(relation.symbols) - set(self.family.formulas):
                raise ClaimError(f"The family does not say how {min(missing)} grows, in {name}.")
            self._findings.premises[name] = Premise(
                name=name,
                statement=relation.text,
                met=relation.holds(self.family.orders),
                slack=str(relation.slack(self.family.orders)),
                ratio=ratios[name],
            )

    def _families(self, variants: tuple[Mapping[str, str], ...]) -> Iterator[Family]:
        self._state_order_premises()
        run, assumptions, own = self._run, self._assumptions, self.family
        yield self._only_family or own
        if self._only_family or run.only_own_family or assumptions.broken_by(own.orders):
            return
        steps = self._section.parsed_steps()
        others: list[Family | None] = [
            self.shared(families.witness_family, assumptions, name, steps[name], own)
            for name in run.catalog.steps_under(self._claim)
        ]
        others += families.admissible_variants(assumptions, own, variants)
        if count := run.profile.drawn_families:
            others += self.shared(families.drawn_families, assumptions, own, count, self.seed)
        yield from (family for family in dict.fromkeys(others) if family and family != own)

    def _weigh(self, climbs: list[Climb]) -> None:
        """The first ladder has to hold. The others count only if they refute."""
        found, first = self._findings, climbs[0].ladder
        found.ladders += [each.ladder for each in climbs]
        found.effort["rungs"] += sum(len(each.ladder.sizes) for each in climbs)
        found.judged += 1
        if first.outcome in ("undecided", "untried"):
            found.doubts.append(first.reason)
        for each in climbs:
            ladder = each.ladder
            if ladder.outcome in ("holds", "refuted"):
                top = f"{ladder.axis} = {ladder.sizes[-1]:.3g}"
                seen = Observation(
                    what=ladder.what,
                    observed=each.observed,
                    allowed=each.allowed,
                    ratio=ladder.ratios[-1],
                    setting="; ".join(filter(None, [ladder.family, top, ladder.reason])),
                )
                if ladder.outcome == "refuted":
                    self._refute(seen, family=ladder.formulas or None)
                self._keep_if_tightest(seen)

    def _compare(self, small: Any, large: Any, what: str, scale: Any, *, flipped: bool) -> None:
        if self._claim.basis == "exact" and not are_exact(small, large):
            raise ClaimError(
                "A claim of basis `exact` compares one int or Fraction with another. "
                "For floats or arrays, use basis `search`."
            )
        low, high = as_floats(small, large)
        if np.isnan(low).any() or np.isnan(high).any():
            raise ClaimError(f"A comparison{what and f' of {what}'} is given NaN.")
        if low.size == 0:
            return
        if np.isposinf(high).all():
            self._findings.excuses.append("the bound is infinite, so every value meets it")
            return
        worst = worst_entry(small, large, scale)
        sides = worst.small, worst.large
        observed, allowed = sides[::-1] if flipped else sides
        seen = Observation(what=what, observed=observed, allowed=allowed, ratio=ratio(*sides))
        self._findings.judged += 1
        self._findings.effort["comparisons"] += low.size
        if worst.broken:
            self._refute(seen)
        # An excess that rounding explains is no sign that the bound is tight.
        if worst.small <= worst.large:
            self._keep_if_tightest(seen)

    def _test_rate(self, event: Event, least: float, most: float, what: str, trials: int) -> None:
        if not 0 <= most <= 1:
            raise ClaimError(f"{most} is no probability.")
        key = (self.seed, self._claim.id, what, self._encoded_inputs())
        count = count_events(event, least, most, max(trials, self.scaled(trials)), key)
        low, high = interval(count.events, count.trials)
        found, rate = self._findings, count.events / count.trials
        if least == 0 and not can_reject(most, max(trials, self.scaled(trials))):
            found.excuses.append("the bound is too near 1 for these trials to break it")
        else:
            found.judged += 1
        found.effort["trials"] += count.trials
        found.rates.append(
            Rate(
                what=what,
                setting=cases.describe(self._inputs),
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
        if count.rejected:
            self._refute(seen)
        self._keep_if_tightest(seen)

    def _keep_if_tightest(self, seen: Observation) -> None:
        closeness, found = seen.ratio or 0.0, self._findings
        self._closest_in_case = max(closeness, self._closest_in_case or 0.0)
        if found.tightest is None or closeness > (found.tightest.ratio or 0.0):
            found.tightest = self._placed(seen)

    def _placed(self, seen: Observation) -> Observation:
        return seen.model_copy(update={"setting": seen.setting or cases.describe(self._inputs)})

    def _encoded_inputs(self) -> dict[str, Any]:
        return {name: cases.encode(self._inputs[name]) for name in sorted(self._inputs)}

    def _refute(self, seen: Observation, family: dict[str, str] | None = None) -> NoReturn:
        where = dict(self._placed(seen))
        raise Refuted(Counterexample(**where, case=self._encoded_inputs(), family=family))

    def _seed_global_generators(self) -> None:
        """Hypothesis resets them for every case, so a check that uses them would see one draw."""
        seed = derive_seed(self.seed, self._claim.id, self._encoded_inputs())
        random.seed(seed)
        np.random.seed(seed % 2**32)

    def _try_inputs(self, body: Callable[..., None], inputs: Mapping[str, Any]) -> float | None:
        """Run the check's body on one case. Return how near it came to failing."""
        self._inputs, self._closest_in_case = inputs, None
        self._findings.effort["examples"] += 1
        self._seed_global_generators()
        try:
            body(evidence=self, **inputs)
        except Inconclusive as reason:
            self._findings.effort["undecided examples"] += 1
            self._findings.excuses.append(str(reason))
        return self._closest_in_case
