"""Made-up results that have every field, verdict and basis."""

import math

import pytest

from theory.report.page import render
from theory.results.links import linked
from theory.results.plots import Plot, Series
from theory.results.records import (
    Changes,
    ClaimResult,
    Counterexample,
    Edit,
    Erratum,
    Flip,
    Ladder,
    Observation,
    PaperInfo,
    Premise,
    Rate,
    Results,
    Shift,
)
from theory.results.scenario import Scenario, Section

SIZES = [1e20, 1e40, 1e80, 1e120, 1e160, 1e200]
SECTION = Section(
    parameters={"d": 2000, "n": 30, "sigma_0": 0.01},
    family={"n": "d^0.4", "sigma_0": "d^-0.25"},
    assumptions={"A1": "n << sqrt(d)", "A2": "sigma_0 << 1/sqrt(n)", "A3": "n <~ d"},
    readings=["A3"],
    steps={"few": "n << d", "quiet": "sigma_0 sqrt(d) << 1"},
)


def made_up_claim(name, verdict="holds", **fields):
    fields = {"basis": "search", "statement": rf"{name} says $\|w\|_2^2 \le \log d$."} | fields
    if verdict == "refuted":
        broken = Counterexample(what="norm", observed=2.0, allowed=1.0, ratio=2.0, setting="d = 7")
        fields.setdefault("counterexample", broken)
    if kind := fields.pop("kind", None):
        fields["erratum"] = Erratum(kind=kind, note=f"What ails {name}.", theorems_survive=True)
    return ClaimResult(id=f"toy.{name}", verdict=verdict, **fields)


def made_up_results(*claims, **fields):
    defaults = {
        "scenario": Scenario(name="toy", sections={"toy": SECTION}),
        "papers": {"toy": PaperInfo(title="A Toy Paper", version="the second draft")},
        "seed": 0,
        "profile": "default",
        "versions": {"lemmacheck": "0.1.0"},
        "partial": False,
    }
    claims = linked(claims, {claim.id: claim.uses for claim in claims})
    return Results(claims=claims, **defaults | fields)


def _ladder(family, outcome, ratios, **fields):
    sizes = SIZES[: len(ratios)]
    return Ladder(
        what="error", family=family, outcome=outcome, sizes=sizes, ratios=ratios, **fields
    )


def _plot(title, **fields):
    x = [1.0, 10, 100, 1000, 10_000]
    series = [
        Series(
            label=f"{style} $\\gamma_{k}$",
            style=style,
            x=x,
            y=[k / each**0.2 for each in x],
            low=[0.9 * k / each**0.2 for each in x] if k % 2 else None,
            high=[1.1 * k / each**0.2 for each in x] if k % 2 else None,
        )
        for k, style in enumerate(("line", "dashed", "points", "steps"), 1)
    ]
    return Plot(title=title, x_label=r"time $\eta t$", y_label="loss", series=series, **fields)


