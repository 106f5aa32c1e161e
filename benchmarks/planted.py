"""Test the tester: run claims whose truth is known, and count the verdicts.

    python benchmarks/planted.py [--share X] [--profile quick|default|thorough] [--basis B]

Each run of a plant has its own seed, which draws the claim's constants and seeds the runner.
"""

import argparse
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from theory import claim, seeded, step_claims
from theory.claims.attempt import Attempt
from theory.claims.catalog import build_catalog
from theory.claims.declaration import declared_by
from theory.claims.run import Run
from theory.claims.runner import run_attempt
from theory.results.scenario import Scenario, Section
from theory.search.profiles import PROFILES

RUNS = {"exact": 200, "search": 100, "statistical": 1000, "asymptotic": 200}
VERDICTS = ("holds", "inconclusive", "suspect", "refuted", "error")
FLOATS = st.floats(0, 1)
GRID = st.integers(0, 1000).map(lambda step: step / 1000)


@dataclass(frozen=True)
class Plant:
    basis: str
    true: bool
    name: str
    make: Callable
    """From a generator to a check, a section of a scenario with one step, or one with a check."""
    runs: int | None = None


def chain(rng, *, sign="<~", gap="1"):
    """x_k^p ≲ x_(k-1) d^a for each k. The step is their product, with `gap` to spare."""
    assumptions, power, total = {"start": "x0 <~ 1"}, Fraction(1), Fraction(0)
    for k in range(1, last := int(rng.integers(3, 6))):
        p, a = int(rng.integers(1, 4)), Fraction(int(rng.integers(-50, 50)), 100)
        assumptions[f"A{k}"] = f"x{k}^{p} <~ min(x{k - 1} d^({a}), free{k})"
        power, total = power * p, total + a * power
    step = f"x{last - 1}^{power} {sign} d^({total}) {gap}"
    return Section(assumptions=assumptions, steps={"step": step})


def triangle(rng, *, slack):
    """The triangle inequality at its case of equality, where rounding breaks it half the time."""

    @given(x=st.lists(st.floats(0, 1e100), min_size=1, max_size=8))
    def check(evidence, x):
        evidence.at_most(abs(sum(x)), math.fsum(map(abs, x)) * (1 + slack))

    return check


def peak(rng, *, share, dimensions, sloped=True, axis=FLOATS):
    """A bound that fails on a cube with this share of the inputs, and is met exactly at its rim."""
    radius = share ** (1 / dimensions) / 2
    centre = rng.uniform(radius, 1 - radius, dimensions)

    @given(x=st.tuples(*[axis] * dimensions))
    def check(evidence, x):
        height = 1 + radius - np.abs(x - centre).max()
        evidence.at_most(height if sloped or height > 1 else 0.5, 1)

    return check


def hills(rng, *, share, dimensions, count=6):
    """Cones, of which all but one stay under the bound. That one breaks it on a ball."""
    volume = math.pi ** (dimensions / 2) / math.gamma(dimensions / 2 + 1)
    radius = (share / volume) ** (1 / dimensions)
    centres, tops = rng.uniform(0.1, 0.9, (count, dimensions)), [radius, *[-0.03] * (count - 1)]

    @given(x=st.tuples(*[FLOATS] * dimensions))
    def check(evidence, x):
        evidence.at_most(1 + (tops - np.linalg.norm(centres - x, axis=1)).max(), 1)

    return check


def coin(p):
    return lambda rng, trials: rng.random(trials) < p


def rate(rng, *, bound, factor, equals=False):
    def check(evidence):
        test = evidence.probability_equals if equals else evidence.probability_at_most
        test(coin(bound * factor), bound)

    return check


def rate_at_many_settings(rng):
    @given(p=st.floats(0.001, 0.9))
    def check(evidence, p):
        evidence.probability_at_most(coin(p), p)

    return check


def ladder(ratio, rng, *, noise=0.0, **options):
    """`ratio(c, d)` is observed over allowed, with a constant c between 1/10 and 10."""
    c = 10 ** rng.uniform(-1, 1)

    def check(evidence):
        evidence.ladder(lambda d: (ratio(c, d) * rng.lognormal(0, noise), 1), **options)

    return check


SYMBOLS = ("w", "x", "y", "z")


