"""No proof of a random formula is contradicted by its value, in balls or in mpmath.

The trees lean on what SymPy gets wrong: nested extremes, cases, tiny constants and powers at 0.
"""

import random
from fractions import Fraction
from itertools import product

import mpmath
import pytest
from flint import fmpq

from theory.notation.statements import read
from theory.notation.values import holds, precisely
from theory.proofs.prover import settle

LEAVES = ["x", "x", "y", "y", "0", "1", "2", "1e-10", "1e-11", "log(1 + 1e-10)"]
FORMS = [
    "max({}, {})",
    "min({}, {})",
    "min({}, {}, {})",
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "({} if {} <= {} else {})",
    "abs({})^y",
    "abs({})",
]
GRID = [*map(Fraction, ("0", "1e-12", "1e-11", "1e-10", "1/7", "1/2", "1", "13/10", "2", "3"))]


def tree(rng, depth):
    if not depth or rng.random() < 0.25:
        return rng.choice(LEAVES)
    form = rng.choice(FORMS)
    return form.format(*(tree(rng, depth - 1) for _ in range(form.count("{}"))))


def in_mpmath(text, x, y):
    for tiny in ("1e-10", "1e-11"):
        text = text.replace(tiny, f"mpf('{tiny}')")
    x, y = (mpmath.mpf(each.numerator) / each.denominator for each in (x, y))
    return eval(text.replace("^", "**"), {"mpf": mpmath.mpf, "log": mpmath.log, "x": x, "y": y})


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(k, marks=pytest.mark.slow) for k in range(1, 9))]
)
def test_no_verdict_is_contradicted(seed):
    rng, outcomes, given = random.Random(seed), [], ["0 <= x <= 3", "0 <= y <= 3"]
    for _ in range(60):
        small, large = tree(rng, 2), tree(rng, 2)
        settled = settle(text := f"{small} <= {large}", given)
        outcomes.append(settled.outcome)
        (link,) = read(text, given).links
        with precisely(), mpmath.workdps(200):
            if settled.outcome == "proved":
                for x, y in product(GRID, GRID):
                    assert holds(link, {"x": fmpq(str(x)), "y": fmpq(str(y))}) is not False, text
            elif settled.outcome == "refuted":
                at = [Fraction(each.partition("= ")[2]) for each in settled.detail.split(", ")]
                assert in_mpmath(small, *at) > in_mpmath(large, *at), text
    assert min(outcomes.count("proved"), outcomes.count("refuted")) >= 8
