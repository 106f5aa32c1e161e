"""`worst_case_at_most`, on the worked examples that PEPit installs."""

from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PEPit import PEP
from PEPit.functions import ConvexFunction, SmoothConvexFunction
from PEPit.operators import LipschitzStronglyMonotoneOperatorCheap

from theory.proofs import worst_cases

TIGHT = {
    "unconstrained_convex_minimization.wc_gradient_descent": {"L": 3, "gamma": 1 / 3, "n": 4},
    "unconstrained_convex_minimization.wc_optimized_gradient": {"L": 3, "n": 4},
    "unconstrained_convex_minimization.wc_proximal_point": {"gamma": 3, "n": 4},
    "unconstrained_convex_minimization.wc_subgradient_method": {"M": 2, "n": 3, "gamma": 1 / 4},
    "unconstrained_convex_minimization.wc_gradient_exact_line_search": {"L": 1, "mu": 0.1, "n": 2},
    "unconstrained_convex_minimization.wc_gradient_descent_quadratics": {
        "mu": 0.1,
        "L": 3,
        "gamma": 1 / 3,
        "n": 4,
    },
    "composite_convex_minimization.wc_proximal_gradient": {"L": 1, "mu": 0.1, "gamma": 1, "n": 2},
    "nonconvex_optimization.wc_gradient_descent": {"L": 1, "gamma": 1, "n": 5},
    "fixed_point_problems.wc_halpern_iteration": {"n": 5},
    "monotone_inclusions_variational_inequalities.wc_accelerated_proximal_point": {
        "alpha": 2,
        "n": 5,
    },
}


@pytest.mark.parametrize("name", TIGHT)
def test_a_tight_bound_holds_and_one_that_is_1_percent_less_is_refuted(judge, monkeypatch, name):
    module, function = f"PEPit.examples.{name}".rsplit(".", 1)
    problems = []
    monkeypatch.setattr(PEP, "solve", lambda problem, **_: problems.append(problem) or 1.0)
    _, bound = getattr(import_module(module), function)(**TIGHT[name], verbose=-1)
    verdicts = [
        judge(lambda evidence, by=by: evidence.worst_case_at_most(problems[0], by * bound)).verdict
        for by in (1, 0.99)
    ]
    assert verdicts == ["holds", "refuted"]


def descent(kind, length, **constants):
    problem = PEP()
    f = problem.declare_function(kind, **constants)
    best, start = f.stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((start - best) ** 2 <= 1)
    problem.set_performance_metric((start - length * f.gradient(start) - best) ** 2)
    return problem


def test_the_instance_meets_the_class_and_breaks_the_bound(judge):
    result = judge(
        lambda evidence: evidence.worst_case_at_most(descent(SmoothConvexFunction, 3, L=1), 1)
    )
    best, start = result.measurements["the counterexample's function"]
    step = [
        x - 3 * g - z
        for x, g, z in zip(start["point"], start["gradient"], best["point"], strict=True)
    ]
    assert sum(each**2 for each in step) == pytest.approx(4, rel=1e-5)
    assert sum(each**2 for each in start["gradient"]) <= 1 + 1e-6
    assert result.plots


def test_the_search_finds_the_step_that_breaks_it(judge):
    @given(length=st.floats(0, 2.5))
    def check(evidence, length):
        evidence.worst_case_at_most(descent(SmoothConvexFunction, length, L=1), 1)

    result = judge(check)
    assert (result.verdict, result.counterexample.case["length"] > 2) == ("refuted", True)


def test_a_problem_with_no_worst_case_is_refuted(judge):
    assert (
        judge(lambda evidence: evidence.worst_case_at_most(descent(ConvexFunction, 1), 7)).verdict
        == "refuted"
    )


def test_a_class_without_interpolation_never_refutes(judge):
    def check(evidence):
        evidence.worst_case_at_most(
            descent(LipschitzStronglyMonotoneOperatorCheap, 1, L=1, mu=0.1), 0.5
        )

    result = judge(check)
    assert (result.verdict, result.suspect) == ("inconclusive", True)


def test_a_solver_that_stops_early_is_not_believed(judge, monkeypatch):
    monkeypatch.setattr(worst_cases, "_SOLVERS", [{"solver": "SCS", "max_iters": 3}])
    for bound in (0.999, 1):
        result = judge(
            lambda evidence, b=bound: evidence.worst_case_at_most(
                descent(SmoothConvexFunction, 1, L=1), b
            )
        )
        assert (result.verdict, result.suspect) == ("inconclusive", False)