def region(rng, *, where, flat=False, excess=1):
    """A claim on a random polytope of exponents, which fails on its last 1% in some direction.

    With `excess=-1` it is true, by as little. Where it is `flat`, there is no slope to follow.
    """
    normals = np.vstack([np.eye(4), -np.eye(4), rng.integers(-2, 3, (3, 4))])
    limits = np.concatenate([rng.integers(2, 6, 8), rng.integers(3, 8, 3)]) / 10
    points = rng.uniform(-0.5, 0.5, (40_000, 4))
    points = points[(points @ normals.T < limits).all(axis=1)]
    face = normals[rng.choice(np.flatnonzero((points @ normals.T).max(axis=0) > limits - 0.02))]
    direction = face if where == "face" else rng.normal(size=4)
    direction = direction / np.linalg.norm(direction)
    edge = np.quantile(points @ direction, 0.99)
    if excess < 0:
        edge = -linprog(-direction, normals, limits, bounds=(None, None)).fun
    c = 10 ** rng.uniform(-1, 1)

    def measure(family, d):
        logs = family.log10s_at(math.log10(d))
        growth = direction @ [logs[name] for name in SYMBOLS] - edge * logs["d"]
        return (0.5 if flat and growth < 0 else c * 10 ** float(growth)), 1

    def product(normal):
        return " ".join(f"{name}^({power:g})" for name, power in zip(SYMBOLS, normal, strict=True))

    assumptions = {f"A{i}": f"{product(a)} << d^{limits[i]}" for i, a in enumerate(normals)}
    section = Section(assumptions=assumptions, family=dict.fromkeys(SYMBOLS, "1"))
    return section, lambda evidence: evidence.for_every_family(measure)


def plants() -> Iterator[Plant]:
    yield Plant("exact", True, "implied with nothing to spare", chain)
    yield Plant(
        "exact", True, "o(…) by log(d)^0.001", partial(chain, sign="<<", gap="log(d)^0.001")
    )
    yield Plant("exact", False, "o(…) where only O(…) follows", partial(chain, sign="<<"))
    yield Plant("exact", False, "short by log(d)^0.001", partial(chain, gap="log(d)^-0.001"))

    yield Plant("search", True, "equality, up to rounding", partial(triangle, slack=0), runs=20)
    yield Plant("search", True, "tight at one point", partial(peak, share=0, dimensions=2), runs=20)
    yield Plant("search", False, "off by a relative 1e-9", partial(triangle, slack=-1e-9))
    for share, dimensions in ((1e-3, 1), (1e-6, 3), (1e-9, 8)):
        name = f"fails on {share:g} of [0, 1]^{dimensions}"
        yield Plant("search", False, name, partial(peak, share=share, dimensions=dimensions))
    among = partial(hills, share=1e-4, dimensions=3)
    yield Plant("search", False, "fails on 0.0001 of [0, 1]^3, among five lower hills", among)
    on_a_grid = partial(peak, share=0.002, dimensions=1, axis=GRID)
    yield Plant("search", False, "fails on 2 of 1,001 integers", on_a_grid)
    hidden = partial(peak, share=0.01, dimensions=1, sloped=False)
    yield Plant("search", False, "fails on 0.01 of [0, 1]^1, with no slope to follow", hidden)

    for bound, factors in ((0.5, (1, 1.05, 1.1)), (0.05, (1, 1.25, 1.5)), (0.001, (1, 3, 10))):
        for factor in factors:
            name = f"P = {bound * factor:g}, bound {bound:g}"
            yield Plant("statistical", factor == 1, name, partial(rate, bound=bound, factor=factor))
    for factor in (1, 0.85):
        equality = partial(rate, bound=0.3, factor=factor, equals=True)
        yield Plant("statistical", factor == 1, f"P = {0.3 * factor:g}, said to be 0.3", equality)
    yield Plant("statistical", True, "P = bound at 100 settings", rate_at_many_settings, runs=50)

    log, fitted, noisy = math.log, {"fit_constant": True}, {"noise": 0.3}
    short = {"sizes": [10**k for k in range(1, 9)]}

    def late_onset(c, d):
        return c * d**0.01 * math.exp(-(d**0.001))

    for true, name, ratio, options in (
        (True, "c d^-0.01", lambda c, d: c * d**-0.01, {}),
        (True, "c d^-0.01, with 30% noise", lambda c, d: c * d**-0.01, noisy),
        (True, "0.99 + c/log d", lambda c, d: 0.99 + c / log(d), {}),
        (True, "c (log d)^4 d^-0.01", lambda c, d: c * log(d) ** 4 * d**-0.01, {}),
        (
            True,
            "c (log d)^4 d^-0.01, with 30% noise",
            lambda c, d: c * log(d) ** 4 * d**-0.01,
            noisy,
        ),
        (True, "c d^0.01 exp(−d^0.001)", late_onset, {}),
        (True, "c d^0.01 exp(−d^0.001), with 30% noise", late_onset, noisy),
        (True, "c d^0.01 exp(−d^0.001) is O(1)", late_onset, fitted),
        (True, "c d^0.01, until d = 1e250", lambda c, d: c * d**0.01 * (d < 1e250), {}),
        (True, "c (2 − 40/log d) is O(1)", lambda c, d: c * (2 - 40 / log(d)), fitted),
        (
            True,
            "c is O(1), with 30% noise, on a short ladder",
            lambda c, d: c,
            fitted | noisy | short,
        ),
        (True, "c/log log d", lambda c, d: c / log(log(d)), {}),
        (True, "c d^-0.0001", lambda c, d: c * d**-0.0001, {}),
        (True, "c d^-0.00001", lambda c, d: c * d**-0.00001, {}),
        (True, "c d^-0.00001, predicted", lambda c, d: c * d**-0.00001, {"growth": -0.00001}),
        (True, "c is O(1), with 10% noise", lambda c, d: c, fitted | {"noise": 0.1}),
        (False, "1.01", lambda c, d: 1.01, {}),
        (False, "1.05 + c/log d", lambda c, d: 1.05 + c / log(d), {}),
        (False, "2, with 10% noise", lambda c, d: 2, {"noise": 0.1}),
        (False, "c d^0.01, predicted", lambda c, d: c * d**0.01, {"growth": 0.01}),
        (False, "c d^0.001, predicted", lambda c, d: c * d**0.001, {"growth": 0.001}),
        (False, "c d^0.01", lambda c, d: c * d**0.01, {}),
        (False, "c d^0.001", lambda c, d: c * d**0.001, {}),
        (False, "c d^0.01, with 30% noise", lambda c, d: c * d**0.01, noisy),
        (False, "c d^0.3, with 30% noise", lambda c, d: c * d**0.3, noisy),
        (False, "c d^0.05 log(d)^−2", lambda c, d: c * d**0.05 / log(d) ** 2, {}),
        (False, "c + d^0.01", lambda c, d: c + d**0.01, {}),
        (False, "2 + 1e6 c d^-0.01", lambda c, d: 2 + 1e6 * c * d**-0.01, {}),
        (False, "c + √d is O(1), on a short ladder", lambda c, d: c + d**0.5, fitted | short),
        (False, "c + log d is O(1), on a short ladder", lambda c, d: c + log(d), fitted | short),
        (
            False,
            "c √d is O(1), with 3% noise, on a short ladder",
            lambda c, d: c * d**0.5,
            fitted | short | {"noise": 0.03},
        ),
        (False, "c log log d is O(1)", lambda c, d: c * log(log(d)), fitted),
        (False, "c log(d)/10000", lambda c, d: c * log(d) / 10_000, {}),
        (False, "c d^0.01 is O(1), predicted", lambda c, d: c * d**0.01, fitted | {"growth": 0.01}),
        (False, "c log d is O(1)", lambda c, d: c * log(d), fitted),
        (False, "c √log d is O(1)", lambda c, d: c * log(d) ** 0.5, fitted),
    ):
        yield Plant("asymptotic", true, name, partial(ladder, ratio, **options))

    for where in ("corner", "face"):
        for flat in (False, True):
            name = f"fails on 1% of a polytope, at a {where}{', with no slope to follow' * flat}"
            yield Plant(
                "asymptotic", False, name, partial(region, where=where, flat=flat), runs=100
            )
        true = partial(region, where=where, excess=-1)
        yield Plant("asymptotic", True, f"tight at a {where} of a polytope", true, runs=100)