def made_up_everything():
    claim = made_up_claim
    steps = [
        claim(
            f"assumption-1.steps.step-{k}",
            "holds" if k else "refuted",
            kind=None if k else "gap",
            basis="exact",
            statement=rf"The assumptions imply $\frac{{n^{k}}}{{\sigma_0}} \ll d$.",
            measurements={"status": "implied", "proof": "by A1^2"},
        )
        for k in range(7)
    ]
    asymptotic = claim(
        "theorem-2.rate",
        main=True,
        basis="asymptotic",
        where="Theorem 2, page 5",
        statement=(
            r"With probability $1 - \delta$, $\sum_{i=1}^n |\langle w, \xi_i \rangle| + \hat z"
            r" - \tilde{O}(\sigma_0 \sqrt{d}) \le \max\{\alpha, \beta^{-1}\} \cdot \exp(-\Theta(n))"
            r" + \mathbb{P}[y f_{\mathbf{W}}(X) > 0] + \left(\frac{n}{d}\right)^{1/2}$."
        ),
        uses=["toy.lemma-3", "toy.lemma-13"],
        control="caught",
        control_statement=r"the bound without $\sqrt{d}$",
        effort={"rungs": 18, "examples": 1},
        onset=1e40,
        tightest=Observation(what="error", observed=0.99996, allowed=1, ratio=0.99996),
        at_parameters=[Observation(what="error", observed=4e3, allowed=1e-5, ratio=4e8)],
        premises=[
            Premise(name="A1", statement="n << sqrt(d)", met=True, slack="d^(1/10)", ratio=0.671),
            Premise(name="$r > 0$", statement="$r > 0$", met=True),
        ],
        ladders=[
            _ladder(
                "default", "holds", [30, 0.5, 1e-3, 1e-6, 1e-9, 1e-12], onset=1e40, slope=-0.075
            ),
            _ladder("n = d^0.3", "holds", [1e-2, 1e-9, 1e-20, 0, 0, 0], onset=1e20),
            _ladder("witness", "undecided", [math.inf, 1e3, 90, 20, 4], reason="no top rung"),
            _ladder("sigma_0 = d^-0.05", "untried", [], reason="no engine is valid there"),
        ],
        measurements={
            "root": 1.3954000214,
            "sizes": list(range(50)),
            "by tier": {"common": {"train": 1, "test": 0.98}, "rare": {"train": 1, "test": 0.5}},
            "flags": {"converged": True, "limit": "inf", "missing": None},
        },
        notes=["It needs $r \\le 1$."],
        reproduce="lemmacheck verify --only toy.theorem-2.rate",
        seconds=1.25,
    )
    rate = {"what": "imbalance", "trials": 2000, "bound": 0.05}
    claims = [
        *steps,
        asymptotic,
        claim(
            "theorem-1",
            "refuted",
            kind="false",
            main=True,
            basis="asymptotic",
            uses=["toy.lemma-3"],
            ladders=[
                _ladder("own", "refuted", [1e-300, 1e-9, 1, 1e100, 1e200, 1e300], predicted=2)
            ],
            counterexample=Counterexample(
                what="error", ratio=1e300, family=SECTION.family | {"n": "d^0.3"}
            ),
        ),
        claim("theorem-1.repaired", corrects="toy.theorem-1", statement="Mended: $x < 1$."),
        claim("lemma-3", uses=[step.id for step in steps[:2]], plots=[_plot("Loss", log_x=True)]),
        claim("lemma-4", "refuted", kind="typo"),
        claim("lemma-5", "refuted", kind="false"),
        claim("lemma-6", "refuted"),
        claim("lemma-7", "error", reason="ZeroDivisionError: division by zero\ntest_7.py:3: 1 / 0"),
        claim("lemma-8", control="missed", control_statement="half the bound", reason="it held"),
        claim("lemma-9", "inconclusive", reason="the solver gave up"),
        claim(
            "lemma-10",
            "outside",
            reason="the scenario breaks A2",
            premises=[Premise(name="A2", statement="sigma_0 << 1", met=False, slack="d^-1")],
        ),
        claim("lemma-11", kind="false"),
        claim(
            "lemma-13",
            basis="statistical",
            rates=[
                Rate(**rate, setting="n = 10", events=61, low=0.015, high=0.054),
                Rate(**rate, setting="n = 900", events=0, low=0, high=0.0072),
            ],
        ),
        claim("lemma-31", uses=["toy.lemma-13"], statement=r"A bad formula: $\frac{1$."),
        claim("figure-1", plots=[_plot("Linear"), _plot("Logarithmic", log_x=True, log_y=True)]),
        claim("experiment-c2.order", experiment=True, basis="statistical"),
    ]
    paper = PaperInfo(
        title="A Toy Paper",
        authors="Its authors",
        version="the second draft",
        audit=SECTION.audit({"d": 2000, "n": 30, "sigma_0": 0.01}),
    )
    changes = Changes(
        edits=[Edit(key="toy.assumptions.A4", old="n >> 1", new=None)],
        verdicts=[
            Flip(id="toy.lemma-6", old="holds", new="refuted"),
            Flip(id="toy.lemma-99", old="holds", new=None),
        ],
        shifts=[Shift(id="toy.theorem-2.rate", what="onset", old=1e20, new=1e40)],
        downstream={"toy.lemma-3": ["toy.lemma-6"]},
    )
    return made_up_results(*claims, papers={"toy": paper}, changes=changes)


@pytest.fixture
def claim():
    return made_up_claim


@pytest.fixture
def results():
    return made_up_results


@pytest.fixture(scope="session")
def everything():
    return made_up_everything()


@pytest.fixture(scope="session")
def page(everything):
    return render(everything)
