import math
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy.special import logsumexp

from checks.cutmix.e_preliminary import test_lemma_9 as lemma_9
from checks.cutmix.e_preliminary import test_lemma_10 as lemma_10
from checks.cutmix.h_cutmix import test_lemma_31 as lemma_31
from theory import seeded
from theory.claims.catalog import matches
from theory.claims.discovery import SHIPPED, files_under
from theory.claims.run import Run
from theory.cutmix.data import draw
from theory.cutmix.lemmas import decomposition, e_init, minimizer
from theory.cutmix.paper import METHODS
from theory.plugin.sessions import collect
from theory.results.links import reachable
from theory.results.reading import read_results
from theory.scenarios.files import load_scenario

NUMBERED = [
    *(f"theorem-{number}" for number in (3, 4, 5)),
    "assumption-8",
    *(f"lemma-{number}" for number in range(9, 37)),
    *(f"figure-{number}" for number in (1, 2, 3)),
]


@pytest.fixture(scope="module")
def catalog():
    return collect(files_under([SHIPPED / "cutmix"]), Run(load_scenario()))[0]


@pytest.mark.parametrize("statement", NUMBERED)
def test_every_numbered_statement_has_a_claim(catalog, statement):
    assert any(matches(name, [f"cutmix.{statement}"]) for name in catalog.claims)


def test_every_claim_names_a_control_unless_it_is_a_known_erratum(catalog):
    assert [each.id for each in catalog.claims.values() if not (each.control or each.erratum)] == []


def test_every_step_is_used_by_a_proof(catalog):
    used = {name for claim in catalog.claims.values() for name in claim.uses}
    assert sorted(catalog.step_names.keys() - used) == []


def test_the_proof_graph_is_the_baseline_s(catalog):
    kept = read_results(SHIPPED.with_name("reports") / "baseline.json").claims
    graph = {name: list(claim.uses) for name, claim in catalog.claims.items()}
    assert graph == {each.id: each.uses for each in kept if each.id in graph}


def test_no_repair_rests_on_what_it_repairs(catalog):
    graph = {name: claim.uses for name, claim in catalog.claims.items()}
    repairs = [claim for claim in catalog.claims.values() if claim.corrects]
    assert [each.id for each in repairs if each.corrects in reachable(graph, each.id)] == []


@pytest.mark.parametrize("changes", [{}, {"sigma_d": 0.5}, {"sigma_b": 0.01}, {"sigma_0": 1e-5}])
def test_lemma_9_states_the_event_that_other_lemmas_assume(c1, changes):
    data = draw(c1.but(n=120, stratified=True, d=1e6), seeded(0))
    data = replace(data, setting=data.setting.but(**changes))
    assert all(lemma_9.clauses(data)) == all(e_init.clauses(data).values()) == (not changes)


@pytest.mark.parametrize(
    "moved", [("sigma_0",), ("sigma_d",), ("sigma_b",), ("sigma_b", "sigma_d")]
)
def test_lemma_9_s_clauses_give_way_where_the_model_s_do(c1, moved):
    setting = c1.but(n=24, stratified=True, d=300, sigma_d=3.0, sigma_b=0.2, sigma_0=0.4)
    data = draw(setting, seeded(0))
    for factor in np.geomspace(0.1, 3, 120):
        told = setting.but(**{name: factor * getattr(setting, name) for name in moved})
        stated, model = (each.clauses(replace(data, setting=told)) for each in (lemma_9, e_init))
        stated = [*stated]
        assert stated[3] == model["initial features"]
        assert all(stated[4:6]) == model["initial noise"]
        assert all(stated[6:9]) == (model["norms"] and model["overlaps"])


@pytest.mark.parametrize("each", [lemma_9, e_init])
def test_the_counting_clauses_include_their_ends(each):
    counts = np.arange(521)
    assert counts[each.is_balanced(counts, 520)][[0, -1]].tolist() == [250, 270]
    assert counts[each.is_typical(counts, 0.5, 520)][[0, -1]].tolist() == [65, 195]


def log_failure_bound(setting, threshold):
    """The log of a union bound on P(E_init fails), with `threshold` in place of log d.

    Counts take Chernoff's bound. Gaussian clauses take 2 exp(-threshold²/8) each.
    """
    n, P, rho = float(setting.n), setting.P, np.array(setting.rho)
    tails = [
        [e_init.log_chernoff(n, 25 / 52, 1 / 2), -n * rho[0] / (2 * P) + math.log(P)],
        [2 * math.log((n + 2 * setting.K) * P) - threshold**2 / 8],
        e_init.log_chernoff(n, rho / 4, rho / 2),
        e_init.log_chernoff(n, 3 * rho / 4, rho / 2),
    ]
    return float(logsumexp(np.concatenate(tails))) + math.log(2)


def test_the_union_bound_is_above_the_exact_chance(c1):
    setting = c1.but(n=5000)
    exact = 1 - e_init.chance_of_counting_clauses(setting)
    assert exact < math.exp(log_failure_bound(setting, 30)) < 20 * exact


def test_lemma_9_states_the_model_s_union_bound(c1):
    # Each setting makes another clause the likeliest to fail.
    for changes, threshold in (
        ({"n": 5000}, 30),
        ({"n": 10**6}, math.log(1e9)),
        ({"n": 10**5, "P": 2001}, 100),
        ({"n": 10**5, "rho_R": 0.199, "rho_E": 0.001}, 100),
    ):
        expected = log_failure_bound(c1.but(**changes), threshold)
        assert lemma_9.log_union_bound(c1.but(**changes), threshold) == pytest.approx(expected)


@pytest.mark.parametrize("as_printed", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_lemma_10_states_the_model_s_recursions(c1, method, as_printed):
    data = draw(c1.but(n=8, d=100), seeded(0), explicit=True)
    stated, model = (
        next(islice(each.recursion(data, method, as_printed=as_printed), 2, None))
        for each in (lemma_10, decomposition)
    )
    np.testing.assert_allclose(np.hstack(stated), model.flat())


def test_lemma_31_states_the_equations_that_other_lemmas_solve():
    stated, model = lemma_31.Equations(5, 27 / 25), minimizer.Equations(5, 27 / 25)
    assert stated.root() == pytest.approx(model.root())
    assert lemma_31.b(5, 27 / 25) / 5 == pytest.approx(model.bounds(1)[0])
