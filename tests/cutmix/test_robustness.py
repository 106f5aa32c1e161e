"""No shipped verdict on training flips with a solver's knob, the scenario's family or the platform.

Real descent can only turn a verdict to `inconclusive`, so it is left out, which is stricter.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from theory import seeded
from theory.claims import runner
from theory.claims.attempt import Attempt
from theory.claims.bases import asymptotics
from theory.claims.discovery import SHIPPED, files_under
from theory.claims.run import Run
from theory.cutmix.engines import flow, limit, reduced, starts
from theory.cutmix.lemmas import runs
from theory.judging import sizes
from theory.orders import polytope
from theory.plugin.sessions import collect
from theory.results.reading import read_results
from theory.scenarios.files import load_scenario
from theory.search.region import Hunt
from theory.store.work import Store

pytestmark = pytest.mark.slow

KNOBS = [
    (reduced, "_TOLERANCES"),
    (reduced, "_LEAD"),
    (reduced, "_NO_START"),
    (reduced, "_SETTLING"),
    (reduced, "_FASTEST"),
    (starts, "_POINTS"),
    (starts, "_KNEE"),
    (starts, "_SHARPEST"),
    (flow, "_ATTEMPTS"),
    (limit, "_SETTLING"),
]
GAPS = [Fraction(1, 10), Fraction(1, 4), Fraction(1, 2), Fraction(1), Fraction(2)]
BASELINE = read_results(SHIPPED.with_name("reports") / "baseline.json").claims
EXPECTED = {c.id: c.verdict for c in BASELINE if c.paper == "cutmix" and c.basis == "asymptotic"}


@pytest.fixture
def verdicts(monkeypatch):
    """A claim that holds is tried on the families that are named, unless all are to be
    `searched`."""
    monkeypatch.setattr(asymptotics, "cross_checked", lambda _, __, climbs, **___: climbs)
    monkeypatch.setattr(runner, "_demonstrated", lambda *_: {})
    runs._followed.cache_clear()

    def of(scenario=None, *, searched=False, only=EXPECTED):
        run = Run(scenario or load_scenario(), store=Store())
        run, found = replace(run, catalog=collect(files_under([SHIPPED / "cutmix"]), run)[0]), {}
        for name in only:
            with monkeypatch.context() as patch:
                if EXPECTED[name] == "holds" and not searched:
                    patch.setattr(Hunt, "run", lambda *_, **__: [])
                found[name] = runner.run_attempt(Attempt(run.catalog.claims[name], run)).verdict
        return found

    yield of
    runs._followed.cache_clear()


def assert_no_flip(found, least=1 / 3):
    flipped = {k: e for k, e in found.items() if e not in (EXPECTED[k], "inconclusive")}
    assert not flipped
    assert sum(each == EXPECTED[k] for k, each in found.items()) > least * len(found)


def scale(monkeypatch, module, name, factor):
    value = getattr(module, name)
    scaled = np.multiply(value, factor).tolist()
    monkeypatch.setattr(module, name, max(round(scaled), 1) if name == "_POINTS" else scaled)


@pytest.mark.parametrize("factor", [1 / 4, 4])
@pytest.mark.parametrize(
    ("module", "name"), KNOBS, ids=lambda each: getattr(each, "__name__", each)
)
def test_a_knob(verdicts, monkeypatch, module, name, factor):
    scale(monkeypatch, module, name, factor)
    assert_no_flip(verdicts())


@pytest.mark.parametrize("index", range(20))
def test_a_family_with_logarithmic_gaps(verdicts, index):
    section = (scenario := load_scenario()).section("cutmix")
    corners = polytope.corners(section.parsed_assumptions(), 24, [GAPS[index % len(GAPS)]])
    family = section.parsed_family().moved_to("", corners[seeded(index).integers(len(corners))])
    named = section.model_copy(update={"family": dict(family.formulas)})
    found = verdicts(scenario.with_section("cutmix", named))
    assert not {k: e for k, e in found.items() if e not in (EXPECTED[k], "inconclusive")}


def test_without_long_doubles(verdicts, monkeypatch):
    """As on Windows and Apple's processors."""
    monkeypatch.setattr(np, "longdouble", type("longdouble", (np.float64,), {}))
    monkeypatch.setattr(sizes, "LONGEST_LOG10", 307)
    for module in (sizes, asymptotics):
        monkeypatch.setattr(module, "PAST_FLOATS", ())
    assert_no_flip(verdicts(searched=True), least=0.9)


def test_theorem_5_is_refuted_under_a_start_of_o_1(verdicts, tmp_path):
    (file := tmp_path / "s.toml").write_text(
        '[cutmix.assumptions]\nS = "sigma_0 sigma_d sqrt(d) << 1"'
    )
    assert [*verdicts(load_scenario(str(file)), only=["cutmix.theorem-5"]).values()] == ["refuted"]
