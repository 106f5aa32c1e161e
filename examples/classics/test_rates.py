"""Two claims about every smooth convex function, in every dimension."""

import pytest
from PEPit import PEP
from PEPit.functions import SmoothConvexFunction

from theory import Erratum, claim


def gap_after(steps, length):
    """Of gradient descent from a distance of 1, with L = 1."""
    problem = PEP()
    f = problem.declare_function(SmoothConvexFunction, L=1)
    best, x = f.stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((x - best) ** 2 <= 1)
    for _ in range(steps):
        x = x - length * f.gradient(x)
    problem.set_performance_metric(f(x) - f(best))
    return problem


@claim(
    "classics.tight-rate",
    statement=r"""$N$ steps of length $h/L$, for $h \le 1$, leave a gap of at most $LR^2/(4Nh + 2)$
    (Drori and Teboulle, 2014).""",
    control="it is 1% less",
)
@pytest.mark.parametrize(("N", "h"), [(1, 1), (5, 0.5)])
def test_tight_rate(evidence, N, h):
    evidence.worst_case_at_most(gap_after(N, h), evidence.choose(1, control=0.99) / (4 * N * h + 2))


@claim(
    "classics.long-steps",
    statement=r"The same rate holds for three steps of length $1.9/L$.",
    erratum=Erratum(kind="false", note="A quadratic overshoots.", theorems_survive=False),
)
def test_long_steps(evidence):
    evidence.worst_case_at_most(gap_after(3, 1.9), 1 / (4 * 3 * 1.9 + 2), "the gap")
