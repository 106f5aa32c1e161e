"""A user's paper that calls every name, method and argument that 6a77d16 made public."""

import math
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theory import (
    Erratum,
    Evidence,
    Family,
    Inconclusive,
    InputError,
    LemmacheckError,
    Paper,
    Parameters,
    Plot,
    Series,
    claim,
    load_parameters,
    seeded,
    step_claims,
)
from theory.strategies import families, magnitudes, reals, seeds, sizes


class Setting(Parameters):
    d: int
    n: int
    t: float

    def symbols(self):
        return super().symbols() | {"log_n": math.log(self.n)}


PAPER = Paper("pinned", title="Pinned", authors="", version="the first", parameters=Setting)
FALSE = Erratum(kind="false", note=r"It needs $x \le 1$.", theorems_survive=True, maybe_ocr=False)

test_steps = step_claims(
    "pinned.steps", errata={"very-few": Erratum(kind="gap", note="", theorems_survive=True)}
)


def simulate(setting, seed):
    return seeded(seed, setting).standard_normal(setting.n)


@claim("pinned.setting", statement="The setting is as documented.", basis="exact")
def test_setting(evidence: Evidence):
    setting = evidence.parameters
    scenario = str(Path(__file__).with_name("scenario.toml"))
    evidence.premise(statement="n is even", met=setting.n % 2 == 0)
    evidence.require(load_parameters(paper=PAPER, scenario=scenario) == setting, "load_parameters")
    evidence.require(condition=setting.but(n=4).symbols()["n"] == 4, what="but")
    evidence.require(np.True_, "a flag of NumPy's")
    evidence.require(issubclass(InputError, LemmacheckError), "the errors")
    evidence.at_least(evidence.scaled(count=10), 1)
    evidence.at_most(Fraction(1, 3), Fraction(1, 2), "thirds")
    evidence.measure("ratios", evidence.ratios(values=setting.symbols(), strict=True))
    evidence.measure(name="draw", value=evidence.rng("key").random())
    evidence.measure("shared", evidence.shared(simulate, setting, evidence.seed)[:2])


@claim("pinned.families", statement="Families are as documented.", basis="exact")
def test_families(evidence):
    family = evidence.family
    many = family.changing(name="many", formulas={"n": "d"})
    moved = family.moved_to(name="moved", orders={"n": family.order("d^0.1 log(d)")})
    evidence.require(evidence.missed_by(family=many) == {"few": "d^(3/5)"}, "missed_by")
    evidence.require(not evidence.missed_by(evidence.admissible_family()), "admissible_family")
    evidence.require((moved.orders["n"].d, moved.orders["n"].log) == (Fraction(1, 10), 1), "orders")
    evidence.require(Family(formulas={"n": "d"}, name="mine").name == "mine", "name")
    evidence.measure("at", family.at(d=1e10))
    evidence.measure("log10s_at", family.log10s_at(log10_d=1000))
    evidence.measure("formulas", moved.formulas)


@claim(
    id="pinned.lemma-1",
    statement=r"$x^2 \le x$.",
    basis="search",
    where="Lemma 1",
    erratum=FALSE,
    examples=50,
)
@given(x=reals(low=0, high=10))
def test_lemma_1(evidence, x):
    evidence.at_most(observed=x**2, allowed=x, what="the square", scale=1)


@claim(
    "pinned.lemma-1.corrected",
    statement=r"$x^2 \le x$ for $x \le 1$.",
    corrects="pinned.lemma-1",
    control="the root in place of the square",
)
@given(x=magnitudes(low=1e-3, high=1), n=sizes(low=1, high=1e3), key=seeds())
def test_lemma_1_corrected(evidence, x, n, key):
    assume(n > 1)
    evidence.at_least(observed=x, needed=x ** evidence.choose(2, control=1 / 2), what="x", scale=0)
    unit = evidence.rng(key).dirichlet(np.ones(n))
    evidence.close(observed=unit.sum(), expected=1, what="the sum", within=1e-9)


@dataclass(frozen=True)
class Point:
    x: float
    weight: Fraction


@claim("pinned.lemma-2", statement="Inputs of every kind are small.", erratum=FALSE)
@given(
    point=st.builds(Point, x=reals(0, 1), weight=st.fractions(0, 1, max_denominator=9)),
    pair=st.tuples(st.integers(0, 9), st.lists(st.booleans(), min_size=1, max_size=2)),
    table=st.fixed_dictionaries({"limit": st.just(math.inf)}),
    matrix=arrays(np.float64, (2, 2), elements=reals(0, 1)),
    family=families("n << d", around=Family({"n": "d^0.5"})),
)
def test_lemma_2(evidence, point, pair, table, matrix, family):
    total = point.x + point.weight + pair[0] + matrix.trace() + family.orders["n"].d
    evidence.at_most(total, min(table["limit"], 3))


@claim("pinned.lemma-3", statement="A coin is fair.", basis="statistical", control="it is bent")
def test_lemma_3(evidence):
    def heads(rng, trials):
        return rng.random(trials) < evidence.choose(real=0.5, control=0.9)

    evidence.probability_at_most(event=heads, bound=0.6, what="heads", trials=500)
    evidence.probability_equals(event=heads, probability=0.5, what="heads", trials=500)


@claim("pinned.lemma-4", statement=r"$\sqrt T = O(1)$.", basis="asymptotic", erratum=FALSE)
def test_lemma_4(evidence):
    evidence.ladder(
        measure=lambda T: (T**0.5, 1),
        what="the root",
        sizes=(10, 100, 1000, 10_000),
        axis="T",
        growth=0.5,
        fit_constant=True,
    )


@claim("pinned.lemma-5", statement="No method reaches this.")
def test_lemma_5(evidence):
    raise Inconclusive("no method is valid")


@claim("pinned.lemma-6", statement="For odd n, it is so.")
def test_lemma_6(evidence):
    evidence.premise("n is odd", evidence.parameters.n % 2)
    evidence.at_most(0, 1)


def samples_against(power):
    return lambda family, d: (family.at(d)["n"], d**power)


@claim(
    "pinned.theorem-1",
    statement=r"$n \le \sqrt d$ for large $d$.",
    basis="asymptotic",
    main=True,
    uses=["pinned.steps.fewer-than-d"],
    assuming=["n >> 1"],
)
def test_theorem_1(evidence):
    evidence.for_every_family(
        measure=samples_against(0.5), what="n", fit_constant=False, variants=[{"n": "d^0.3"}]
    )
    evidence.at_parameters(observed=evidence.parameters.n, allowed=1000**0.5, what="n")
    evidence.note(text="A remark on $n$.")
    curve = Series(label="n", x=[1, 10], y=[1, 2], low=[0.5, 1], high=[2, 3], style="points")
    evidence.plot(
        plot=Plot(title="n", x_label="d", y_label="n", series=[curve], log_x=True, log_y=True)
    )


@claim(
    "pinned.theorem-2",
    statement=r"$n \le d^{0.3}$ for large $d$.",
    basis="asymptotic",
    uses=["pinned.steps.very-few"],
    erratum=FALSE,
)
def test_theorem_2(evidence):
    evidence.for_every_family(samples_against(0.3), "n", growth="n / d^0.3")