def verdicts(plant: Plant, runs: int, profile: str = "default") -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed in range(runs):
        made = plant.make(seeded(plant.name, seed))
        if isinstance(made, Section):
            sections, declared = {"planted": made}, step_claims("planted.steps")
        else:
            section, made = made if isinstance(made, tuple) else (Section(), made)
            sections, declared = (
                {"planted": section},
                claim("planted.it", statement="", basis=plant.basis)(made),
            )
        scenario = Scenario(name="planted", sections=sections)
        catalog = build_catalog([declared_by(declared)], {}, scenario)
        run = Run(scenario, PROFILES[profile], seed, catalog=catalog)
        results = (run_attempt(Attempt(each, run)) for each in catalog.claims.values())
        counts.update("suspect" if each.suspect else each.verdict for each in results)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--share", type=float, default=1, help="of the usual number of runs")
    parser.add_argument("--profile", choices=PROFILES, default="default")
    parser.add_argument("--basis", choices=RUNS)
    given = parser.parse_args()

    print(f"| Basis | Truth | Claim | Runs | {' | '.join(VERDICTS)} |\n{'|---' * 9}|")
    totals = {True: Counter(), False: Counter()}
    for plant in plants():
        if given.basis in (None, plant.basis):
            runs = math.ceil((plant.runs or RUNS[plant.basis]) * given.share)
            counts = verdicts(plant, runs, given.profile)
            totals[plant.true] += counts
            cells = (plant.basis, str(plant.true).lower(), plant.name, runs)
            print(
                "|", " | ".join(map(str, (*cells, *(counts[v] for v in VERDICTS)))), "|", flush=True
            )
    print()
    for true, counts in totals.items():
        refuted, held = counts["refuted"], counts["holds"]
        print(f"{true} claims: {refuted} of {counts.total()} refuted, {held} held.")
    print(f"CPU time: {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
