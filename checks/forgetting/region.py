"""The settings that the scenario's assumptions allow, and how a claim is tried on them.

A check aims at a setting and gets the nearest one in which every little-o's ratio is at most
1/C, and every other assumption's at most ALLOWANCE. Most land on the boundary, where a claim is
likeliest to fail. Nothing here knows what the assumptions say.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import minimize

from theory import Evidence, Inconclusive
from theory.forgetting.paper import Setting

# Targets come from this box; s is kμ²/σ². The assumptions may push a setting out as far as REACH.
BOX = {
    "n": (4, 64),
    "d": (1e2, 1e24),
    "k": (1, 1e22),
    "s": (1, 1e20),
    "sigma": (1e-2, 1e2),
    "delta": (1e-3, 0.5),
}
REACH = {
    "n": (4, 1000),
    "d": (16, 1e60),
    "k": (1, 1e60),
    "s": (1e-3, 1e60),
    "sigma": (1e-12, 1e12),
    "delta": (1e-12, 0.5),
}
# A failure counts only if it is still there at each of these multiples of the scenario's C.
GROWTH = (1, 2, 4, 8)
# The constant hidden in an O or a Θ, whatever C is. Above 1, so that a ~ b leaves room to search,
# and not whole, so that a fixed parameter such as lam = 2 does not sit on the edge of lam ~ 1.
ALLOWANCE = 2.5

# The optimiser ends within 1e-8 of a constraint, on either side. It aims this far inside.
_INSIDE = 1e-6
# In logarithms the constraints are nearly linear, and a handful of steps is the rule.
_ITERATIONS = 20
_WHOLE = {"n": 2, "k": 1, "d": 1}
# Trials get fewer as n passes the first number, but never fewer than the second.
_CHEAP_N, _FEWEST_TRIALS = 20, 40
_ENTRIES_PER_BATCH = 2_000_000

SMALLEST = {"n": 4, "d": 1e2, "k": 1, "s": 1, "sigma": 1, "delta": 0.5}
STRONGEST_SIGNAL = SMALLEST | {"s": 1e13, "d": 1e12, "k": 1e9, "sigma": 10}
CORNERS = (
    SMALLEST,
    SMALLEST | {"delta": 1e-3, "sigma": 0.1},
    STRONGEST_SIGNAL,
    SMALLEST | {"d": 1e24},
)


def fading_signal(C):
    """Targets along which kμ²/σ² and k²μ²/(σ²d) grow with C, while k/d and z fall to zero."""
    return SMALLEST | {"d": C**12, "k": C**11, "s": C**4}


@dataclass(frozen=True)
class Bound:
    """A bound on a probability: factor · exp(−exponent)."""

    exponent: Callable[[Setting], float]
    factor: float = 1

    def __call__(self, setting):
        return self.factor * math.exp(-self.exponent(setting))

    def vacuity(self, setting):
        """At most 1 where the bound is below 1/e, so that a coin toss would break it."""
        return (1 + math.log(self.factor)) / self.exponent(setting)


@dataclass(frozen=True)
class Region:
    evidence: Evidence
    premises: Mapping[str, Callable[[Setting], float]] = field(default_factory=dict)
    """The claim's own, each as a ratio that must be at most 1."""
    nonvacuous: Bound | None = None
    """Keep to where this bound is below 1/e."""
    waived: tuple[str, ...] = ()
    """Assumptions to do without, while finding out which one blocks a search."""

    def largest_constant(self, setting):
        """The largest C with which the setting meets the scenario's assumptions, or else 0."""
        if any(ratio > ALLOWANCE for ratio in self._assumed(setting, strict=False).values()):
            return 0
        return 1 / max(self._assumed(setting, strict=True).values(), default=1e-300)

    def nearest(self, target, C, *, reach=REACH):
        """The setting of the region that is nearest to the target in logarithms, or None."""
        if setting := self.search(target, C, reach):
            for name in self._assumed(setting):
                self.evidence.premise(f"assumption {name}", True)
            for name in self.premises:
                self.evidence.premise(name, True)
        return setting

    def find(self, target, C, *, reach=REACH):
        """The `nearest` setting. To find none shows nothing, so that is inconclusive."""
        if setting := self.nearest(target, C, reach=reach):
            return setting
        raise Inconclusive(self._obstacle(target, C, reach))

    def settings(self, count=4):
        """The region's corners, and about `count` more settings spread over it."""
        found = (
            self.nearest(target, self.evidence.parameters.C) for target in self._targets(count)
        )
        return list(dict.fromkeys(filter(None, found))) or self._empty()

    def probability_at_most(self, event, bound, what, *, also_along=(), count=6, trials=200):
        """Require P(event) ≤ bound(setting) all over the region for large C.

        `event(setting, rng, runs)` gives one flag per run. Each of `also_along` maps C to a target.
        """

        def trial(setting):
            runs = max(_FEWEST_TRIALS, min(trials, trials * _CHEAP_N // setting.n))
            return _batched(event, setting), bound(setting), runs

        def pilot(setting):
            happens, allowed, runs = trial(setting)
            return happens(self.evidence.rng(what, str(setting)), runs).mean(), allowed

        def judge(setting):
            happens, allowed, runs = trial(setting)
            self.evidence.probability_at_most(happens, allowed, f"{what} ({setting})", trials=runs)

        self._try(pilot, judge, also_along, count)

    def at_most(self, sides, what, *, also_along=(), count=20):
        """Require observed ≤ allowed all over the region for large C; `sides` gives the two."""

        def judge(setting):
            self.evidence.at_most(*sides(setting), f"{what} ({setting})")

        self._try(sides, judge, also_along, count)

    def _obstacle(self, target, C, reach):
        """Waive the assumptions from the last to the first, until the search succeeds."""
        names = tuple(self._assumed(self.evidence.parameters))
        failure = f"the search finds no setting with C = {C:g}"
        for i in reversed(range(len(names))):
            if replace(self, waived=names[i:]).search(target, C, reach):
                return f"{failure}: assumption {names[i]} blocks it"
        return f"{failure}: the claim's own premises block it"

    def search(self, target, C, reach):
        """As `nearest`, without recording any premise."""
        low, high = np.log([reach[name] for name in BOX]).T
        widths = np.ptp(np.log(list(BOX.values())), axis=1)
        goal = np.log([target[name] for name in BOX])

        def room(x):
            return -np.log(self._ratios(self._setting(np.exp(x), C)))

        def project(x):
            if room(x).min() >= 0:
                return x
            x = minimize(
                lambda x: (np.sum(((x - goal) / widths) ** 2), 2 * (x - goal) / widths**2),
                x,
                jac=True,
                method="SLSQP",
                bounds=list(zip(low, high, strict=True)),
                constraints={"type": "ineq", "fun": lambda x: room(x) - _INSIDE},
                options={"ftol": 1e-8, "maxiter": _ITERATIONS},
            ).x
            return x if room(x).min() >= 0 else None

        # Fix the sizes one by one at a multiple of their step: the next one up, or else down.
        x, whole = project(np.clip(goal, low, high)), {}
        for name, step in _WHOLE.items():
            if x is None:
                return None
            i = list(BOX).index(name)
            steps = float(f"{math.exp(x[i]) / step:.12g}")
            for rounding in (math.ceil, math.floor):
                whole[name] = step * rounding(steps)
                x[i] = low[i] = high[i] = math.log(whole[name])
                if (rounded := project(x)) is not None:
                    break
            x = rounded
        return None if x is None else self._setting(np.exp(x), C).but(**whole)

    def _try(self, sides, judge, also_along, count):
        """Judge each target at the first C where it looks sound, or failing that at the last."""
        paths = [*also_along, *(lambda _, target=target: target for target in self._targets(count))]
        judged, doubts = set(), []
        for path in paths:
            try:
                if (setting := self._climb(path, sides)) and setting not in judged:
                    judged.add(setting)
                    judge(setting)
            except Inconclusive as doubt:
                doubts.append(doubt)
        if doubts:
            raise doubts[0]
        if not judged:
            self._empty()

    def _climb(self, path, sides):
        failures = []
        for C in np.multiply(GROWTH, self.evidence.parameters.C).tolist():
            setting = self.nearest(path(C), C)
            if setting is None and failures:
                raise Inconclusive(f"it fails at small C, and {self._obstacle(path(C), C, REACH)}")
            if setting is None:
                return None
            observed, allowed = sides(setting)
            if observed <= allowed:
                return setting
            shown = {name: getattr(setting, name) for name in ("C", "n", "d", "k", "s", "z")}
            failures.append(shown | {"observed": observed, "allowed": allowed})
        self.evidence.measure("the failure as C grows", failures)
        return setting

    def _targets(self, count):
        own = {name: getattr(self.evidence.parameters, name) for name in BOX}
        rng, size = self.evidence.rng("targets"), self.evidence.scaled(count)
        # A Latin hypercube: each parameter's range is covered evenly, however few the targets.
        spread = {
            name: low * (high / low) ** ((rng.permutation(size) + rng.random(size)) / size)
            for name, (low, high) in BOX.items()
        }
        return [*CORNERS, own, *({name: spread[name][i] for name in BOX} for i in range(size))]

    def _setting(self, values, C):
        """Not validated, since the optimiser passes through fractional sizes."""
        fields = dict(zip(BOX, map(float, values), strict=True))
        mu = fields["sigma"] * math.sqrt(fields.pop("s") / fields["k"])
        return self.evidence.parameters.model_copy(update=fields | {"mu": mu, "C": C})

    def _assumed(self, setting, *, strict=None):
        ratios = self.evidence.ratios(setting.symbols(), strict=strict)
        if unknown := [name for name, ratio in ratios.items() if ratio is None]:
            raise Inconclusive(f"assumption {unknown[0]} names a symbol that has no finite value")
        return {name: ratio for name, ratio in ratios.items() if name not in self.waived}

    def _ratios(self, setting):
        own = [*self.premises.values(), *([self.nonvacuous.vacuity] if self.nonvacuous else [])]
        return [
            3 * setting.k / setting.d,
            *(setting.C * ratio for ratio in self._assumed(setting, strict=True).values()),
            *(ratio / ALLOWANCE for ratio in self._assumed(setting, strict=False).values()),
            *(premise(setting) for premise in own),
        ]

    def _empty(self):
        """Say why no target was met. If it is not the assumptions, only the bound is left."""
        replace(self, nonvacuous=None).find(SMALLEST, self.evidence.parameters.C)
        raise Inconclusive("vacuous: the bound is above 1/e wherever the assumptions hold")


def _batched(event, setting):
    size = max(1, _ENTRIES_PER_BATCH // (2 * setting.n) ** 2)

    def happens(rng, runs):
        sizes = [min(size, runs - done) for done in range(0, runs, size)]
        return np.concatenate([event(setting, rng, each) for each in sizes])

    return happens
